package nazo

// The search: depth first, with three savings.
//
//   - The bound of bound.go is tested before a move is made, from the columns
//     that the pair goes to.
//   - One probe of a position tells which moves pop anything. The others need no
//     simulation, and in the last turn they are not made at all.
//   - The count below a position is remembered, since many orders of moves reach it.

import (
	"math/bits"

	"github.com/tsume/tsume/internal/puyobits"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/internal/search"
)

// Work is counted in units of about 25 ns, so that a bound on it is one on time
// that every machine agrees on.
const (
	workPerNode   = 1
	workPerChain  = 2
	workPerLookUp = 8
)

// A node is a position before a turn, in a game that is neither won nor lost.
type node struct {
	field   puyobits.Field
	spreads [puyobits.Hard + 1]spread // by code
	tally   tally
	worth   worth // of all colours, with the stock before this turn
	need    need
	// simulateAll is set if a move may matter even though it completes no group:
	// a group is there already, or the goal can be met without popping.
	simulateAll bool
}

type walker struct {
	*puzzle
	task   *search.Task
	memo   *search.Memo[puyobits.Key]
	nodes  []node // before each turn
	viable bool   // whether the root passes the bound
	trace  puyobits.Trace
	worths worthCache
}

func newWalker(z *puzzle, memo *search.Memo[puyobits.Key]) *walker {
	w := &walker{puzzle: z, memo: memo, nodes: make([]node, len(z.turns)+1)}
	w.worths.goal = &z.goal
	w.viable = len(z.turns) > 0 && w.survey(0, &z.field, 0)
	if w.trace.Resolve(&z.field, z.hard) > 0 {
		w.nodes[0].simulateAll = true
	}
	return w
}

func (w *walker) run(t *search.Task) search.Count {
	if w.task = t; !w.viable {
		return search.Count{}
	}
	return w.visit(0)
}

// survey makes the node before turn i, and reports whether it passes the bound.
func (w *walker) survey(i int, f *puyobits.Field, t tally) bool {
	n := &w.nodes[i]
	n.field, n.tally, n.worth, n.simulateAll = *f, t, 0, w.goal.metQuietly(f, t)
	for _, code := range puyobits.Colors {
		s := spread(f.Of(code).ColumnCounts())
		if w.goal.Measure == puyo.TotalColors && t>>code&1 != 0 {
			s |= hasPopped
		}
		n.spreads[code] = s
		n.worth += w.worths.get(code, s+stockKey(w.stock[i][code]))
	}
	n.need = w.goal.needOf(t, f.AnyGarbage().Count()+w.stock[i][puyobits.Garbage], n.simulateAll)
	return n.need.metBy(n.worth)
}

// visit returns the number of solutions below the node before turn i.
func (w *walker) visit(i int) search.Count {
	t, n := &w.turns[i], &w.nodes[i]
	if t.pairsLeft < 2 && !w.task.AtShardCut(i) {
		return w.expand(i)
	}
	if w.task.Spend(workPerLookUp); w.task.Poll() {
		return search.Count{}
	}
	key := keyOf(&n.field, n.tally, i)
	hash := key.Hash()
	if w.task.AtShardCut(i) && !w.task.Owns(hash) {
		return search.Count{}
	}
	if t.index < 2 || !w.task.Free(t.index) {
		return w.expand(i)
	}
	count, known := w.memo.Get(&key, hash)
	if known && !w.task.Needs(count) {
		return count
	}
	if count = w.expand(i); !known && !w.task.Halted() {
		w.memo.Put(&key, hash, count)
	}
	return count
}

func keyOf(f *puyobits.Field, t tally, turn int) puyobits.Key {
	const turnBits = 10 // enough for MaxPieces
	return f.Key(uint32(t)<<turnBits | uint32(turn))
}

// announce tells the memo which positions the quiet moves of turn i lead to.
func (w *walker) announce(i int, quiet puyobits.Moves) {
	n, pair := &w.nodes[i], w.turns[i].pair
	var f puyobits.Field
	for ; quiet != 0; quiet &= quiet - 1 {
		f.Land(&n.field, pair.Placement(bits.TrailingZeros32(uint32(quiet))))
		key := keyOf(&f, n.tally, i+1)
		w.memo.Expect(key.Hash())
	}
}

