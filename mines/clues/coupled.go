package clues

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tsume/tsume/internal/budget"
)

// A total couples the groups twice: their mines must add up, and a group may be
// left with trades, so long as no choice of one trade from each of some groups
// gains nothing in all.
//
// The search is best first over bans. At the root each group, and the sea, must
// only prevent its trades of gain zero. The shop gives the cheapest plans under
// a node's bans. If their trades can cancel out, the node branches on further
// bans, of which any valid choice of plans obeys one and these obey none.

// A seaPlan says how many cells of the sea are mines, and how many cells are
// left without a clue. Those are all mines or all safe, or two could swap.
type seaPlan struct{ cells, mines, looseMines, looseSafe int }

func (p seaPlan) clues() int { return p.cells - p.looseMines - p.looseSafe }

// planSea returns the best plan for so many mines in the sea, if there is any.
func (s *search) planSea(mines int, b ban) (seaPlan, bool) {
	cells := len(s.sys.Sea)
	down, up := seaPlan{cells, mines, mines, 0}, seaPlan{cells, mines, 0, cells - mines}
	for _, gain := range b.gains {
		if gain < 0 {
			down.looseMines = min(down.looseMines, -gain-1)
		} else if gain > 0 {
			up.looseSafe = min(up.looseSafe, gain-1)
		}
	}
	switch {
	case mines < 0 || mines > cells:
		return seaPlan{}, false
	case mines == cells || s.kind == AnyClues && down.clues() < up.clues():
		return down, true
	}
	return up, s.kind == AnyClues || up.looseSafe == cells-mines
}

// A node has a ban for each group and, last, for the sea.
type node struct {
	bans  []ban
	lower int
}

// patientSteps is how many nodes get a look after the bounds are enough.
const patientSteps = 200

func (s *search) runWithTotal(enough func(lower, upper int) bool) error {
	sh, err := s.newShop()
	if err != nil {
		return err
	}
	root := node{bans: slices.Repeat([]ban{{gains: []int{0}}}, len(s.groups)+1)}
	if err := sh.explore(root, enough); !errors.Is(err, errEnough) {
		return err
	}
	return nil
}

func (sh *shop) explore(root node, enough func(lower, upper int) bool) error {
	open, seen := []node{root}, map[string]bool{} // the lowest bound last
	push := func(n node) {
		at, _ := slices.BinarySearchFunc(open, n.lower-1, func(m node, lower int) int { return cmp.Compare(lower, m.lower) })
		open = slices.Insert(open, at, n)
	}
	for step := 0; ; step++ {
		_, upper := sh.bounds()
		if len(open) == 0 || open[len(open)-1].lower >= upper {
			sh.lower = upper
			return nil
		}
		n := open[len(open)-1]
		open, sh.lower = open[:len(open)-1], n.lower
		budget.Report(sh.options, "raising the lower bound", int64(n.lower), int64(upper))
		if sh.hurried = enough(n.lower, upper); sh.hurried && step > patientSteps {
			return errEnough
		}
		lower, children, done, err := sh.visit(n)
		if err != nil && len(open) == 0 { // unfinished masters have left their bounds
			sh.lower = max(sh.lower, sh.lastBound(n))
		}
		if done || err != nil {
			return err
		}
		if children == nil {
			push(node{n.bans, lower})
		}
		for _, bans := range children {
			if key := fmt.Sprint(bans); !seen[key] {
				if err := sh.memory.Reserve(int64(8*len(key)), "the search over totals"); err != nil {
					return err
				}
				seen[key] = true
				push(node{bans, lower})
			}
		}
	}
}

// seaFor returns the sea's plan under a node's ban, given the groups' mines.
func (sh *shop) seaFor(n node, groupMines int) (seaPlan, bool) {
	return sh.planSea(sh.board.Total-sh.sys.Known-groupMines, n.bans[len(sh.groups)])
}

func (sh *shop) cheapestFor(n node) (basket, error) {
	return sh.cheapest(n.bans, func(groupMines int) int {
		if sea, ok := sh.seaFor(n, groupMines); ok {
			return sea.clues()
		}
		return impossible
	})
}

