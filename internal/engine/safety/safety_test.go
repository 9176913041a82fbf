package safety

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
)

// graph is a game given by its edges, with random guesses at the danger.
type graph struct {
	edges    [][][]int // by state and deal
	danger   []uint16
	at, deal int
}

func randomGraph(rng *rand.Rand) *graph {
	states, deals, most := 1+rng.IntN(1500), 1+rng.IntN(3), 1+rng.IntN(4)
	g := &graph{}
	for range states {
		byDeal := make([][]int, deals)
		for d := range byDeal {
			for n := 1 + rng.IntN(most); n > 0; n-- {
				if rng.IntN(12) > 0 {
					byDeal[d] = append(byDeal[d], rng.IntN(states))
				}
			}
		}
		g.edges, g.danger = append(g.edges, byDeal), append(g.danger, uint16(rng.IntN(100)))
	}
	return g
}

func (g *graph) Words() int         { return 2 }
func (g *graph) Deals() int         { return len(g.edges[0]) }
func (g *graph) Start(key []uint64) { clear(key) }
func (g *graph) Enter(key []uint64) { g.at = stateOf(key) }

func stateOf(key []uint64) int { return int(key[0] + 7*key[1]) }

func (g *graph) Replies(deal int) (replies []Reply) {
	g.deal = deal
	for move, to := range g.edges[g.at][deal] {
		replies = append(replies, NewReply(uint8(move), g.danger[to]))
	}
	return replies
}

func (g *graph) Key(move uint8, key []uint64) {
	to := uint64(g.edges[g.at][g.deal][move])
	key[0], key[1] = to%7, to/7
}

// roundsByFixedPoint returns how many rounds the dealer needs, or zero.
func (g *graph) roundsByFixedPoint() int {
	lostIn := make([]int, len(g.edges))
	for round, changed := 1, true; changed; round++ {
		changed = false
		safe := func(to int) bool { return lostIn[to] == 0 || lostIn[to] == round }
		for s, byDeal := range g.edges {
			for _, replies := range byDeal {
				if lostIn[s] == 0 && !slices.ContainsFunc(replies, safe) {
					lostIn[s], changed = round, true
				}
			}
		}
	}
	return lostIn[0]
}

func TestRandomGraphsMatchTheFixedPoint(t *testing.T) {
	wins := map[bool]int{}
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 0))
		g := randomGraph(rng)
		s := New(g, budget.New(tsume.Options{}))
		s.Slack = rng.IntN(100)
		got, err := s.Run(t.Context())
		if want := g.roundsByFixedPoint() == 0; got != want || err != nil {
			t.Fatalf("seed %d: the player wins: %v, %v; want %v", seed, got, err, want)
		}
		wins[got]++
		checkProof(t, g, s, got)
		if !got {
			fastest := New(g, budget.New(tsume.Options{}))
			if done, err := fastest.RunFastest(t.Context(), math.MaxInt); !done || err != nil || int(fastest.note(start).rank()) != g.roundsByFixedPoint() {
				t.Fatalf("seed %d: the least rank is not %d: %v, %v", seed, g.roundsByFixedPoint(), done, err)
			}
			checkProof(t, g, fastest, got)
		}
	}
	if wins[true] < 50 || wins[false] < 50 {
		t.Errorf("the winners are lopsided: %v", wins)
	}
}

func checkProof(t *testing.T, g *graph, s *Search, playerWins bool) {
	size, entries, err := s.Proof(t.Context())
	proof := map[int]Entry{}
	var keys []uint64
	for e := range entries {
		proof[stateOf(e.Key)], keys = e, append(keys, e.Key...)
	}
	index := NewIndex(keys, g.Words())
	if err != nil || size != len(proof) || index.Find([]uint64{0, 0}) != 0 || index.Find([]uint64{7, 0}) != -1 {
		t.Fatalf("a proof of %d states lists %d, or not the start first: %v", size, len(proof), err)
	}
	for state, e := range proof {
		var next []int
		for deal, move := range e.Moves {
			next = append(next, g.edges[state][deal][move])
		}
		if !playerWins {
			next = g.edges[state][e.Deal]
		}
		highest := 0
		for _, to := range next {
			if index.Find([]uint64{uint64(to % 7), uint64(to / 7)}) < 0 {
				t.Fatalf("state %d leads out of the proof, to %d", state, to)
			}
			highest = max(highest, proof[to].Rank)
		}
		if playerWins && len(next) != g.Deals() || !playerWins && e.Rank != highest+1 {
			t.Fatalf("state %d: %+v", state, e)
		}
	}
}

// counter never repeats a state.
type counter struct{ at uint64 }

func (c *counter) Words() int                { return 1 }
func (c *counter) Deals() int                { return 1 }
func (c *counter) Start(key []uint64)        { key[0] = 0 }
func (c *counter) Enter(key []uint64)        { c.at = key[0] }
func (c *counter) Replies(int) []Reply       { return []Reply{0} }
func (c *counter) Key(_ uint8, key []uint64) { key[0] = c.at + 1 }

// wide is a game of one state, with so many deals that planning it takes long.
type wide struct {
	counter
	asked  int
	cancel func()
}

func (w *wide) Deals() int                { return 1 << 16 }
func (w *wide) Key(_ uint8, key []uint64) { key[0] = 0 }

func (w *wide) Replies(int) []Reply {
	w.asked++
	w.cancel()
	return []Reply{0}
}

func TestSearchStopsWithinAState(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	g := &wide{cancel: cancel}
	if _, err := New(g, budget.New(tsume.Options{})).Run(ctx); !errors.Is(err, context.Canceled) || g.asked > pollReplies {
		t.Errorf("%v after %d deals", err, g.asked)
	}
}

func TestEndlessSearchStops(t *testing.T) {
	if _, err := New(&counter{}, budget.New(tsume.Options{Memory: 1 << 20})).Run(t.Context()); !errors.Is(err, tsume.ErrLimit) {
		t.Errorf("with little memory: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	s := New(&counter{}, budget.New(tsume.Options{}))
	s.Progress = func(states int64) {
		if states > 1000 {
			cancel()
		}
	}
	if _, err := s.Run(ctx); !errors.Is(err, context.Canceled) || s.States() > 2000 {
		t.Errorf("cancelled: %v after %d states", err, s.States())
	}
}
