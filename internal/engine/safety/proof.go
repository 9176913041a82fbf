package safety

import (
	"context"
	"iter"
	"math/bits"
)

// An Entry is one state of a proof. Its slices are the search's own.
type Entry struct {
	Key []uint64
	// Moves has, if the player wins, the reply to each deal. All lead to states
	// of the proof.
	Moves []uint8
	// If the dealer wins, every reply to Deal leads to a state of the proof, and
	// Rank is one more than the highest of their ranks.
	Deal, Rank int
}

// Proof returns the number of states that the winner's strategy can meet, and
// lists them, the start first. Run must have ended without an error.
func (s *Search) Proof(ctx context.Context) (int, iter.Seq[Entry], error) {
	if s.lost.has(start) {
		if err := s.markAttack(ctx); err != nil {
			return 0, nil, err
		}
	}
	size := 0
	for _, word := range s.seen {
		size += bits.OnesCount64(word)
	}
	return size, func(yield func(Entry) bool) {
		for id := range uint32(s.count) {
			if s.seen.has(id) && !yield(s.entry(id)) {
				return
			}
		}
	}, nil
}

func (s *Search) entry(id uint32) Entry {
	e, n := Entry{Key: s.keyOf(id)}, s.note(id)
	if s.lost.has(id) {
		e.Deal, e.Rank = n.deal(), int(n.rank())
	} else {
		_, e.Moves = s.plan(n.plan(), s.deals)
	}
	return e
}

// markAttack marks as seen the states that the winning deals can lead to.
func (s *Search) markAttack(ctx context.Context) error {
	clear(s.seen)
	s.stack = s.stack[:0]
	if err := s.push(start); err != nil {
		return err
	}
	for steps := 0; len(s.stack) > 0; steps++ {
		if steps%pollReplies == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		id := s.stack[len(s.stack)-1]
		s.stack = s.stack[:len(s.stack)-1]
		s.game.Enter(s.keyOf(id))
		for _, r := range s.game.Replies(s.note(id).deal()) {
			s.game.Key(r.move(), s.key)
			if to := s.find(s.key); !s.seen.has(to) {
				if err := s.push(to); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
