package puyo_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/internal/puyotest"
)

func fieldOfHeights(heights ...int) puyo.Field {
	f := make(puyo.Field, len(heights))
	for x, h := range heights {
		f[x] = slices.Repeat([]puyo.Cell{puyo.Garbage}, h)
	}
	return f
}

func TestReach(t *testing.T) {
	const left = "1N 2N 3N 12 23 1S 2S 3S 21 32"
	const allBut4S = "1N 2N 3N 4N 5N 6N 12 23 34 45 56 1S 2S 3S 5S 6S 21 32 43 54 65"
	for _, c := range []struct {
		heights []int
		want    string
	}{
		{[]int{10, 10, 10, 12, 10, 10}, left},
		{[]int{10, 10, 11, 12, 10, 10}, allBut4S},
		{[]int{11, 10, 10, 12, 10, 10}, allBut4S},
		{[]int{10, 12, 10, 12, 10, 10}, strings.Replace(allBut4S, "2S ", "", 1)},
		{[]int{10, 13, 10, 12, 10, 10}, "3N 4N 5N 6N 34 45 56 3S 5S 6S 43 54 65"},
		{[]int{10, 10, 11, 13, 10, 10}, left},
		{[]int{11, 12, 10, 10, 12, 10}, "3N 4N 34 3S 4S 43"},
		{[]int{0, 0, 12, 0, 0, 0}, ""},
	} {
		moves := puyo.Tsu.Moves(fieldOfHeights(c.heights...), puyo.Piece{Pivot: 'R', Satellite: 'G'})
		if got := strings.Join(puyo.Tsu.MoveTexts(moves), " "); got != c.want {
			t.Errorf("heights %v: moves %q, want %q", c.heights, got, c.want)
		}
	}
	if n := len(puyo.Tsu.Moves(make(puyo.Field, 6), puyo.Piece{Pivot: 'R', Satellite: 'R'})); n != 11 {
		t.Errorf("a pair of one colour has %d moves, want 11", n)
	}
}

func TestScore(t *testing.T) {
	group := func(c puyo.Cell, size int) puyo.Group { return puyo.Group{Color: c, Cells: make([]puyo.Pos, size)} }
	four := puyo.Step{Groups: []puyo.Group{group('R', 4)}}
	for length, want := range map[int]int{1: 40, 2: 360, 3: 1000, 4: 2280, 5: 4840, 19: 175080} {
		if got := slices.Repeat(puyo.Chain{four}, length).Score(); got != want {
			t.Errorf("a chain of %d fours scores %d, want %d", length, got, want)
		}
	}
	mixed := puyo.Step{Groups: []puyo.Group{group('R', 5), group('G', 10), group('B', 11)}, Cleared: make([]puyo.Pos, 3)}
	if got, want := mixed.Score(2), 10*26*(8+6+2+7+10); got != want {
		t.Errorf("three colours score %d, want %d", got, want)
	}
	if got, want := four.Score(100), 40*999; got != want {
		t.Errorf("step 100 scores %d, want %d", got, want)
	}
}

func TestReplay(t *testing.T) {
	tall := func(top string, rows int) string { return top + strings.Repeat("/#.....", rows) }
	for _, c := range []struct {
		name, text, want string
		steps            int
	}{
		{"a flat pair splits", "pairs: RG\nmoves: 12\nB.....", "R...../BG....", 0},
		{"a group on the field waits for the first pair", "pairs: GB\nmoves: 6S\nRRRR..", ".....G/.....B", 1},
		{"garbage does not spread", "pairs: RR\nmoves: 1N\nRR##..", "...#..", 1},
		{"one neighbour softens hard garbage", "pairs: RR\nmoves: 1N\nRR%...", "..#...", 1},
		{"two neighbours clear it", "pairs: RR\nmoves: 12\nR...../R%....", "......", 1},
		{"row 13 does not connect", "pairs: RR\nmoves: 1N\n" + tall("R...../R.....", 9), tall("R...../R...../R...../R.....", 9), 0},
		{"garbage in row 13 stays", "pairs: GB\nmoves: 6N\n" + tall("#...../R...../R...../R...../R.....", 8),
			tall("#.....", 5) + "/#....B/#....G", 1},
		{"row 14 is lost", "pairs: RG\nmoves: 1N\n#....." + strings.Repeat("/##....", 11),
			"R...../#....." + strings.Repeat("/##....", 11), 0},
		{"drops fall by themselves", "pairs: #(1,0,0,0,0,1) RG %(0,1,0,0,0,0) BB\nmoves: 3N\n......", "..G.../#%R..#", 0},
		{"floating puyos fall first", "rules: general\npairs: AB\nmoves: 1-2\nC./../..", "A./CB", 0},
	} {
		r, err := puyotest.Parse(t, c.text).Replay(t.Context())
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if steps := len(r.Turns[0].Chain); r.Field.String() != c.want || steps != c.steps {
			t.Errorf("%s: %v after %d steps, want %s after %d", c.name, r.Field, steps, c.want, c.steps)
		}
	}
}

func TestReplayStopsAtDeath(t *testing.T) {
	p := puyotest.Parse(t, "pairs: RG RG\nmoves: 3N 1N\n"+strings.Repeat("..#...\n", 10))
	r, err := p.Replay(t.Context())
	if fault, ok := errors.AsType[*puyo.PlayError](err); !ok || fault.Move != 1 || !r.Dead {
		t.Errorf("dead %v, error %v; want death, and the second move refused", r.Dead, err)
	}
}
