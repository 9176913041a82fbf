package chain_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/testenv"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/chain"
	"github.com/tsume/tsume/puyo/internal/puyotest"
)

// smallPuzzle keeps the number of plays small: the more pairs, the fewer columns.
func smallPuzzle(rng *rand.Rand) puyo.Puzzle {
	pairs := rng.IntN(6)
	width := 1 + rng.IntN([]int{8, 8, 6, 3, 2, 1}[pairs])
	if testenv.IsLong() && pairs == 5 {
		width = 2
	}
	return puyotest.Puzzle(rng, puyo.General, width, pairs)
}

func TestSolveMatchesTheUnprunedWalk(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	var solvable []puyo.Goal
	for range puyotest.Scale(50) {
		solvable = append(solvable, puyotest.CheckSolver(t, rng, smallPuzzle(rng), chain.Solve)...)
	}
	puyotest.CheckCoverage(t, solvable)
}

func TestLongestMatchesTheUnprunedWalk(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for range puyotest.Scale(120) {
		p, want := smallPuzzle(rng), 0
		puyotest.Walk(p, func(_ []puyo.Move, _, c puyo.Chain, _ puyo.Field, _ int) bool {
			want = max(want, len(c))
			return true
		})
		got, err := chain.Longest(t.Context(), p, tsume.Options{Threads: 1})
		if err != nil || got.AtLeast != want || got.AtMost != want {
			t.Fatalf("%vgot %+v, %v; want %d", p, got, err, want)
		}
		if again, _ := chain.Longest(t.Context(), p, tsume.Options{Threads: 3}); !slices.Equal(again.Moves, got.Moves) {
			t.Fatalf("%vthree threads find %v, and one %v", p, again.Moves, got.Moves)
		}
		for k := want; k <= want+1; k++ {
			if b, err := chain.Reach(t.Context(), p, k, tsume.Options{}); err != nil || (b.AtLeast >= k) != (k == want) || (b.AtMost < k) != (k > want) {
				t.Fatalf("%vReach(%d) = %+v, %v; the longest is %d", p, k, b, err, want)
			}
		}
		p.Moves, p.Goal = got.Moves, puyo.Goal{Measure: puyo.ChainLength, N: want}
		if r, err := p.Replay(t.Context()); err != nil || want > 0 && r.Won == 0 {
			t.Fatalf("%vthe moves make no such chain: %v", p, err)
		}
	}
}

func TestOneColorNeedsNoSearch(t *testing.T) {
	wide := "rules: general\n" + strings.Repeat("A..", 3000)
	for pairs, want := range map[int]int{0: 0, 1: 0, 2: 1, 2 * chain.MaxPieces: 1} {
		p := puyotest.Parse(t, wide)
		if pairs == 1 {
			p = puyotest.Parse(t, "rules: general\n"+strings.Repeat("A...", 3000))
		}
		p.Pieces = slices.Repeat([]puyo.Piece{{Pivot: 'A', Satellite: 'A'}}, pairs)
		if b, err := chain.Longest(t.Context(), p, tsume.Options{}); err != nil || !b.OneColor || b.AtLeast != want || b.AtMost != want {
			t.Errorf("%d pairs: %+v, %v; want %d", pairs, b, err, want)
		}
	}
}

func TestStoppedSearchClaimsNothing(t *testing.T) {
	p := puyotest.Parse(t, "rules: general\npairs: AB AB AB AB\ngoal: chain = 2\n....")
	ctx, cancel := context.WithCancel(t.Context())
	opts := tsume.Options{Threads: 1, Progress: func(string, int64, int64) { cancel() }}
	if b, err := chain.Longest(ctx, p, opts); !errors.Is(err, context.Canceled) || b.AtMost != 2 {
		t.Errorf("cancelled: %+v, %v", b, err)
	}
	if s, err := chain.Solve(t.Context(), p, puyo.Query{}, tsume.Options{Memory: 100}); !errors.Is(err, tsume.ErrLimit) || s.Count != nil {
		t.Errorf("without memory: %+v, %v", s, err)
	}
}
