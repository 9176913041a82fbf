// Package boardtest makes the boards that the tests of the solvers share.
package boardtest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/tsume/tsume/mines"
)

// NoTotal is the total of a board that has none.
const NoTotal = -1

// Inline returns the board whose rows are separated by slashes.
func Inline(t testing.TB, grid string, total int) mines.Board {
	t.Helper()
	b, err := mines.FromRows(strings.Split(grid, "/")...)
	if err != nil {
		t.Fatal(err)
	}
	if total != NoTotal {
		b.Total, b.HasTotal = total, true
	}
	return b
}

// Stored returns a board of mines/testdata, for a test in a package below mines.
func Stored(t testing.TB, name string) mines.Board {
	t.Helper()
	header, grid, _ := strings.Cut(strings.TrimSpace(read(t, name)), "\n")
	var total int
	if _, err := fmt.Sscanf(header, "mines: %d", &total); err != nil {
		t.Fatal(err)
	}
	return Inline(t, strings.ReplaceAll(grid, "\n", "/"), total)
}

// A Value is what is known of a stored board; an empty field is not known.
type Value struct{ Name, Count, FewestClues string }

// Values returns the rows of mines/testdata/values.tsv.
func Values(t testing.TB) []Value {
	t.Helper()
	var values []Value
	for _, line := range strings.Split(strings.TrimRight(read(t, "values.tsv"), "\n"), "\n")[1:] {
		fields := append(strings.Split(line, "\t"), "", "")
		values = append(values, Value{fields[0], fields[1], fields[2]})
	}
	return values
}

func read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("../testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Random returns a consistent board with its total: each cell is a mine with
// probability density, and each safe cell shows its number with probability shown.
func Random(r *rand.Rand, rows, cols int, density, shown float64) mines.Board {
	layout := mines.New(rows, cols, mines.Safe)
	for i := range layout.Cells {
		if r.Float64() < density {
			layout.Cells[i] = mines.Mine
		}
	}
	b := mines.New(rows, cols, mines.Unknown)
	b.Total, b.HasTotal = layout.Count(mines.Mine), true
	for i, c := range layout.Cells {
		if c == mines.Safe && r.Float64() < shown {
			b.Cells[i] = mines.Cell('0' + layout.Around(b.Pos(i), mines.Mine))
		}
	}
	return b
}

// Small returns a board of any kind with at most so many unknown cells: with a
// total or without, with known cells, and now and then inconsistent.
func Small(r *rand.Rand, unknown int) mines.Board {
	for {
		b := Random(r, 1+r.IntN(5), 1+r.IntN(9), 0.15+0.5*r.Float64(), 0.2+0.6*r.Float64())
		for range r.IntN(3) * r.IntN(2) {
			b.Cells[r.IntN(len(b.Cells))] = mines.Cell("123**__?"[r.IntN(8)])
		}
		b.Total = max(0, b.Total+r.IntN(2)*(r.IntN(5)-2))
		b.HasTotal = r.IntN(2) == 0
		if n := b.Count(mines.Unknown); n <= unknown && r.IntN(unknown) <= n {
			return b
		}
	}
}
