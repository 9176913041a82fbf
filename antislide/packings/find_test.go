package packings

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tsume/tsume"
)

func TestSamplesAreUniformOverPackingsAndOverClasses(t *testing.T) {
	for _, c := range [][2]string{{"domino", "4x4"}, {"L3", "4x4"}} {
		q := query(t, c[0], c[1])
		for _, q.UpToSymmetry = range []bool{false, true} {
			const each = 40
			kinds := int(mustCount(t, q).Int64()) - 1
			sample, err := Sample(t.Context(), q, each*kinds, 5, tsume.Options{})
			if err != nil {
				t.Fatal(err)
			}
			seen, classOf := map[string]int{}, classes(q)
			for _, p := range sample {
				seen[classOf(p)]++
			}
			chiSquare := 0.0
			for _, n := range seen {
				chiSquare += float64((n-each)*(n-each)) / each
			}
			// Drawing packings in place of classes would give several times as much.
			if len(seen) != kinds || chiSquare > 1.3*float64(kinds)+15 {
				t.Errorf("%v, up to symmetry %v: %d of %d seen, chi-square %.0f", c, q.UpToSymmetry, len(seen), kinds, chiSquare)
			}
		}
	}
}

func TestAnswersDoNotDependOnThreads(t *testing.T) {
	q := query(t, "L3", "7x7")
	var answers [2]string
	for i := range answers {
		opts := tsume.Options{Threads: 1 + 2*i}
		sample, err := Sample(t.Context(), q, 2, 3, opts)
		if err != nil {
			t.Fatal(err)
		}
		answers[i] = fmt.Sprint(sample)
	}
	if answers[0] != answers[1] {
		t.Errorf("one thread:\n%s\nthree:\n%s", answers[0], answers[1])
	}
}

func TestWhatCannotFitStopsAtTheLimit(t *testing.T) {
	for _, c := range [][2]string{{"domino", "100x100"}, {"domino", "24x24"}, {"L3", "100x100"}, {"pentominoes", "900x900"}, {"2x2x1", "9x9x9"}} {
		if n, err := Count(t.Context(), query(t, c[0], c[1]), nil, tsume.Options{Memory: 8 << 20}); !errors.Is(err, tsume.ErrLimit) || n != nil {
			t.Errorf("%v: %v, %v", c, n, err)
		}
	}
}

// Long pieces need the longer windows. These can only tile.
func TestLongWindows(t *testing.T) {
	for _, c := range [][3]string{{"1x8", "8x8", "3"}, {"1x12", "12x12", "3"}, {"1x300", "2x300", "2"}} {
		if got := mustCount(t, query(t, c[0], c[1])); got.String() != c[2] {
			t.Errorf("%v: got %v", c, got)
		}
	}
}
