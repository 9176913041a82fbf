package safety

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
)

const (
	start     = 0              // the number of the first state
	none      = math.MaxUint32 // the number of no state
	noPlan    = math.MaxUint32
	maxStates = 1 << 31
	minSlots  = 1 << 10
)

// A note is what is known of a state: its plan and danger or, once it is lost,
// its rank and the deal that wins.
type note uint64

func freshNote(danger uint16) note        { return note(danger)<<32 | noPlan }
func lostNote(deal int, rank uint32) note { return note(deal)<<32 | note(rank) }
func (n note) withPlan(plan uint32) note  { return n>>32<<32 | note(plan) }
func (n note) plan() uint32               { return uint32(n) }
func (n note) rank() uint32               { return uint32(n) }
func (n note) danger() int                { return int(n >> 32) }
func (n note) deal() int                  { return int(n >> 32) }

type bitset []uint64

func (b bitset) has(i uint32) bool { return b[i/64]>>(i%64)&1 != 0 }
func (b bitset) set(i uint32)      { b[i/64] |= 1 << (i % 64) }

// A table numbers states in the order in which they are met.
type table struct {
	words, count int
	records      []uint64 // each state's key, then its note
	// slots is open addressing with linear probing. A slot is the top half of a
	// hash over the state's number plus one, so a miss seldom reads a record, and
	// growing reads none.
	slots      []uint64
	shift      uint // a hash shifted by this is its first slot
	lost, seen bitset
}

func (t *table) keyOf(id uint32) []uint64  { return t.records[int(id)*(t.words+1):][:t.words] }
func (t *table) note(id uint32) note       { return note(t.records[int(id)*(t.words+1)+t.words]) }
func (t *table) setNote(id uint32, n note) { t.records[int(id)*(t.words+1)+t.words] = uint64(n) }

func hash(key []uint64) uint64 {
	var h uint64
	for _, word := range key {
		hi, lo := bits.Mul64(h^word^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
		h = hi ^ lo
	}
	return h * 0xe7037ed1a0b428db >> 32 << 32
}

// find returns the number of a state, or none.
func (t *table) find(key []uint64) uint32 {
	h := hash(key)
probe:
	for i := int(h >> t.shift); t.slots[i] != 0; i = (i + 1) & (len(t.slots) - 1) {
		if (t.slots[i]^h)>>32 != 0 {
			continue
		}
		id := uint32(t.slots[i]) - 1
		for j, word := range t.keyOf(id) {
			if word != key[j] {
				continue probe
			}
		}
		return id
	}
	return none
}

// add numbers a state that is not in the table.
func (t *table) add(m *budget.Memory, key []uint64, danger uint16) (id uint32, err error) {
	if t.count >= len(t.slots)/4*3 {
		if err := t.grow(m); err != nil {
			return none, err
		}
	}
	if t.records, err = budget.Grow(m, t.records, t.words+1, "the states"); err != nil {
		return none, err
	}
	t.records = append(append(t.records, key...), uint64(freshNote(danger)))
	t.count++
	t.insert(hash(key) | uint64(t.count))
	return uint32(t.count - 1), nil
}

func (t *table) insert(slot uint64) {
	i := int(slot >> t.shift)
	for t.slots[i] != 0 {
		i = (i + 1) & (len(t.slots) - 1)
	}
	t.slots[i] = slot
}

func (t *table) grow(m *budget.Memory) error {
	size := max(minSlots, 2*len(t.slots))
	if size > maxStates {
		return fmt.Errorf("%w: the search has met %d states, as many as it can number", tsume.ErrLimit, t.count)
	}
	for _, b := range []*bitset{&t.lost, &t.seen} {
		grown, err := budget.Grow(m, *b, size/64-len(*b), "the states' marks")
		if err != nil {
			return err
		}
		*b = grown[:size/64]
	}
	slots, err := budget.Make[uint64](m, size, "the index of states")
	if err != nil {
		return err
	}
	old := t.slots
	t.slots, t.shift = slots, uint(64-bits.TrailingZeros(uint(size)))
	for _, slot := range old {
		if slot != 0 {
			t.insert(slot)
		}
	}
	budget.Free(m, old)
	return nil
}

// pageReplies is about how many planned replies a page holds.
const pageReplies = 1 << 13

// plans holds, for each expanded state, a move and its target for every deal.
// They are the bulk of a search, so they lie in pages, which are never copied.
// The plans of lost states are chained through their first target, for reuse.
type plans struct {
	pages     []planPage
	pageShift uint   // a plan's number shifted by this is its page
	made      uint32 // plans handed out of the pages
	spare     uint32 // the first dropped plan plus one, or zero
}

type planPage struct {
	targets []uint32
	moves   []uint8
}

func (p *plans) plan(i uint32, deals int) (targets []uint32, moves []uint8) {
	page, at := &p.pages[i>>p.pageShift], int(i&(1<<p.pageShift-1))*deals
	return page.targets[at : at+deals], page.moves[at : at+deals]
}

// newPlan returns a plan without targets.
func (p *plans) newPlan(m *budget.Memory, deals int) (uint32, error) {
	i := p.made
	if p.spare != 0 {
		i = p.spare - 1
	} else if int(i>>p.pageShift) == len(p.pages) {
		p.pageShift = uint(bits.Len(uint(pageReplies / deals)))
		size := deals << p.pageShift
		if err := m.Reserve(5*int64(size), "the plans"); err != nil {
			return noPlan, err
		}
		p.pages = append(p.pages, planPage{make([]uint32, size), make([]uint8, size)})
	}
	targets, _ := p.plan(i, deals)
	if p.spare != 0 {
		p.spare = targets[0]
	} else {
		p.made++
	}
	for deal := range targets {
		targets[deal] = none
	}
	return i, nil
}

func (p *plans) dropPlan(i uint32, deals int) {
	targets, _ := p.plan(i, deals)
	targets[0], p.spare = p.spare, i+1
}
