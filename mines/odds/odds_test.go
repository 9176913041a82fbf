package odds_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/mines"
	"github.com/tsume/tsume/mines/internal/boardtest"
	"github.com/tsume/tsume/mines/odds"
)

func analyze(t testing.TB, b mines.Board) odds.Odds {
	t.Helper()
	o, err := odds.AnalyzeExactly(t.Context(), b, tsume.Options{})
	if err != nil {
		t.Fatalf("%v\n%v", err, b)
	}
	return o
}

func TestOddsMatchEnumeration(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		b := boardtest.Small(r, 14)
		count, mined := int64(0), make([]int64, len(b.Cells))
		for s := range b.Solutions() {
			count++
			for i, c := range s.Cells {
				if c == mines.Mine {
					mined[i]++
				}
			}
		}
		o := analyze(t, b)
		if o.Count.Cmp(big.NewInt(count)) != 0 {
			t.Fatalf("count %v, want %d\n%v", o.Count, count, b)
		}
		for i := 0; i < len(mined) && count > 0; i++ {
			p, unknown := b.Pos(i), b.Cells[i] == mines.Unknown
			if o.Fraction[i].Cmp(big.NewRat(mined[i], count)) != 0 || o.Probability[i] != float64(mined[i])/float64(count) ||
				slices.Contains(o.Safe, p) != (unknown && mined[i] == 0) || slices.Contains(o.Mines, p) != (unknown && mined[i] == count) {
				t.Fatalf("cell %v is a mine in %d of %d solutions, but got %+v\n%v", p, mined[i], count, o, b)
			}
		}
	}
}

func TestReportedBoards(t *testing.T) {
	for _, c := range []struct {
		grid  string
		total int
		want  string
	}{
		{"?1?1???", 2, "3 [1/3 0/1 2/3 0/1 1/3 1/3 1/3]"},
		{"?1?1???", 3, "3 [2/3 0/1 1/3 0/1 2/3 2/3 2/3]"},
		{"?1???", 1, "2 [1/2 0/1 1/2 0/1 0/1]"},
		{"0??1???", 1, "2 [0/1 0/1 1/2 0/1 1/2 0/1 0/1]"},
		{"*1??", 1, "1 [1/1 0/1 0/1 0/1]"},
		{"???/121", 2, "1 [1/1 0/1 1/1 0/1 0/1 0/1]"},
		{"?1?", math.MaxInt, "0 []"},
	} {
		o := analyze(t, boardtest.Inline(t, c.grid, c.total))
		if got := fmt.Sprint(o.Count, o.Fraction); got != c.want {
			t.Errorf("%s with %d mines: %s, want %s", c.grid, c.total, got, c.want)
		}
	}
}

func TestBlankBoardsAreBinomials(t *testing.T) {
	for _, c := range [][2]int{{9, 35}, {9, 0}, {9, 81}, {60, 999}} {
		b := mines.New(c[0], c[0], mines.Unknown)
		b.Total, b.HasTotal = c[1], true
		if got, want := analyze(t, b).Count, new(big.Int).Binomial(int64(len(b.Cells)), int64(b.Total)); got.Cmp(want) != 0 {
			t.Errorf("%v: count %v, want %v", c, got, want)
		}
	}
}

func TestStoredValues(t *testing.T) {
	compared := 0
	for _, v := range boardtest.Values(t) {
		if v.Count == "" {
			continue
		}
		b := boardtest.Stored(t, v.Name)
		o := analyze(t, b)
		sum := new(big.Rat)
		for _, f := range o.Fraction {
			sum.Add(sum, f)
		}
		if o.Count.String() != v.Count || sum.Cmp(big.NewRat(int64(b.Total), 1)) != 0 {
			t.Errorf("%s: count %v, want %s; the odds sum to %v, want %d", v.Name, o.Count, v.Count, sum, b.Total)
		}
		data, err := os.ReadFile("../testdata/" + strings.TrimSuffix(v.Name, "txt") + "prob.json")
		if err != nil {
			continue
		}
		var want [][]float64
		if err := json.Unmarshal(data, &want); err != nil {
			t.Fatal(err)
		}
		compared++
		for i, p := range slices.Concat(want...) {
			if math.Abs(p-o.Probability[i]) > 2e-8 {
				t.Errorf("%s: cell %v has %v, want %v", v.Name, b.Pos(i), o.Probability[i], p)
			}
		}
	}
	if compared == 0 {
		t.Error("no stored probabilities were found")
	}
}

// On boards too large to enumerate, the pass back must agree with counting
// again with the cell made a mine.
func TestFractionsMatchConditionalCounts(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 40 {
		b := boardtest.Random(r, 10+r.IntN(14), 10+r.IntN(14), 0.3, 0.15+0.3*r.Float64())
		b.HasTotal = i%4 > 0
		o := analyze(t, b)
		for range 4 {
			cell := r.IntN(len(b.Cells))
			with, err := b.With([]mines.Clue{{Pos: b.Pos(cell), Mine: true}})
			if err != nil {
				continue
			}
			count, err := odds.Count(t.Context(), with, tsume.Options{})
			if err != nil || new(big.Rat).SetFrac(count, o.Count).Cmp(o.Fraction[cell]) != 0 {
				t.Fatalf("cell %v has %v, but %v of %v solutions (%v)\n%v", b.Pos(cell), o.Fraction[cell], count, o.Count, err, b)
			}
		}
	}
}

// With one mine more than the cheap filling of the wire needs, the dear filling
// is one solution among as many as the sea has cells.
func TestRareIsNotSure(t *testing.T) {
	b := boardtest.Inline(t, "?1?1?"+strings.Repeat("?", 99999), 2)
	if o := analyze(t, b); len(o.Safe)+len(o.Mines) > 0 || o.Fraction[0].Cmp(big.NewRat(1, 100000)) != 0 {
		t.Errorf("first cell %v; sure cells %v and %v", o.Fraction[0], o.Safe, o.Mines)
	}
}

func TestLimitsStopTheCount(t *testing.T) {
	b := boardtest.Stored(t, "hard/lattice15.txt")
	o, err := odds.Analyze(t.Context(), b, tsume.Options{Memory: 200 << 10})
	if !errors.Is(err, tsume.ErrLimit) || o.Count != nil || o.Probability != nil || len(o.Safe) == 0 {
		t.Errorf("with little memory: %+v, %v; want only the cells around the 0", o, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	stop := tsume.Options{Progress: func(string, int64, int64) { cancel() }}
	if count, err := odds.Count(ctx, b, stop); !errors.Is(err, context.Canceled) || count != nil {
		t.Errorf("cancelled: %v, %v", count, err)
	}
}

func BenchmarkAnalyze(b *testing.B) {
	sets := map[string][]mines.Board{}
	names := []string{"expert"}
	for _, v := range boardtest.Values(b) {
		set, name, _ := strings.Cut(v.Name, "/")
		if set == "hard" {
			set, names = name, append(names, name)
		}
		sets[set] = append(sets[set], boardtest.Stored(b, v.Name))
	}
	for _, name := range names {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, board := range sets[name] {
					if _, err := odds.Analyze(b.Context(), board, tsume.Options{Memory: 2 << 30}); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
