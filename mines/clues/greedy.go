package clues

import (
	"slices"

	"github.com/tsume/tsume/internal/engine/sat"
	"github.com/tsume/tsume/mines"
	"github.com/tsume/tsume/mines/internal/system"
)

// tidyPropagations limits a pass over a part whose early end costs only quality.
const tidyPropagations = 5_000_000

// complete adds clues to a plan until its solution is the only one, and then
// drops those that it can. A trade that only adds mines cannot be stopped by a
// mine clue, so it is made. But with keep, the solution stays as it is and
// trades that add mines may be left, for a total to rule out.
func (w *worker) complete(g *group, from plan, keep bool) (plan, error) {
	p := plan{value: slices.Clone(from.value), pinned: make([]bool, len(from.value))}
	copy(p.pinned, from.pinned)
	g.use(p)
	wanted := func(gain int) bool { return !keep || gain <= 0 }
	for v := range int32(len(p.value)) {
		if v%pollVars == 0 && w.ctx.Err() != nil {
			return plan{}, w.ctx.Err()
		}
		for trade := g.trader.Find(v, wanted); trade != nil; trade = g.trader.Find(v, wanted) {
			g.stop(p, trade)
		}
	}
	for again := true; again; {
		var err error
		if again, err = w.stopFarTrades(g, p, keep); err != nil {
			return plan{}, err
		}
	}
	err := w.dropSpareClues(g, p)
	p.clues = count(p.pinned)
	return p, err
}

// stop pins the busiest variable of a trade or, if none can be pinned, makes
// the trade and returns none.
func (g *group) stop(p plan, trade []int32) (pinned int32) {
	pinned = none
	for _, v := range trade {
		if g.canPin(v, p.value[v]) && (pinned == none || g.trader.Degree(v) > g.trader.Degree(pinned)) {
			pinned = v
		}
	}
	if pinned == none {
		g.trader.Apply(trade)
	} else {
		p.pinned[pinned] = true
	}
	return pinned
}

// stopFarTrades stops the trades that only the SAT solver finds, and reports
// whether it had to change the solution, so that there may be more.
func (w *worker) stopFarTrades(g *group, p plan, keep bool) (again bool, err error) {
	if err := w.loadPlan(g, p); err != nil {
		return false, err
	}
	if keep {
		w.sat.Add(slices.DeleteFunc(differing(p.value), func(l sat.Lit) bool { return !g.canPin(int32(l.Var()), l.Negated()) })...)
	}
	for {
		if ok, err := w.satisfiable(); !ok {
			return false, err
		}
		v := g.stop(p, w.flips(p.value))
		if v == none {
			return true, nil
		}
		w.sat.Add(sat.Pos(int(v)).Is(p.value[v]))
	}
}

// dropSpareClues unpins each variable that the other clues force.
func (w *worker) dropSpareClues(g *group, p plan) error {
	if err := g.eq.Encode(w.ctx, w.sat); err != nil {
		return err
	}
	var pins []sat.Lit
	for v, pinned := range p.pinned {
		if pinned {
			pins = append(pins, sat.Pos(v).Is(p.value[v]))
		}
	}
	for len(pins) > 0 && w.sat.Propagations < tidyPropagations {
		l := pins[len(pins)-1]
		pins, p.pinned[l.Var()] = pins[:len(pins)-1], false
		status, err := sat.Satisfiable, w.ctx.Err()
		if err == nil && g.trader.Find(int32(l.Var()), anyGain) == nil {
			status, err = w.sat.SolveWithin(w.ctx, tidyConflicts, append(pins, l.Not())...)
		}
		if err != nil {
			return err
		}
		if status != sat.Unsatisfiable {
			p.pinned[l.Var()] = true
			w.sat.Add(l)
		}
	}
	return nil
}

// settle decides, on a board, cells of a piece that are the same in all its
// solutions. That often cuts the piece into several.
func (w *worker) settle(p *piece, b mines.Board) error {
	e, err := w.load(p)
	if err != nil {
		return err
	}
	t, varies := system.NewTrader(e), make([]bool, e.Vars)
	t.Value = classValues(e, p.mine)
	for v := 0; v < e.Vars && w.sat.Propagations < tidyPropagations; v++ {
		if v%pollVars == 0 && w.ctx.Err() != nil {
			return w.ctx.Err()
		}
		l := sat.Pos(v).Is(t.Value[v])
		if varies[v] || w.sat.Fixed(l) {
			continue
		}
		trade := t.Find(int32(v), anyGain)
		if trade == nil {
			w.sat.Focus(l)
			status, err := w.sat.SolveWithin(w.ctx, tidyConflicts, l.Not())
			if err != nil {
				return err
			}
			if status == sat.Satisfiable {
				trade = w.flips(t.Value)
			}
		}
		for _, u := range trade {
			varies[u] = true
		}
	}
	for v, l := range e.Lit {
		if w.sat.Fixed(l.Is(p.mine[v])) {
			b.Cells[p.Cells[v]] = system.CellOf(p.mine[v])
		}
	}
	return nil
}
