package dd

import (
	"math"
	"math/bits"

	"github.com/tsume/tsume/internal/budget"
)

const (
	tableMultiplier = 0x9e3779b97f4a7c15
	shardMultiplier = 0xd6e8feb86659fd93 // unrelated, so that a shard fills its whole table
	slotsPerRecord  = 4
	minRecords      = 16

	statesName = "the table of states"
)

func hash(key []uint64) uint64 {
	h := key[0] * tableMultiplier
	for _, word := range key[1:] {
		h = mix(h, word)
	}
	return h
}

func mix(h, word uint64) uint64 { return (bits.RotateLeft64(h, 29) ^ word) * tableMultiplier }

// A table holds records side by side, in the order of their arrival, and finds
// them by their first words through an open-addressed index.
type table struct {
	memory        *budget.Memory
	words, stride int
	records       []uint64
	index         []uint32 // a record's offset plus one, or zero
	shift         uint     // from a hash to a slot
	room          int      // the length that records may reach before it must grow
}

// reset empties the table, and makes room for about n records.
func (t *table) reset(words, stride, n int) error {
	t.words, t.stride, t.records = words, stride, t.records[:0]
	return t.resize(n)
}

// ensure makes room for n more records.
func (t *table) ensure(n int) error {
	if len(t.records)+n*t.stride <= t.room {
		return nil
	}
	return t.resize(max(2*t.len(), t.len()+n))
}

func (t *table) len() int { return len(t.records) / t.stride }

func (t *table) resize(n int) (err error) {
	n = 1 << bits.Len(uint(max(n, minRecords)-1))
	if int64(n)*int64(t.stride) >= math.MaxInt32 {
		return t.memory.Reserve(-1, statesName)
	}
	t.room = 0
	if t.records, err = budget.Grow(t.memory, t.records, n*t.stride-len(t.records), statesName); err != nil {
		return err
	}
	slots := n * slotsPerRecord
	if t.index, err = budget.Grow(t.memory, t.index[:0], slots, statesName); err != nil {
		return err
	}
	t.index, t.shift, t.room = t.index[:slots], uint(64-bits.TrailingZeros(uint(slots))), n*t.stride
	clear(t.index)
	for at := 0; at < len(t.records); at += t.stride {
		_, slot := t.find(t.records[at : at+t.words])
		t.index[slot] = uint32(at + 1)
	}
	return nil
}

func (t *table) free() {
	budget.Free(t.memory, t.records)
	budget.Free(t.memory, t.index)
	*t = table{memory: t.memory}
}

// find returns the offset of the record with a key, or -1 and the slot for it.
func (t *table) find(key []uint64) (at, slot int) {
probe:
	for slot = int(hash(key) >> (t.shift & 63)); ; slot = (slot + 1) & (len(t.index) - 1) {
		if at = int(t.index[slot]) - 1; at < 0 {
			return -1, slot
		}
		for i, word := range key {
			if t.records[at+i] != word {
				continue probe
			}
		}
		return at, slot
	}
}

// insert adds a record with a key at a slot from find, and returns the rest of
// the record, which the caller must fill. There must be room.
func (t *table) insert(key []uint64, slot int) []uint64 {
	at := len(t.records)
	t.records, t.index[slot] = t.records[:at+t.stride], uint32(at+1)
	for i, word := range key {
		t.records[at+i] = word
	}
	return t.records[at+len(key):]
}

// add adds the paths in value, which has the given number of cost words, to a
// state. They each cost that much more. There must be room.
func (t *table) add(state, value []uint64, costs int, more uint64) {
	at, slot := t.find(state)
	var sum []uint64
	if at < 0 {
		sum = t.insert(state, slot)
	} else {
		sum = t.records[at+t.words : at+t.stride]
	}
	switch {
	case at < 0 || costs > 0 && value[0]+more < sum[0]:
		for i, word := range value { //nolint:staticcheck // for a word or two, a loop beats the call to copy
			sum[i] = word
		}
		if costs > 0 {
			sum[0] += more
		}
	case costs == 0 || value[0]+more == sum[0]:
		var carry uint64
		for i := costs; i < len(value); i++ {
			sum[i], carry = bits.Add64(sum[i], value[i], carry)
		}
	}
}
