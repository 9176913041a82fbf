package dd

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
)

// independentSets is a machine whose paths are the sets of cells in a grid of
// which no two touch. Column c is bit c*spread of the state, so that a test can
// pick the number of words. A cell that is left out costs one.
type independentSets struct{ rows, cols, spread int }

func (m independentSets) Steps() int                { return m.rows * m.cols }
func (m independentSets) Words() int                { return (m.cols*m.spread + 63) / 64 }
func (m independentSets) Bits() int                 { return m.cols }
func (m independentSets) Compare(a, b []uint64) int { return slices.Compare(a, b) }

func (m independentSets) Step(t int) (Step, error) {
	own, left := t%m.cols*m.spread, max(t%m.cols-1, 0)*m.spread
	touch := make([]uint64, m.Words())
	touch[own/64] |= 1 << (own % 64)
	touch[left/64] |= 1 << (left % 64)
	return Step{Class: own, Touch: touch, Fanout: 2, Moves: func(_ int, state []uint64, out *Moves) error {
		next := slices.Clone(state)
		next[own/64] &^= 1 << (own % 64)
		if out.Add(next, 0, 1); slices.Max(state) == 0 {
			next[own/64] |= 1 << (own % 64)
			out.Add(next, 1, 0)
		}
		return nil
	}}, nil
}

// plainCount sweeps with a map.
func plainCount(m independentSets) *big.Int {
	layer := map[int]*big.Int{0: big.NewInt(1)}
	for t := range m.Steps() {
		next, own := map[int]*big.Int{}, 1<<(t%m.cols)
		add := func(state int, n *big.Int) {
			if next[state] == nil {
				next[state] = new(big.Int)
			}
			next[state].Add(next[state], n)
		}
		for state, n := range layer {
			if add(state&^own, n); state&(own|own>>1) == 0 {
				add(state|own, n)
			}
		}
		layer = next
	}
	total := new(big.Int)
	for _, n := range layer {
		total.Add(total, n)
	}
	return total
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func sweepOf(m Machine, tally Tally, opts tsume.Options) *Sweep {
	return NewSweep(m, tally, budget.New(opts), opts)
}

func total(ends []End) *big.Int {
	sum := new(big.Int)
	for _, end := range ends {
		sum.Add(sum, end.Paths)
	}
	return sum
}

func TestSweepMatchesAMapOnEveryLoopAndAcrossASave(t *testing.T) {
	m := independentSets{rows: 7, cols: 18} // wide enough for shards, and long enough for a second limb
	want := plainCount(m)
	for _, m.spread = range []int{1, 5, 10} {
		s := sweepOf(m, AllPaths, tsume.Options{Threads: 3})
		var saved bytes.Buffer
		if err := s.Save(t.Context(), &saved, must(s.Advance(t.Context(), must(s.Start()), 47))); err != nil {
			t.Fatal(err)
		}
		s = sweepOf(m, AllPaths, tsume.Options{Threads: 2})
		l := must(s.Load(t.Context(), &saved, func([]uint64) bool { return true }))
		if got := total(must(s.Ends(t.Context(), must(s.Advance(t.Context(), l, m.Steps()))))); got.Cmp(want) != 0 {
			t.Errorf("%d words: %v paths, want %v", m.Words(), got, want)
		}
	}
}

func TestPathsAreNumberedOnceEachAndAlikeOnAnyThreads(t *testing.T) {
	m := independentSets{3, 4, 1}
	r := must(sweepOf(m, AllPaths, tsume.Options{}).Rank(t.Context()))
	var numbers []*big.Int
	for i := range total(r.Ends).Int64() {
		numbers = append(numbers, big.NewInt(i))
	}
	paths := must(r.Paths(t.Context(), r.Ends, numbers))
	slices.SortFunc(paths, slices.Compare)
	if n := len(slices.CompactFunc(paths, slices.Equal)); int64(n) != plainCount(m).Int64() {
		t.Errorf("%d different paths, want %v", n, plainCount(m))
	}

	var found [2]string
	for i := range found {
		r := must(sweepOf(independentSets{3, 18, 1}, AllPaths, tsume.Options{Threads: 1 + 3*i}).Rank(t.Context()))
		found[i] = fmt.Sprint(must(r.Paths(t.Context(), r.Ends, []*big.Int{big.NewInt(123456789)})))
	}
	if found[0] != found[1] {
		t.Errorf("one thread finds %s, and four %s", found[0], found[1])
	}
}

func TestCheapestPathsAreTheTwoChequerboards(t *testing.T) {
	r := must(sweepOf(independentSets{4, 4, 1}, CheapestPaths, tsume.Options{}).Rank(t.Context()))
	if ends := slices.DeleteFunc(r.Ends, func(e End) bool { return e.Cost > 8 }); total(ends).Int64() != 2 {
		t.Errorf("ends %v", ends)
	}
}

func TestASweepStopsAtItsBudgetAndGivesItBack(t *testing.T) {
	opts := tsume.Options{Memory: 1 << 20}
	memory := budget.New(opts)
	s := NewSweep(independentSets{9, 40, 1}, AllPaths, memory, opts)
	if _, err := s.Advance(t.Context(), must(s.Start()), 360); !errors.Is(err, tsume.ErrLimit) {
		t.Errorf("error %v, want ErrLimit", err)
	}
	if s.Close(); memory.Left() != opts.Memory {
		t.Errorf("%d bytes are left of %d", memory.Left(), opts.Memory)
	}
}
