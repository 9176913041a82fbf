package partition

import (
	"context"
	"slices"

	"github.com/tsume/tsume/internal/textin"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/chain"
)

// Forward returns the moves that put each group of p into its bucket and then
// drop the trigger. They make a chain of k steps exactly if p is a solution.
func (in *Instance) Forward(p Partition) ([]puyo.Move, error) { return in.source.moves(p) }

func (src source) moves(p Partition) ([]puyo.Move, error) {
	bucketOf, _, fault := assign(src.numbers, src.buckets, p)
	if fault != "" {
		return nil, textin.Errorf("%s", fault)
	}
	var moves []puyo.Move
	for i, a := range src.numbers {
		q := leftColumn(bucketOf[i]) + 1
		fromQ, fromK := puyo.Move{Column: q, Side: puyo.Right}, puyo.Move{Column: q + 1, Side: puyo.Left}
		moves = append(moves, puyo.Move{Column: q})
		for range a - 1 {
			moves = append(moves, fromK, fromQ, fromQ)
		}
		moves = append(moves, fromK, puyo.Move{Column: q + 1})
	}
	return append(moves, puyo.Move{Column: triggerColumn}), nil
}

// Back plays the moves, and returns the solution that they stand for: each
// number belongs to the bucket that took its first pair. If they make no chain
// of k steps, it returns a [tsume.InputError].
func (in *Instance) Back(ctx context.Context, moves []puyo.Move) (Partition, error) {
	steps, err := longestChain(ctx, in.Puzzle, moves)
	if err != nil {
		return nil, err
	}
	if k := in.Puzzle.Goal.N; steps < k {
		return nil, textin.Errorf("these moves do not win: they play %d of the %d pairs, and their longest chain has %d of the %d steps",
			len(moves), len(in.Puzzle.Pieces), steps, k)
	}
	p := make(Partition, in.source.buckets)
	for _, a := range in.source.numbers {
		bucket := (moves[0].Column - leftColumn(0)) / bucketColumns
		p[bucket], moves = append(p[bucket], a), moves[pairsPerUnit*a:]
	}
	for _, group := range p {
		if sum(group) != int64(in.source.target) {
			panic("partition: a winning play is no partition")
		}
		slices.Sort(group)
	}
	return p, nil
}

// longestChain returns the steps of the longest chain that the moves set off.
func longestChain(ctx context.Context, p puyo.Puzzle, moves []puyo.Move) (steps int, err error) {
	p.Moves = moves
	replay, err := chain.Simulate(ctx, p)
	for _, turn := range replay.Turns {
		steps = max(steps, len(turn.Chain))
	}
	return steps, err
}
