package puyo

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Rules names one of the two games.
type Rules int

const (
	// Tsu has six columns and five colours. Row 13 is hidden: its puyos fall,
	// but neither connect nor vanish. A puyo that lands above it is lost.
	Tsu Rules = iota
	// General has any width and any colours, no ceiling, no hidden row and no
	// death, and every column can be reached.
	General
)

// The measures of the Tsu field, and the smallest group that pops.
const (
	TsuWidth   = 6
	TsuHeight  = 13
	TsuVisible = 12
	PopSize    = 4

	spawnColumn = 2
)

func (r Rules) String() string {
	if r == Tsu {
		return "tsu"
	}
	return "general"
}

// Dead reports whether the game is over on f, once its chain has ended.
func (r Rules) Dead(f Field) bool {
	return r == Tsu && f.At(Pos{spawnColumn, TsuVisible - 1}) != Empty
}

// Moves returns the placements of a pair on the settled field f, in the order
// in which solutions are listed. A pair of one colour looks the same when it is
// turned over, so it has only the sides Above and Right.
func (r Rules) Moves(f Field, pair Piece) []Move {
	last := Left
	if pair.Pivot == pair.Satellite {
		last = Right
	}
	var moves []Move
	for side := Above; side <= last; side++ {
		for x := range f {
			if m := (Move{x, side}); r.checkMove(f, m) == nil {
				moves = append(moves, m)
			}
		}
	}
	return moves
}

var (
	errOutside  = errors.New("it is outside the field")
	errWalled   = errors.New("the pair cannot get past the tall columns to reach it")
	errPivotTop = errors.New("the pivot would end in row 14")
)

func (r Rules) checkMove(f Field, m Move) error {
	low, high := min(m.Column, m.SatelliteColumn()), max(m.Column, m.SatelliteColumn())
	if low < 0 || high >= len(f) || m.Side < Above || m.Side > Left {
		return errOutside
	}
	if r == General {
		return nil
	}
	if from, to := reach(f); low < from || high >= to {
		return errWalled
	}
	if m.Side == Below && len(f[m.Column]) >= TsuVisible {
		return errPivotTop
	}
	return nil
}

// reach returns the columns, from and before to, where a pair can land. It
// passes over columns of height 12 only if it can climb: from a column of height
// 11, or by turning between two walls.
func reach(f Field) (from, to int) {
	from, to = stretch(f, TsuVisible-1)
	hasStep := slices.ContainsFunc(f[from:to], func(column []Cell) bool { return len(column) == TsuVisible-1 })
	if hasStep || len(f[spawnColumn-1]) >= TsuVisible && len(f[spawnColumn+1]) >= TsuVisible {
		return stretch(f, TsuVisible)
	}
	return from, to
}

// stretch returns the run of columns around the spawn that are no taller than height.
func stretch(f Field, height int) (from, to int) {
	from, to = spawnColumn, spawnColumn
	for to < len(f) && len(f[to]) <= height {
		to++
	}
	for to > spawnColumn && from > 0 && len(f[from-1]) <= height {
		from--
	}
	return from, to
}

// A Landing is a puyo that has just come to rest.
type Landing struct {
	Pos
	Cell Cell
}

// Land lets a piece fall on f, and pops nothing. Floating puyos fall first. The
// halves of a flat pair fall apart. A drop of garbage ignores m.
func (r Rules) Land(f Field, p Piece, m Move) (Field, []Landing, error) {
	f = f.Settled()
	var landed []Landing
	fall := func(x int, c Cell) {
		if r == General || len(f[x]) < TsuHeight {
			landed = append(landed, Landing{Pos{x, len(f[x])}, c})
			f[x] = append(f[x], c)
		}
	}
	if !p.IsPair() {
		if len(p.Drop) != len(f) {
			return nil, nil, fmt.Errorf("the drop %v does not have %d columns", p, len(f))
		}
		for x, amount := range p.Drop {
			for range amount {
				fall(x, p.Pivot)
			}
		}
		return f, landed, nil
	}
	if err := r.checkMove(f, m); err != nil {
		return nil, nil, err
	}
	if m.Side == Below {
		fall(m.Column, p.Satellite)
		fall(m.Column, p.Pivot)
	} else {
		fall(m.Column, p.Pivot)
		fall(m.SatelliteColumn(), p.Satellite)
	}
	return f, landed, nil
}

// Resolve returns the chain that runs on f, and the field after it.
func (r Rules) Resolve(f Field) (Field, Chain) {
	f, chain, _ := r.resolve(context.Background(), f.Settled()) // only the context can fail
	return f, chain
}

func (r Rules) resolve(ctx context.Context, f Field) (Field, Chain, error) {
	var chain Chain
	for ctx.Err() == nil {
		step := r.Step(f)
		if len(step.Groups) == 0 {
			return f, chain, nil
		}
		f, chain = step.Apply(f), append(chain, step)
	}
	return f, chain, ctx.Err()
}

// Step returns what vanishes next from the settled field f: every group of four
// or more, and the garbage beside them. If nothing pops, it has no groups.
func (r Rules) Step(f Field) Step {
	if r == Tsu {
		f = slices.Clone(f)
		for x, column := range f {
			f[x] = column[:min(len(column), TsuVisible)]
		}
	}
	step := Step{Groups: groups(f)}
	hits := map[Pos]int{}
	for _, g := range step.Groups {
		for _, p := range g.Cells {
			for _, q := range p.Neighbors() {
				hits[q]++
			}
		}
	}
	for p, n := range hits {
		switch c := f.At(p); {
		case c == Garbage, c == Hard && n > 1:
			step.Cleared = append(step.Cleared, p)
		case c == Hard:
			step.Softened = append(step.Softened, p)
		}
	}
	step.Sort()
	return step
}

// groups returns the connected groups of one colour that are large enough to pop.
func groups(f Field) []Group {
	var found []Group
	var cells []Pos
	rest := f.Clone() // without the cells that are in a group already
	for x, column := range rest {
		for y, color := range column {
			if !color.IsColor() {
				continue
			}
			cells, column[y] = append(cells[:0], Pos{x, y}), Empty
			for i := 0; i < len(cells); i++ {
				for _, q := range cells[i].Neighbors() {
					if rest.At(q) == color {
						cells, rest[q.X][q.Y] = append(cells, q), Empty
					}
				}
			}
			if len(cells) >= PopSize {
				found = append(found, Group{color, slices.Clone(cells)})
			}
		}
	}
	return found
}
