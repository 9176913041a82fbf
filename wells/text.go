package wells

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tsume/tsume/internal/textin"
)

// Limits on what the text forms may hold.
const (
	MaxColors = letters * 1000
	MaxWidth  = 1 << 20
	MaxCells  = 1 << 22 // in a well that is read
)

const letters = 26

// String returns the game's full name.
func (g Game) String() string { return [...]string{Columns: "Columns", Panic: "Panic Bomber"}[g] }

// Word returns the game's name in commands and files.
func (g Game) Word() string { return [...]string{Columns: "columns", Panic: "panic"}[g] }

// String returns a colour's name: A to Z, then A1 to Z1, A2 and so on.
func (c Color) String() string { return string(c.appendName(nil)) }

func (c Color) appendName(text []byte) []byte {
	text = append(text, 'A'+byte(c%letters))
	if c >= letters {
		text = strconv.AppendInt(text, int64(c/letters), 10)
	}
	return text
}

// ColorNames returns the names of colours side by side, as in "ABA1".
func ColorNames(colors []Color) string {
	var text []byte
	for _, c := range colors {
		text = c.appendName(text)
	}
	return string(text)
}

// String returns a piece's three colours, as in "ABC".
func (p Piece) String() string { return ColorNames(p[:]) }

// PieceNames returns pieces with commas between them, as in "ABC,ACB".
func PieceNames(pieces []Piece) string {
	names := make([]string, len(pieces))
	for i, p := range pieces {
		names[i] = p.String()
	}
	return strings.Join(names, ",")
}

// String returns a move's column from 1, "r" and its turn, as in "3r0".
func (m Move) String() string { return fmt.Sprintf("%dr%d", m.Column+1, m.Turn) }

// String returns the well's columns, each from the floor up, as in "BC|A||".
// A lone empty column is ".".
func (w Well) String() string {
	text, _ := w.AppendText(nil)
	return string(text)
}

// AppendText appends what [Well.String] returns. It never fails.
func (w Well) AppendText(text []byte) ([]byte, error) {
	if len(w) == 1 && len(w[0]) == 0 {
		return append(text, '.'), nil
	}
	for x, column := range w {
		if x > 0 {
			text = append(text, '|')
		}
		for _, c := range column {
			text = c.appendName(text)
		}
	}
	return text, nil
}

// UnmarshalText reads exactly what [Well.String] writes, reusing w's memory.
// [ParseWell] is the reader for what people write.
func (w *Well) UnmarshalText(text []byte) error {
	width := 1
	for _, b := range text {
		if b == '|' {
			width++
		}
	}
	if width > MaxWidth || len(text)-width >= MaxCells*len("A999") {
		return errTooLarge()
	}
	if width != len(*w) {
		*w = make(Well, width)
	}
	well, x := *w, 0
	well[0] = well[0][:0]
	for at := 0; at < len(text) && string(text) != "."; {
		if text[at] == '|' {
			x, at = x+1, at+1
			well[x] = well[x][:0]
			continue
		}
		c, size := scanColor(text[at:])
		if size == 0 {
			return textin.Errorf("%s is not a well such as \"BC|A||\"", textin.Quote(string(text)))
		}
		well[x], at = append(well[x], c), at+size
	}
	return nil
}

func errTooLarge() error {
	return textin.Errorf("the well passes the limit of %d columns or %d cells", MaxWidth, MaxCells)
}

// Rows returns the well as a grid with "." for an empty cell, top row first. It
// has at least the given number of rows.
func (w Well) Rows(least int) []string {
	rows := make([]string, max(least, w.Height()))
	for y := range rows {
		var text []byte
		for _, column := range w {
			if y < len(column) {
				text = column[y].appendName(text)
			} else {
				text = append(text, '.')
			}
		}
		rows[len(rows)-1-y] = string(text)
	}
	return rows
}

// scanColor reads the colour that starts a text, in either case, and returns
// the bytes that it takes, or zero.
func scanColor[T string | []byte](text T) (c Color, size int) {
	letter := text[0] | ('a' - 'A')
	if letter < 'a' || letter > 'z' {
		return 0, 0
	}
	number := 0
	for size = 1; size < len(text) && '0' <= text[size] && text[size] <= '9'; size++ {
		if number = 10*number + int(text[size]-'0'); number == 0 || number >= MaxColors/letters {
			return 0, 0
		}
	}
	return Color(number*letters + int(letter-'a')), size
}

// ParseColors reads colours that stand side by side, as in "ABA1".
func ParseColors(text string) ([]Color, error) { return readColors(lineOf(text)) }

func lineOf(text string) textin.Line { return textin.Line{Text: textin.Fold(text), Column: 1}.Trim() }

func readColors(l textin.Line) ([]Color, error) {
	var colors []Color
	for at := 0; at < len(l.Text); {
		c, size := scanColor(l.Text[at:])
		if size == 0 {
			return nil, errNoColor(l, at)
		}
		colors, at = append(colors, c), at+size
	}
	return colors, nil
}

func errNoColor(l textin.Line, at int) error {
	return l.ErrorAt(at, "%s does not start with a colour; the colours are A to Z, then A1 to Z1, and so on to %v",
		textin.Quote(l.Text[at:]), Color(MaxColors-1))
}

// ParsePieces reads pieces with commas or spaces between them, as in "ABC,ACB".
func ParsePieces(text string) ([]Piece, error) {
	var pieces []Piece
	l := lineOf(text)
	if err := checkCase(l); err != nil {
		return nil, err
	}
	for _, word := range l.Fields() {
		colors, err := readColors(word)
		if err != nil {
			return nil, err
		}
		if len(colors) != len(Piece{}) {
			return nil, word.Errorf("the piece %s needs three cells, as in ABC or AAB, and has %d", textin.Quote(word.Text), len(colors))
		}
		pieces = append(pieces, Piece(colors))
	}
	if len(pieces) == 0 {
		return nil, l.Errorf("there is no piece; write each as three colours, as in ABC or AAB")
	}
	return pieces, nil
}

// ParseMove reads a move such as "3r1". A column alone means no turn.
func ParseMove(text string) (Move, error) {
	l := lineOf(strings.ToLower(text))
	column, turn, turned := l.Cut("r")
	x, err := column.Trim().Int("the column of a move such as 3r1", 1, MaxWidth)
	if err != nil || !turned {
		return Move{Column: x - 1}, err
	}
	t, err := turn.Trim().Int("the turn of a move such as 3r1", 0, Panic.Turns()-1)
	return Move{x - 1, t}, err
}

// checkCase refuses a text that has both cases of one letter, which may have
// been meant as two colours.
func checkCase(lines ...textin.Line) error {
	var seen [1 << 8]bool
	for _, l := range lines {
		for at, b := range []byte(l.Text) {
			if lower := b | ('a' - 'A'); 'a' <= lower && lower <= 'z' {
				if other := b ^ ('a' - 'A'); seen[other] {
					return l.ErrorAt(at, "both %q and %q occur; write each colour in one case", other, b)
				}
				seen[b] = true
			}
		}
	}
	return nil
}
