package tally

import (
	"math/big"
	"unsafe"

	"github.com/tsume/tsume/internal/budget"
)

// A store hands out a circuit's slices and books them. Once err is set it
// hands out nil.
type store struct {
	memory   *budget.Memory
	reserved int64 // for the current count
	scratch  int64 // for buffers that outlast it
	err      error

	ints  slab[int32]
	keys  slab[uint64]
	joins slab[join]
	spans slab[span]
	words slab[big.Word]
}

func (s *store) reserve(bytes int64) bool {
	if s.err == nil {
		if s.err = s.memory.Reserve(bytes, "the tables of the count"); s.err == nil {
			s.reserved += bytes
		}
	}
	return s.err == nil
}

func (s *store) release(bytes int64) {
	s.memory.Release(bytes)
	s.reserved -= bytes
}

// reset takes back all that was handed out.
func (s *store) reset() {
	s.release(s.reserved)
	s.ints.reset()
	s.keys.reset()
	s.joins.reset()
	s.spans.reset()
	s.words.reset()
}

// A slab cuts small slices from chunks, since a played position needs hundreds
// of them and has only microseconds to spend.
type slab[T any] struct {
	chunks [][]T // zeroed from used on
	used   int
	rest   []T
}

func (b *slab[T]) reset() {
	for _, chunk := range b.chunks[:b.used] {
		clear(chunk)
	}
	b.used, b.rest = 0, nil
}

const chunkLen = 256

func bytesOf[T any](n int) int64 {
	var zero T
	return int64(n) * int64(unsafe.Sizeof(zero))
}

// take returns n zeroed elements.
func (b *slab[T]) take(s *store, n int) []T {
	if n > len(b.rest) {
		if !s.reserve(bytesOf[T](max(n, chunkLen))) {
			return nil
		}
		if n > chunkLen {
			return make([]T, n)
		}
		if b.used == len(b.chunks) {
			b.chunks = append(b.chunks, make([]T, chunkLen))
		}
		b.rest, b.used = b.chunks[b.used], b.used+1
	}
	taken := b.rest[:n:n]
	b.rest = b.rest[n:]
	return taken
}

func (b *slab[T]) clone(s *store, from []T) []T {
	to := b.take(s, len(from))
	copy(to, from)
	return to
}

// drop gives up a slice that came from take.
func (b *slab[T]) drop(s *store, taken *[]T) {
	if cap(*taken) > chunkLen {
		s.release(bytesOf[T](cap(*taken)))
	}
	*taken = nil
}

// grow makes room for n more elements in a buffer, or reports false.
func grow[T any](s *store, buffer *[]T, n int) bool {
	if n <= cap(*buffer)-len(*buffer) {
		return true
	}
	const least = 64
	size, old := max(len(*buffer)+n, 2*cap(*buffer), least), bytesOf[T](cap(*buffer))
	if !s.reserve(bytesOf[T](size)) {
		return false
	}
	*buffer = append(make([]T, 0, size), *buffer...)
	s.memory.Release(old)
	s.reserved, s.scratch = s.reserved-bytesOf[T](size), s.scratch+bytesOf[T](size)-old
	return true
}

// zeroed makes a buffer n zeros, or reports false.
func zeroed[T any](s *store, buffer *[]T, n int) bool {
	if *buffer = (*buffer)[:0]; !grow(s, buffer, n) {
		return false
	}
	*buffer = (*buffer)[:n]
	clear(*buffer)
	return true
}
