package clues

import (
	"slices"

	"github.com/tsume/tsume/internal/engine/sat"
	"github.com/tsume/tsume/mines"
	"github.com/tsume/tsume/mines/internal/system"
)

// A group is a part whose clues are sought. Its variables are classes of cells.
// A clue on any cell of a class pins the class, but a mine clue can pin it only
// at a value that makes one of its cells a mine.
//
// A trade leads from one solution to another. The equations are linear, so it
// does so from any solution that has the values which it flips. Clues make a
// solution unique exactly if they pin a variable of every trade from it.
type group struct {
	*system.Part
	eq     *system.Equations
	trader *system.Trader
	cellOf [][2]int32 // by variable and value: the part's variable to put a clue on, or none
	trades []trade    // all that have been met

	best   plan
	lower  int
	master *master // while the search for the minimum is under way
}

const none = -1

// A trade is the literals that it makes false.
type trade struct {
	lits []sat.Lit
	gain int
}

// A plan is a solution and the variables that clues pin.
type plan struct {
	value, pinned []bool
	clues         int
}

// A ban says which trades clues must prevent: all of them, or those that change
// the number of mines by one of the gains.
type ban struct {
	all   bool
	gains []int
}

func (b ban) has(gain int) bool { return b.all || slices.Contains(b.gains, gain) }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (w *worker) newGroup(p *system.Part, kind Kind, solution mines.Board) (*group, error) {
	eq, err := p.Merge(w.ctx)
	if err != nil {
		return nil, err
	}
	g := &group{Part: p, eq: eq, trader: system.NewTrader(eq), cellOf: slices.Repeat([][2]int32{{none, none}}, eq.Vars)}
	for v, l := range slices.Backward(eq.Lit) {
		g.cellOf[l.Var()][bit(!l.Negated())] = int32(v)
	}
	for v := range g.cellOf {
		if cells := &g.cellOf[v]; kind == AnyClues && cells[0] == none { // the first cell is never negated
			cells[0] = cells[1]
		}
	}
	g.best.value = g.valuesIn(solution)
	return g, nil
}

func (g *group) valuesIn(solution mines.Board) []bool {
	mine := make([]bool, len(g.Cells))
	for v, cell := range g.Cells {
		mine[v] = solution.Cells[cell] == mines.Mine
	}
	return classValues(g.eq, mine)
}

func (g *group) canPin(v int32, value bool) bool { return g.cellOf[v][bit(value)] != none }

func (g *group) mines(value []bool) int {
	n := 0
	for _, l := range g.eq.Lit {
		n += bit(value[l.Var()] != l.Negated())
	}
	return n
}

// write puts a plan's solution on a board, and marks the cells of its clues.
func (g *group) write(p plan, solution mines.Board, clued []bool) {
	for v, l := range g.eq.Lit {
		solution.Cells[g.Cells[v]] = system.CellOf(p.value[l.Var()] != l.Negated())
	}
	for v, pinned := range p.pinned {
		if pinned {
			clued[g.Cells[g.cellOf[v][bit(p.value[v])]]] = true
		}
	}
}

// use makes the trader work on a plan.
func (g *group) use(p plan) { g.trader.Value, g.trader.Pinned = p.value, p.pinned }

// loadPlan gives the scratch solver the other solutions that a plan allows.
func (w *worker) loadPlan(g *group, p plan) error {
	if err := g.eq.Encode(w.ctx, w.sat); err != nil {
		return err
	}
	for v, value := range p.value {
		if w.sat.SetPhase(sat.Pos(v).Is(value)); p.pinned[v] {
			w.sat.Add(sat.Pos(v).Is(value))
		}
	}
	w.sat.Add(differing(p.value)...)
	return nil
}

// flips returns the variables in which the scratch solver's model differs.
func (w *worker) flips(value []bool) (flips []int32) {
	for v := range value {
		if w.sat.Value(sat.Pos(v)) != value[v] {
			flips = append(flips, int32(v))
		}
	}
	return flips
}

// counterexample returns a minimal banned trade that a plan allows, or nil if
// there is none.
func (w *worker) counterexample(g *group, p plan, b ban) ([]int32, error) {
	if err := w.loadPlan(g, p); err != nil {
		return nil, err
	}
	if ok, err := w.satisfiable(); !ok {
		return nil, err
	}
	if !b.all {
		if ok, err := w.requireGain(g, p, b.gains); !ok {
			return nil, err
		}
	}
	for {
		flips := w.flips(p.value)
		var fewer []sat.Lit
		for v, value := range p.value {
			if l := sat.Pos(v).Is(value); w.sat.Value(l) {
				w.sat.Add(l)
			} else {
				fewer = append(fewer, l)
			}
		}
		w.sat.Add(fewer...)
		if status, err := w.sat.SolveWithin(w.ctx, tidyConflicts); status != sat.Satisfiable {
			return flips, err
		}
	}
}

// tidyConflicts limits a search whose failure costs only quality.
const tidyConflicts = 300

// requireGain keeps the scratch solver to one of the gains that it can reach, if any.
func (w *worker) requireGain(g *group, p plan, gains []int) (bool, error) {
	total, err := w.newSum(w.sat, g.eq.Lit)
	for i := 0; i < len(gains) && err == nil; i++ {
		n := g.mines(p.value) + gains[i]
		units, ok := total.between(n, n)
		if ok {
			ok, err = w.satisfiable(units...)
		}
		if ok {
			for _, l := range units {
				w.sat.Add(l)
			}
			return true, nil
		}
	}
	return false, err
}

// gains returns the gains of all the trades that a plan allows.
func (w *worker) gains(g *group, p plan) (gains []int, err error) {
	if err := w.loadPlan(g, p); err != nil {
		return nil, err
	}
	if ok, err := w.satisfiable(); !ok {
		return nil, err
	}
	total, err := w.newSum(w.sat, g.eq.Lit)
	for err == nil {
		var ok bool
		if ok, err = w.satisfiable(); !ok {
			break
		}
		n := count(w.model(g.eq.Lit))
		gains = append(gains, n-g.mines(p.value))
		units, _ := total.between(n, n)
		for i := range units {
			units[i] = units[i].Not()
		}
		w.sat.Add(units...)
	}
	return gains, err
}
