package figure

import (
	"cmp"
	"math"
)

// shape draws a cell's shape and label in the square at (x, y). joined says
// whether the cell that many rows down and columns right is of the same piece.
func (c *canvas) shape(cell Cell, x, y float64, joined func(down, right int) bool) {
	centre := point{x + cellSide/2, y + cellSide/2}
	fill := cmp.Or(cell.Fill, Dark)
	solid := mark{fill: fill, stroke: fill.Mix(Dark, 0.55), width: 0.9}
	behindLabel := fill
	switch cell.Shape {
	case Block:
		c.block(x, y, solid, joined)
	case Disc:
		solid.points, solid.radius = []point{centre}, 0.43*cellSide
		c.add(solid)
	case Diamond:
		solid.points = star(centre, 2, 0.47, 0.47)
		c.add(solid)
	case Triangle:
		solid.points = star(point{centre.x, centre.y + 0.1*cellSide}, 3, 0.52, 0.26)
		c.add(solid)
	case Star:
		solid.points = star(point{centre.x, centre.y + 0.03*cellSide}, 5, 0.49, 0.29)
		c.add(solid)
	case Mine:
		c.add(mark{points: star(centre, 8, 0.38, 0.17), fill: fill})
		c.add(mark{points: []point{centre}, radius: 0.24 * cellSide, fill: fill})
	case Ring:
		c.add(mark{points: []point{centre}, radius: 0.27 * cellSide, stroke: fill, width: 2.8})
		behindLabel = cmp.Or(cell.Ground, Paper)
	case Cross:
		arm := corners(x+0.27*cellSide, y+0.27*cellSide, 0.46*cellSide, 0.46*cellSide)
		c.line(fill, 2.8, arm[0], arm[2])
		c.line(fill, 2.8, arm[1], arm[3])
		behindLabel = cmp.Or(cell.Ground, Paper)
	case Plain, Void:
		behindLabel = cmp.Or(cell.Ground, Paper)
	}
	if cell.Label != "" {
		size := min(0.54*cellSide, 0.84*cellSide/textWidth(cell.Label, 1))
		c.text(centre, cell.Label, size, cmp.Or(cell.Ink, behindLabel.contrast()), mark{bold: true})
	}
}

// star returns a polygon whose corners lie in turn at two radii, given in cells.
func star(centre point, tips int, outer, inner float64) []point {
	points := make([]point, 2*tips)
	for i := range points {
		sin, cos := math.Sincos(math.Pi * float64(i) / float64(tips))
		radius := cellSide * [2]float64{outer, inner}[i%2]
		points[i] = point{centre.x + radius*sin, centre.y - radius*cos}
	}
	return points
}

// block draws one square of a piece. It stands back from every side that does
// not join another square, so that neighbouring pieces show a gap.
//
// It walks round the four corners. Each contributes the points of the outline
// near it; a stretch of that outline is stroked unless it runs along the edge
// of the cell, where the piece goes on.
func (c *canvas) block(x, y float64, style mark, joined func(down, right int) bool) {
	const inset = 1.3
	var outline []point
	for i, corner := range corners(x, y, cellSide, cellSide) {
		right, down := [4]int{-1, 1, 1, -1}[i], [4]int{-1, -1, 1, 1}[i]
		in := point{corner.x - float64(right)*inset, corner.y - float64(down)*inset}
		switch beside, over := joined(0, right), joined(down, 0); {
		case beside && over && joined(down, right):
			outline = append(outline, corner)
		case beside && over && i%2 == 0:
			outline = append(outline, point{corner.x, in.y}, in, point{in.x, corner.y})
		case beside && over:
			outline = append(outline, point{in.x, corner.y}, in, point{corner.x, in.y})
		case beside:
			outline = append(outline, point{corner.x, in.y})
		case over:
			outline = append(outline, point{in.x, corner.y})
		default:
			outline = append(outline, in)
		}
	}
	if !joined(0, 1) && !joined(0, -1) && !joined(1, 0) && !joined(-1, 0) {
		style.points = outline
		c.add(style)
		return
	}
	// The stroke in the fill's colour closes the seam between two squares.
	c.add(mark{points: outline, fill: style.fill, stroke: style.fill, width: style.width})
	for i, a := range outline {
		b := outline[(i+1)%len(outline)]
		onEdge := a.x == b.x && (a.x == x || a.x == x+cellSide) || a.y == b.y && (a.y == y || a.y == y+cellSide)
		if !onEdge {
			c.line(style.stroke, style.width, a, b)
		}
	}
}
