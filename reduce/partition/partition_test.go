package partition

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/testenv"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/chain"
)

var (
	slides     = Numbers{5, 5, 5, 5, 6, 6, 6, 6, 6, 7, 7, 7, 7, 8, 9}
	noInstance = Numbers{4, 4, 4, 4, 4, 6}
	bothColors = []int{3, 5}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func randomNumbers(rng *rand.Rand, buckets int) Numbers {
	for {
		n, t := make(Numbers, 3*buckets), 9+rng.IntN(14)
		for i := range n {
			n[i] = t/4 + 1 + rng.IntN(t/4+1)
		}
		if n.Check() == nil {
			return n
		}
	}
}

// packs tries every bucket for every number.
func packs(numbers, room []int) bool {
	if len(numbers) == 0 {
		return true
	}
	for i := range room {
		room[i] -= numbers[0]
		fits := room[i] >= 0 && packs(numbers[1:], room)
		if room[i] += numbers[0]; fits {
			return true
		}
	}
	return false
}

func (src source) bruteForce() bool {
	return packs(src.numbers, slices.Repeat([]int{src.target}, src.buckets))
}

func TestSlidesExampleReplaysInFours(t *testing.T) {
	solution := must(slides.Solve(t.Context(), tsume.Options{}))
	for colors, k := range map[int]int{3: 872, 5: 1208} {
		in := must(Build(slides, colors, tsume.Options{}))
		p := in.Puzzle
		p.Moves = must(in.Forward(solution))
		if colors == 3 && (len(p.Field) != 24 || p.Field.Height() != 5873) {
			t.Errorf("the board is %d by %d", len(p.Field), p.Field.Height())
		}
		replay := must(chain.Simulate(t.Context(), p))
		if colors == 3 || testenv.IsLong() {
			replay = must(p.Replay(t.Context())) // by the plain rules
		}
		last := replay.Turns[len(replay.Turns)-1].Chain
		if len(last) != k || p.Goal.N != k || replay.Won != len(p.Pieces) {
			t.Fatalf("%d colours: a %d-chain for the goal %v, want %d", colors, len(last), p.Goal, k)
		}
		for i, step := range last {
			if step.Count(puyo.Colored) != 4 {
				t.Errorf("%d colours: step %d pops %d puyos", colors, i+1, step.Count(puyo.Colored))
			}
		}
		if back := must(in.Back(t.Context(), p.Moves)); back.String() != solution.String() {
			t.Errorf("%d colours: %v came back as %v", colors, solution, back)
		}
	}
}

func TestBoardsHaveTheirColorsAndStatedSize(t *testing.T) {
	for colors, want := range map[int]string{3: "#ABC", 5: "ABCDE"} {
		for s := 1; s <= 4; s++ {
			for target := 1; target <= 5; target++ {
				in := must(build(source{slices.Repeat([]int{target}, s), s, target}, colors, tsume.Options{}))
				cells := slices.Concat(in.Puzzle.Field...)
				slices.Sort(cells)
				if got := string(slices.Compact(cells)); got != want {
					t.Errorf("s=%d T=%d: the cells are %s, want %s", s, target, got, want)
				}
				// Gadgets are placed by the stated height, so one must reach the top row.
				top := in.Gadgets[0].Row
				for _, g := range in.Gadgets {
					top = min(top, g.Row)
				}
				if top != 1 {
					t.Errorf("%d colours, s=%d T=%d: the height is off by %d", colors, s, target, top-1)
				}
			}
		}
	}
}

func TestSolveMatchesBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		n := randomNumbers(rng, 1+rng.IntN(4))
		solution := must(n.Solve(t.Context(), tsume.Options{}))
		if (solution != nil) != n.source().bruteForce() {
			t.Fatalf("Solve(%v) = %v", n, solution)
		}
		for _, triple := range solution {
			if _, _, fault := assign(n, n.Buckets(), solution); fault != "" || sum(triple) != int64(n.Target()) {
				t.Fatalf("Solve(%v) = %v", n, solution)
			}
		}
	}
}

func TestWrongWitnessPlaysAndLoses(t *testing.T) {
	n := Numbers{4, 4, 5, 4, 4, 5}
	for _, colors := range bothColors {
		in := must(Build(n, colors, tsume.Options{}))
		for _, text := range []string{"4 4 4 / 4 5 5", "4 5 5 4 4 4", "4 4 4 4 5 / 5"} {
			moves := must(in.Forward(must(n.ParsePartition([]byte(text)))))
			if _, err := in.Back(t.Context(), moves); err == nil || !strings.Contains(err.Error(), "do not win") {
				t.Errorf("%d colours, %s: %v", colors, text, err)
			}
		}
	}
}

func TestBadInputHasItsPlaceAndReason(t *testing.T) {
	witness := func(data []byte) error { _, err := noInstance.ParsePartition(data); return err }
	instance := func(data []byte) error { _, err := Parse(data); return err }
	for _, c := range []struct {
		parse      func([]byte) error
		text, want string
	}{
		{instance, "", "there are no numbers"},
		{instance, "4 4 5 4", "1:7: 4 numbers do not make triples"},
		{instance, "4 4 5\n4 4 4", "2:5: the sum, 25,"},
		{instance, "1 1 1 1 1 5", "1:1: the number 1 lies outside"},
		{instance, "3 3 6", "1:1: the number 3 lies outside"},
		{instance, "4 4 4 4 5 7", "1:11: the number 7 lies outside"},
		{instance, "4 4.5 5", "1:3: a number must be"},
		{instance, "4 -4 5", "1:3: a number must be"},
		{witness, "4 4 6 / 4 4 6", "1:13: the witness has 6 more often"},
		{witness, "4 4 6 / 4 4", "1:11: the witness leaves out a 4"},
		{witness, "4 4 / 4 4 / 4 6", "1:13: there are 3 groups"},
	} {
		err := c.parse([]byte(c.text))
		if _, ok := errors.AsType[*tsume.InputError](err); !ok || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q: %v, want %s", c.text, err, c.want)
		}
	}
}

func TestHugeBoardIsRefusedWithItsSize(t *testing.T) {
	_, err := Build(Numbers{maxNumber, maxNumber, maxNumber}, 3, tsume.Options{})
	if err == nil || !strings.Contains(err.Error(), "26100000044 rows and 8 columns") {
		t.Error(err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("4,4,5\r\n4 4 ５ // note"))
	f.Add([]byte("[[4,4,6],[4,4,4]]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if n, err := Parse(data); err == nil && !slices.Equal(must(Parse([]byte(n.String()))), n) {
			t.Errorf("%v does not round-trip", n)
		}
		if p, err := noInstance.ParsePartition(data); err == nil && must(noInstance.ParsePartition([]byte(p.String()))).String() != p.String() {
			t.Errorf("%v does not round-trip", p)
		}
	})
}
