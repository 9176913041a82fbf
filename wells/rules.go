// Package wells holds the rules of Columns and Panic Bomber as one-player games
// against a dealer, after Katsuno and Takenaga.
//
// The dealer sees the well and names any piece; the player turns it and drops
// it. Cells fall independently. Runs of three or more cells of one colour, in
// any of the four directions, vanish together, the rest falls, and so on until
// the well is at rest. At a height h the player loses when a column of the well
// at rest is higher than h, and wins by lasting for ever.
//
// Columns, rows and turns count from 0 here, and rows count from the floor. The
// text forms count columns from 1.
package wells

import (
	"fmt"
	"math"
	"slices"
)

// A Game is a shape of piece.
type Game uint8

// The two games.
const (
	Columns Game = iota // an upright bar, whose colours shift cyclically
	Panic               // an L, which rotates, and splits when it lands
)

// A Color counts from 0, which is written A. It is less than [MaxColors].
type Color uint16

// A Piece reads from the bottom up in Columns, and in Panic Bomber clockwise
// with the corner in the middle.
type Piece [3]Color

// A Well is its columns from the left, each from the floor up.
type Well [][]Color

// A Cell is a place in a well.
type Cell struct{ Column, Row int }

// A Move drops a piece, turned Turn times, with its left side in Column.
type Move struct{ Column, Turn int }

// A Step is one link of a chain: a well, and the cells that vanish from it.
type Step struct {
	Well   Well
	Vanish []Cell
}

// stacks[game][turn] lists, for each column that a turned piece covers, which
// of the piece's cells land there, lowest first.
var stacks = [...][][][]int{
	Columns: {{{0, 1, 2}}, {{1, 2, 0}}, {{2, 0, 1}}},
	Panic:   {{{1, 2}, {0}}, {{0, 1}, {2}}, {{0}, {2, 1}}, {{2}, {1, 0}}},
}

// directions are the four ways in which a run can lie.
var directions = [...]Cell{{0, 1}, {1, 0}, {1, 1}, {1, -1}}

// Turns returns in how many ways a piece can be turned.
func (g Game) Turns() int { return len(stacks[g]) }

// Span returns how many columns a piece covers.
func (g Game) Span() int { return len(stacks[g][0]) }

// Moves lists every move in a well of the given width, by column and then turn.
func (g Game) Moves(width int) []Move {
	var moves []Move
	for column := 0; column+g.Span() <= width; column++ {
		for turn := range g.Turns() {
			moves = append(moves, Move{column, turn})
		}
	}
	return moves
}

// Landing returns where each of a piece's three cells lands on a legal move.
func (g Game) Landing(w Well, m Move) (cells [3]Cell) {
	for i, stack := range stacks[g][m.Turn] {
		for above, part := range stack {
			cells[part] = Cell{m.Column + i, len(w[m.Column+i]) + above}
		}
	}
	return cells
}

// Play returns the well at rest after a move, and the chain that led to it.
// It leaves w as it was.
func (g Game) Play(w Well, p Piece, m Move) (Well, []Step, error) {
	if m.Column < 0 || m.Column > len(w)-g.Span() || m.Turn < 0 || m.Turn >= g.Turns() {
		return nil, nil, fmt.Errorf("no move %v in a well of width %d: the columns are 1 to %d, and the turns r0 to r%d",
			m, len(w), len(w)-g.Span()+1, g.Turns()-1)
	}
	if c, found := w.firstRun(); found {
		return nil, nil, fmt.Errorf("the well is not at rest: there is a run through column %d, row %d", c.Column+1, c.Row+1)
	}
	var chain []Step
	w = w.Clone()
	g.place(w, p, m, &chain)
	return w, chain, nil
}

// Place is [Game.Play] for loops: it changes w, and returns how many cells
// vanished. The well must be at rest and the move legal.
func (g Game) Place(w Well, p Piece, m Move) int { return g.place(w, p, m, nil) }

