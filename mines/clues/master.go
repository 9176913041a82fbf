package clues

import (
	"slices"

	"github.com/tsume/tsume/internal/engine/sat"
)

// A master finds a group's fewest clues by refinement. Its SAT solver picks a
// solution and pins, under a clause for each trade met so far: "one of the
// trade's variables has the other value, or is pinned". If the choice allows a
// banned trade, that trade and its reverse become clauses too.
//
// The number of pins is kept down by cores (the OLL method of Andres, Kaufmann,
// Matheis and Schaub). At first no pin is assumed. Each core of assumptions that
// cannot all hold raises the lower bound by one, and gives way to the assumption
// that at most one of them fails. So a choice under all the assumptions has as
// many pins as the bound, and the first that allows no banned trade is best.
//
// Where a mine more in the group saves the sea a clue, or costs it one, each
// variable's worse value is counted beside the pins.
type master struct {
	*group
	order
	solver *sat.Solver
	pin    []sat.Lit // by variable
	loose  []sat.Lit // by literal of the group: true if that holds and is not pinned

	assumed []sat.Lit
	bounds  map[sat.Lit]bound // what the assumptions about counters say
	waiting []bound           // to be assumed once the present assumptions can hold
	cores   int               // the lower bound on the cost
	ideal   int               // the mines if every variable had its better value

	ceiling int // a cost that the caller can already reach; the search ends there
	done    bool
	found   *plan // once done: the best, or nil if there is none below the ceiling
}

// An order says what a master is to find.
type order struct {
	ban   ban
	mines int // that the solution must have, or anyMines
	worth int // of a mine, in clues: -1, 0 or 1
}

// line returns the bound that a master has proved for solutions with so many mines.
func (m *master) line(mines int) int { return m.cores - m.worth*(m.ideal-mines) }

// A bound says that fewer than n of a counter's literals are true.
type bound struct {
	counter *sat.Counter
	n       int
}

const (
	anyMines = -1

	coreConflicts    = 100 // for each literal that a core might lose
	corePropagations = 2_000_000
)

func (w *worker) newMaster(g *group, o order) (*master, error) {
	s := sat.New(w.memory)
	m := &master{group: g, order: o, solver: s, bounds: map[sat.Lit]bound{}, ceiling: impossible}
	if err := g.eq.Encode(w.ctx, s); err != nil {
		return nil, err
	}
	for v := range g.eq.Vars {
		pin := s.NewVar()
		m.pin, m.assumed = append(m.pin, pin), append(m.assumed, pin.Not())
		for _, value := range []bool{true, false} {
			l := sat.Pos(v).Is(value)
			loose := l
			if g.canPin(int32(v), value) {
				loose = s.NewVar()
				s.Add(l.Not(), pin, loose)
				s.Add(loose.Not(), l)
				s.Add(loose.Not(), pin.Not())
			} else {
				s.Add(l.Not(), pin.Not())
			}
			m.loose = append(m.loose, loose)
		}
	}
	m.breakSymmetry()
	for _, t := range g.trades {
		m.forbid(t)
	}
	m.countMines()
	if o.mines == anyMines {
		return m, nil
	}
	return m, w.requireCount(s, g.eq.Lit, o.mines, o.mines)
}

// countMines assumes each variable's better value, once for each clue that it is worth.
func (m *master) countMines() {
	better := make([]bool, m.eq.Vars)
	for v, gain := range m.trader.Gain {
		better[v] = gain*m.worth > 0
		for range max(gain*m.worth, -gain*m.worth) {
			l := m.solver.NewVar()
			m.solver.Add(l.Not(), sat.Pos(v).Is(better[v]))
			m.assumed = append(m.assumed, l)
		}
	}
	m.ideal = m.group.mines(better)
}

// breakSymmetry puts the mines first among cells that can be swapped.
func (m *master) breakSymmetry() {
	size := make([]int, m.eq.Vars)
	for _, l := range m.eq.Lit {
		size[l.Var()]++
	}
	for v, l := range m.eq.Lit {
		for _, other := range m.Rules[m.In[v].List()[0]].Lits() {
			if u := other.Var(); u > v && m.In[u] == m.In[v] && size[l.Var()] == 1 && size[m.eq.Lit[u].Var()] == 1 {
				m.solver.Add(l, m.eq.Lit[u].Not())
			}
		}
	}
}

