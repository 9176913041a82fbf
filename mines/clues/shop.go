package clues

import (
	"errors"
	"math"
	"slices"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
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
	// wait is asked, when a master takes long, whether to go on.
	wait func() bool
}

type shelf struct {
	fewest int       // mines
	floor  int       // clues, whatever the mines
	offers [][]offer // by mines above the fewest
}

// An offer is the best plan under a ban.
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
	sh := &shop{search: s, shelves: make([]shelf, len(s.groups)), wait: func() bool { return true }}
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

// quote returns a lower bound on the clues for so many mines, and an offer that
// meets it if one is known.
func (sh *shelf) quote(mines int, b ban) (clues int, best *offer) {
	clues = sh.floor
	offers := sh.offers[mines-sh.fewest]
	for _, o := range offers {
		if o.ban.within(b) {
			clues = max(clues, o.clues)
		}
	}
	for i, o := range offers {
		if o.clues == clues && !slices.ContainsFunc(o.gains, b.has) {
			return clues, &offers[i]
		}
	}
	return clues, nil
}

// cheapest returns the basket with the lowest bound, given the clues that the
// rest of the board needs for each number of mines in the groups.
func (sh *shop) cheapest(bans []ban, rest func(groupMines int) int) (basket, error) {
	// costs[i][m] is for the first i groups, with m mines above their fewest.
	costs, fewest, reserved := [][]int32{{0}}, 0, int64(0)
	defer func() { sh.memory.Release(reserved) }()
	for i := range sh.shelves {
		shelf, before := &sh.shelves[i], costs[i]
		size := len(before) + len(shelf.offers) - 1
		if err := errors.Join(sh.ctx.Err(), sh.memory.Reserve(4*int64(size), "the choices of mines")); err != nil {
			return basket{}, err
		}
		reserved += 4 * int64(size)
		after := slices.Repeat([]int32{impossible}, size)
		for m := range shelf.offers {
			clues, _ := shelf.quote(shelf.fewest+m, bans[i])
			for n, cost := range before {
				after[n+m] = min(after[n+m], cost+int32(clues))
			}
		}
		costs, fewest = append(costs, after), fewest+shelf.fewest
	}
	b, at := basket{mines: make([]int, len(sh.shelves)), clues: impossible}, 0
	for m, cost := range costs[len(sh.shelves)] {
		if clues := int(cost) + rest(fewest+m); clues < b.clues {
			b.clues, at = clues, m
		}
	}
	for i := len(sh.shelves) - 1; i >= 0 && b.clues < impossible; i-- {
		shelf, pick := &sh.shelves[i], none
		for m := max(0, at-len(costs[i])+1); m <= min(at, len(shelf.offers)-1); m++ {
			clues, known := shelf.quote(shelf.fewest+m, bans[i])
			if costs[i][at-m]+int32(clues) == costs[i+1][at] && (pick == none || known != nil) {
				pick = m
			}
		}
		b.mines[i], at = shelf.fewest+pick, at-pick
	}
	return b, nil
}

// price returns the offers for a basket if all are known. If not, it finds them.
func (sh *shop) price(b basket, bans []ban) (offers []*offer, ready bool, err error) {
	offers = make([]*offer, len(sh.shelves))
	for i := range offers {
		_, offers[i] = sh.shelves[i].quote(b.mines[i], bans[i])
	}
	if !slices.Contains(offers, nil) {
		return offers, true, nil
	}
	return nil, false, sh.each(len(offers), func(w *worker, i int) error {
		if offers[i] != nil {
			return nil
		}
		return sh.stock(w, i, b.mines[i], bans[i])
	})
}

// stock finds the best plan of a group with so many mines, and shelves it.
func (sh *shop) stock(w *worker, i, mines int, b ban) error {
	g, shelf := sh.groups[i], &sh.shelves[i]
	m, err := w.newMaster(g, b, mines)
	for err == nil {
		err = w.advance(m, firstEffort, false)
		if mines == anyMines {
			shelf.floor = m.cores
		}
		if m.done || err != nil {
			break
		}
		if budget.Report(w.options, "raising the lower bound", 0, 0); !sh.wait() {
			err = errEnough
		}
	}
	if err != nil {
		return err
	}
	o := offer{plan: plan{clues: impossible}, ban: b}
	if m.found != nil {
		o.plan, mines = *m.found, g.mines(m.found.value)
		if o.gains, err = w.gains(g, o.plan); err != nil {
			return err
		}
	}
	shelf.offers[mines-shelf.fewest] = append(shelf.offers[mines-shelf.fewest], o)
	return nil
}

func plansOf(offers []*offer) []plan {
	plans := make([]plan, len(offers))
	for i, o := range offers {
		plans[i] = o.plan
	}
	return plans
}
