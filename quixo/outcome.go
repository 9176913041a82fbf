package quixo

import (
	"cmp"
	"fmt"
)

// A Value is the result of perfect play, for one of the players.
type Value uint8

// The values. Unknown is that of a position which a solver did not decide.
const (
	Unknown Value = iota
	Loss
	Draw
	Win
)

// String returns "win", "loss", "draw" or "unknown".
func (v Value) String() string { return [...]string{"unknown", "loss", "draw", "win"}[v] }

// Opposite returns the value for the other player.
func (v Value) Opposite() Value { return [...]Value{Unknown, Win, Draw, Loss}[v] }

// An Outcome is a value and, if Timed, the plies until the game ends when the
// winner hurries and the loser delays. A draw is never timed, and nor is a win
// or a loss of which only the value is known.
//
// A position's outcome is for the player to move. A move's is for the player
// who makes it, and counts the move itself.
type Outcome struct {
	Value    Value
	Timed    bool
	Distance int
}

// String returns a phrase such as "win in 7", "loss" or "draw".
func (o Outcome) String() string {
	if !o.Timed {
		return o.Value.String()
	}
	return fmt.Sprintf("%v in %d", o.Value, o.Distance)
}

// Back returns the outcome of a move, given that of the position it leads to.
func (o Outcome) Back() Outcome {
	o.Value = o.Value.Opposite()
	if o.Timed {
		o.Distance++
	}
	return o
}

// Compare is positive if a player prefers o to other, negative if other, and
// zero if neither. Unknown comes between a loss and a draw, and an untimed win
// or loss counts as slower than a timed one.
func (o Outcome) Compare(other Outcome) int { return cmp.Compare(o.score(), other.score()) }

func (o Outcome) score() int {
	haste := 0
	if o.Timed {
		haste = 1<<30 - o.Distance
	}
	return [...]int{Loss: -1 - haste, Unknown: 0, Draw: 1, Win: 2 + haste}[o.Value]
}

// Result returns a win or a loss in 0 if the game is over, and else Unknown.
func (p Position) Result() Outcome {
	switch p.winner {
	case Blank:
		return Outcome{}
	case p.turn:
		return Outcome{Value: Win, Timed: true}
	default:
		return Outcome{Value: Loss, Timed: true}
	}
}

// An Evaluation is the outcome of a position and of each of its moves.
type Evaluation struct {
	Outcome
	Moves []MoveOutcome // in the order of [Position.Moves]
}

// A MoveOutcome is a move with its outcome.
type MoveOutcome struct {
	Move Move
	Outcome
}
