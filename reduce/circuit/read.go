package circuit

// Any board is read as a circuit, by the rules alone. Its numbers are taken in
// square windows, column by column. For each window, all fillings of the unknown
// cells that its numbers touch are listed. A cell that is met for the first time
// is either a function of the cells before it in those fillings, or becomes a new
// input. The board's solutions are then, one for one, the values of the inputs
// for which every window has a filling. On a built board a window is a tile, and
// the time is linear in the number of cells.

import (
	"context"
	"slices"

	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/mines"
	"github.com/tsume/tsume/reduce/internal/audit"
)

const (
	windowSide = pitch + 2 // with the cells that the numbers touch
	// Limits on the listing of one window.
	maxFillings = 1 << 10
	maxTrials   = 1 << 15
	// maxKnownWindows bounds the cache of listings.
	maxKnownWindows = 1 << 10

	unmet signal = -1
)

// A reading is a board as a circuit.
type reading struct {
	board  mines.Board
	cells  []signal // of the unknown cells
	hidden []signal // the inputs that are not variables
	// solved says that every number holds.
	solved signal
	// fillable says that each window has some filling, given the cells before
	// it. If it is true whatever the hidden inputs are, some of them solve the board.
	fillable signal
}

// A window is a part of a board, in which an unknown cell that has been met is '!'.
type window [windowSide * windowSide]mines.Cell

const met mines.Cell = '!'

// A listing has a window's fillings, each a set of its cells.
type listing struct {
	fillings []uint64
	known    int   // how many of basis were met before
	basis    []int // the cells that decide the others
	derived  []int
}

// variableCells returns the indices of the unknown cells where variables are read.
func variableCells(b mines.Board) (cells []int) {
	for row := 1; row <= b.Rows && b.Cols >= variableColumn; row++ {
		if p := (mines.Pos{Row: row, Col: variableColumn}); b.At(p) == mines.Unknown {
			cells = append(cells, b.Index(p))
		}
	}
	return cells
}

