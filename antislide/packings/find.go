package packings

import (
	"context"
	"encoding/binary"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/antislide"
	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/internal/engine/dd"
)

// A Minimum is the packings with the fewest pieces, the empty one aside.
type Minimum struct {
	Pieces int
	// Count is how many there are, which is zero if only the empty packing is
	// stable. It is nil if the work stopped before that was known.
	Count *big.Int
	// Packing is one of them, or nil.
	Packing *antislide.Packing
}

// Min finds the packings with the fewest pieces.
func Min(ctx context.Context, q Query, opts tsume.Options) (Minimum, error) {
	s, err := newSolver(q, opts)
	if err != nil || s.onlyEmpty() {
		return Minimum{Count: new(big.Int)}, err
	}
	var least Minimum
	sum := new(big.Int)
	for g := range s.group {
		err := s.sweep(ctx, job{g: g, sizing: s.sizing(someSize), tally: dd.CheapestPaths}, func(m machine, sweep *dd.Sweep) error {
			ranking, err := sweep.Rank(ctx)
			if err != nil || len(ranking.Ends) == 0 {
				return err
			}
			if g == 0 {
				least.Pieces = slices.MinFunc(ranking.Ends, func(a, b dd.End) int { return a.Cost - b.Cost }).Cost
			}
			ends := slices.DeleteFunc(ranking.Ends, func(e dd.End) bool { return e.Cost != least.Pieces })
			if sum.Add(sum, paths(ends)); g == len(s.group)-1 {
				least.Count = s.mean(new(big.Int).Set(sum))
			}
			if g > 0 {
				return nil
			}
			found, err := ranking.Paths(ctx, ends, []*big.Int{new(big.Int)})
			if err == nil {
				least.Packing = new(s.packing(m, found[0]))
			}
			return err
		})
		if err != nil {
			return least, err
		}
	}
	least.Count = s.mean(sum)
	return least, nil
}

func (s *solver) onlyEmpty() bool { return s.Size != nil && *s.Size == 0 }

func paths(ends []dd.End) *big.Int {
	total := new(big.Int)
	for _, end := range ends {
		total.Add(total, end.Paths)
	}
	return total
}

// A Listing is the first packings of a query, the empty one aside.
type Listing struct {
	Packings []antislide.Packing
	More     bool
	// Count is how many there are in all, if that is known, and else nil.
	Count *big.Int
}

// List returns at most limit packings, in an order that does not depend on the
// number of threads. Up to symmetry it gives one of each class.
func List(ctx context.Context, q Query, limit int, opts tsume.Options) (Listing, error) {
	s, err := newSolver(q, opts)
	if err != nil || s.onlyEmpty() {
		return Listing{Count: new(big.Int)}, err
	}
	var list Listing
	err = s.sweep(ctx, job{sizing: s.sizing(someSize)}, func(m machine, sweep *dd.Sweep) error {
		ranking, err := sweep.Rank(ctx)
		if err != nil {
			return err
		}
		total, seen := paths(ranking.Ends), map[string]bool{}
		if !s.UpToSymmetry {
			list.Count = total
		}
		// One more than the limit shows that there are more.
		batch := int64(min(max(limit, 0), maxBatch)+1) * int64(min(len(s.group), 2))
		for next := int64(0); total.Cmp(big.NewInt(next)) > 0; batch = min(2*batch, maxBatch) {
			var numbers []*big.Int
			for ; int64(len(numbers)) < batch && total.Cmp(big.NewInt(next)) > 0; next++ {
				numbers = append(numbers, big.NewInt(next))
			}
			found, err := s.find(ctx, m, ranking, numbers, len(list.Packings))
			if err != nil {
				return err
			}
			for _, packing := range found {
				if s.UpToSymmetry {
					key := class(packing, s.group)
					if seen[key] {
						continue
					}
					seen[key] = true
				}
				if list.More = len(list.Packings) >= limit; list.More {
					return nil
				}
				list.Packings = append(list.Packings, packing)
			}
		}
		list.Count = big.NewInt(int64(len(list.Packings)))
		return nil
	})
	return list, err
}