// forbid adds the clauses of a trade and of its reverse, if they are banned.
func (m *master) forbid(t trade) {
	clause := make([]sat.Lit, len(t.lits))
	for _, forward := range []bool{true, false} {
		if m.ban.has(t.gain * (2*bit(forward) - 1)) {
			for i, l := range t.lits {
				clause[i] = m.loose[l.Is(forward)].Not()
			}
			m.solver.Add(clause...)
		}
	}
}

// advance searches until the master is done or has spent so much more effort,
// in propagations. It calls valid with each plan that allows no banned trade.
func (w *worker) advance(m *master, effort int64, valid func(plan) error) error {
	const conflictsPerCall = 1000
	s := m.solver
	for start := s.Propagations; !m.done && s.Propagations-start < effort; {
		status, err := s.SolveWithin(w.ctx, conflictsPerCall, m.assumed...)
		switch status {
		case sat.Satisfiable:
			err = w.refine(m, valid)
		case sat.Unsatisfiable:
			m.relax(w)
		case sat.Unknown:
		}
		m.done = m.done || m.cores >= m.ceiling
		if err != nil {
			return err
		}
	}
	if m.done {
		s.Close()
	}
	return nil
}

// relax takes a core out of the assumptions.
func (m *master) relax(w *worker) {
	core, _ := shrinkCore(w.ctx, m.solver, coreConflicts, corePropagations)
	if len(core) == 0 {
		m.done = true
		return
	}
	m.cores++
	slices.Sort(core)
	m.assumed = slices.DeleteFunc(m.assumed, func(l sat.Lit) bool {
		_, in := slices.BinarySearch(core, l)
		return in
	})
	for i, l := range core {
		if b, ok := m.bounds[l]; ok {
			m.waiting = append(m.waiting, bound{b.counter, b.n + 1})
		}
		core[i] = l.Not()
	}
	m.solver.Add(core...)
	m.waiting = append(m.waiting, bound{sat.NewCounter(core), 2})
}

// refine looks at the solver's choice: it learns the trades that the choice
// allows or, if there are none, assumes the waiting bounds or is done.
func (w *worker) refine(m *master, valid func(plan) error) error {
	p := plan{value: make([]bool, m.eq.Vars), pinned: make([]bool, m.eq.Vars)}
	for v := range p.value {
		p.value[v], p.pinned[v] = m.solver.Value(sat.Pos(v)), m.solver.Value(m.pin[v])
	}
	p.clues = count(p.pinned)
	m.use(p)
	before, met := len(m.trades), make([]bool, m.eq.Vars)
	for v := range int32(m.eq.Vars) {
		if v%pollVars == 0 && w.ctx.Err() != nil {
			return w.ctx.Err()
		}
		if !met[v] {
			m.learn(m.trader.Find(v, m.ban.has), met)
		}
	}
	if len(m.trades) > before {
		return nil
	}
	if flips, err := w.counterexample(m.group, p, m.ban); flips != nil || err != nil {
		m.learn(flips, met)
		return err
	}
	if p.clues == m.line(m.group.mines(p.value)) {
		m.done, m.found = true, &p
	}
	for _, b := range m.waiting {
		if b.n <= b.counter.Len() {
			l := b.counter.AtLeast(m.solver, b.n).Not()
			m.assumed, m.bounds[l] = append(m.assumed, l), b
		}
	}
	m.waiting = m.waiting[:0]
	return valid(p)
}

// learn records a trade from the trader's solution, and marks its variables.
func (m *master) learn(flips []int32, met []bool) {
	if flips == nil {
		return
	}
	t := trade{gain: m.trader.GainOf(flips)}
	for _, v := range flips {
		t.lits, met[v] = append(t.lits, sat.Pos(int(v)).Is(m.trader.Value[v])), true
	}
	m.trades = append(m.trades, t)
	m.forbid(t)
}
