package dd

import (
	"context"
	"math/big"
	"math/bits"
	"slices"
)

// Join meets in the middle. It returns the sum, over the states of b, of the
// paths to the state times the paths in a to its partner; partner changes a state
// into its partner. a and b may be one layer. Both are used up.
func (s *Sweep) Join(ctx context.Context, a, b *Layer, partner func(state []uint64)) (*big.Int, error) {
	whole := plan{mask: slices.Repeat([]uint64{^uint64(0)}, a.words), shardBits: a.shardBits}
	left, right := &Layer{format: a.format, plan: whole}, &Layer{format: b.format, plan: whole}
	a.kept = a == b
	err := s.transfer(ctx, a, left, func(_ context.Context, _ *worker, shard [][]uint64) ([][]uint64, error) { return shard, nil })
	if err != nil {
		return nil, err
	}
	b.kept = false
	err = s.transfer(ctx, b, right, func(_ context.Context, _ *worker, shard [][]uint64) ([][]uint64, error) {
		for _, chunk := range shard {
			for ; len(chunk) > 0; chunk = chunk[b.stride():] {
				partner(chunk[:b.words])
			}
		}
		return shard, nil
	})
	if err != nil {
		return nil, err
	}
	sums := make([][]uint64, len(s.workers))
	for i := range sums {
		sums[i] = make([]uint64, a.limbs+b.limbs, a.limbs+b.limbs+8) // padded to its own cache line
	}
	err = s.eachShard(ctx, right, func(ctx context.Context, w *worker, shard int) error {
		t := &w.tables[0]
		if err := w.merge(ctx, left.format, left.shards[shard], t); err != nil {
			return err
		}
		for _, chunk := range right.shards[shard] {
			for ; len(chunk) > 0; chunk = chunk[b.stride():] {
				if at, _ := t.find(chunk[:b.words]); at >= 0 {
					addProduct(sums[w.number], t.records[at+a.words:at+t.stride], chunk[b.words:b.stride()])
				}
			}
		}
		return nil
	})
	s.Drop(left)
	s.Drop(right)
	total := new(big.Int)
	for _, sum := range sums {
		total.Add(total, limbsToInt(sum))
	}
	return total, err
}

// addProduct adds x times y to sum, which has room for the result.
func addProduct(sum, x, y []uint64) {
	for i, a := range x {
		var carry uint64
		for j, b := range y {
			high, low := bits.Mul64(a, b)
			low, c := bits.Add64(low, carry, 0)
			high += c
			sum[i+j], c = bits.Add64(sum[i+j], low, 0)
			carry = high + c
		}
		for k := i + len(y); carry != 0; k++ {
			sum[k], carry = bits.Add64(sum[k], carry, 0)
		}
	}
}
