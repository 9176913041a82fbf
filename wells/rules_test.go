package wells

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func mustWell(t testing.TB, text string) Well {
	t.Helper()
	w, _, err := ParseWell([]byte(text))
	if err != nil {
		t.Fatalf("ParseWell(%q): %v", text, err)
	}
	return w
}

// settleByDefinition looks at every line of the whole well in each round.
func settleByDefinition(w Well) (rounds int) {
	for ; ; rounds++ {
		gone := map[Cell]bool{}
		for x := range w {
			for y, color := range w[x] {
				for _, d := range [][2]int{{0, 1}, {1, 0}, {1, 1}, {-1, 1}} {
					a, b := Cell{x + d[0], y + d[1]}, Cell{x + 2*d[0], y + 2*d[1]}
					if w.holds(a, color) && w.holds(b, color) {
						gone[Cell{x, y}], gone[a], gone[b] = true, true, true
					}
				}
			}
		}
		if len(gone) == 0 {
			return rounds
		}
		for x := range w {
			var kept []Color
			for y, color := range w[x] {
				if !gone[Cell{x, y}] {
					kept = append(kept, color)
				}
			}
			w[x] = kept
		}
	}
}

// randomPlay calls visit before each move of seeded random games.
func randomPlay(games int, visit func(g Game, w Well, colors int, p Piece, m Move)) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range games {
		g, colors := Game(i%2), 1+rng.IntN(4)
		w := make(Well, g.Span()+rng.IntN(5))
		pieces, moves := g.Pieces(colors), g.Moves(len(w))
		for range 30 {
			p, m := pieces[rng.IntN(len(pieces))], moves[rng.IntN(len(moves))]
			visit(g, w, colors, p, m)
			g.Place(w, p, m)
		}
	}
}

func TestPlayMatchesTheDefinition(t *testing.T) {
	longest := 0
	randomPlay(1500, func(g Game, w Well, _ int, p Piece, m Move) {
		want := w.Clone()
		for part, c := range g.Landing(w, m) {
			for len(want[c.Column]) <= c.Row {
				want[c.Column] = append(want[c.Column], 0)
			}
			want[c.Column][c.Row] = p[part]
		}
		rounds := settleByDefinition(want)
		longest = max(longest, rounds)
		got, chain, err := g.Play(w, p, m)
		if err != nil || got.String() != want.String() || len(chain) != rounds {
			t.Fatalf("%v: %v with %v at %v gives %v in %d steps (%v), want %v in %d", g, w, p, m, got, len(chain), err, want, rounds)
		}
		vanished := 0
		for _, step := range chain {
			vanished += len(step.Vanish)
		}
		if n := g.Place(w.Clone(), p, m); n != vanished {
			t.Fatalf("%v: %v with %v at %v: Place counts %d cells, and the chain has %d", g, w, p, m, n, vanished)
		}
	})
	if longest < 4 {
		t.Errorf("the longest chain met has %d steps", longest)
	}
}

func TestTurns(t *testing.T) {
	for g, want := range map[Game][]string{
		Columns: {"ABC|", "BCA|", "CAB|"},
		Panic:   {"BC|A", "AB|C", "A|CB", "C|BA"},
	} {
		for turn := range g.Turns() {
			if got, _, _ := g.Play(make(Well, 2), Piece{0, 1, 2}, Move{0, turn}); got.String() != want[turn] {
				t.Errorf("%v, turn %d: %v, want %s", g, turn, got, want[turn])
			}
		}
	}
}

func TestPlayRefusesWhatIsNoMove(t *testing.T) {
	for _, m := range []Move{{-1, 0}, {2, 0}, {0, 4}, {0, -1}} {
		if _, _, err := Panic.Play(make(Well, 3), Piece{}, m); err == nil {
			t.Errorf("%v was played", m)
		}
	}
	if _, _, err := Columns.Play(Well{{0, 0, 0}}, Piece{}, Move{}); err == nil {
		t.Error("a well with a run was played in")
	}
}

func TestMirrorGivesTheMirroredWells(t *testing.T) {
	outcomes := func(g Game, w Well, p Piece, flip bool) (wells []string) {
		for _, m := range g.Moves(len(w)) {
			next, _, _ := g.Play(w, p, m)
			if flip {
				slices.Reverse(next)
			}
			wells = append(wells, next.String())
		}
		slices.Sort(wells)
		return wells
	}
	randomPlay(40, func(g Game, w Well, _ int, p Piece, _ Move) {
		mirrored := w.Clone()
		slices.Reverse(mirrored)
		if !slices.Equal(outcomes(g, w, p, true), outcomes(g, mirrored, g.Normal(g.Mirror(p)), false)) {
			t.Fatalf("%v: %v with %v", g, w, p)
		}
	})
}

func TestPieceCounts(t *testing.T) {
	for k := 1; k <= 6; k++ {
		if got, want := len(Columns.Pieces(k)), (k*k*k+2*k)/3; got != want {
			t.Errorf("Columns has %d pieces of %d colours, want %d", got, k, want)
		}
		if got := len(Panic.Pieces(k)); got != k*k*k {
			t.Errorf("Panic Bomber has %d pieces of %d colours", got, k)
		}
	}
}

// A colour is threatened exactly if a piece clears something that has it that
// many times, and otherwise only colours that are not in the well.
func TestThreatsMatchPlay(t *testing.T) {
	randomPlay(60, func(g Game, w Well, colors int, _ Piece, _ Move) {
		for c := range Color(colors) {
			for copies, pieces := range map[int][]Piece{
				1: {{c, 8, 9}, {8, c, 9}, {8, 9, c}},
				2: {{c, c, 9}, {c, 9, c}, {9, c, c}},
			} {
				clears := false
				for _, p := range pieces {
					for _, m := range g.Moves(len(w)) {
						clears = clears || g.Place(w.Clone(), p, m) > 0
					}
				}
				listed := slices.ContainsFunc(g.Threats(w), func(t Threat) bool { return t.Color == c && len(t.New) <= copies })
				if listed != clears {
					t.Fatalf("%v: in %v, %d of %v clear: %v, but listed: %v", g, w, copies, c, clears, listed)
				}
			}
		}
	})
}
