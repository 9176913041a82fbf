package search

import (
	"sync"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
)

const (
	maxMemoBytes = 1 << 30
	stripeBits   = 6
	firstEntries = 16 // of a stripe
	probes       = 4  // entries in which a key may be
)

// A Memo remembers the counts below positions, for all threads. It compares
// whole keys, so it never confuses two positions; when it has no room it
// forgets. It starts with no storage, and grows to half the budget at most.
type Memo[K comparable] struct {
	memory  *budget.Memory
	outside func(K) int64
	stripes [1 << stripeBits]stripe[K]
}

type stripe[K comparable] struct {
	sync.Mutex
	entries []entry[K]
	used    int
	capped  bool
	_       [16]byte // fills a cache line
}

type entry[K comparable] struct {
	tag   uint64 // the hash with its top bit set, or zero if the entry is free
	key   K
	count Count
}

// NewMemo returns an empty memo, and reserves from m the share of the budget that
// it may use. If keys point to storage, outside gives its size.
func NewMemo[K comparable](m *budget.Memory, outside func(K) int64) *Memo[K] {
	share := max(min(m.Left()/2, maxMemoBytes), 1)
	if m.Reserve(share, "the memo") != nil {
		share = 1
	}
	return &Memo[K]{memory: budget.New(tsume.Options{Memory: share}), outside: outside}
}

func tagOf(hash uint64) uint64 { return hash | 1<<63 }

// Get returns the count stored for a key.
func (m *Memo[K]) Get(key *K, hash uint64) (count Count, found bool) {
	s, tag := &m.stripes[hash>>(64-stripeBits)], tagOf(hash)
	s.Lock()
	for i := range uint64(min(probes, len(s.entries))) {
		e := &s.entries[(tag+i)&uint64(len(s.entries)-1)]
		if found = e.tag == tag && e.key == *key; found || e.tag == 0 {
			count = e.count
			break
		}
	}
	s.Unlock()
	return count, found
}

// Put stores the count for a key, if it can.
func (m *Memo[K]) Put(key *K, hash uint64, count Count) {
	s := &m.stripes[hash>>(64-stripeBits)]
	s.Lock()
	defer s.Unlock()
	if 2*s.used >= len(s.entries) && !s.capped {
		m.grow(s)
	}
	if len(s.entries) > 0 && (m.outside == nil || m.memory.Reserve(m.outside(*key), "a key") == nil) {
		m.insert(s, &entry[K]{tagOf(hash), *key, count})
	}
}

func (m *Memo[K]) insert(s *stripe[K], e *entry[K]) {
	var slot *entry[K]
	for i := range uint64(probes) {
		if slot = &s.entries[(e.tag+i)&uint64(len(s.entries)-1)]; slot.tag == 0 || slot.tag == e.tag {
			break
		}
	}
	if slot.tag == 0 {
		s.used++
	} else if m.outside != nil {
		m.memory.Release(m.outside(slot.key))
	}
	*slot = *e
}

func (m *Memo[K]) grow(s *stripe[K]) {
	old := s.entries
	entries, err := budget.Make[entry[K]](m.memory, max(4*len(old), firstEntries), "the memo")
	if err != nil {
		s.capped = true
		return
	}
	s.entries, s.used = entries, 0
	for i := range old {
		if old[i].tag != 0 {
			m.insert(s, &old[i])
		}
	}
	budget.Free(m.memory, old)
}
