// Package nazo solves and makes Puyo Puyo puzzles ("nazo puyo") under the Tsu rules.
package nazo

import (
	"context"
	"fmt"
	"math/bits"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/internal/puyobits"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/internal/search"
)

// MaxPieces is the most pairs and drops that a puzzle may have.
const MaxPieces = 1000

// Solve counts and lists the solutions of a puzzle. It ignores the puzzle's moves.
func Solve(ctx context.Context, p puyo.Puzzle, q puyo.Query, opts tsume.Options) (puyo.Solutions, error) {
	if err := check(p, q); err != nil {
		return puyo.Solutions{}, err
	}
	result, err := solve(ctx, p, search.Plan{Query: q}, opts)
	return result.Solutions, err
}

// Permute returns the orders of the puzzle's pairs under which it has exactly one
// solution, alphabetically, and reports whether there are more than limit, which
// is zero for all. Drops of garbage keep their places, and pairs are not turned over.
func Permute(ctx context.Context, p puyo.Puzzle, limit int, opts tsume.Options) (orders []puyo.Order, more bool, err error) {
	if err := check(p, puyo.Query{}); err != nil {
		return nil, false, err
	}
	return search.Permute(ctx, p, limit, Solve, opts)
}

func check(p puyo.Puzzle, q puyo.Query) error {
	switch {
	case p.Rules != puyo.Tsu:
		return &tsume.InputError{Message: "this question is about the tsu rules only"}
	case len(p.Pieces) > MaxPieces:
		return &tsume.InputError{Message: fmt.Sprintf("the puzzle has %d pairs; at most %d can be searched", len(p.Pieces), MaxPieces)}
	}
	return search.Check(p, q)
}

func solve(ctx context.Context, p puyo.Puzzle, plan search.Plan, opts tsume.Options) (search.Result, error) {
	z := compile(p)
	plan.Memory = budget.New(opts)
	memo := search.NewMemo[puyobits.Key](plan.Memory, p.Pairs(), nil)
	plan.ShardTurn = search.ShardTurn(p.Pieces)
	for i := range z.turns {
		if t := &z.turns[i]; t.IsPair() {
			plan.Choices = append(plan.Choices, bits.OnesCount32(uint32(t.pair.Moves)))
		}
	}
	plan.NewWalker = func() (func(*search.Task) search.Count, error) {
		return newWalker(z, memo).run, nil
	}
	return search.Run(ctx, plan, opts)
}

// A puzzle is a puyo.Puzzle prepared for the search. Threads share it.
type puzzle struct {
	field puyobits.Field
	hard  bool // whether hard garbage can occur
	goal  goal
	turns []turn
	stock []stock // before each turn, and after the last
}

type turn struct {
	puyo.Piece
	pair      *puyobits.Pair
	index     int // the number of pairs before this turn
	pairsLeft int // with this turn's
}

// A stock is how many puyos of each code are still to come. Hard garbage counts as plain.
type stock [puyobits.Hard + 1]int

func compile(p puyo.Puzzle) *puzzle {
	pieces := p.Pieces
	// A drop pops nothing after a pair has, so it can meet no goal that the pair
	// did not, but for a chain of length zero.
	if p.Pairs() > 0 && (p.Goal.Measure != puyo.ChainLength || !p.Goal.Accepts(0)) {
		for !pieces[len(pieces)-1].IsPair() {
			pieces = pieces[:len(pieces)-1]
		}
	}
	z := &puzzle{
		field: puyobits.FromRules(p.Field), goal: compileGoal(p.Goal),
		turns: make([]turn, len(pieces)), stock: make([]stock, len(pieces)+1),
	}
	z.hard = !z.field.Of(puyobits.Hard).IsEmpty()
	pairs, left := p.Pairs(), 0
	for i := len(pieces) - 1; i >= 0; i-- {
		t := turn{Piece: pieces[i]}
		z.stock[i] = z.stock[i+1]
		if t.IsPair() {
			left++
			t.pair = puyobits.PairOf(puyobits.CodeOf(t.Pivot), puyobits.CodeOf(t.Satellite))
			z.stock[i][t.pair.Pivot]++
			z.stock[i][t.pair.Satellite]++
		}
		for _, amount := range t.Drop {
			z.stock[i][puyobits.Garbage] += min(amount, puyo.TsuHeight)
		}
		z.hard = z.hard || t.Pivot == puyo.Hard
		t.index, t.pairsLeft = pairs-left, left
		z.turns[i] = t
	}
	return z
}
