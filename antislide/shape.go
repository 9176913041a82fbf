package antislide

import "slices"

// A Shape is a set of cells.
type Shape []Cell

// Normal returns the shape in reading order, moved as near to the origin as it goes.
func (s Shape) Normal() Shape {
	if len(s) == 0 {
		return nil
	}
	least := s[0]
	for _, c := range s {
		least = Cell{min(least.Layer, c.Layer), min(least.Row, c.Row), min(least.Col, c.Col)}
	}
	moved := make(Shape, len(s))
	for i, c := range s {
		moved[i] = c.Sub(least)
	}
	slices.SortFunc(moved, Cell.Compare)
	return moved
}

// Size returns the sides of the box around the shape.
func (s Shape) Size() Cell {
	var size Cell
	for _, c := range s.Normal() {
		size = Cell{max(size.Layer, c.Layer+1), max(size.Row, c.Row+1), max(size.Col, c.Col+1)}
	}
	return size
}

// Compare orders shapes by their cells.
func (s Shape) Compare(t Shape) int { return slices.CompareFunc(s, t, Cell.Compare) }

// parts returns the sets of cells that hang together through faces, each in reading order.
func (s Shape) parts() []Shape {
	left := make(map[Cell]bool, len(s))
	for _, c := range s {
		left[c] = true
	}
	var parts []Shape
	for _, first := range s {
		if !left[first] {
			continue
		}
		delete(left, first)
		part := Shape{first}
		for i := 0; i < len(part); i++ {
			for d := Up; d <= Above; d++ {
				if next := part[i].Add(d.Step()); left[next] {
					delete(left, next)
					part = append(part, next)
				}
			}
		}
		slices.SortFunc(part, Cell.Compare)
		parts = append(parts, part)
	}
	return parts
}

// A Turn is a rotation or a reflection of the grid about cell zero.
type Turn struct {
	from [3]int // the axis that each axis is taken from
	sign [3]int
}

// Turns returns the 8 turns of a flat frame's grid, or the 48 of a solid one's.
// The first leaves everything as it is.
func (f Frame) Turns() []Turn {
	var turns []Turn
	for _, from := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		for flips := range 8 {
			if f.Layers > 0 || from[0] == 0 && flips < 4 {
				turns = append(turns, Turn{from, [3]int{1 - flips>>2&1*2, 1 - flips>>1&1*2, 1 - flips&1*2}})
			}
		}
	}
	return turns
}

// Cell returns the image of a cell.
func (t Turn) Cell(c Cell) Cell {
	v := [3]int{c.Layer, c.Row, c.Col}
	return Cell{t.sign[0] * v[t.from[0]], t.sign[1] * v[t.from[1]], t.sign[2] * v[t.from[2]]}
}

// Shape returns the image of a shape, in its normal form.
func (t Turn) Shape(s Shape) Shape {
	image := make(Shape, len(s))
	for i, c := range s {
		image[i] = t.Cell(c)
	}
	return image.Normal()
}

// mirrors reports whether the turn makes a mirror image.
func (t Turn) mirrors() bool {
	oddOrder := (t.from[0]+1)%3 != t.from[1]
	return oddOrder != (t.sign[0]*t.sign[1]*t.sign[2] < 0)
}
