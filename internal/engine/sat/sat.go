// Package sat is an incremental SAT solver with assumptions, cores,
// cancellation and LRAT proofs.
//
// It is a conflict-driven clause learner in the line of MiniSat and Glucose:
// two watched literals, first-UIP learning with recursive minimization,
// activity-ordered decisions with saved phases, and learnt clauses kept by
// glue. It removes no variables, so any variable may appear in a later clause
// or assumption. All limits on work count conflicts, never time, so that a run
// can be repeated.
package sat

import (
	"slices"

	"github.com/tsume/tsume/internal/budget"
)

// A Lit is a variable or its negation: twice the variable's index, plus one if
// negated.
type Lit int32

// Pos returns the literal that says that variable v, counted from 0, is true.
func Pos(v int) Lit { return Lit(2 * v) }

// FromDIMACS returns the literal that DIMACS writes as n.
func FromDIMACS(n int) Lit { return Pos(max(n, -n) - 1).Is(n > 0) }

// Not returns the negation.
func (l Lit) Not() Lit { return l ^ 1 }

// Is returns the literal that says that l has the given value.
func (l Lit) Is(value bool) Lit {
	if value {
		return l
	}
	return l ^ 1
}

// Var returns the index of the variable.
func (l Lit) Var() int { return int(l >> 1) }

// Negated reports whether l is the negation of its variable.
func (l Lit) Negated() bool { return l&1 != 0 }

// DIMACS returns the number that DIMACS writes for l.
func (l Lit) DIMACS() int {
	if l.Negated() {
		return -l.Var() - 1
	}
	return l.Var() + 1
}

// A Status is the outcome of a search.
type Status int8

// The outcomes. Unknown means that a limit stopped the search.
const (
	Unknown Status = iota
	Satisfiable
	Unsatisfiable
)

// A Sink takes a formula: a Solver, or a writer of DIMACS.
type Sink interface {
	NewVar() Lit
	// Add adds a clause. It does not keep the slice.
	Add(clause ...Lit)
}

const (
	isTrue  = 1
	isFalse = -1
)

type variable struct {
	level  int32
	reason ref
}

// A Solver holds a growing formula. It is for one goroutine at a time.
type Solver struct {
	// Conflicts and Propagations count the work since New or Reset.
	Conflicts, Propagations int64

	arena   []Lit // all clauses: see clauses.go
	learnts []ref
	watches [][]watch // by literal: the clauses to visit when it becomes false

	value  []int8 // by literal
	vars   []variable
	trail  []Lit
	levels []int32 // where each decision level starts in trail
	head   int     // trail[:head] is propagated

	order order
	phase []bool
	model []bool

	assumed []Lit // assumed[i] is the decision of level i+1
	core    []Lit
	refuted bool // the clauses alone are unsatisfiable

	analysis
	schedule
	proof *proof

	memory   *budget.Memory
	reserved int64
	err      error // a refused reservation, after which the formula is incomplete
}

// New returns a solver with no variables, which books its storage in memory.
func New(memory *budget.Memory) *Solver {
	s := &Solver{memory: memory}
	s.Reset()
	return s
}

// Reset empties the solver and keeps its storage.
func (s *Solver) Reset() {
	*s = Solver{
		arena: append(s.arena[:0], 0), learnts: s.learnts[:0], watches: s.watches[:0],
		value: s.value[:0], vars: s.vars[:0], trail: s.trail[:0], levels: s.levels[:0],
		order: order{activity: s.order.activity[:0], heap: s.order.heap[:0], place: s.order.place[:0], step: 1},
		phase: s.phase[:0], model: s.model[:0], assumed: s.assumed[:0], core: s.core[:0],
		analysis: analysis{mark: s.mark[:0], learnt: s.learnt, marked: s.marked[:0], levelSeen: s.levelSeen[:0]},
		schedule: schedule{nextReduce: firstReduceConflicts},
		memory:   s.memory, reserved: s.reserved,
	}
}

