package packings

import (
	"fmt"
	"math/big"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/antislide"
	"github.com/tsume/tsume/internal/testenv"
)

func query(t testing.TB, pieces, frame string) Query {
	t.Helper()
	file, err := antislide.ParseFrame([]byte(frame))
	if err != nil {
		t.Fatal(err)
	}
	stock, err := antislide.ParsePieces(pieces, nil)
	if err != nil {
		t.Fatal(err)
	}
	return Query{Puzzle: antislide.Puzzle{Frame: file.Packing.Frame, Stock: antislide.Stock{Pieces: stock}}}
}

func mustCount(t testing.TB, q Query) *big.Int {
	t.Helper()
	n, err := Count(t.Context(), q, nil, tsume.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// isLarge picks the known values that take more than a fraction of a second.
func isLarge(pieces string, f antislide.Frame) bool {
	side := min(f.Rows, f.Cols)
	switch pieces {
	case "domino":
		return side > 12
	case "tetrominoes":
		return side > 5
	case "L3", "I3", "I5", "X5":
		return side > 8
	}
	return side > 7
}

func TestKnownValues(t *testing.T) {
	data, err := os.ReadFile("testdata/values.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		row := strings.Split(line, "\t")
		t.Run(strings.Join(row[:4], "_"), func(t *testing.T) {
			q := query(t, row[0], row[1])
			if isLarge(row[0], q.Frame) || testing.Short() && q.Frame.Rows*q.Frame.Cols > 30 {
				testenv.Long(t)
			}
			if row[2] == "rigid" {
				q.Rule = antislide.Rigid
			}
			var got string
			if row[3] == "count" {
				got = mustCount(t, q).String()
			} else {
				least, err := Min(t.Context(), q, tsume.Options{})
				if err != nil {
					t.Fatal(err)
				}
				if err := q.Check(*least.Packing); err != nil || len(least.Packing.Pieces) != least.Pieces {
					t.Errorf("%v\n%v", err, least.Packing)
				}
				got = strconv.Itoa(least.Pieces)
			}
			if got != row[4] {
				t.Errorf("got %s, want %s", got, row[4])
			}
		})
	}
}

func TestStrijbosPuzzle(t *testing.T) {
	q := query(t, "2x2x1", "4x4x4")
	for _, want := range []string{"map[0:1 12:18 13:24 14:3000 15:600 16:44913]", "map[0:1 12:3 13:1 14:72 15:21 16:1073]"} {
		got, err := CountBySize(t.Context(), q, nil, tsume.Options{})
		if err != nil || fmt.Sprint(got) != want {
			t.Errorf("got %v, %v; want %s", got, err, want)
		}
		q.UpToSymmetry = true
	}
}

// The numbers of nodes are BuDDy's, from the paper's formula.
func TestBDDHasTheNodesOfThePapersMethod(t *testing.T) {
	for _, c := range []struct {
		pieces, frame string
		nodes         int
	}{{"domino", "10x10", 538254}, {"L3", "7x7", 222608}} {
		q := query(t, c.pieces, c.frame)
		b, err := NewBDD(t.Context(), q, tsume.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if b.Nodes() != c.nodes || b.Count().Cmp(mustCount(t, q)) != 0 {
			t.Errorf("%s in %s: %d nodes and %v packings, want %d nodes", c.pieces, c.frame, b.Nodes(), b.Count(), c.nodes)
		}
	}
}

func BenchmarkCount(b *testing.B) {
	for _, c := range [][2]string{{"domino", "10x10"}, {"domino", "12x12"}, {"L3", "9x9"}, {"L3", "10x10"}, {"tetrominoes", "6x6"}, {"L3", "8x100"}, {"L3", "11x11"}, {"domino", "14x14"}} {
		b.Run(c[0]+"_"+c[1], func(b *testing.B) {
			q := query(b, c[0], c[1])
			for b.Loop() {
				mustCount(b, q)
			}
		})
	}
}