func (w *walker) expand(i int) (count search.Count) {
	w.task.Spend(workPerNode)
	t, n := &w.turns[i], &w.nodes[i]
	if t.pair == nil {
		f := n.field
		f.Drop(puyobits.CodeOf(t.Pivot), t.Drop)
		return w.afterChain(i, w.trace.Resolve(&f, w.hard), t.index)
	}
	moves, spills := n.field.Reachable()
	moves &= w.choices(t)
	simulate := moves
	if !n.simulateAll {
		simulate &= n.field.Triggers(t.pair)
	}
	if i+1 == len(w.turns) {
		if moves = simulate; moves == 0 {
			return count
		}
	}
	if t.pairsLeft == 3 && t.index >= 2 { // the memo's last level has most of its keys
		w.announce(i, moves&^simulate)
	}

	// Only the worths of the pair's colours change.
	a, b := t.pair.Pivot&puyobits.Hard, t.pair.Satellite&puyobits.Hard
	stockA, stockB := stockKey(w.stock[i+1][a]), stockKey(w.stock[i+1][b])
	others := n.worth - w.worths.get(a, n.spreads[a]+stockKey(w.stock[i][a]))
	if a != b {
		others -= w.worths.get(b, n.spreads[b]+stockKey(w.stock[i][b]))
	}
	child := &w.nodes[i+1]
	for ; moves != 0; moves &= moves - 1 {
		m := bits.TrailingZeros32(uint32(moves))
		spreadA, spreadB := n.spreads[a]+landings[m&31].pivot, n.spreads[b]
		if spills>>m&1 == 0 {
			spreadB += landings[m&31].satellite
		}
		sum := others
		if a == b {
			spreadB += landings[m&31].pivot
		} else {
			sum += w.worths.get(a, spreadA+stockA)
		}
		if sum += w.worths.get(b, spreadB+stockB); !n.need.metBy(sum) {
			continue
		}
		w.task.Path[t.index] = puyobits.MoveAt(m)
		if simulate>>m&1 != 0 {
			count = count.Plus(w.afterChain(i, w.trace.Play(&n.field, t.pair.Placement(m), w.hard), t.index+1))
			continue
		}
		child.field.Land(&n.field, t.pair.Placement(m))
		if child.field.Dead() {
			continue
		}
		child.spreads, child.tally, child.worth, child.need, child.simulateAll = n.spreads, n.tally, sum, n.need, false
		child.spreads[a] = spreadA
		child.spreads[b] = spreadB
		count = count.Plus(w.visit(i + 1))
	}
	return count
}

// choices returns the moves that the task allows a pair.
func (w *walker) choices(t *turn) puyobits.Moves {
	moves := t.pair.Moves
	choice, forced := w.task.Forced(t.index)
	if !forced {
		return moves
	}
	for range choice {
		moves &= moves - 1
	}
	return moves & -moves
}

// afterChain returns the number of solutions that go through turn i, whose chain
// is in the trace.
func (w *walker) afterChain(i, steps, pairs int) search.Count {
	w.task.Spend(workPerChain)
	tally := w.goal.after(w.nodes[i].tally, &w.trace, steps)
	if w.goal.met(&w.trace, steps, tally) {
		return w.task.Win(i, pairs)
	}
	if f := &w.trace[steps].Field; i+1 == len(w.turns) || f.Dead() || !w.survey(i+1, f, tally) {
		return search.Count{}
	}
	return w.visit(i + 1)
}

// landings holds what each move adds to the spreads of the pair's colours.
var landings = func() (all [32]struct{ pivot, satellite spread }) {
	for i := range all {
		if m := puyobits.MoveAt(i); m.SatelliteColumn() >= 0 {
			all[i].pivot, all[i].satellite = 1<<(4*m.Column), 1<<(4*m.SatelliteColumn())
		}
	}
	return all
}()