// Close returns the solver's memory to the budget. It must not be used again.
func (s *Solver) Close() {
	s.memory.Release(s.reserved)
	*s = Solver{}
}

// Err returns the error of a refused reservation. Clauses added since then
// were dropped, and Solve returns the same error.
func (s *Solver) Err() error { return s.err }

// reserve books storage ahead of its use, with room for slices to be copied as
// they grow. A clause's watches cost about as much as the clause.
func (s *Solver) reserve() bool {
	const bytesPerVar, bytesPerWord, minBytes = 160, 16, 8 << 10
	need := int64(len(s.vars))*bytesPerVar + int64(len(s.arena))*bytesPerWord
	if need >= s.reserved && s.err == nil {
		more := need + need/4 + minBytes - s.reserved
		if len(s.arena) > maxArenaWords {
			more = -1
		}
		if s.err = s.memory.Reserve(more, "the SAT solver's clauses"); s.err == nil {
			s.reserved += more
		}
	}
	return s.err == nil
}

// NewVar adds a variable, and returns its positive literal.
func (s *Solver) NewVar() Lit {
	v := len(s.vars)
	s.vars = append(s.vars, variable{})
	s.value = append(s.value, 0, 0)
	s.phase = append(s.phase, false)
	s.mark = append(s.mark, 0)
	s.watches = slices.Grow(s.watches, 2)[:2*v+2]
	s.watches[2*v], s.watches[2*v+1] = s.watches[2*v][:0], s.watches[2*v+1][:0]
	s.order.add()
	if s.proof != nil {
		s.proof.addVar()
	}
	return Pos(v)
}

// Add adds a clause over variables that exist. Literals may repeat.
func (s *Solver) Add(clause ...Lit) {
	id := s.proof.nextInput()
	if s.refuted || !s.reserve() {
		return
	}
	s.backtrack(0)
	// The literals that are not false go first; a proof needs the others too.
	lits := append(s.learnt[:0], clause...)
	s.learnt = lits
	slices.Sort(lits)
	lits = slices.Compact(lits)
	for i, l := range lits {
		if s.value[l] == isTrue || i > 0 && lits[i-1] == l.Not() {
			return
		}
	}
	open := 0
	for i, l := range lits {
		if s.value[l] == 0 {
			lits[open], lits[i] = l, lits[open]
			open++
		}
	}
	switch {
	case open == 0:
		s.refuted = true
		s.proof.resolveUnits(nil, lits, id)
	case open == 1:
		s.assignUnit(lits[0], s.proof.resolveUnits(lits[:1], lits[1:], id))
	case s.proof != nil:
		s.attach(s.store(lits, id, 0))
	default:
		s.attach(s.store(lits[:open], id, 0))
	}
}

// SetPhase makes the next decision on l's variable try l first.
func (s *Solver) SetPhase(l Lit) {
	s.backtrack(0)
	s.phase[l.Var()] = !l.Negated()
}

// Focus puts l's variable ahead of all others in the order of decisions.
func (s *Solver) Focus(l Lit) { s.order.lift(int32(l.Var())) }

// Fixed reports whether the clauses are known to imply l.
func (s *Solver) Fixed(l Lit) bool { return s.value[l] == isTrue && s.vars[l.Var()].level == 0 }

// Value returns l's value in the last model found.
func (s *Solver) Value(l Lit) bool { return s.model[l.Var()] != l.Negated() }

// Block adds a clause against the model just found, and no other. Solve must
// have been given no assumptions.
func (s *Solver) Block() {
	clause := make([]Lit, len(s.levels))
	for i, start := range s.levels {
		clause[i] = s.trail[start].Not()
	}
	s.Add(clause...)
}

// Core returns, after Unsatisfiable, some of the assumptions that cannot all
// hold. If it is empty the clauses alone are unsatisfiable. The next Solve
// overwrites it.
func (s *Solver) Core() []Lit { return s.core }
