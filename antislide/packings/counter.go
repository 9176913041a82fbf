package packings

import "math/bits"

// sizing is what a sweep must know about the number of pieces.
type sizing struct {
	mode  sizeMode
	exact int // under exactSize
}

type sizeMode int

const (
	anySize   sizeMode = iota
	someSize           // at least one piece
	exactSize          // just so many
	eachSize           // any, but the last layer tells them apart
)

// A counter counts pieces in a field of the state.
type counter struct {
	field
	most  int
	stick bool // it stays at most, instead of refusing to pass it
	least int  // at the end
}

// counter returns the counter for packings of at most so many pieces.
func (s sizing) counter(l *layout, pieces int) counter {
	var c counter
	switch s.mode {
	case anySize:
		c = counter{stick: true}
	case someSize:
		c = counter{most: 1, stick: true, least: 1}
	case exactSize:
		c = counter{most: min(s.exact, pieces), least: s.exact}
	case eachSize:
		c = counter{most: pieces}
	}
	c.field = l.field(bits.Len(uint(c.most)))
	return c
}

// add counts n more pieces, and reports whether that is allowed.
func (c counter) add(state []uint64, n int) bool {
	n += c.get(state)
	c.set(state, min(n, c.most))
	return n <= c.most || c.stick
}

func (c counter) accepts(state []uint64) bool { return c.get(state) >= c.least }
