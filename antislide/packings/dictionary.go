package packings

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"unsafe"

	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/internal/store"
)

// errNarrow says that a dictionary has outgrown its field. The sweep starts
// again with wider ones.
var errNarrow = errors.New("the fields of a state are too narrow")

// A dictionary gives short codes to lists of words, as they turn up. Code 0 is
// the empty list. Codes depend on timing, so nothing may be ordered by them.
type dictionary struct {
	bits    int
	memory  *budget.Memory
	readers int

	mu      sync.Mutex
	codes   map[string]int
	entries [][]uint64
}

func newDictionary(bits, readers int, memory *budget.Memory) *dictionary {
	return &dictionary{bits: bits, memory: memory, readers: readers, codes: map[string]int{"": 0}, entries: [][]uint64{nil}}
}

// asKey views words as a string, which is valid while they stay as they are.
func asKey(words []uint64) string {
	return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

// add returns the code of a list, and the dictionary's own copy of it.
func (d *dictionary) add(words []uint64) (int, []uint64, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if code, known := d.codes[asKey(words)]; known {
		return code, d.entries[code], nil
	}
	if len(d.entries) == 1<<d.bits {
		return 0, nil, errNarrow
	}
	const mapEntryBytes = 64
	if err := d.memory.Reserve(int64(8*len(words)+mapEntryBytes*(2+d.readers)), "the table of states"); err != nil {
		return 0, nil, err
	}
	words = slices.Clone(words)
	d.codes[asKey(words)], d.entries = len(d.entries), append(d.entries, words)
	return len(d.entries) - 1, words, nil
}

// compare orders codes by their lists. No goroutine may be adding.
func (d *dictionary) compare(a, b int) int { return slices.Compare(d.entries[a], d.entries[b]) }

// A reader is one goroutine's copy of a dictionary, which needs no lock for what
// it has seen before.
type reader struct {
	shared  *dictionary
	codes   map[string]int
	entries [][]uint64
}

func (d *dictionary) reader() reader { return reader{shared: d, codes: map[string]int{}} }

func (r *reader) entry(code int) []uint64 {
	if code >= len(r.entries) {
		r.shared.mu.Lock()
		r.entries = r.shared.entries
		r.shared.mu.Unlock()
	}
	return r.entries[code]
}

func (r *reader) code(words []uint64) (int, error) {
	if code, known := r.codes[asKey(words)]; known {
		return code, nil
	}
	code, stored, err := r.shared.add(words)
	if err == nil {
		r.codes[asKey(stored)] = code
	}
	return code, err
}

// maxEntryWords bounds one saved list.
const maxEntryWords = 1 << 16

func (d *dictionary) save(w io.Writer) error {
	words := []uint64{uint64(len(d.entries) - 1)}
	for _, entry := range d.entries[1:] {
		words = append(append(words, uint64(len(entry))), entry...)
	}
	return binary.Write(w, binary.LittleEndian, words)
}

// load fills an empty dictionary with lists whose length is a multiple of unit.
func (d *dictionary) load(r io.Reader, unit int) error {
	var count, length uint64
	if err := binary.Read(r, binary.LittleEndian, &count); err != nil {
		return err
	}
	for i := range count {
		if err := binary.Read(r, binary.LittleEndian, &length); err != nil {
			return err
		}
		entry := make([]uint64, min(length, maxEntryWords))
		if err := binary.Read(r, binary.LittleEndian, entry); err != nil {
			return err
		}
		code, _, err := d.add(entry)
		if errors.Is(err, errNarrow) || err == nil && (uint64(code) != i+1 || len(entry)%unit != 0) {
			return fmt.Errorf("%w: its dictionary does not fit the question", store.ErrDamaged)
		} else if err != nil {
			return err
		}
	}
	return nil
}
