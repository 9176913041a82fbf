package antislide

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tsume/tsume/internal/textin"
)

// namedDrawings are the built-in pieces, in the hand that a one-sided stock uses.
var namedDrawings = [][2]string{
	{"monomino", "#"}, {"domino", "##"}, {"I3", "###"}, {"L3", "#./##"},
	{"I4", "####"}, {"O4", "##/##"}, {"T4", "###/.#."}, {"S4", ".##/##."}, {"L4", "#./#./##"},
	{"Z4", "##./.##"}, {"J4", ".#/.#/##"},
	{"F5", ".##/##./.#."}, {"I5", "#####"}, {"L5", "#./#./#./##"}, {"N5", ".#/.#/##/#."},
	{"P5", "##/##/#."}, {"T5", "###/.#./.#."}, {"U5", "#.#/###"}, {"V5", "#../#../###"},
	{"W5", "#../##./.##"}, {"X5", ".#./###/.#."}, {"Y5", ".#/##/.#/.#"}, {"Z5", "##./.#./.##"},
}

var namedSets = map[string]string{
	"monominoes":  "monomino",
	"dominoes":    "domino",
	"trominoes":   "I3 L3",
	"tetrominoes": "I4 O4 T4 S4 L4",
	"pentominoes": "F5 I5 L5 N5 P5 T5 U5 V5 W5 X5 Y5 Z5",
}

// ParsePieces reads a list such as "T4:3, L3, 2x2x1, pentominoes:1", in which a
// number after a colon limits the copies of each shape. An item that is not a
// built-in name or a block is passed to other, which may read it as a file and
// returns nil if it cannot; other may be nil.
func ParsePieces(list string, other func(item string) ([]Piece, error)) ([]Piece, error) {
	var pieces []Piece
	for _, item := range (textin.Line{Text: list, Number: 1, Column: 1}).FieldsFunc(func(r rune) bool { return textin.Fold(string(r)) == "," }) {
		name, limit, limited := cutLimit(item.Trim())
		found, err := builtIn(name)
		if err == nil && found == nil && other != nil {
			found, err = other(name.Text)
		}
		if err != nil {
			return nil, err
		}
		if found == nil {
			return nil, name.Errorf("unknown piece %s; the pieces are monomino, domino, I3, L3, I4, O4, T4, S4, L4, F5 to Z5, "+
				"tetrominoes, pentominoes, a block such as 2x2x1, or a file of drawings, with commas between them", textin.Quote(name.Text))
		}
		for _, piece := range found {
			if limited {
				n, err := limit.Int("the number of copies", 0, math.MaxInt32)
				if err != nil {
					return nil, err
				}
				if !piece.Limited || n < piece.Limit {
					piece.Limited, piece.Limit = true, n
				}
			}
			if pieces = append(pieces, piece); len(pieces) > MaxPieces {
				return nil, name.Errorf("the list has more than the limit of %d pieces", MaxPieces)
			}
		}
	}
	if len(pieces) == 0 {
		return nil, textin.Errorf("the list of pieces is empty; name some, such as domino or T4,L3")
	}
	return pieces, nil
}

// cutLimit splits "T4:3". A colon that belongs to a path stays in the name.
func cutLimit(item textin.Line) (name, limit textin.Line, found bool) {
	i := strings.LastIndexAny(item.Text, ":：")
	if i < 0 || strings.ContainsAny(item.Text[i:], `/\#`) {
		return item, item, false
	}
	limit = item.Slice(i, len(item.Text))
	limit.Text = textin.Fold(limit.Text)
	return item.Slice(0, i).Trim(), limit.Slice(1, len(limit.Text)), true
}

// builtIn returns the pieces that a name or a block stands for, or nil.
func builtIn(name textin.Line) ([]Piece, error) {
	name.Text = textin.Fold(name.Text)
	sides, err := name.Size(MaxPieceCells)
	if err != nil {
		return nil, err
	}
	if len(sides) == 2 || len(sides) == 3 {
		size := Cell{append(sides, 1)[2], sides[0], sides[1]}
		if !fits(size, MaxPieceCells) {
			return nil, name.Errorf("the block has more than the limit of %d cells", MaxPieceCells)
		}
		return []Piece{{Name: name.Text, Shape: slices.Collect(cellsOf(size))}}, nil
	}
	var pieces []Piece
	for _, named := range namedDrawings {
		if !strings.EqualFold(named[0], name.Text) && !slices.Contains(strings.Fields(namedSets[strings.ToLower(name.Text)]), named[0]) {
			continue
		}
		pieces = append(pieces, Piece{Name: named[0], Shape: drawnShape(named[1])})
	}
	return pieces, nil
}

func drawnShape(drawing string) (shape Shape) {
	for row, text := range strings.Split(drawing, "/") {
		for col, symbol := range text {
			if symbol != emptySymbol {
				shape = append(shape, Cell{Row: row, Col: col})
			}
		}
	}
	return shape
}

// ShapeName says what a shape is: a built-in name, a block, or its number of cells.
func (s Stock) ShapeName(shape Shape, f Frame) string {
	kind := s.kind(shape, f)
	for _, named := range namedDrawings {
		if s.kind(drawnShape(named[1]), f) == kind {
			return named[0]
		}
	}
	if size := shape.Size(); len(shape) == size.Layer*size.Row*size.Col {
		return fmt.Sprintf("%dx%dx%d", size.Row, size.Col, size.Layer)
	}
	return fmt.Sprintf("a drawn shape of %d cells", len(shape))
}
