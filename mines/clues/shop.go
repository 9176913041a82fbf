package clues

import (
	"errors"
	"math"
	"slices"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/mines"
	"github.com/tsume/tsume/mines/internal/system"
)

const impossible = math.MaxInt32 / 2 // clues; two may be added

// A shop knows, for each group and each number of mines in it, the fewest
// clues under some bans, and lower bounds under others. It picks a number of
// mines for each group as a knapsack on those bounds, and runs a master only
// for what the knapsack picks.
type shop struct {
	*search
	shelves []shelf // by group
	// hurried says that the bounds are enough, so a master that takes long may be given up.
	hurried bool
}

type shelf struct {
	fewest int // mines
	lines  []line
	offers [][]offer // by mines above the fewest
}

// A line bounds the clues under a ban for every number of mines at once. A
// master finds one with no totalizer, which is much easier.
type line struct {
	order
	atZero int
}

// An offer is the best plan under a ban or, if it has no solution, only a lower
// bound on its clues.
type offer struct {
	plan
	ban   ban
	gains []int // of the trades that the plan allows
}

// A basket is a number of mines for each group, and a lower bound on its clues.
type basket struct {
	mines []int
	clues int
}

// errEnough ends a search whose bounds are all that was asked for.
var errEnough = errors.New("the bounds are enough")

func (s *search) newShop() (*shop, error) {
	sh := &shop{search: s, shelves: make([]shelf, len(s.groups))}
	for i, g := range s.groups {
		_, lo, ways, err := s.tally([]system.Part{*g.Part}, s.board.Cols)
		if errors.Is(err, tsume.ErrLimit) { // the masters will find out which numbers are possible
			lo, ways = 0, slices.Repeat([]int{1}, len(g.Cells)+1)
		} else if err != nil {
			return nil, err
		}
		sh.shelves[i] = shelf{fewest: lo, offers: make([][]offer, len(ways))}
		for m, n := range ways {
			if n == 0 {
				sh.shelves[i].offers[m] = []offer{{plan: plan{clues: impossible}}}
			}
		}
	}
	return sh, nil
}

// within reports whether c bans all that b does.
func (b ban) within(c ban) bool {
	return c.all || !b.all && !slices.ContainsFunc(b.gains, func(gain int) bool { return !c.has(gain) })
}

// cost is a quote for the knapsack, in which a known offer wins a tie.
func (sh *shelf) cost(mines int, b ban) int64 {
	clues, known := sh.quote(mines, b)
	return int64(clues)*tieRoom + int64(bit(known == nil))
}

const tieRoom = mines.MaxCells // more than there are groups

// quote returns a lower bound on the clues for so many mines, and an offer that
// meets it if one is known.
func (sh *shelf) quote(mines int, b ban) (clues int, best *offer) {
	for _, l := range sh.lines {
		if l.ban.within(b) {
			clues = max(clues, min(impossible, l.atZero+l.worth*mines))
		}
	}
	offers := sh.offers[mines-sh.fewest]
	for _, o := range offers {
		if o.ban.within(b) {
			clues = max(clues, o.clues)
		}
	}
	for i, o := range offers {
		if o.clues == clues && o.value != nil && !slices.ContainsFunc(o.gains, b.has) {
			return clues, &offers[i]
		}
	}
	return clues, nil
}

// cheapest returns the basket with the lowest bound, given the clues that the
// rest of the board needs for each number of mines in the groups.
func (sh *shop) cheapest(bans []ban, rest func(groupMines int) int) (basket, error) {
	// costs[i][m] is for the first i groups, with m mines above their fewest.
	costs, fewest, reserved := [][]int64{{0}}, 0, int64(0)
	defer func() { sh.memory.Release(reserved) }()
	for i := range sh.shelves {
		shelf, before := &sh.shelves[i], costs[i]
		size := len(before) + len(shelf.offers) - 1
		if err := errors.Join(sh.ctx.Err(), sh.memory.Reserve(8*int64(size), "the choices of mines")); err != nil {
			return basket{}, err
		}
		reserved += 8 * int64(size)
		after := slices.Repeat([]int64{impossible * tieRoom}, size)
		for m := range shelf.offers {
			more := shelf.cost(shelf.fewest+m, bans[i])
			for n, cost := range before {
				after[n+m] = min(after[n+m], cost+more)
			}
		}
		costs, fewest = append(costs, after), fewest+shelf.fewest
	}
	least, at := int64(impossible*tieRoom), 0
	for m, cost := range costs[len(sh.shelves)] {
		if cost += int64(rest(fewest+m)) * tieRoom; cost < least {
			least, at = cost, m
		}
	}
	b := basket{mines: make([]int, len(sh.shelves)), clues: int(least / tieRoom)}
	for i := len(sh.shelves) - 1; i >= 0 && b.clues < impossible; i-- {
		shelf, m := &sh.shelves[i], max(0, at-len(costs[i])+1)
		for costs[i][at-m]+shelf.cost(shelf.fewest+m, bans[i]) != costs[i+1][at] {
			m++
		}
		b.mines[i], at = shelf.fewest+m, at-m
	}
	return b, nil
}

