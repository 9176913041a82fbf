package packings

import (
	"fmt"
	"slices"

	"github.com/tsume/tsume/antislide"
)

// A symmetry maps a frame onto itself, and each piece of the stock to one with
// the same limit.
type symmetry struct {
	turn  antislide.Turn
	shift antislide.Cell
	kinds []int // the image of each piece of the stock; nil for the identity
}

func (g symmetry) isIdentity() bool { return g.kinds == nil }

func (g symmetry) apply(c antislide.Cell) antislide.Cell {
	if g.isIdentity() {
		return c
	}
	return g.turn.Cell(c).Add(g.shift)
}

// shape returns the image of cells that are in reading order, in that order.
func (g symmetry) shape(s antislide.Shape) antislide.Shape {
	if g.isIdentity() {
		return s
	}
	image := make(antislide.Shape, len(s))
	for i, c := range s {
		image[i] = g.apply(c)
	}
	slices.SortFunc(image, antislide.Cell.Compare)
	return image
}

// symmetries returns the group that keeps both the frame and the stock, whose
// shapes must be distinct. The identity is first.
func symmetries(p antislide.Puzzle) []symmetry {
	frame := antislide.Shape(slices.Collect(p.Frame.Cells()))
	group := []symmetry{{}}
	orientations := make([][]antislide.Shape, len(p.Stock.Pieces))
	for kind, piece := range p.Stock.Pieces {
		orientations[kind] = p.Stock.Orientations(piece.Shape, p.Frame)
	}
	for _, turn := range p.Frame.Turns()[1:] {
		g := symmetry{turn: turn, kinds: make([]int, 0, len(orientations))}
		if len(frame) > 0 {
			g.shift = frame[0].Sub(g.shape(frame)[0])
		}
		if slices.ContainsFunc(frame, func(c antislide.Cell) bool { return !p.Frame.Contains(g.apply(c)) }) {
			continue
		}
		for kind, piece := range p.Stock.Pieces {
			shape := turn.Shape(orientations[kind][0])
			image := slices.IndexFunc(orientations, func(all []antislide.Shape) bool {
				_, found := slices.BinarySearchFunc(all, shape, antislide.Shape.Compare)
				return found
			})
			if image >= 0 && p.Stock.Pieces[image].Limited == piece.Limited && p.Stock.Pieces[image].Limit == piece.Limit {
				g.kinds = append(g.kinds, image)
			}
		}
		if len(g.kinds) == len(orientations) {
			group = append(group, g)
		}
	}
	return group
}

// class returns a text that two packings share just if a symmetry of the group
// maps one to the other.
func class(p antislide.Packing, group []symmetry) string {
	var least []antislide.Shape
	for _, g := range group {
		image := make([]antislide.Shape, len(p.Pieces))
		for i, piece := range p.Pieces {
			image[i] = g.shape(piece)
		}
		slices.SortFunc(image, antislide.Shape.Compare)
		if least == nil || slices.CompareFunc(image, least, antislide.Shape.Compare) < 0 {
			least = image
		}
	}
	return fmt.Sprint(least)
}
