package figure

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strconv"
)

// gridDrawing draws one view of a grid.
type gridDrawing struct {
	canvas
	grid      *Grid
	view      Rect
	bands     []band
	left, top float64 // of the first cell
}

// drawGrid draws the bands of a view. Region names that do not fit are added to
// notes, and shown by their number there.
func drawGrid(g *Grid, view Rect, bands []band, notes *[]string) canvas {
	d := gridDrawing{grid: g, view: view, bands: bands}
	numbered := g.Numbered || len(bands) < view.Rows || view != Rect{0, 0, g.Rows, g.Cols}
	if numbered {
		d.left, d.top = textWidth(strconv.Itoa(g.Rows), smallText)+6, smallText+5
	}
	if len(g.Regions) > 0 {
		d.top += tagHeight
	}
	d.width, d.height = d.x(view.Col+view.Cols), d.y(len(bands))
	d.ground()
	d.eachCell(func(cell Cell, row, col int, x, y float64) {
		d.shape(cell, x, y, func(down, right int) bool {
			return cell.Piece != 0 && Rect{0, 0, g.Rows, g.Cols}.contains(row+down, col+right) && g.At(row+down, col+right).Piece == cell.Piece
		})
	})
	d.border()
	d.eachCell(func(cell Cell, _, _ int, x, y float64) {
		if cell.Marked {
			d.add(mark{points: corners(x+1, y+1, cellSide-2, cellSide-2), stroke: Dark, width: 2.4})
		}
	})
	if numbered {
		d.numbers()
	}
	d.regions(notes)
	d.foldNotes()
	for _, a := range g.Arrows {
		if view.contains(a.Row, a.Col) {
			from := point{d.x(a.Col) + cellSide/2, d.y(d.bandOf(a.Row)) + cellSide/2}
			to := point{from.x + a.Right*cellSide, from.y + a.Down*cellSide}
			if length := math.Hypot(a.Down, a.Right); length > 2*labelRadius && g.At(a.Row, a.Col).Label != "" {
				from = point{from.x + a.Right/length*labelRadius*cellSide, from.y + a.Down/length*labelRadius*cellSide}
			}
			d.arrow(from, to, cmp.Or(a.Color, Dark))
			d.width, d.height = max(d.width, to.x), max(d.height, to.y)
		}
	}
	return d.canvas
}

func (d *gridDrawing) x(col int) float64  { return d.left + float64(col-d.view.Col)*cellSide }
func (d *gridDrawing) y(band int) float64 { return d.top + float64(band)*cellSide }

func (d *gridDrawing) bandOf(row int) int {
	return sort.Search(len(d.bands), func(i int) bool { return d.bands[i].row > row }) - 1
}

func (d *gridDrawing) eachCell(visit func(cell Cell, row, col int, x, y float64)) {
	for i, band := range d.bands {
		for col := d.view.Col; col < d.view.Col+d.view.Cols && band.hidden == 0; col++ {
			visit(d.grid.At(band.row, col), band.row, col, d.x(col), d.y(i))
		}
	}
}

// ground paints the squares, the lines between them, and the folds.
func (d *gridDrawing) ground() {
	right, bottom := d.width, d.height
	d.rect(d.left, d.top, right-d.left, bottom-d.top, Paper)
	d.eachCell(func(cell Cell, _, col int, x, y float64) {
		if cell.Ground == None {
			return
		}
		// A run of one colour is one rectangle.
		if last := &d.marks[len(d.marks)-1]; col > d.view.Col && last.fill == cell.Ground && last.points[1] == (point{x, y}) {
			last.points[1].x, last.points[2].x = x+cellSide, x+cellSide
		} else {
			d.rect(x, y, cellSide, cellSide, cell.Ground)
		}
	})
	for i := 1; i < len(d.bands); i++ {
		d.line(Light, 0.6, point{d.left, d.y(i)}, point{right, d.y(i)})
	}
	for col := d.view.Col + 1; col < d.view.Col+d.view.Cols; col++ {
		d.line(Light, 0.6, point{d.x(col), d.top}, point{d.x(col), bottom})
	}
	d.eachCell(func(cell Cell, _, _ int, x, y float64) {
		if cell.Shape == Void {
			d.add(mark{points: corners(x, y, cellSide, cellSide), fill: White, stroke: White, width: 0.8})
		}
	})
	for i, band := range d.bands {
		if band.hidden > 0 {
			d.rect(d.left, d.y(i), right-d.left, cellSide, White)
		}
	}
}

