package search

import (
	"unsafe"

	"github.com/tsume/tsume/quixo"
)

// An effect is what a move does at once.
type effect uint8

const (
	illegal effect = iota
	loses
	goesOn
	wins
)

// An engine plays faster than the plain rules. A state S is a position whose
// game is not over, and a move is an index into the empty board's moves.
type engine[S comparable] interface {
	state(p quixo.Position) S
	try(s S, move int) effect
	// winning returns a move that wins at once, or -1.
	winning(s S) int
	// play makes a move that goes on.
	play(s S, move int) S
	costs() costs
}

// costs are an engine's rough prices: in nanoseconds for work, so that a share
// of work means the same on any board and is the same on every run.
type costs struct{ try, play, stateBytes int64 }

// bitboards plays on boards that fit in a word with a spare column, which keeps
// a line from wrapping round.
type bitboards struct {
	line   int
	pushes []push
}

const (
	bitStride  = 8
	maxBitSide = bitStride - 1
)

type bitState struct{ mine, theirs uint64 }

// A push is a move as masks: the cube taken, those that slide, and the entry.
type push struct {
	taken, slide, entry uint64
	up, down            uint
}

func newBitboards(side, line int, moves []quixo.Move) *bitboards {
	e := &bitboards{line: line}
	for _, m := range moves {
		row, col := m.Entry(side)
		taken, entry := m.Row*bitStride+m.Col, row*bitStride+col
		step := [...]int{quixo.Left: 1, quixo.Right: -1, quixo.Top: bitStride, quixo.Bottom: -bitStride}[m.Edge]
		p := push{taken: 1 << taken, entry: 1 << entry, up: uint(max(step, 0)), down: uint(max(-step, 0))}
		for cell := entry; cell != taken; cell += step {
			p.slide |= 1 << cell
		}
		e.pushes = append(e.pushes, p)
	}
	return e
}

func (p *push) apply(b uint64) uint64 {
	return b&^(p.slide|p.taken) | b&p.slide<<(p.up&63)>>(p.down&63)
}

func (e *bitboards) hasLine(b uint64) bool {
	across, down, right, left := b, b, b, b
	for range e.line - 1 {
		across &= across >> 1
		down &= down >> bitStride
		right &= right >> (bitStride + 1)
		left &= left >> (bitStride - 1)
	}
	return across|down|right|left != 0
}

func (e *bitboards) state(p quixo.Position) (s bitState) {
	for row := range p.Side() {
		for col := range p.Side() {
			switch p.At(row, col) {
			case p.Turn():
				s.mine |= 1 << (row*bitStride + col)
			case p.Turn().Opponent():
				s.theirs |= 1 << (row*bitStride + col)
			}
		}
	}
	return s
}

func (e *bitboards) try(s bitState, move int) effect {
	switch p := &e.pushes[move]; {
	case s.theirs&p.taken != 0:
		return illegal
	case e.hasLine(p.apply(s.theirs)):
		return loses
	case e.hasLine(p.apply(s.mine) | p.entry):
		return wins
	}
	return goesOn
}

func (e *bitboards) winning(s bitState) int {
	for move := range e.pushes {
		p := &e.pushes[move]
		if s.theirs&p.taken == 0 && e.hasLine(p.apply(s.mine)|p.entry) && !e.hasLine(p.apply(s.theirs)) {
			return move
		}
	}
	return -1
}

func (e *bitboards) play(s bitState, move int) bitState {
	p := &e.pushes[move]
	return bitState{mine: p.apply(s.theirs), theirs: p.apply(s.mine) | p.entry}
}

func (e *bitboards) costs() costs { return costs{try: 8, play: 50, stateBytes: 16} }

// byteboards plays on any board. A state has a mark for each cell, in a frame
// of blanks that ends every run, and then the player to move. A move is tried
// without making it: only a cell that it changes can join a line, and the cells
// off the moving row or column stay as they are.
type byteboards struct {
	side, line, stride int
	slides             []slide
	halted             func() bool // lets a scan of a huge board end early
}

// A slide is a move as cells: those from entry up to taken move on by step.
type slide struct{ entry, taken, step, across int }

func newByteboards(side, line int, moves []quixo.Move, halted func() bool) *byteboards {
	e := &byteboards{side: side, line: line, stride: side + 2, halted: halted}
	for _, m := range moves {
		s := slide{entry: e.cell(m.Entry(side)), taken: e.cell(m.Row, m.Col)}
		s.step = [...]int{quixo.Left: 1, quixo.Right: -1, quixo.Top: e.stride, quixo.Bottom: -e.stride}[m.Edge]
		s.across = [...]int{quixo.Left: e.stride, quixo.Right: e.stride, quixo.Top: 1, quixo.Bottom: 1}[m.Edge]
		e.slides = append(e.slides, s)
	}
	return e
}

func (e *byteboards) cell(row, col int) int { return (row+1)*e.stride + col + 1 }

func other(mark byte) byte { return byte(quixo.X+quixo.O) - mark }

func (e *byteboards) state(p quixo.Position) string {
	s := make([]byte, e.stride*e.stride+1)
	for row := range e.side {
		for col := range e.side {
			s[e.cell(row, col)] = byte(p.At(row, col))
		}
	}
	s[len(s)-1] = byte(p.Turn())
	return string(s)
}

// run counts the marks that follow a cell in one direction, up to a line's worth.
func (e *byteboards) run(s string, cell, step int, mark byte) int {
	n := 0
	for cell += step; n < e.line && s[cell] == mark; cell += step {
		n++
	}
	return n
}

func (e *byteboards) try(s string, move int) effect {
	m, turn := e.slides[move], s[len(s)-1]
	if s[m.taken] == other(turn) {
		return illegal
	}
	result := goesOn
	along := 0 // equal marks up to this cell, after the move
	for cell, mark, before := m.entry, turn, byte(quixo.Blank); ; cell, mark, before = cell+m.step, s[cell], mark {
		if mark != before {
			along = 0
		}
		if mark != byte(quixo.Blank) {
			if along++; cell == m.taken {
				along += e.run(s, cell, m.step, mark)
			}
			if along >= e.line || mark != s[cell] && e.crosses(s, cell, m, mark) {
				if mark != turn {
					return loses
				}
				result = wins
			}
		}
		if cell == m.taken {
			return result
		}
	}
}

// crosses reports whether a mark in a cell makes a line that crosses a slide.
func (e *byteboards) crosses(s string, cell int, m slide, mark byte) bool {
	for _, step := range [...]int{m.across - m.step, m.across, m.across + m.step} {
		if e.run(s, cell, step, mark)+1+e.run(s, cell, -step, mark) >= e.line {
			return true
		}
	}
	return false
}

func (e *byteboards) winning(s string) int {
	for move := 0; move < len(e.slides) && !e.halted(); move++ {
		if e.try(s, move) == wins {
			return move
		}
	}
	return -1
}

func (e *byteboards) play(s string, move int) string {
	m, next := e.slides[move], []byte(s)
	for cell := m.taken; cell != m.entry; cell -= m.step {
		next[cell] = next[cell-m.step]
	}
	turn := s[len(s)-1]
	next[m.entry], next[len(s)-1] = turn, other(turn)
	return unsafe.String(&next[0], len(next)) // next is never written again
}

func (e *byteboards) costs() costs {
	size := int64(e.stride * e.stride)
	// The allocator rounds a size up by at most an eighth.
	return costs{try: 10 + int64(e.side), play: 100 + size/2, stateBytes: 32 + size + size/8}
}
