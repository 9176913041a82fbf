package sat

import "math/bits"

// Exactly adds, with no new variable, that k of a few literals are true: first
// a clause against each set of k+1 being true, then one against each set of
// len(lits)-k+1 being false. Sets come in the order of their bit masks. If k is
// out of range it adds the empty clause. A literal counts as often as it occurs.
// Each clause also gets the literals of unless.
func Exactly(s Sink, k int, lits []Lit, unless ...Lit) {
	if k < 0 || k > len(lits) {
		s.Add(unless...)
		return
	}
	clause := make([]Lit, 0, len(lits)+len(unless))
	for side, size := range [2]int{k + 1, len(lits) - k + 1} {
		for set := uint(1)<<size - 1; set < 1<<len(lits); set = nextSet(set) {
			clause = append(clause[:0], unless...)
			for rest := set; rest != 0; rest &= rest - 1 {
				clause = append(clause, lits[bits.TrailingZeros(rest)].Is(side == 1))
			}
			s.Add(clause...)
		}
	}
}

// nextSet returns the next larger mask with as many bits.
func nextSet(set uint) uint {
	carried := set + set&-set
	return carried | (set^carried)>>(2+bits.TrailingZeros(set))
}

// Unary adds a totalizer, and returns its outputs: output i is true exactly if
// more than i of the literals are. There are at most limit outputs, at least 1.
func Unary(s Sink, lits []Lit, limit int) []Lit {
	if len(lits) <= 1 {
		return lits
	}
	a, b := Unary(s, lits[:len(lits)/2], limit), Unary(s, lits[len(lits)/2:], limit)
	sum := make([]Lit, min(len(a)+len(b), limit))
	for i := range sum {
		sum[i] = s.NewVar()
	}
	clause := make([]Lit, 0, 3)
	for i := 0; i <= len(a); i++ {
		for j := 0; j <= len(b) && i+j <= len(sum); j++ {
			if i+j > 0 { // at least i and at least j make at least i+j
				s.Add(append(appendAt(appendAt(clause, a, i-1, false), b, j-1, false), sum[i+j-1])...)
			}
			if i+j < len(sum) { // at most i and at most j make at most i+j
				s.Add(append(appendAt(appendAt(clause, a, i, true), b, j, true), sum[i+j].Not())...)
			}
		}
	}
	return sum
}

// appendAt appends that lits[i] has the value, if there is such a literal.
func appendAt(clause, lits []Lit, i int, value bool) []Lit {
	if i < 0 || i >= len(lits) {
		return clause
	}
	return append(clause, lits[i].Is(value))
}

// Between returns the literals that say that a sum is from lo to hi, or false
// if it cannot be. The sum comes from Unary, with a limit above hi.
func Between(sum []Lit, lo, hi int) (all []Lit, ok bool) {
	return appendAt(appendAt(nil, sum, lo-1, true), sum, hi, false), lo <= min(hi, len(sum)) && hi >= 0
}

// A Counter is a totalizer that only forces its outputs up, and is built as far
// as it is asked.
type Counter struct {
	left, right *Counter
	size        int
	outputs     []Lit
}

// NewCounter returns a counter of one or more literals. It adds no clause yet.
func NewCounter(lits []Lit) *Counter {
	if len(lits) == 1 {
		return &Counter{size: 1, outputs: []Lit{lits[0]}}
	}
	return &Counter{left: NewCounter(lits[:len(lits)/2]), right: NewCounter(lits[len(lits)/2:]), size: len(lits)}
}

// Len returns how many literals are counted.
func (c *Counter) Len() int { return c.size }

// AtLeast returns a literal that is true if k or more of the literals are, for
// k from 1 to Len.
func (c *Counter) AtLeast(s Sink, k int) Lit {
	clause := make([]Lit, 0, 3)
	for n := len(c.outputs) + 1; n <= k; n++ {
		c.left.AtLeast(s, min(n, c.left.size))
		c.right.AtLeast(s, min(n, c.right.size))
		out := s.NewVar()
		c.outputs = append(c.outputs, out)
		for i := max(0, n-c.right.size); i <= min(n, c.left.size); i++ {
			s.Add(append(appendAt(appendAt(clause, c.left.outputs, i-1, false), c.right.outputs, n-i-1, false), out)...)
		}
	}
	return c.outputs[k-1]
}