// read reads a board, in which the given cells have the given signals.
func (n *network) read(ctx context.Context, b mines.Board, cells []int, signals []signal, memory *budget.Memory) (*reading, error) {
	if err := memory.Reserve(int64(len(b.Cells))*4+int64(b.Count(mines.Unknown))*gateBytes/4, "the board as a circuit"); err != nil {
		return nil, err
	}
	r := &reading{board: b, cells: slices.Repeat([]signal{unmet}, len(b.Cells)), solved: always, fillable: always}
	for i, cell := range cells {
		r.cells[cell] = signals[i]
	}
	known := map[window]*listing{}
	for left := -1; left < b.Cols; left += pitch {
		for top := -1; top < b.Rows; top += pitch {
			w := r.window(top, left)
			l, found := known[w]
			if !found {
				if l = w.list(); l == nil {
					return nil, audit.GiveUp("the cells around %d,%d have too many fillings to be a gadget", top+2, left+2)
				}
				if len(known) < maxKnownWindows {
					known[w] = l
				}
			}
			r.connect(n, l, func(cell int) *signal { return &r.cells[(top+cell/windowSide)*b.Cols+left+cell%windowSide] })
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
	}
	for i, c := range b.Cells {
		if c == mines.Unknown && r.cells[i] == unmet {
			r.cells[i] = r.newInput(n)
		}
	}
	return r, nil
}

func (r *reading) newInput(n *network) signal {
	r.hidden = append(r.hidden, n.input())
	return r.hidden[len(r.hidden)-1]
}

// window returns the one with that top left cell, from 0. The numbers on its
// rim belong to other windows, and are hidden.
func (r *reading) window(top, left int) (w window) {
	for i := range w {
		y, x := i/windowSide, i%windowSide
		p := mines.Pos{Row: top + y + 1, Col: left + x + 1}
		if w[i] = mines.Safe; !r.board.Contains(p) {
			continue
		}
		switch c := r.board.At(p); {
		case c == mines.Unknown && r.cells[r.board.Index(p)] != unmet:
			w[i] = met
		case c == mines.Unknown || c == mines.Mine || min(x, y) > 0 && max(x, y) <= pitch:
			w[i] = c
		}
	}
	return w
}

// connect gives signals to the window's new cells, and adds its demands.
func (r *reading) connect(n *network, l *listing, at func(cell int) *signal) {
	basis := make([]signal, len(l.basis))
	for i, cell := range l.basis {
		if i >= l.known {
			*at(cell) = r.newInput(n)
		}
		basis[i] = *at(cell)
	}
	// expand splits the fillings by the basis. If cell is negative it returns
	// whether any is left; if not, the cell's value, or any value if none is.
	var expand func(fillings []uint64, depth, end, cell int) signal
	expand = func(fillings []uint64, depth, end, cell int) signal {
		switch {
		case len(fillings) == 0:
			return never
		case depth == end:
			return always.is(cell < 0 || fillings[0]>>cell&1 == 1)
		}
		split, _ := slices.BinarySearchFunc(fillings, 1, func(f uint64, one int) int { return int(f>>l.basis[depth]&1) - one })
		if cell >= 0 && (split == 0 || split == len(fillings)) {
			return expand(fillings, depth+1, end, cell)
		}
		return n.pick(basis[depth], expand(fillings[split:], depth+1, end, cell), expand(fillings[:split], depth+1, end, cell))
	}
	for _, cell := range l.derived {
		*at(cell) = expand(l.fillings, 0, len(basis), cell)
	}
	r.solved = n.and(r.solved, expand(l.fillings, 0, len(basis), -1))
	r.fillable = n.and(r.fillable, expand(l.fillings, 0, l.known, -1))
}

// list returns the window's fillings, sorted by the cells of the basis in turn,
// or nil if there are too many.
func (w window) list() *listing {
	b := mines.Board{Rows: windowSide, Cols: windowSide, Cells: w[:]}
	var before, fresh []int
	for i, c := range w {
		switch {
		case !touchesNumber(b, i):
		case c == met:
			before = append(before, i)
		case c == mines.Unknown:
			fresh = append(fresh, i)
		}
	}
	l := &listing{known: len(before), basis: before}
	for _, i := range before {
		w[i] = mines.Unknown
	}
	trials, order := 0, slices.Concat(before, fresh)
	var fill func(next int, filling uint64)
	fill = func(next int, filling uint64) {
		if trials++; trials > maxTrials || len(l.fillings) > maxFillings || !canHold(b) {
			return
		}
		if next == len(order) {
			l.fillings = append(l.fillings, filling)
			return
		}
		for mine, c := range []mines.Cell{mines.Safe, mines.Mine} {
			w[order[next]] = c
			fill(next+1, filling|uint64(mine)<<order[next])
		}
		w[order[next]] = mines.Unknown
	}
	if fill(0, 0); trials > maxTrials || len(l.fillings) > maxFillings {
		return nil
	}
	var mask uint64
	for _, i := range before {
		mask |= 1 << i
	}
	for _, i := range fresh {
		if distinct(l.fillings, mask) == distinct(l.fillings, mask|1<<i) {
			l.derived = append(l.derived, i)
		} else {
			l.basis, mask = append(l.basis, i), mask|1<<i
		}
	}
	return l
}

func touchesNumber(b mines.Board, i int) bool {
	for p := range b.Neighbors(b.Pos(i)) {
		if _, ok := b.At(p).Number(); ok {
			return true
		}
	}
	return false
}

// canHold reports whether each number is within reach of the cells around it.
func canHold(b mines.Board) bool {
	for i, c := range b.Cells {
		if n, ok := c.Number(); ok {
			if known := b.Around(b.Pos(i), mines.Mine); n < known || n > known+b.Around(b.Pos(i), mines.Unknown) {
				return false
			}
		}
	}
	return true
}

// distinct counts the different values that the fillings give to a set of cells.
func distinct(fillings []uint64, cells uint64) int {
	seen := map[uint64]bool{}
	for _, f := range fillings {
		seen[f&cells] = true
	}
	return len(seen)
}

// filled returns the board with each unknown cell as it is in a state.
func (r *reading) filled(v state) mines.Board {
	s := r.board.Clone()
	for i, c := range s.Cells {
		if c != mines.Unknown {
			continue
		}
		if s.Cells[i] = mines.Safe; v.value(r.cells[i]) {
			s.Cells[i] = mines.Mine
		}
	}
	return s
}
