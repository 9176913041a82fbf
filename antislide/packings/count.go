package packings

import (
	"context"
	"maps"
	"math/big"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/engine/dd"
)

// Count returns the number of packings. As in the paper, the empty one counts.
// checkpoint may be nil.
func Count(ctx context.Context, q Query, checkpoint *Checkpoint, opts tsume.Options) (*big.Int, error) {
	counts, err := count(ctx, q, anySize, checkpoint, opts)
	if err != nil {
		return nil, err
	}
	return counts.total(), nil
}

// CountBySize is Count for each number of pieces that some packing has.
func CountBySize(ctx context.Context, q Query, checkpoint *Checkpoint, opts tsume.Options) (map[int]*big.Int, error) {
	return count(ctx, q, eachSize, checkpoint, opts)
}

// A histogram has a count for each number of pieces.
type histogram map[int]*big.Int

func (h histogram) add(size int, n *big.Int) {
	if h[size] == nil {
		h[size] = new(big.Int)
	}
	h[size].Add(h[size], n)
}

func (h histogram) total() *big.Int {
	total := new(big.Int)
	for _, n := range h {
		total.Add(total, n)
	}
	return total
}

// count uses Burnside's lemma: the number of classes is the mean, over the
// symmetries, of the number of packings that each keeps.
func count(ctx context.Context, q Query, mode sizeMode, checkpoint *Checkpoint, opts tsume.Options) (histogram, error) {
	s, err := newSolver(q, opts)
	if err != nil {
		return nil, err
	}
	if checkpoint != nil {
		if s.checkpoints, err = openCheckpoints(*checkpoint, s.Query, s.sizing(mode)); err != nil {
			return nil, err
		}
	}
	counts := histogram{}
	for g := range s.group {
		if err := s.countKept(ctx, job{g: g, sizing: s.sizing(mode)}, counts); err != nil {
			return nil, err
		}
	}
	for _, n := range counts {
		s.mean(n)
	}
	maps.DeleteFunc(counts, func(_ int, n *big.Int) bool { return n.Sign() == 0 })
	return counts, nil
}

// mean divides a sum over the group by its order.
func (s *solver) mean(sum *big.Int) *big.Int {
	if _, rest := sum.QuoRem(sum, big.NewInt(int64(len(s.group))), new(big.Int)); rest.Sign() != 0 {
		panic("packings: the counts of the symmetries do not add up to whole classes")
	}
	return sum
}

// countKept adds the packings that a job's symmetry keeps to counts.
func (s *solver) countKept(ctx context.Context, j job, counts histogram) error {
	return s.checkpoints.resume(ctx, s, j, func(m machine, sweep *dd.Sweep, from *dd.Layer) error {
		advance := func(to int) (*dd.Layer, error) { return s.checkpoints.advance(ctx, j, m, sweep, from, to) }
		wheel, isWheel := m.(*pinwheel)
		if isWheel && j.sizing.mode != someSize && (s.Size == nil || *s.Size == 0) {
			counts.add(0, big.NewInt(1)) // the empty packing, which that machine lacks
		}
		if isWheel && wheel.size.bits == 0 && j.sizing.mode != exactSize {
			n, err := meetInTheMiddle(ctx, wheel, sweep, advance)
			if err == nil {
				counts.add(0, n)
			}
			return err
		}
		last, err := advance(m.Steps())
		if err != nil {
			return err
		}
		ends, err := sweep.Ends(ctx, last)
		for _, end := range ends {
			counts.add(m.sizeOf(end.State), end.Paths)
		}
		return err
	})
}

// meetInTheMiddle joins the upper half of the rows to the lower, which is the
// upper half again, upside down, with one more row if their number is odd.
func meetInTheMiddle(ctx context.Context, m *pinwheel, sweep *dd.Sweep, advance func(to int) (*dd.Layer, error)) (*big.Int, error) {
	sweep.Goal = (m.rows + 1) / 2 * m.rowSteps()
	upper, err := advance(m.rows / 2 * m.rowSteps())
	if err != nil {
		return nil, err
	}
	sweep.Keep(upper)
	lower, err := sweep.Advance(ctx, upper, sweep.Goal)
	if err != nil {
		return nil, err
	}
	return sweep.Join(ctx, upper, lower, m.mirror)
}
