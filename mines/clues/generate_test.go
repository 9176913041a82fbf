package clues

import (
	"testing"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/mines"
)

func TestGeneratedPuzzlesHaveOneSolution(t *testing.T) {
	for seed, c := range [][3]int{
		{1, 1, 0}, {1, 1, 1}, {1, 9, 4}, {3, 3, 8}, {3, 3, 9}, {5, 5, 0}, {6, 6, 30},
		{9, 9, 20}, {9, 9, 20}, {9, 9, 60}, {10, 10, 35}, {16, 30, 99},
	} {
		b, solution, err := Generate(t.Context(), c[0], c[1], c[2], uint64(seed), tsume.Options{})
		if err == nil {
			err = b.Check(solution)
		}
		if err != nil || !b.HasTotal || [3]int{b.Rows, b.Cols, b.Total} != c {
			t.Fatalf("%v: %v\n%v", c, err, b)
		}
		if b.HasTotal = false; solutions(t, b) != 1 {
			t.Fatalf("not unique without its total:\n%v", b)
		}
		if b.Count(mines.Mine) > 0 && 4*c[2] <= 3*len(b.Cells) {
			t.Errorf("mines are given:\n%v", b)
		}
		for _, cell := range allNumbers(b) {
			fewer := b.Clone()
			if fewer.Cells[cell] = mines.Unknown; b.Cols <= 10 && solutions(t, fewer) == 1 {
				t.Fatalf("the number at %v is not needed:\n%v", b.Pos(int(cell)), b)
			}
		}
	}
}

func TestGenerateFollowsItsSeed(t *testing.T) {
	puzzle := func(seed uint64) string {
		b, _, _ := Generate(t.Context(), 6, 6, 9, seed, tsume.Options{})
		return b.String()
	}
	if first := puzzle(1); puzzle(1) != first || puzzle(2) == first {
		t.Errorf("seeds 1, 1 and 2 give\n%s%s%s", first, puzzle(1), puzzle(2))
	}
}
