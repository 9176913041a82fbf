package clues

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/mines"
	"github.com/tsume/tsume/mines/internal/boardtest"
	"github.com/tsume/tsume/mines/odds"
)

// solutions returns a board's number of solutions by the counter, or 2 if more.
func solutions(t testing.TB, b mines.Board) int {
	t.Helper()
	n, err := odds.Count(t.Context(), b, tsume.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return min(n.BitLen(), 2)
}

// checkSolve solves a board that has so many solutions, and checks the witnesses.
func checkSolve(t *testing.T, b mines.Board, want int) Verdict {
	t.Helper()
	v, err := Solve(t.Context(), b, tsume.Options{})
	if err != nil || v.Consistent != answer(want > 0) || v.Unique != answer(want == 1) {
		t.Fatalf("consistent %v, unique %v, %v; want %d solutions\n%v", v.Consistent, v.Unique, err, want, b)
	}
	for _, s := range []mines.Board{v.Solution, v.Other}[:min(want, 2)] {
		if err := b.Check(s); err != nil {
			t.Fatalf("%v\n%v", err, b)
		}
	}
	if want > 1 && slices.Equal(v.Solution.Cells, v.Other.Cells) {
		t.Fatalf("the two solutions are the same\n%v", b)
	}
	if want == 0 {
		checkConflict(t, b, v.Conflict)
	}
	return v
}

func checkConflict(t *testing.T, b mines.Board, c Conflict) {
	t.Helper()
	only := b.Clone()
	only.HasTotal = c.Total
	for _, cell := range allNumbers(b) {
		only.Cells[cell] = mines.Safe
	}
	for _, p := range c.Numbers {
		only.Set(p, b.At(p))
	}
	if solutions(t, only) > 0 {
		t.Fatalf("%+v is no contradiction\n%v", c, b)
	}
	for i := 0; c.Minimal && i < min(len(c.Numbers), 20); i++ {
		fewer := only.Clone()
		if fewer.Set(c.Numbers[i], mines.Safe); solutions(t, fewer) == 0 {
			t.Fatalf("%+v does not need %v\n%v", c, c.Numbers[i], b)
		}
	}
}

func TestSolveMatchesEnumeration(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range rounds(2000) {
		b := boardtest.Small(r, 12)
		want := len(slices.Collect(b.Solutions()))
		if v := checkSolve(t, b, want); want == 0 && !v.Conflict.Minimal {
			t.Fatalf("the conflict is not minimal\n%v", b)
		}
	}
}

// Every total, in and out of range, on boards with little or no sea.
func TestSolveMatchesCountAtEveryTotal(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range rounds(20) {
		b := boardtest.Random(r, 6+r.IntN(5), 6+r.IntN(5), 0.3, 0.4+0.4*r.Float64())
		for b.Total = max(0, b.Total-6); solutions(t, b) == 0; b.Total++ {
			checkSolve(t, b, 0)
		}
		for range 10 {
			checkSolve(t, b, solutions(t, b))
			b.Total++
		}
	}
}

// The last resort, for webs too wide to count, must agree with the count.
func TestTotalBySATMatchesCount(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range rounds(300) {
		b := boardtest.Random(r, 6, 7, 0.3, 0.6)
		free := b
		b.Total, free.HasTotal = b.Total+r.IntN(5)-2, false
		f, err := newWorker(t.Context(), tsume.Options{}, budget.New(tsume.Options{})).fill(free)
		if err != nil {
			t.Fatal(err)
		}
		var loose []*piece
		for i := range f.pieces {
			loose = append(loose, &f.pieces[i])
		}
		found, err := f.searchBySAT(loose, b.Total-f.sys.Known, false)
		if err != nil || b.Total >= 0 && found != (solutions(t, b) > 0) {
			t.Fatalf("found %v, %v\n%v", found, err, b)
		}
	}
}

func TestSolveLargeBoards(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for _, shown := range []float64{0.4, 0.2, 0.3, 0.5, 0.8}[:min(5, rounds(5))] {
		checkSolve(t, boardtest.Random(r, 130, 150, 0.35, shown), 2)
	}
}

// An odd ring of pairs with one mine each, which propagation cannot see, is
// found where it hangs from a large lattice.
func TestSolveFindsLocalContradictions(t *testing.T) {
	b := mines.New(81, 81, mines.Unknown)
	for i := range b.Cells {
		if p := b.Pos(i); p.Row%2 == 0 && p.Col%2 == 0 {
			b.Cells[i] = '3'
		}
	}
	ring := boardtest.Inline(t, "__?__/_1_1_/_?1?_/_____", boardtest.NoTotal)
	for i, c := range ring.Cells {
		b.Set(mines.Pos{Row: 60 + ring.Pos(i).Row, Col: 59 + ring.Pos(i).Col}, c)
	}
	v, err := Solve(t.Context(), b, tsume.Options{})
	if err != nil || v.Consistent != No || fmt.Sprint(v.Conflict) != "{[62,61 62,63 63,62] false true}" {
		t.Fatalf("%v, %+v, %v", v.Consistent, v.Conflict, err)
	}
}

// A wire longer than any window: its ends agree or they do not.
func TestSolveLongWires(t *testing.T) {
	wire := strings.Repeat("?1", 3000)
	checkSolve(t, boardtest.Inline(t, wire+"?", boardtest.NoTotal), 2)
	checkSolve(t, boardtest.Inline(t, wire+"?", 1500), 1)
	checkSolve(t, boardtest.Inline(t, "1"+wire+"?1", boardtest.NoTotal), 1)
	checkSolve(t, boardtest.Inline(t, "0"+wire+"?1", boardtest.NoTotal), 0)
}

func TestSolveStopsAtItsLimits(t *testing.T) {
	b := boardtest.Stored(t, "hard/rand100_45.txt")
	if v, err := Solve(t.Context(), b, tsume.Options{Memory: 300 << 10}); !errors.Is(err, tsume.ErrLimit) || v.Consistent != Undecided {
		t.Errorf("with little memory: %v, %v", v.Consistent, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if v, err := Solve(ctx, b, tsume.Options{}); !errors.Is(err, context.Canceled) || v.Consistent != Undecided {
		t.Errorf("cancelled: %v, %v", v.Consistent, err)
	}
}