// maxBatch is the most packings that are traced at once.
const maxBatch = 1 << 16

// find returns the packings with the given numbers, if they fit beside so many others.
func (s *solver) find(ctx context.Context, m machine, ranking *dd.Ranking, numbers []*big.Int, others int) ([]antislide.Packing, error) {
	if err := s.checkRoom(others + len(numbers)); err != nil {
		return nil, err
	}
	found, err := ranking.Paths(ctx, ranking.Ends, numbers)
	if err != nil {
		return nil, err
	}
	packings := make([]antislide.Packing, len(found))
	for i, labels := range found {
		packings[i] = s.packing(m, labels)
	}
	return packings, nil
}

// checkRoom refuses a list of packings that would not fit, with their texts.
func (s *solver) checkRoom(packings int) error {
	const bytesPerCell, bytesPerPacking = 96, 512
	size := s.Frame.Size()
	each := int64(bytesPerPacking + bytesPerCell*size.Layer*size.Row*size.Col)
	return budget.New(s.opts).Reserve(min(int64(packings), 1<<32)*each, "the list of packings")
}

// Sample draws n packings independently, each non-empty one with exactly the same
// chance; or each class, if the query is up to symmetry. It returns none if there
// are none.
//
// For classes it draws a pair of a symmetry and a packing that it keeps. Every
// class has as many such pairs as the group has symmetries (Dixon and Wilf).
func Sample(ctx context.Context, q Query, n int, seed uint64, opts tsume.Options) ([]antislide.Packing, error) {
	s, err := newSolver(q, opts)
	if err != nil || s.onlyEmpty() || n <= 0 {
		return nil, err
	}
	if err := s.checkRoom(n); err != nil {
		return nil, err
	}
	// The identity's pairs are numbered last, so that its sweep, the dearest, runs once.
	first, pairs := make([]*big.Int, len(s.group)), new(big.Int)
	for g := len(s.group) - 1; g >= 0; g-- {
		first[g] = new(big.Int).Set(pairs)
		if g > 0 {
			kept := histogram{}
			if err := s.countKept(ctx, job{g: g, sizing: s.sizing(someSize)}, kept); err != nil {
				return nil, err
			}
			pairs.Add(pairs, kept.total())
		}
	}
	var drawn []*big.Int
	var sample []antislide.Packing
	for g := range s.group {
		end := pairs
		if g > 0 {
			end = first[g-1]
		}
		own := func(number *big.Int) bool { return number.Cmp(first[g]) >= 0 && number.Cmp(end) < 0 }
		if g > 0 && !slices.ContainsFunc(drawn, own) {
			continue
		}
		err := s.sweep(ctx, job{g: g, sizing: s.sizing(someSize)}, func(m machine, sweep *dd.Sweep) error {
			ranking, err := sweep.Rank(ctx)
			if err != nil {
				return err
			}
			if g == 0 {
				drawn = draw(pairs.Add(pairs, paths(ranking.Ends)), n, seed)
				sample = make([]antislide.Packing, len(drawn))
			}
			var places []int
			var numbers []*big.Int
			for i, number := range drawn {
				if own(number) {
					places, numbers = append(places, i), append(numbers, new(big.Int).Sub(number, first[g]))
				}
			}
			found, err := s.find(ctx, m, ranking, numbers, 0)
			for i, packing := range found {
				sample[places[i]] = packing
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return sample, nil
}

// draw returns n uniform numbers below a bound, or none if that is zero.
func draw(bound *big.Int, n int, seed uint64) (numbers []*big.Int) {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	source, bytes := rand.NewChaCha8(key), make([]byte, (bound.BitLen()+7)/8)
	for len(numbers) < n && bound.Sign() > 0 {
		_, _ = source.Read(bytes) // it cannot fail
		bytes[0] >>= 8*len(bytes) - bound.BitLen()
		if number := new(big.Int).SetBytes(bytes); number.Cmp(bound) < 0 {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
