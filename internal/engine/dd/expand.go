package dd

import (
	"context"
	"math/bits"
)

// pollRecords is how many records are expanded between looks at the context.
const pollRecords = 1024

// A worker is one goroutine's storage.
type worker struct {
	sweep  *Sweep
	number int
	tables [2]table

	memos                map[int]*memo
	memoBytes, memoLimit int64
	fresh                Moves
	local, next          []uint64

	_ [64]byte // keeps workers on separate cache lines
}

// expand adds the successors of some records to a table.
func (w *worker) expand(ctx context.Context, step *Step, f format, records []uint64, to *table) error {
	m, err := w.memoFor(step)
	for err == nil && len(records) > 0 {
		batch := records[:min(len(records), pollRecords*f.stride())]
		records = records[len(batch):]
		if f.words == 1 && f.costs == 0 {
			err = w.expandOneWord(step, m, batch, to)
		} else {
			err = w.expandAny(step, m, f, batch, to)
		}
		if m.asked += len(batch) / f.stride(); err == nil {
			err = ctx.Err()
		}
	}
	return err
}

// expandAny is the plain loop.
func (w *worker) expandAny(step *Step, m *memo, f format, records []uint64, to *table) error {
	stride := f.stride()
	for ; len(records) > 0; records = records[stride:] {
		moves, err := w.movesOf(step, m, records[:f.words])
		if err != nil {
			return err
		}
		if err := to.ensure(step.Fanout); err != nil {
			return err
		}
		for ; len(moves) > 0; moves = moves[f.words+1:] {
			to.add(successor(step, records, moves, w.next), records[f.words:stride], f.costs, uint64(uint32(moves[f.words])))
		}
	}
	return nil
}

// expandOneWord is expandAny for states of one word without a cost, with both
// look-ups written out.
func (w *worker) expandOneWord(step *Step, m *memo, records []uint64, to *table) (err error) {
	touch, stride, reach := step.Touch[0], to.stride, step.Fanout*to.stride
	for i := 0; i < len(records); i += stride {
		local, rest, count := records[i]&touch, records[i]&^touch, records[i+1]

		var moves []uint64
		if at := m.index[local*tableMultiplier>>(m.shift&63)]; at != 0 && m.records[at-1] == local {
			moves = m.movesAt(m.records[at])
		} else if moves, err = w.movesOf(step, m, records[i:i+1]); err != nil {
			return err
		}
		if len(to.records)+reach > to.room {
			if err := to.ensure(step.Fanout); err != nil {
				return err
			}
		}

		index, out := to.index, to.records[:cap(to.records)]
		for j := 0; j < len(moves); j += 2 {
			next := rest | moves[j]
			slot := int(next * tableMultiplier >> (to.shift & 63))
			at := int(index[slot])
			for at != 0 && out[at-1] != next {
				slot = (slot + 1) & (len(index) - 1)
				at = int(index[slot])
			}
			if at == 0 {
				at = len(to.records) + 1
				to.records, index[slot] = to.records[:at-1+stride], uint32(at)
				out[at-1], out[at] = next, count
				for k := 2; k < stride; k++ {
					out[at+k-1] = records[i+k]
				}
				continue
			}
			var carry uint64
			out[at], carry = bits.Add64(out[at], count, 0)
			for k := 2; k < stride; k++ {
				out[at+k-1], carry = bits.Add64(out[at+k-1], records[i+k], carry)
			}
		}
	}
	return nil
}
