package puyobits

import "github.com/tsume/tsume/puyo"

// MaxChain is the most steps that a chain can have.
const MaxChain = puyo.TsuWidth * puyo.TsuHeight / puyo.PopSize

// A Step is a field within a chain, and the coloured puyos that pop from it.
type Step struct {
	Field
	Popped Plane
}

// Colors returns the set of codes that pop.
func (s *Step) Colors() uint8 {
	var set uint8
	for _, c := range Colors {
		if !s.Of(c).And(s.Popped).IsEmpty() {
			set |= 1 << c
		}
	}
	return set
}

// A Trace records a chain: step i is Trace[i], and after n steps the field is
// that of Trace[n]. The assembly depends on its layout.
type Trace [MaxChain + 1]Step

var nothing Placement

// Resolve runs the chain on a field, and returns the number of its steps. If the
// field may hold hard garbage, hard must be true.
func (t *Trace) Resolve(f *Field, hard bool) int { return t.Play(f, &nothing, hard) }

// Play is Resolve after a pair has landed.
func (t *Trace) Play(f *Field, p *Placement, hard bool) int {
	if useAVX2 && !hard {
		return playAVX2(t, f, p)
	}
	t[0].landGo(f, p)
	return t.runGo(hard)
}

// ResolveGo is Resolve without assembly, for tests and benchmarks.
func (t *Trace) ResolveGo(f *Field, hard bool) int {
	t[0].Field = *f
	return t.runGo(hard)
}

// runGo runs the chain from the field of the first step.
//
// A group has four puyos or more just when one of them has three links, or two
// linked ones have two each. These are its seeds, and its other puyos are all
// linked to one.
func (t *Trace) runGo(hard bool) int {
	for n := range MaxChain {
		s := &t[n]
		colored := s.a.or(s.b)
		if hard {
			colored = colored.Without(s.a.And(s.b).And(s.c))
		}
		up := colored.rows(linkable).Without(s.a.xor(s.a.down()).or(s.b.xor(s.b.down())).or(s.c.xor(s.c.down())))
		right := colored.rows(visible).Without(s.a.xor(s.a.left()).or(s.b.xor(s.b.left())).or(s.c.xor(s.c.left())))
		twoEven, threeEven := countLinks(up.even, right.even, right.odd<<16)
		twoOdd, threeOdd := countLinks(up.odd, right.odd, right.even)
		two := Plane{twoEven, twoOdd}
		upright, sideways := up.And(two).And(two.down()), right.And(two).And(two.left())
		seeds := Plane{threeEven, threeOdd}.or(upright).or(sideways)
		if seeds.IsEmpty() {
			return n
		}
		seeds = seeds.or(upright.up()).or(sideways.right())
		popped := seeds.or(seeds.And(up).up()).or(seeds.down().And(up)).or(seeds.And(right).right()).or(seeds.left().And(right))
		s.Popped = popped
		next := &t[n+1]
		if hard {
			s.crack(&next.Field)
			s, popped = next, popped.or(s.shattered())
		}
		gone := popped
		if garbage := t[n].c.Without(t[n].a.or(t[n].b)); !garbage.IsEmpty() {
			gone = gone.or(t[n].Popped.beside().And(garbage).rows(visible))
		}
		next.a.even, next.b.even, next.c.even = collapse(s.a.even, s.b.even, s.c.even, gone.even)
		next.a.odd, next.b.odd, next.c.odd = collapse(s.a.odd, s.b.odd, s.c.odd, gone.odd)
	}
	return MaxChain
}

// countLinks returns the cells that have at least two links, and at least three.
func countLinks(up, right, left uint64) (two, three uint64) {
	down := up << 1
	bothUpright, anyUpright, bothSideways, anySideways := up&down, up|down, left&right, left|right
	return bothUpright | bothSideways | anyUpright&anySideways, bothUpright&anySideways | bothSideways&anyUpright
}

// collapse removes cells from one word of each plane, and lets the rest fall. A
// round closes the lowest hole of every column: adding the part below the hole
// to the whole and halving moves just the part above it.
func collapse(a, b, c, gone uint64) (_, _, _ uint64) {
	a, b, c = a&^gone, b&^gone, c&^gone
	for gone != 0 {
		below := (gone | guards) - lanes // also has the higher holes, where the planes are zero
		a, b, c = (a+a&below)>>1, (b+b&below)>>1, (c+c&below)>>1
		gone = gone & below >> 1
	}
	return a, b, c
}

// crack sets to to the step's field, with the hard garbage that the pop touches made plain.
func (s *Step) crack(to *Field) {
	touched := s.Of(Hard).And(s.Popped.beside()).rows(visible)
	*to = Field{s.a.Without(touched), s.b.Without(touched), s.c}
}

// shattered returns the hard garbage that has two popping neighbours or more.
func (s *Step) shattered() Plane {
	u, d, l, r := s.Popped.up(), s.Popped.down(), s.Popped.left(), s.Popped.right()
	return s.Of(Hard).And(u.And(d).or(l.And(r)).or(u.or(d).And(l.or(r)))).rows(visible)
}
