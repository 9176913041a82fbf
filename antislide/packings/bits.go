package packings

import "math/bits"

// A window is a set of cells near the one being decided, a bit each. The machine
// is compiled for each of these lengths, and uses the shortest that will do.
type window interface {
	[1]uint64 | [2]uint64 | [8]uint64 | [64]uint64
}

func meets[W window](a, b W) bool {
	common := a[0] & b[0]
	for i := 1; i < len(a); i++ {
		common |= a[i] & b[i]
	}
	return common != 0
}

func within[W window](a, b W) bool {
	extra := a[0] &^ b[0]
	for i := 1; i < len(a); i++ {
		extra |= a[i] &^ b[i]
	}
	return extra == 0
}

func or[W window](a, b W) W {
	a[0] |= b[0]
	for i := 1; i < len(a); i++ {
		a[i] |= b[i]
	}
	return a
}

func and[W window](a, b W) W {
	a[0] &= b[0]
	for i := 1; i < len(a); i++ {
		a[i] &= b[i]
	}
	return a
}

func without[W window](a, b W) W {
	a[0] &^= b[0]
	for i := 1; i < len(a); i++ {
		a[i] &^= b[i]
	}
	return a
}

// bit returns the set of one cell, which is empty if the cell is out of reach.
func bit[W window](n int) (a W) {
	if n >= 0 && n < 64*len(a) {
		a[n/64] = 1 << (n % 64)
	}
	return a
}

// last returns the highest cell of a set, or -1.
func last[W window](a W) int {
	for i := len(a) - 1; i > 0; i-- {
		if a[i] != 0 {
			return 64*i + bits.Len64(a[i]) - 1
		}
	}
	return bits.Len64(a[0]) - 1
}

func less[W window](a, b W) bool {
	for i := len(a) - 1; i > 0; i-- {
		if a[i] != b[i] {
			return a[i] < b[i]
		}
	}
	return a[0] < b[0]
}

// raised returns the set that some words spell, moved up by n cells.
func raised[W window](words []uint64, n int) (a W) {
	if len(a) == 1 {
		a[0] = words[0] << n
		return a
	}
	for i := n / 64; i < len(a); i++ {
		if a[i] = words[i-n/64] << (n % 64); i > n/64 {
			a[i] |= words[i-n/64-1] >> (64 - n%64)
		}
	}
	return a
}

// appendLowered spells a set moved down by n cells.
func appendLowered[W window](words []uint64, a W, n int) []uint64 {
	if len(a) == 1 {
		return append(words, a[0]>>n)
	}
	for i := n / 64; i < n/64+len(a); i++ {
		var word uint64
		if i < len(a) {
			word = a[i] >> (n % 64)
		}
		if i+1 < len(a) {
			word |= a[i+1] << (64 - n%64)
		}
		words = append(words, word)
	}
	return words
}

// A field is a number inside a state.
type field struct{ word, shift, bits int }

func (f field) get(state []uint64) int { return int(state[f.word] >> f.shift & (1<<f.bits - 1)) }

func (f field) set(state []uint64, value int) {
	state[f.word] = state[f.word]&^((1<<f.bits-1)<<f.shift) | uint64(value)<<f.shift
}

// mark adds the field's bits to a mask.
func (f field) mark(mask []uint64) { f.set(mask, 1<<f.bits-1) }

// A layout gives out fields, none of which straddles two words.
type layout struct{ next, used int }

func (l *layout) field(width int) field {
	if width == 0 {
		return field{}
	}
	if l.next%64+width > 64 {
		l.next += 64 - l.next%64
	}
	f := field{l.next / 64, l.next % 64, width}
	l.next, l.used = l.next+width, l.used+width
	return f
}

// Words is the length of a state.
func (l *layout) Words() int { return max(1, (l.next+63)/64) }

// Bits is how many bits of a state are in use.
func (l *layout) Bits() int { return l.used }
