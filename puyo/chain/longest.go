package chain

import (
	"context"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/internal/search"
)

// Bounds is what is proved about the longest chain that any one piece can set off.
type Bounds struct {
	// Moves end in a chain of AtLeast steps.
	AtLeast int
	Moves   []puyo.Move
	// No play has a chain of more than AtMost steps.
	AtMost int
	// OneColor reports that the puzzle has one colour and no garbage, and so was
	// answered in polynomial time.
	OneColor bool
}

// Longest solves the chain problem of Kiba, Muneshige and Uejima: without an
// error, the bounds are equal. Earlier pieces may pop things too. It ignores the
// puzzle's goal, and takes its moves as a first play to improve on.
func Longest(ctx context.Context, p puyo.Puzzle, opts tsume.Options) (Bounds, error) {
	return improve(ctx, p, opts, func(b Bounds) int { return b.AtLeast + 1 })
}

// Reach decides whether a chain of k steps or more is possible: without an
// error, either AtLeast is k or more, or AtMost is less.
func Reach(ctx context.Context, p puyo.Puzzle, k int, opts tsume.Options) (Bounds, error) {
	return improve(ctx, p, opts, func(Bounds) int { return k })
}

// improve asks for a chain of the length that target names, for as long as the
// bounds leave that open. A search ends at its first solution, so the memo holds
// only positions that have none, and stays true for every longer chain.
func improve(ctx context.Context, p puyo.Puzzle, opts tsume.Options, target func(Bounds) int) (Bounds, error) {
	p.Goal = puyo.Goal{}
	if err := check(p); err != nil {
		return Bounds{}, err
	}
	s := supplyOf(p)
	b := Bounds{AtMost: s.groups, Moves: []puyo.Move{}, OneColor: len(s.colors) <= 1 && !s.garbage}
	if b.OneColor {
		// Every column is connected, so a pop takes whole columns and nothing
		// falls: no chain has two steps. Two pairs in one column pop, and that is
		// the first play that the search tries; one pair has few moves to try.
		b.AtMost, opts.Threads = min(b.AtMost, 1), 1
	}
	if len(p.Pieces) == 0 {
		b.AtMost = 0
	}
	if err := b.raise(ctx, p); err != nil {
		return b, err
	}
	if b.OneColor {
		p.Pieces = p.Pieces[:min(len(p.Pieces), 2)]
	}
	solver := newSolver(p, opts)
	for k := target(b); k > b.AtLeast && k <= b.AtMost; k = target(b) {
		p.Moves, p.Goal = nil, puyo.Goal{Measure: puyo.ChainLength, N: k, AtLeast: true}
		found, err := solver.solve(ctx, p, search.Plan{First: true})
		if len(found.List) > 0 {
			// Even a stopped search may have found a play, which takes no time to measure.
			p.Moves = found.List[0]
			if err := b.raise(context.WithoutCancel(ctx), p); err != nil {
				return b, err
			}
		} else if err == nil {
			b.AtMost = k - 1
		}
		if err != nil {
			return b, err
		}
	}
	return b, nil
}

// raise plays the puzzle's moves, and keeps them up to their longest chain if
// that is the longest yet.
func (b *Bounds) raise(ctx context.Context, p puyo.Puzzle) error {
	r, err := Simulate(ctx, p)
	placed := 0
	for _, turn := range r.Turns {
		if turn.Piece.IsPair() {
			placed++
		}
		if len(turn.Chain) > b.AtLeast {
			b.AtLeast, b.Moves = len(turn.Chain), append([]puyo.Move{}, p.Moves[:placed]...)
		}
	}
	return err
}
