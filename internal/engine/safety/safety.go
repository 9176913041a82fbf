// Package safety solves safety games on the fly. In each round the dealer picks
// a deal and the player a reply, which leads to the next state. The player loses
// on having no reply, and wins by lasting for ever.
//
// The search is optimistic. For every state that it expands it keeps one reply
// to each deal, its plan, and it walks the plans depth first from the start,
// towards the most dangerous state first. A state is lost when all replies to
// some deal lead to lost states, and plans that lead to it are mended when a
// walk next meets them. So lost states really are lost, and a walk that loses
// nothing has visited a closed set, which is a win for the player. Every other
// walk loses a state, so the search ends.
//
// States that no plan leads to any more cost no further work, and no list of
// predecessors is kept. A state takes its key and about 20 bytes, and 5 bytes for
// each deal while it is expanded and not lost.
package safety

import (
	"context"
	"math"

	"github.com/tsume/tsume/internal/budget"
)

// A Game is a cursor over the states of a game. A state is a key of Words words,
// and equal keys must have equal futures.
type Game interface {
	Words() int
	// Deals returns the number of the dealer's choices, at most MaxDeals.
	Deals() int
	// Start writes the key of the first state.
	Start(key []uint64)
	// Enter moves the cursor to a state.
	Enter(key []uint64)
	// Replies lists the replies to a deal at the cursor that do not lose at once.
	// The list is the caller's to reorder, until the next call.
	Replies(deal int) []Reply
	// Key writes the key of the state that one of the last replies leads to.
	Key(move uint8, key []uint64)
}

// A Reply is a move in its low byte, under a guess at the danger of the state
// that it leads to. The guess steers the search, and no answer depends on it.
type Reply uint32

// NewReply returns a reply.
func NewReply(move uint8, danger uint16) Reply { return Reply(danger)<<8 | Reply(move) }

func (r Reply) move() uint8    { return uint8(r) }
func (r Reply) danger() uint16 { return uint16(r >> 8) }

// MaxDeals is the most choices that a dealer may have.
const MaxDeals = math.MaxUint16

// The context is looked at after this many lists of replies, or steps of a walk.
const (
	pollReplies = 1 << 8
	pollEffort  = 1 << 14
)

// A Search is the state of the work on one game.
type Search struct {
	// Slack is how much more danger a plan accepts to stay among known states.
	// More of it gives smaller closed sets, until it leads into lost ones.
	Slack int
	// Progress, if not nil, is now and then told the number of states.
	Progress func(states int64)

	game   Game
	deals  int
	memory *budget.Memory
	table
	plans
	stack  []uint32 // the path of the present walk
	clean  bool     // the present walk has lost nothing
	key    []uint64 // scratch
	effort int      // work since the last look at the context
}

// New prepares a search.
func New(g Game, memory *budget.Memory) *Search {
	return &Search{
		game: g, deals: g.Deals(), memory: memory,
		table: table{words: g.Words()},
		key:   make([]uint64, g.Words()),
	}
}

// States returns how many states the search has met.
func (s *Search) States() int64 { return int64(s.count) }

// Run reports whether the player wins. After an error the search is of no use.
func (s *Search) Run(ctx context.Context) (playerWins bool, err error) {
	s.game.Start(s.key)
	if _, err := s.add(s.memory, s.key, 0); err != nil {
		return false, err
	}
	for s.effort = pollEffort; !s.lost.has(start); s.effort++ {
		if s.effort >= pollEffort {
			if err := s.poll(ctx); err != nil {
				return false, err
			}
		}
		switch {
		case len(s.stack) > 0:
			err = s.step(ctx)
		case s.clean:
			return true, nil
		default:
			clear(s.seen)
			s.clean = true
			err = s.push(start)
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

func (s *Search) poll(ctx context.Context) error {
	if s.effort = 0; s.Progress != nil {
		s.Progress(s.States())
	}
	return ctx.Err()
}

func (s *Search) push(id uint32) (err error) {
	if s.stack, err = budget.Grow(s.memory, s.stack, 1, "the search's path"); err != nil {
		return err
	}
	s.seen.set(id)
	s.stack = append(s.stack, id)
	return nil
}

// step makes or mends the plan of the state at the end of the path. Then it goes
// on to the plan's most dangerous state that this walk has not seen, or back.
func (s *Search) step(ctx context.Context) error {
	id := s.stack[len(s.stack)-1]
	n := s.note(id)
	if n.plan() == noPlan {
		plan, err := s.newPlan(s.memory, s.deals)
		if err != nil {
			return err
		}
		n = n.withPlan(plan)
		s.setNote(id, n)
	}
	targets, moves := s.plan(n.plan(), s.deals)
	entered := false
	next, most := uint32(none), -1
	for deal, to := range targets {
		if to == none || s.lost.has(to) {
			if !entered {
				s.game.Enter(s.keyOf(id))
				entered = true
			}
			c, err := s.choose(ctx, deal)
			if err != nil {
				return err
			}
			if c.to == none {
				s.dropPlan(n.plan(), s.deals)
				s.setNote(id, lostNote(deal, c.rank))
				s.lost.set(id)
				s.clean = false
				s.stack = s.stack[:len(s.stack)-1]
				return nil
			}
			to = c.to
			targets[deal], moves[deal] = to, c.move
		}
		if !s.seen.has(to) {
			if danger := s.note(to).danger(); danger > most {
				next, most = to, danger
			}
		}
	}
	if next == none {
		s.stack = s.stack[:len(s.stack)-1]
		return nil
	}
	return s.push(next)
}

// A choice is a move and its state or, if all replies are lost, the rank that
// this gives to the state at the cursor.
type choice struct {
	to   uint32
	move uint8
	rank uint32
}

// choose picks the safest reply to a deal that is not known to be lost, or one
// nearly as safe that leads to a known state.
func (s *Search) choose(ctx context.Context, deal int) (choice, error) {
	if s.effort += pollEffort / pollReplies; s.effort >= pollEffort {
		if err := s.poll(ctx); err != nil {
			return choice{}, err
		}
	}
	replies := s.game.Replies(deal)
	var fresh Reply // the safest reply to an unknown state
	limit, rank := math.MaxInt, uint32(0)
	for len(replies) > 0 {
		r := takeSafest(&replies)
		if int(r.danger()) > limit {
			break
		}
		s.game.Key(r.move(), s.key)
		switch to := s.find(s.key); {
		case to == none:
			if limit == math.MaxInt {
				fresh, limit = r, int(r.danger())+s.Slack
			}
		case s.lost.has(to):
			rank = max(rank, s.note(to).rank())
		default:
			return choice{to: to, move: r.move()}, nil
		}
	}
	if limit == math.MaxInt {
		return choice{to: none, rank: rank + 1}, nil
	}
	s.game.Key(fresh.move(), s.key)
	to, err := s.add(s.memory, s.key, fresh.danger())
	return choice{to: to, move: fresh.move()}, err
}

// takeSafest removes the least reply from a list. Most choices end with the
// first or second, so this beats sorting.
func takeSafest(list *[]Reply) Reply {
	replies, at := *list, 0
	safest := replies[0]
	for i, r := range replies {
		if r < safest {
			safest, at = r, i
		}
	}
	replies[at] = replies[len(replies)-1]
	*list = replies[:len(replies)-1]
	return safest
}
