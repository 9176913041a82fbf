package chain_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/chain"
	"github.com/tsume/tsume/puyo/internal/puyotest"
)

func TestSimulateMatchesThePlainRules(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	steps := 0
	for range 3000 {
		p := puyotest.Puzzle(rng, puyo.General, 1+rng.IntN(10), rng.IntN(20))
		if rng.IntN(2) == 0 {
			p.Field = puyotest.Field(rng, len(p.Field), 0, 25, "RRGGBBYY#%.")
			for x := range p.Field {
				p.Field[x] = append(p.Field[x], []puyo.Cell("######")[:rng.IntN(7)]...)
			}
		}
		goals := puyotest.Goals(rng)
		p.Goal = goals[rng.IntN(len(goals))]
		moves := p.Rules.Moves(p.Field, puyo.Piece{Pivot: 'R', Satellite: 'G'})
		for range rng.IntN(p.Pairs() + 1) {
			p.Moves = append(p.Moves, moves[rng.IntN(len(moves))])
		}
		got, err1 := chain.Simulate(t.Context(), p)
		want, err2 := p.Replay(t.Context())
		if err1 != nil || err2 != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%v\ngot  %v, %v\nwant %v, %v", p, got, err1, want, err2)
		}
		field, links, err := chain.Resolve(t.Context(), p.Field)
		if want := fmt.Sprint(p.Rules.Resolve(p.Field)); err != nil || fmt.Sprint(field, links) != want {
			t.Fatalf("%v\ngot  %v %v, %v\nwant %v", p, field, links, err, want)
		}
		steps += len(links)
	}
	if steps < 1000 {
		t.Errorf("only %d steps were compared", steps)
	}
}
