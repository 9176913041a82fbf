package chain

import (
	"context"
	"fmt"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/internal/search"
)

// MaxPieces is the most pairs and drops that can be searched.
const MaxPieces = 100_000

// Solve counts and lists every winning play of a puzzle under the general rules.
// It ignores the puzzle's moves.
func Solve(ctx context.Context, p puyo.Puzzle, q puyo.Query, opts tsume.Options) (puyo.Solutions, error) {
	p.Moves = nil
	if err := check(p); err != nil {
		return puyo.Solutions{}, err
	}
	return newSolver(p, opts).solve(ctx, p, search.Plan{Query: q})
}

// Permute returns the orders of the puzzle's pairs under which it has exactly one
// solution, alphabetically, and reports whether there are more than limit, which
// is zero for all. Drops of garbage keep their places, and pairs are not turned over.
func Permute(ctx context.Context, p puyo.Puzzle, limit int, opts tsume.Options) (orders []puyo.Order, more bool, err error) {
	p.Moves = nil
	if err := check(p); err != nil {
		return nil, false, err
	}
	return search.Permute(ctx, p, limit, Solve, opts)
}

type solver struct {
	opts   tsume.Options
	memory *budget.Memory
	memo   *search.Memo[string]
}

func newSolver(p puyo.Puzzle, opts tsume.Options) *solver {
	const bytesPerString = 16 // lost to rounding
	memory := budget.New(opts)
	return &solver{opts, memory, search.NewMemo(memory, p.Pairs(), func(key string) int64 { return int64(len(key) + bytesPerString) })}
}

func (s *solver) solve(ctx context.Context, p puyo.Puzzle, plan search.Plan) (puyo.Solutions, error) {
	if err := search.Check(p, plan.Query); err != nil {
		return puyo.Solutions{}, err
	}
	if len(p.Pieces) > MaxPieces {
		return puyo.Solutions{}, &tsume.InputError{Message: fmt.Sprintf("the puzzle has %d pairs; at most %d can be searched", len(p.Pieces), MaxPieces)}
	}
	p.Field = p.Field.Settled()
	plan.Memory = budget.New(tsume.Options{Memory: max(s.memory.Left(), 1)})
	plan.ShardTurn = search.ShardTurn(p.Pieces)
	for _, piece := range p.Pieces {
		if piece.IsPair() {
			plan.Choices = append(plan.Choices, countMoves(len(p.Field), piece))
		}
	}
	plan.NewWalker = func() (func(*search.Task) search.Count, error) {
		w, err := newWalker(p, len(plan.Choices), s.memo, plan.Memory)
		return w.run, err
	}
	result, err := search.Run(ctx, plan, s.opts)
	return result.Solutions, err
}

func countMoves(width int, pair puyo.Piece) int {
	if pair.Pivot == pair.Satellite {
		return 2*width - 1
	}
	return 4*width - 2
}

// moveAt returns the ith of [puyo.Rules.Moves].
func moveAt(width, i int) puyo.Move {
	switch {
	case i < width:
		return puyo.Move{Column: i, Side: puyo.Above}
	case i < 2*width-1:
		return puyo.Move{Column: i - width, Side: puyo.Right}
	case i < 3*width-1:
		return puyo.Move{Column: i - (2*width - 1), Side: puyo.Below}
	default:
		return puyo.Move{Column: i - (3*width - 2), Side: puyo.Left}
	}
}