// lastBound returns a node's bound after the search was stopped, if that is quick.
func (sh *shop) lastBound(n node) int {
	const mostGroups = 200
	if len(sh.groups) > mostGroups {
		return 0
	}
	sh.ctx = context.WithoutCancel(sh.ctx)
	b, _ := sh.cheapestFor(n)
	_, upper := sh.bounds()
	return min(b.clues, upper)
}

// visit takes a node a step on: to a higher bound, to known offers, to its
// children, or to the best plans of all.
func (sh *shop) visit(n node) (lower int, children [][]ban, done bool, err error) {
	b, err := sh.cheapestFor(n)
	if err != nil || b.clues > n.lower {
		return b.clues, nil, false, err
	}
	groupMines, reach := 0, 0 // reach is that of all the groups' trades together
	for i, mines := range b.mines {
		groupMines, reach = groupMines+mines, reach+len(sh.shelves[i].offers)-1
	}
	sea, _ := sh.seaFor(n, groupMines)
	offers, ready, err := sh.price(b, n.bans, bit(sea.looseSafe > 0)-bit(sea.looseMines > 0))
	if !ready {
		return n.lower, nil, false, err
	}
	var gains [][]int
	for _, o := range offers {
		gains = append(gains, o.gains)
	}
	var seaGains []int
	for gain := 1; gain <= min(reach, sea.looseSafe+sea.looseMines); gain++ {
		seaGains = append(seaGains, gain*(2*bit(sea.looseSafe > 0)-1))
	}
	if children = sh.branch(n.bans, append(gains, seaGains)); children != nil {
		return n.lower, children, false, nil
	}
	for i, g := range sh.groups {
		g.best = offers[i].plan
	}
	sh.sea = sea
	return n.lower, nil, true, nil
}

// branch returns the children of a node whose plans allow these gains, or nil
// if they cannot cancel out.
func (sh *shop) branch(bans []ban, gains [][]int) (children [][]ban) {
	child := func(applies func(i int) bool, more ...int) {
		c := slices.Clone(bans)
		for i := range c {
			if applies(i) {
				c[i].gains = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c[i].gains, more))))
			}
		}
		children = append(children, c)
	}
	if d := opposedGain(gains); d > 0 {
		// Nobody may gain d, or nobody lose it, or just one may do either.
		able := func(i int) bool { return i == len(sh.shelves) || len(sh.shelves[i].offers) > d }
		for free := range bans {
			if able(free) && !bans[free].has(d) && !bans[free].has(-d) {
				child(func(i int) bool { return able(i) && i != free }, d, -d)
			}
		}
		child(able, d)
		child(able, -d)
		return children
	}
	for t := cancelling(gains); t != nil; t = t.before {
		child(func(i int) bool { return i == t.group }, t.gain)
	}
	return children
}

// opposedGain returns the least d that one group can gain and another lose, or 0.
func opposedGain(gains [][]int) (least int) {
	holders := map[int][]int{}
	for i, list := range gains {
		for _, gain := range list {
			holders[gain] = append(holders[gain], i)
		}
	}
	for d, up := range holders {
		if down := holders[-d]; d > 0 && (least == 0 || d < least) && len(down) > 0 && (len(up)+len(down) > 2 || up[0] != down[0]) {
			least = d
		}
	}
	return least
}

// A term is the last of a list of gains from distinct groups.
type term struct {
	group, gain, length int
	before              *term
}

// cancelling returns a shortest list of gains that adds up to zero, or nil.
func cancelling(gains [][]int) *term {
	lo, hi := 0, 0
	for _, list := range gains {
		if len(list) > 0 {
			lo, hi = lo+min(0, slices.Min(list)), hi+max(0, slices.Max(list))
		}
	}
	// A list that can still come to zero has a sum within the smaller reach.
	reach := min(-lo, hi)
	sums := make([]*term, 2*reach+1)
	for i, list := range gains {
		if len(list) == 0 {
			continue
		}
		before := slices.Clone(sums)
		for _, gain := range list {
			for at := max(0, -gain); at < min(len(sums), len(sums)-gain); at++ {
				t := term{i, gain, 1, nil}
				if at != reach && before[at] == nil {
					continue
				} else if at != reach {
					t.length, t.before = before[at].length+1, before[at]
				}
				if old := sums[at+gain]; old == nil || t.length < old.length {
					sums[at+gain] = new(t)
				}
			}
		}
	}
	return sums[reach]
}