// price returns the offers for a basket if all are known. If not, it learns
// something of each unknown one: the line for what a mine is worth to the rest
// of the board or, failing that, the offer itself.
func (sh *shop) price(b basket, bans []ban, worth int) (offers []*offer, ready bool, err error) {
	offers = make([]*offer, len(sh.shelves))
	for i := range offers {
		_, offers[i] = sh.shelves[i].quote(b.mines[i], bans[i])
	}
	if !slices.Contains(offers, nil) {
		return offers, true, nil
	}
	return nil, false, sh.stockAll(func(i int) (order, bool) {
		shelf := &sh.shelves[i]
		if len(shelf.offers) == 1 || slices.ContainsFunc(shelf.lines, func(l line) bool { return l.worth == worth && bans[i].within(l.ban) && l.ban.within(bans[i]) }) {
			return order{bans[i], b.mines[i], 0}, offers[i] == nil
		}
		return order{bans[i], anyMines, worth}, offers[i] == nil
	})
}

// stockAll fills the orders that are wanted. A group that gives up in a hurry
// does not stop the others, or the outcome would depend on timing.
func (sh *shop) stockAll(wanted func(i int) (order, bool)) error {
	done := make([]bool, len(sh.groups))
	err := sh.each(len(sh.groups), func(w *worker, i int) (err error) {
		done[i] = true
		if o, ok := wanted(i); ok {
			done[i], err = sh.stock(w, i, o)
		}
		return err
	})
	if err == nil && slices.Contains(done, false) {
		return errEnough
	}
	return err
}

// stock runs a master for a group, and shelves what it proves.
func (sh *shop) stock(w *worker, i int, o order) (done bool, err error) {
	g, shelf := sh.groups[i], &sh.shelves[i]
	m, err := w.newMaster(g, o)
	if err != nil {
		return false, err
	}
	for first := true; err == nil && !m.done && (first || !sh.hurried); first = false {
		budget.Report(w.options, "raising the lower bound", 0, 0)
		err = w.advance(m, firstEffort, func(p plan) error { return sh.improve(w, g, p) })
	}
	if m.done && m.found == nil {
		m.cores = impossible
	}
	best, mines := offer{plan: plan{clues: m.cores}, ban: o.ban}, o.mines
	if m.found != nil && err == nil {
		var gains []int
		if gains, err = w.gains(g, *m.found); err == nil {
			best, mines = offer{*m.found, o.ban, gains}, g.mines(m.found.value)
		}
	}
	if o.mines == anyMines {
		shelf.lines = append(shelf.lines, line{o, m.line(0)})
	}
	if mines != anyMines {
		shelf.offers[mines-shelf.fewest] = append(shelf.offers[mines-shelf.fewest], best)
	}
	return m.done, err
}

// improve makes a plan a group's best so far if it has fewer clues for as many
// mines, and its trades cannot cancel another's: it is alone, or they only add
// mines, as those of the sea and of the other best plans do until the search ends.
func (sh *shop) improve(w *worker, g *group, p plan) error {
	if !sh.board.HasTotal || p.clues >= g.best.clues || g.mines(p.value) != g.mines(g.best.value) {
		return nil
	}
	if len(sh.groups) > 1 || sh.sea.looseSafe > 0 {
		if gains, err := w.gains(g, p); err != nil || slices.ContainsFunc(gains, func(gain int) bool { return gain <= 0 }) {
			return err
		}
	}
	g.best = p
	return nil
}

func plansOf(offers []*offer) []plan {
	plans := make([]plan, len(offers))
	for i, o := range offers {
		plans[i] = o.plan
	}
	return plans
}
