package partition

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/internal/textin"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/reduce"
)

// The largest board that is built. Its file can still be read.
const (
	maxCells = 1 << 25
	maxRows  = 1 << 20
)

// buildCellBytes is what a cell of the board takes, with its text.
const buildCellBytes = 6

// The columns, from the left: a guard, the trigger's well, the starter, then
// four for each bucket (the left reader, the wells Q and K, the right reader),
// and a guard.
const (
	triggerColumn = 1
	starterColumn = 2
	bucketColumns = 4
	otherColumns  = 4
)

func leftColumn(bucket int) int { return starterColumn + 1 + bucketColumns*bucket }

// The pairs. A number a is an initiator, a-1 fillers and a terminator, which is
// 3a pairs. The trigger comes after the last number.
const (
	initiator  = "AB"
	filler     = "BCAABC"
	terminator = "BCAC"
	trigger    = "BC"

	pairsPerUnit = 3
)

// What the wells Q and K must hold, T times over.
const (
	periodQ = "ABC"
	periodK = "BAC"
)

// An Instance is a built board.
type Instance struct {
	// Puzzle has the field, the pairs and the goal "chain >= k".
	Puzzle  puyo.Puzzle
	Gadgets []reduce.Gadget

	source source
}

// A source is an instance of exact bin packing, which is what the board asks.
// The bounds of 3-PARTITION make the two the same.
type source struct {
	numbers         []int
	buckets, target int
}

func (n Numbers) source() source { return source{slices.Clone(n), n.Buckets(), n.Target()} }

func (src source) columns() int { return otherColumns + bucketColumns*src.buckets }

// Build returns the board that has a chain of k steps exactly if n has a
// solution. colors is 3, for a board with garbage, or 5, for one without.
func Build(n Numbers, colors int, opts tsume.Options) (*Instance, error) {
	if err := n.Check(); err != nil {
		return nil, err
	}
	return build(n.source(), colors, opts)
}

// A layout is one of the two constructions.
type layout struct {
	rows  func(s, t int64) int64
	steps func(s, t int) int
	draw  func(d *drawing, s, t int)
}

func build(src source, colors int, opts tsume.Options) (*Instance, error) {
	l, found := map[int]layout{3: {rows3, steps3, draw3}, 5: {rows5, steps5, draw5}}[colors]
	if !found {
		return nil, textin.Errorf("the colours must be 3 or 5, not %d", colors)
	}
	rows, cols := l.rows(int64(src.buckets), int64(src.target)), src.columns()
	if rows > maxRows || rows*int64(cols) > maxCells {
		return nil, textin.Errorf("the board would have %d rows and %d columns; the limit is %d cells, in at most %d rows", rows, cols, maxCells, maxRows)
	}
	if err := budget.New(opts).Reserve(rows*int64(cols)*buildCellBytes, "the board"); err != nil {
		return nil, err
	}
	d := &drawing{field: make(puyo.Field, cols), scaffolds: make([]int, cols), rows: int(rows)}
	l.draw(d, src.buckets, src.target)
	p := puyo.Puzzle{
		Rules: puyo.General,
		Field: d.field,
		Goal:  puyo.Goal{Measure: puyo.ChainLength, N: l.steps(src.buckets, src.target), AtLeast: true},
	}
	for _, a := range src.numbers {
		p.Pieces = appendPairs(p.Pieces, initiator+strings.Repeat(filler, a-1)+terminator)
	}
	p.Pieces = appendPairs(p.Pieces, trigger)
	return &Instance{Puzzle: p, Gadgets: d.gadgets, source: src}, nil
}

func appendPairs(pieces []puyo.Piece, colors string) []puyo.Piece {
	for i := 0; i < len(colors); i += 2 {
		pieces = append(pieces, puyo.Piece{Pivot: puyo.Cell(colors[i]), Satellite: puyo.Cell(colors[i+1])})
	}
	return pieces
}

// A part is a kind of gadget.
type part struct{ kind, role string }

var (
	guard       = part{"guard", "A wall at the edge, too tall for a puyo on it ever to reach a triple."}
	padding     = part{"padding", "So tall that a puyo dropped on it never reaches a triple, and is wasted."}
	triggerWell = part{"trigger", "The last pair goes here, B under C, and sets off the chain."}
	starter     = part{"starter", "Its triples pop with the trigger, and hand the chain to the first bucket."}
	bucketPart  = part{"bucket", "Its two wells take whole numbers only, and pass the chain on only if those add up to T."}
	wellQ       = part{"well Q", "The player must stack ABC here, T times."}
	wellK       = part{"well K", "The player must stack BAC here, T times."}
	leftReader  = part{"left reader", "Its triples pop with the puyos of well Q, one by one from the top."}
	rightReader = part{"right reader", "Its triples pop with the puyos of well K, one by one from the top."}
	pedestal    = part{"pedestal", "Popped after well Q, it leads the chain down to the turn."}
	turn        = part{"turn", "It takes the chain from the foot of well Q across to the right reader."}
	delay       = part{"delay", "It holds a reader up until the chain wears it away."}
	relay       = part{"relay", "The triple falls as its column pops, meets the single on its right, and starts the next bucket."}
	scaffolding = part{"scaffolding", "D and E in turn, which never pop: they only hold other puyos at their height."}
)

// A drawing is a field that grows from the floor, with its gadgets.
type drawing struct {
	field     puyo.Field
	scaffolds []int // how many each column has
	rows      int   // of the finished field
	gadgets   []reduce.Gadget
}

// put stacks cells on column x as a gadget. A '-' is scaffolding.
func (d *drawing) put(x int, p part, cells string) {
	d.outline(p, p.kind, x, 1, len(d.field[x]), len(cells))
	d.field[x] = slices.Grow(d.field[x], len(cells))
	for _, c := range cells {
		if c == '-' {
			c = rune("DE"[(x+d.scaffolds[x])%2])
			d.scaffolds[x]++
		}
		d.field[x] = append(d.field[x], puyo.Cell(c))
	}
}

// well marks the room for some of the player's puyos on column x.
func (d *drawing) well(x int, p part, room int) { d.outline(p, p.kind, x, 1, len(d.field[x]), room) }

// bucket outlines the four columns of a bucket, from a row up to their top.
func (d *drawing) bucket(i, from int) {
	x, top := leftColumn(i), 0
	for _, column := range d.field[x : x+bucketColumns] {
		top = max(top, len(column))
	}
	d.outline(bucketPart, fmt.Sprint("bucket ", i+1), x, bucketColumns, from, top-from)
}

func (d *drawing) outline(p part, name string, x, width, y, height int) {
	d.gadgets = append(d.gadgets, reduce.Gadget{
		Kind: p.kind, Name: name, Role: p.role,
		Row: d.rows - (y + height) + 1, Col: x + 1, Rows: height, Cols: width,
	})
}

// pad tops up every column but the wells with what cells returns for it.
func (d *drawing) pad(cells func(x int) string) {
	for x := range d.field {
		switch inBucket := (x - leftColumn(0)) % bucketColumns; {
		case x == 0 || x == len(d.field)-1:
			d.put(x, guard, cells(x))
		case x != triggerColumn && inBucket != 1 && inBucket != 2:
			d.put(x, padding, cells(x))
		}
	}
}

// triples returns a word backwards with each letter three times: the column
// that reads the word from its top down.
func triples(word string) string {
	var b strings.Builder
	for _, c := range slices.Backward([]byte(word)) {
		b.Write([]byte{c, c, c})
	}
	return b.String()
}