// foldNotes says what each fold hides, over any outline that crosses it.
func (d *gridDrawing) foldNotes() {
	room := float64(d.view.Cols) * cellSide
	for i, band := range d.bands {
		if band.hidden == 0 {
			continue
		}
		note := band.note()
		if textWidth(note, smallText) > room {
			note = "+" + strconv.Itoa(band.hidden)
		}
		middle, width := point{d.left + room/2, d.y(i) + cellSide/2}, textWidth(note, smallText)
		d.rect(middle.x-width/2, middle.y-0.7*smallText, width, 1.4*smallText, White)
		d.text(middle, note, smallText, Slate, mark{})
	}
}

// border draws the wall: wherever a cell of the board meets the outside. An
// edge at which the view only cuts the board has none.
func (d *gridDrawing) border() {
	g := d.grid
	outside := func(row, col int) bool {
		return !Rect{0, 0, g.Rows, g.Cols}.contains(row, col) || g.At(row, col).Shape == Void
	}
	d.eachCell(func(cell Cell, row, col int, x, y float64) {
		for side, step := range [4][2]int{{-1, 0}, {0, 1}, {1, 0}, {0, -1}} {
			if cell.Shape != Void && outside(row+step[0], col+step[1]) {
				at := corners(x, y, cellSide, cellSide)
				d.line(Dark, 1.4, at[side], at[(side+1)%4])
			}
		}
	})
}

func (d *gridDrawing) numbers() {
	for i, band := range d.bands {
		if band.hidden == 0 {
			d.text(point{d.left/2 - 1, d.y(i) + cellSide/2}, strconv.Itoa(d.grid.rowNumber(band.row)), smallText, Slate, mark{})
		}
	}
	for col := d.view.Col; col < d.view.Col+d.view.Cols; col++ {
		if col < 999 || (col+1)%2 == 0 {
			d.text(point{d.x(col) + cellSide/2, smallText / 2}, strconv.Itoa(col+1), smallText, Slate, mark{})
		}
	}
}

const tagHeight = 14.0

// regions outlines each region, and then tags it: above the grid if it reaches
// the top, and else across its own top edge, where the tag hides the least.
func (d *gridDrawing) regions(notes *[]string) {
	var tags canvas
	taken := map[point]float64{} // how far the tags at a corner reach
	for _, region := range d.grid.Regions {
		r := region.intersect(d.view)
		if r.empty() {
			continue
		}
		ink := cmp.Or(region.Color, Dark)
		x, y, w := d.x(r.Col), d.y(d.bandOf(r.Row)), float64(r.Cols)*cellSide
		h := d.y(d.bandOf(r.Row+r.Rows-1)+1) - y
		d.add(mark{points: corners(x+1, y+1, w-2, h-2), stroke: ink, width: 2, tip: printable(cmp.Or(region.Role, region.Name))})
		if region.Name == "" {
			continue
		}
		corner := point{x, y}
		name, size := region.Name, min(max(smallText, w/14), tagHeight*1.5)
		if textWidth(name, size)+6 > w-taken[corner] {
			size = smallText
		}
		if textWidth(name, size)+6 > w-taken[corner] {
			if !slices.Contains(*notes, name) {
				*notes = append(*notes, name)
			}
			name = strconv.Itoa(slices.Index(*notes, name) + 1)
		}
		tagW, tagH := textWidth(name, size)+6, size+4
		x += taken[corner]
		taken[corner] += tagW + 1
		if y -= tagH / 2; r.Row == d.view.Row {
			y = d.top - tagHeight + 1
		}
		tags.rect(x, y, tagW, tagH, ink)
		tags.text(point{x + tagW/2, y + tagH/2}, name, size, ink.contrast(), mark{bold: true})
	}
	d.place(tags, 0, 0)
}
