package nazo_test

import (
	"math/rand/v2"
	"testing"

	"github.com/tsume/tsume/internal/testenv"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/internal/puyotest"
	"github.com/tsume/tsume/puyo/nazo"
)

func TestSolveMatchesTheUnprunedWalk(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	puzzles := []int{0: 10, 1: 60, 2: 100, 3: 6}
	if testenv.IsLong() {
		puzzles = append(puzzles, 1)
	}
	var solvable []puyo.Goal
	for pairs, n := range puzzles {
		for range puyotest.Scale(n) {
			p := puyotest.Puzzle(rng, puyo.Tsu, puyo.TsuWidth, pairs)
			solvable = append(solvable, puyotest.CheckSolver(t, rng, p, nazo.Solve)...)
		}
	}
	puyotest.CheckCoverage(t, solvable)
}
