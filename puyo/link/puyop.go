package link

// puyop.com: s/FIELD_MOVES.

import (
	"errors"
	"strings"

	"github.com/tsume/tsume/internal/textin"
	"github.com/tsume/tsume/puyo"
)

const puyopDigits digits = commonDigits + "[]"

var puyopCells = alphabet{"0.1R2G3B4Y5P6#7%", map[byte]string{'8': "iron", '9': "a wall"}}

func (r *reader) readPuyop(path textin.Line) (err error) {
	r.Format = "a puyop.com link"
	page, rest, found := path.Cut("/")
	if page.Text != "s" || !found {
		return path.Errorf("unknown page %s; only the simulator's links, puyop.com/s/..., hold a field", textin.Quote(path.Text))
	}
	field, moves, _ := rest.Cut("_")
	if moves, more, _ := moves.Cut("_"); more.Text != "" {
		return moves.ErrorAt(len(moves.Text), "the link has a third part, such as a goal, which is not supported for this site")
	}
	moves.Text = strings.TrimSuffix(moves.Text, "_")
	if strings.HasPrefix(field.Text, "=") {
		err = r.readCells(field.Slice(1, len(field.Text)), puyopCells, puyo.TsuHeight)
	} else {
		err = r.readPacked(field, puyopDigits)
	}
	if err != nil {
		return err
	}
	return puyopDigits.eachTwo(moves, func(first, second int, at textin.Line) error {
		const colors = len(puyo.TsuColors)
		switch {
		case first >= colors*colors:
			return at.Errorf("the step %q is not a pair; drops of garbage are not supported for this site", at.Text)
		case second%2 != 0 || second < 8:
			return at.Errorf("the placement digit %q is not supported; on this site every pair must be placed", string(puyopDigits[second]))
		}
		return r.addPair(pairOf(first/colors, first%colors), &puyo.Move{Column: second/8 - 1, Side: puyo.Side(second % 8 / 2)}, at)
	})
}

// Puyop returns the puzzle as a link of puyop.com, or an input error if that
// would lose anything but the title.
func Puyop(p puyo.Puzzle) (string, error) {
	return write(p, "a puyop.com", func() (string, error) {
		if p.Goal != (puyo.Goal{}) {
			return "", errors.New("a goal; leave the goal empty, or write an Ishikawa Puyo or pon2 link")
		}
		text := []byte("https://www.puyop.com/s/")
		if hasHard(p.Field) {
			text = append(text, "="+writeCells(p.Field, puyopCells)...)
		} else {
			text = append(text, writePacked(p.Field, puyopDigits)...)
		}
		if len(p.Pieces) > 0 {
			text = append(text, '_')
		}
		err := eachStep(p, func(piece puyo.Piece, move *puyo.Move) error {
			if move == nil {
				return errors.New("a pair without a move, or a drop of garbage; an Ishikawa Puyo or pon2 link can")
			}
			colors := len(puyo.TsuColors)*colorIndex(piece.Pivot) + colorIndex(piece.Satellite)
			text = append(text, puyopDigits[colors], puyopDigits[8*(move.Column+1)+2*int(move.Side)])
			return nil
		})
		return string(text), err
	})
}
