package wells

import "slices"

// Normal returns the name under which a piece is listed. In Columns the three
// shifts of a piece are one piece, named by the first in alphabetical order.
func (g Game) Normal(p Piece) Piece {
	if g == Panic {
		return p
	}
	return slices.MinFunc([]Piece{p, {p[1], p[2], p[0]}, {p[2], p[0], p[1]}}, Piece.Compare)
}

// Mirror returns the piece that a mirror beside the well shows.
func (g Game) Mirror(p Piece) Piece {
	if g == Panic {
		return Piece{p[2], p[1], p[0]}
	}
	return p
}

// Pieces lists all pieces of the first n colours, each once and in order.
func (g Game) Pieces(n int) []Piece {
	var pieces []Piece
	for i := range n * n * n {
		if p := (Piece{Color(i / n / n), Color(i / n % n), Color(i % n)}); g.Normal(p) == p {
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// Distinct returns the normal names of the given pieces, each once and in order.
func (g Game) Distinct(pieces []Piece) []Piece {
	names := make([]Piece, len(pieces))
	for i, p := range pieces {
		names[i] = g.Normal(p)
	}
	slices.SortFunc(names, Piece.Compare)
	return slices.Compact(names)
}

// Compare orders pieces alphabetically.
func (p Piece) Compare(q Piece) int { return slices.Compare(p[:], q[:]) }

// Paint returns p with each colour c replaced by colors[c].
func (p Piece) Paint(colors []Color) Piece { return Piece{colors[p[0]], colors[p[1]], colors[p[2]]} }

// Palette lists the colours that occur in the pieces, in order.
func Palette(pieces []Piece) []Color {
	var colors []Color
	for _, p := range pieces {
		colors = append(colors, p[:]...)
	}
	slices.Sort(colors)
	return slices.Compact(colors)
}
