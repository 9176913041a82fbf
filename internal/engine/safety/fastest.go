package safety

// The ranks of an optimistic search fall along the dealer's strategy, but they
// may be far above the least. The least come from iterative deepening: a state
// that is not lost keeps in its note the most rounds that the player is known to
// survive there, and is asked about one round more at a time.

import (
	"context"
	"errors"
	"slices"
)

var errEffort = errors.New("the effort is spent")

// RunFastest is Run for a game that the dealer is known to win, and gives every
// state of the proof its least rank. It reports false, and is then of no use, if
// that takes more than so many lists of replies.
func (s *Search) RunFastest(ctx context.Context, effort int) (bool, error) {
	s.game.Start(s.key)
	if _, err := s.add(s.memory, s.key, 0); err != nil {
		return false, err
	}
	s.effort = effort
	lost, err := s.lostWithin(ctx, start, maxDeepening)
	if errors.Is(err, errEffort) {
		return false, nil
	}
	return lost, err
}

// maxDeepening is the most rounds that RunFastest looks ahead.
const maxDeepening = 1 << 10

// lostWithin reports whether the dealer wins a state within so many rounds.
func (s *Search) lostWithin(ctx context.Context, id uint32, rounds int) (bool, error) {
	for !s.lost.has(id) && s.note(id).danger() < rounds {
		rank := s.note(id).danger() + 1
		deal, err := s.winningDeal(ctx, id, rank)
		if err != nil {
			return false, err
		} else if deal < 0 {
			s.setNote(id, freshNote(uint16(rank)))
		} else {
			s.setNote(id, lostNote(deal, uint32(rank)))
			s.lost.set(id)
		}
	}
	return s.lost.has(id) && int(s.note(id).rank()) <= rounds, nil
}

// winningDeal returns a deal that wins within so many rounds, or -1.
func (s *Search) winningDeal(ctx context.Context, id uint32, rounds int) (int, error) {
	var targets []uint32
deals:
	for deal := range s.deals {
		if s.effort--; s.effort < 0 {
			return 0, errEffort
		} else if s.effort%pollReplies == 0 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		s.game.Enter(s.keyOf(id))
		replies := s.game.Replies(deal)
		slices.Sort(replies)
		targets = targets[:0]
		for _, r := range replies {
			s.game.Key(r.move(), s.key)
			to := s.find(s.key)
			if rounds == 1 || to != none && !s.lost.has(to) && s.note(to).danger() >= rounds-1 {
				continue deals
			}
			if to == none {
				var err error
				if to, err = s.add(s.memory, s.key, 0); err != nil {
					return 0, err
				}
			}
			targets = append(targets, to)
		}
		for _, to := range targets {
			if lost, err := s.lostWithin(ctx, to, rounds-1); err != nil {
				return 0, err
			} else if !lost {
				continue deals
			}
		}
		return deal, nil
	}
	return -1, nil
}
