package table

// Values alone do not win a game: a player who takes any winning move may go
// round for ever. But a blank that is taken never comes back, so it is enough
// to force progress: the end of the game, or a blank taken with the win kept.
// A won position's pace is the fewest of the winner's turns that force it.
// Iterative deepening over the winning moves finds that number exactly, so it
// falls with every turn, whatever was played or asked before.

import (
	"context"
	"errors"
	"fmt"

	"github.com/tsume/tsume/internal/cert/quixo/tablefile"
	"github.com/tsume/tsume/quixo"
)

const (
	memoEntryBytes = 64
	// maxPace is far above any in a sound table.
	maxPace = 2000
)

// A place is a position's tier and bit, which symmetric positions mostly share.
type place int64

// A pace is more than above, and at most atMost unless that is zero.
type pace struct{ above, atMost int16 }

// Choose returns a move that keeps the value of a position. With distances it
// is the fastest win or the slowest loss. Without them, the winner still wins
// and no position comes twice, though the game may be longer than need be.
func (t *Table) Choose(ctx context.Context, p quixo.Position) (quixo.Move, error) {
	e, err := t.Evaluate(p)
	if err != nil {
		return quixo.Move{}, err
	}
	if len(e.Moves) == 0 {
		return quixo.Move{}, errors.New("there is no move to choose: the game is over")
	}
	var best []quixo.Move
	for _, m := range e.Moves {
		if m.Outcome == e.Outcome {
			best = append(best, m.Move)
		}
	}
	if e.Timed || e.Value != quixo.Win {
		for _, m := range best {
			if takesBlank(p, m) {
				return m, nil
			}
		}
		return best[0], nil
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for turns := 1; turns <= maxPace; turns++ {
		if m, found, err := t.forcing(ctx, p, turns); found || err != nil {
			return m, err
		}
	}
	return quixo.Move{}, fmt.Errorf("%s: %w: it calls a position won where no progress can be forced", t.dir, ErrDamaged)
}

func takesBlank(p quixo.Position, m quixo.Move) bool { return p.At(m.Row, m.Col) == quixo.Blank }

// forcing returns a winning move that forces progress within so many turns.
func (t *Table) forcing(ctx context.Context, p quixo.Position, turns int) (m quixo.Move, found bool, err error) {
	if err := ctx.Err(); err != nil {
		return m, false, err
	}
	for _, m := range p.Moves() {
		next, _ := p.Play(m)
		if next.Winner() == p.Turn() {
			return m, true, nil
		}
		if o, err := t.Lookup(next); err != nil {
			return m, false, err
		} else if o.Value != quixo.Loss {
			continue
		}
		if takesBlank(p, m) {
			return m, true, nil
		}
		if found, err := t.yields(ctx, next, turns-1); found || err != nil {
			return m, found, err
		}
	}
	return m, false, nil
}

// yields reports whether every move from a lost position is progress, or lets
// the winner force it within so many turns.
func (t *Table) yields(ctx context.Context, p quixo.Position, turns int) (bool, error) {
	for _, m := range p.Moves() {
		if takesBlank(p, m) {
			continue
		}
		next, _ := p.Play(m)
		if next.Winner() != quixo.Blank {
			continue
		}
		cubes, bit := tablefile.LayoutOf(p.Side()).Find(next)
		key := place(bit*(tablefile.MaxCells+1) + int64(cubes))
		known := t.memo[key]
		if known.atMost != 0 && int(known.atMost) <= turns {
			continue
		}
		if int(known.above) >= turns {
			return false, nil
		}
		_, found, err := t.forcing(ctx, next, turns)
		if err != nil {
			return false, err
		}
		if known = t.memo[key]; !found {
			known.above = int16(turns)
		} else if known.atMost == 0 || int(known.atMost) > turns {
			known.atMost = int16(turns)
		}
		if len(t.memo) >= t.room {
			clear(t.memo)
		}
		if t.memo[key] = known; !found {
			return false, nil
		}
	}
	return true, nil
}