func (g Game) place(w Well, p Piece, m Move, chain *[]Step) (vanished int) {
	// A well at rest has no run, so a new run holds a cell that has just moved.
	moved, run := make([]Cell, 0, 12), make([]Cell, 0, 12)
	for i, stack := range stacks[g][m.Turn] {
		x := m.Column + i
		for _, part := range stack {
			moved = append(moved, Cell{x, len(w[x])})
			w[x] = append(w[x], p[part])
		}
	}
	for {
		if run = w.appendRuns(run[:0], moved); len(run) == 0 {
			return vanished
		}
		if chain != nil {
			*chain = append(*chain, Step{w.Clone(), sortedSet(append([]Cell(nil), run...))})
		}
		const gone = math.MaxUint16
		for _, c := range run {
			w[c.Column][c.Row] = gone
		}
		moved = moved[:0]
		for _, c := range run {
			// Close the column's gaps from here up. A cell that is listed
			// again, or lies above a gap closed earlier, has been dealt with.
			column := w[c.Column]
			if !w.holds(c, gone) {
				continue
			}
			kept := c.Row
			for y := c.Row; y < len(column); y++ {
				if column[y] != gone {
					column[kept] = column[y]
					moved = append(moved, Cell{c.Column, kept})
					kept++
				}
			}
			vanished += len(column) - kept
			w[c.Column] = column[:kept]
		}
	}
}

// firstRun returns a cell that lies in a run. A well without any is at rest.
func (w Well) firstRun() (Cell, bool) {
	for x, column := range w {
		for y, color := range column {
			for _, d := range directions {
				if c := (Cell{x, y}); w.holds(c.step(d, 1), color) && w.holds(c.step(d, 2), color) {
					return c, true
				}
			}
		}
	}
	return Cell{}, false
}

// AtRest reports whether the well has no run.
func (w Well) AtRest() bool {
	_, found := w.firstRun()
	return !found
}

// appendRuns appends every three cells in a line and of one colour that include
// one of the given cells. A cell may come more than once.
func (w Well) appendRuns(run, through []Cell) []Cell {
	for _, c := range through {
		if c.Row >= len(w[c.Column]) {
			continue
		}
		color := w[c.Column][c.Row]
		for _, d := range directions {
			before, after := c.step(d, -1), c.step(d, 1)
			sameBefore, sameAfter := w.holds(before, color), w.holds(after, color)
			if sameBefore && w.holds(c.step(d, -2), color) {
				run = append(run, c.step(d, -2), before, c)
			}
			if sameBefore && sameAfter {
				run = append(run, before, c, after)
			}
			if sameAfter && w.holds(c.step(d, 2), color) {
				run = append(run, c, after, c.step(d, 2))
			}
		}
	}
	return run
}

func (c Cell) step(d Cell, n int) Cell { return Cell{c.Column + n*d.Column, c.Row + n*d.Row} }

func (w Well) holds(c Cell, color Color) bool {
	return uint(c.Column) < uint(len(w)) && uint(c.Row) < uint(len(w[c.Column])) && w[c.Column][c.Row] == color
}

func compareCells(a, b Cell) int {
	if a.Column != b.Column {
		return a.Column - b.Column
	}
	return a.Row - b.Row
}

func sortedSet(cells []Cell) []Cell {
	slices.SortFunc(cells, compareCells)
	return slices.Compact(cells)
}

// Height returns the height of the highest column.
func (w Well) Height() int {
	height := 0
	for _, column := range w {
		height = max(height, len(column))
	}
	return height
}

// Clone returns a well that shares no memory with w.
func (w Well) Clone() Well { return make(Well, len(w)).Set(w) }

// Set makes w a copy of a well of the same width, reusing w's memory, and
// returns w.
func (w Well) Set(from Well) Well {
	for x, column := range from {
		w[x] = append(w[x][:0], column...)
	}
	return w
}
