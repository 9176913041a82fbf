package puyobits

import (
	"sync"

	"github.com/tsume/tsume/puyo"
)

// Moves is a set of placements. Bit 8*side+column stands for a [puyo.Move], so
// the bits are in the order in which solutions are listed.
type Moves uint32

const (
	allColumns = 1<<puyo.TsuWidth - 1
	moveBits   = 32
)

// MoveAt returns the move for which bit i of a Moves stands.
func MoveAt(i int) puyo.Move { return puyo.Move{Column: i & 7, Side: puyo.Side(i >> 3)} }

// IndexOf is the inverse of MoveAt.
func IndexOf(m puyo.Move) int { return int(m.Side)<<3 | m.Column }

func movesOf(above, right, below, left uint32) Moves {
	return Moves(above | right<<8 | below<<16 | left<<24)
}

// within returns the moves that put both halves into the given columns.
func within(columns uint32) Moves {
	return movesOf(columns, columns&(columns>>1), columns, columns&(columns<<1))
}

// Reachable returns the placements that a pair can reach, and a set in which
// those are marked that spill the satellite into row 14.
func (f *Field) Reachable() (moves, spills Moves) {
	const row12 = lanes << puyo.TsuVisible
	if f.Occupied().rows(row12).IsEmpty() {
		return allMoves, 0
	}
	return f.reachableAmongWalls()
}

const allMoves = allColumns | allColumns>>1<<8 | allColumns<<16 | allColumns&^1<<24

func (f *Field) reachableAmongWalls() (moves, spills Moves) {
	occupied := f.Occupied()
	atLeast := func(height int) uint32 { return occupied.rows(lanes << height).columns() }
	walls := atLeast(puyo.TsuVisible)
	open := stretch(walls)
	const besideSpawn = 0b001010
	if open&atLeast(puyo.TsuVisible-1) != 0 || walls&besideSpawn == besideSpawn {
		open = stretch(atLeast(puyo.TsuHeight))
	}
	return within(open) &^ movesOf(0, 0, walls, 0), movesOf(walls, 0, 0, 0)
}

// stretch returns the run of columns around column 3 that holds no wall.
func stretch(walls uint32) uint32 {
	open := 0b000100 &^ walls
	for range 3 {
		open = (open | open<<1 | open>>1) &^ walls & allColumns
	}
	return open
}

// A Placement is a pair that is ready to land: the codes that go on top of the
// columns, and those that go one row higher, in every row of their columns.
type Placement struct{ lower, upper Field }

// A Pair is a pair of colours, prepared for the kernels.
type Pair struct {
	probe      probe // first, for the assembly
	placements [moveBits]Placement
	// Moves are the placements that differ on an empty field.
	Moves Moves
	// Pivot and Satellite are the colours.
	Pivot, Satellite Code
}

// A probe asks two questions of the empty cells: for each, whether a puyo of
// its colour would have enough like puyos connected to it there.
type probe struct {
	flip       [3][2]Plane // turns the planes' bits into ones where the colour is
	twoSuffice [2]Plane
	oneSuffice [2]Plane
}

// pairs holds each pair that has been asked for. It never changes after that.
var pairs [Hard][Hard]struct {
	once sync.Once
	pair *Pair
}

// PairOf returns the pair of two colours, which all callers share.
func PairOf(pivot, satellite Code) *Pair {
	p := &pairs[pivot][satellite]
	p.once.Do(func() { p.pair = newPair(pivot, satellite) })
	return p.pair
}

func newPair(pivot, satellite Code) *Pair {
	p := &Pair{Pivot: pivot, Satellite: satellite, Moves: allMoves}
	for i, c := range [2]Code{pivot, satellite} {
		for bit := range p.probe.flip {
			p.probe.flip[bit][i] = Plane{^c.spread(bit), ^c.spread(bit)}
		}
	}
	if pivot == satellite {
		p.Moves &= movesOf(allColumns, allColumns, 0, 0)
		p.probe.twoSuffice[0], p.probe.oneSuffice[1] = Plane{allRows, allRows}, Plane{allRows, allRows}
	}
	for i := range p.placements {
		if p.Moves>>i&1 == 0 {
			continue
		}
		m, to := MoveAt(i), &p.placements[i]
		pivotAt, satelliteAt := &to.lower, &to.lower
		switch m.Side {
		case puyo.Above:
			satelliteAt = &to.upper
		case puyo.Below:
			pivotAt = &to.upper
		}
		pivotAt.paint(columnPlane(m.Column), pivot)
		satelliteAt.paint(columnPlane(m.SatelliteColumn()), satellite)
	}
	return p
}

// Placement returns the placement for bit i of a Moves.
func (p *Pair) Placement(i int) *Placement { return &p.placements[i&(moveBits-1)] }

// Land sets f to from with a pair on top. It pops nothing.
func (f *Field) Land(from *Field, p *Placement) {
	if useAVX2 {
		landAVX2(f, from, p)
	} else {
		f.landGo(from, p)
	}
}

func (f *Field) landGo(from *Field, p *Placement) {
	lower := from.tops()
	upper := lower.up()
	f.a = from.a.or(p.lower.a.And(lower)).or(p.upper.a.And(upper))
	f.b = from.b.or(p.lower.b.And(lower)).or(p.upper.b.And(upper))
	f.c = from.c.or(p.lower.c.And(lower)).or(p.upper.c.And(upper))
}

// Triggers returns every placement that sets off a chain on f, which must hold
// no group that is ready to pop. For two colours the set is exact; for one it
// may have a few more.
func (f *Field) Triggers(p *Pair) Moves {
	var found uint32
	if useAVX2 {
		found = probeAVX2(f, &p.probe)
	} else {
		found = f.probeGo(&p.probe)
	}
	firstLow, firstHigh, secondLow, secondHigh := found&0xff, found>>8&0xff, found>>16&0xff, found>>24
	if p.Pivot == p.Satellite {
		// One half touches two like puyos, or each half touches one.
		return movesOf(firstLow|firstHigh|secondLow&secondHigh, firstLow|firstLow>>1|secondLow&(secondLow>>1), 0, 0) & p.Moves
	}
	return movesOf(firstLow|secondHigh, firstLow|secondLow>>1, firstHigh|secondLow, firstLow|secondLow<<1) & p.Moves
}

// probeGo returns four bytes of columns: where the first question's answer is
// yes on top of a column, and one row higher; then the same for the second.
func (f *Field) probeGo(p *probe) uint32 {
	lower := f.tops()
	var found uint32
	for i := range 2 {
		// No group of this colour has more than three puyos.
		m := f.a.xor(p.flip[0][i]).And(f.b.xor(p.flip[1][i])).And(f.c.xor(p.flip[2][i])).rows(visible)
		u, d, l, r := m.up(), m.down(), m.left(), m.right()
		upright, sideways := u.or(d), l.or(r)
		one := upright.or(sideways)
		two := u.And(d).or(l.And(r)).or(upright.And(sideways))
		centers := m.And(two)
		byTriple, byDouble := centers.or(m.And(centers.beside())).beside(), m.And(one).beside()
		yes := byTriple.or(byDouble.And(two)).or(u.And(l).And(r))
		yes = yes.or(byDouble.or(two).And(p.twoSuffice[i])).or(one.And(p.oneSuffice[i])).rows(visible)
		found |= (yes.And(lower).columns() | yes.And(lower.up()).columns()<<8) << (16 * i)
	}
	return found
}
