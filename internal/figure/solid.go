package figure

// drawSolid draws a box from above its front right corner. Cubes are painted
// from back to front, and a line is left out where a face goes on flat into
// another cube of the same piece.
func drawSolid(s *Solid) canvas {
	type cube = [3]int // column, row, layer
	size := cube{s.Cols, s.Rows, s.Layers}
	at := func(p cube) Cell {
		for axis, v := range p {
			if v < 0 || v >= size[axis] {
				return Cell{}
			}
		}
		return s.At(p[2], p[1], p[0])
	}
	moved := func(p cube, axis, by int) cube {
		p[axis] += by
		return p
	}
	project := func(p cube) point {
		col, row, layer := float64(p[0]), float64(p[1]), float64(p[2])
		return point{
			cellSide * (0.94*col + 0.56*(float64(s.Rows)-row)),
			cellSide * (0.25*col + 0.42*row + 0.96*(float64(s.Layers)-layer)),
		}
	}
	// face returns the corners of the rectangle at p that lies across an axis.
	face := func(p cube, axis int, sides cube) []point {
		u, v := (axis+1)%3, (axis+2)%3
		return []point{project(p), project(moved(p, u, sides[u])), project(moved(moved(p, u, sides[u]), v, sides[v])), project(moved(p, v, sides[v]))}
	}
	c := canvas{width: project(cube{s.Cols, 0, 0}).x, height: project(cube{s.Cols, s.Rows, 0}).y}
	for axis := range 3 {
		c.add(mark{points: face(cube{}, axis, size), fill: Paper.Mix(Light, 0.25*float64(axis)), stroke: Grey, width: 0.8})
	}
	for i := range s.Layers * s.Rows * s.Cols {
		p := cube{i % s.Cols, i / s.Cols % s.Rows, i / s.Cols / s.Rows}
		cell := at(p)
		for axis := 0; axis < 3 && cell.Fill != None; axis++ {
			if at(moved(p, axis, 1)).Fill != None {
				continue
			}
			shade := [3]Color{cell.Fill.Mix(Dark, 0.28), cell.Fill, cell.Fill.Mix(White, 0.35)}[axis]
			outline := face(moved(p, axis, 1), axis, cube{1, 1, 1})
			c.add(mark{points: outline, fill: shade, stroke: shade, width: 0.5})
			u, v := (axis+1)%3, (axis+2)%3
			for side, next := range []cube{moved(p, v, -1), moved(p, u, 1), moved(p, v, 1), moved(p, u, -1)} {
				if cell.Piece == 0 || at(next).Piece != cell.Piece || at(moved(next, axis, 1)).Fill != None {
					c.line(Dark, 0.9, outline[side], outline[(side+1)%4])
				}
			}
		}
	}
	for axis := range 3 {
		c.add(mark{points: face(moved(cube{}, axis, size[axis]), axis, size), stroke: Slate, width: 0.5})
	}
	return c
}
