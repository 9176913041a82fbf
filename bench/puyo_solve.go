package main

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/link"
	"github.com/tsume/tsume/puyo/nazo"
)

// Puzzles of five, six and seven pairs.
var puyoPuzzles = []string{
	"pn.html?w00w00o00o00800g00803803g03k02h299hi_41g1A1q121__u09",
	"pn.html?300301201204401403304k03A0_q141u1G1G1__200",
	"pn.html?g00g0080080080Aj0qc0br0pk8ckszs_41u141C1c1A1__u0b",
	"pn.html?30030030010430430430210330120Ar09i_21q1e141A1G1__200",
	"pn.html?3003031024g31w14j41j42c1pp1rAq9c_g161g16141o1u1__u0d",
	"pn.html?4002w09o0bh0qH09H0bt0qG0BA0Fx_81S1i161i1i161__w0c",
	"pn.html?1w21yhk9hzabpSSSSSSSSSSSSSSSSSS_C1E161q1o141u1__v09",
}

// A goal of each of the 17 kinds, for the puzzles of five pairs.
var puyoGoals = []string{
	"clear green",
	"chain ? 6", "chain ? 6 and clear blue", "colors ? 2", "puyos all ? 8", "groups all ? 2", "size all ? 7",
	"total colors ? 4", "total puyos colored ? 24",
}

func puyoPuzzlesOf(least, most int) ([]puyo.Puzzle, error) {
	var puzzles []puyo.Puzzle
	for _, text := range puyoPuzzles {
		p, err := link.Parse([]byte(text))
		if err != nil {
			return nil, err
		}
		if p.Pairs() >= least && p.Pairs() <= most {
			puzzles = append(puzzles, p)
		}
	}
	return puzzles, nil
}

// measurePuyo lists every solution, or every one of a shard.
func measurePuyo(p puyo.Puzzle, q puyo.Query, threads, runs int) (c cost, count int64, err error) {
	c, err = measure(runs, func() error {
		s, err := nazo.Solve(context.Background(), p, q, tsume.Options{Threads: threads})
		count = int64(len(s.List))
		return err
	})
	return c, count, err
}

// againstPon2 returns how many times as fast as pon2 we list a puzzle's
// solutions, or zero if pon2 loses some, as it may when colours are totalled.
func againstPon2(h *harness, p puyo.Puzzle) (float64, error) {
	path, err := h.peer("pon2")
	if err != nil {
		return 0, err
	}
	text, err := link.Ishikawa(p)
	if err != nil {
		return 0, err
	}
	answers, err := askPuyoPeer(path, text, 1)
	if err != nil {
		return 0, err
	}
	ours, count, err := measurePuyo(p, puyo.Query{}, 1, 3)
	if err != nil {
		return 0, err
	}
	theirs, what := answers[0], fmt.Sprintf("%d pairs, %v: %d solutions", p.Pairs(), p.Goal, count)
	switch {
	case theirs.count < count && p.Goal.Measure == puyo.TotalColors:
		h.note("%s in %v; pon2 finds only %d", what, ours, theirs.count)
		return 0, nil
	case theirs.count != count:
		return 0, fmt.Errorf("%s, but pon2 finds %d", what, theirs.count)
	}
	h.note("%s in %v; pon2 %.3g s: %.1fx", what, ours, theirs.time.Seconds(), ratio(theirs.time, ours.cpu))
	return ratio(theirs.time, ours.cpu), nil
}

func benchPuyoSolve(h *harness, mostPairs int) error {
	puzzles, err := puyoPuzzlesOf(5, mostPairs)
	if err != nil {
		return err
	}
	logs := 0.0
	for _, p := range puzzles {
		times, err := againstPon2(h, p)
		if err != nil {
			return err
		}
		logs += math.Log(times)
	}
	h.atLeast("geometric mean", math.Exp(logs/float64(len(puzzles))), 20)
	return nil
}

func benchPuyoGoals(h *harness) error {
	puzzles, err := puyoPuzzlesOf(5, 5)
	if err != nil {
		return err
	}
	var goals []string
	for _, goal := range puyoGoals {
		if goals = append(goals, strings.Replace(goal, "?", "=", 1)); strings.Contains(goal, "?") {
			goals = append(goals, strings.Replace(goal, "?", ">=", 1))
		}
	}
	worst := math.Inf(1)
	for _, goal := range goals {
		for _, p := range puzzles {
			if p.Goal, err = puyo.ParseGoal(goal); err != nil {
				return err
			}
			times, err := againstPon2(h, p)
			if err != nil {
				return err
			}
			if times > 0 {
				worst = min(worst, times)
			}
		}
	}
	h.atLeast("the worst", worst, 5)
	return nil
}

func benchPuyoThreads(h *harness) error {
	puzzles, err := puyoPuzzlesOf(7, 7)
	if err != nil {
		return err
	}
	for _, p := range puzzles {
		// Two solves that share nothing show what the machine's second core is worth.
		var best [3]cost
		for run := range 6 * len(best) {
			threads, solves := [3]int{1, 2, 1}[run%3], [3]int{1, 1, 2}[run%3]
			c, err := measure(1, func() error {
				var group errgroup.Group
				for range solves {
					group.Go(func() error {
						_, err := nazo.Solve(context.Background(), p, puyo.Query{}, tsume.Options{Threads: threads})
						return err
					})
				}
				return group.Wait()
			})
			if err != nil {
				return err
			}
			if run < len(best) || c.wall < best[run%3].wall {
				best[run%3] = c
			}
		}
		h.note("%v: %v on one thread, %v on two; two separate solves gain %.2fx", p.Goal, best[0], best[1], 2*ratio(best[0].wall, best[2].wall))
		h.atLeast("two threads against one", ratio(best[0].wall, best[1].wall), 1.7)
	}
	return nil
}

func benchPuyoShards(h *harness) error {
	const shards = 8
	puzzles, err := puyoPuzzlesOf(7, 7)
	if err != nil {
		return err
	}
	for _, p := range puzzles {
		whole, missing, err := measurePuyo(p, puyo.Query{}, 1, 2)
		if err != nil {
			return err
		}
		var sum, longest time.Duration
		for shard := 1; shard <= shards; shard++ {
			c, count, err := measurePuyo(p, puyo.Query{Shard: shard, Shards: shards}, 1, 2)
			if err != nil {
				return err
			}
			sum, longest, missing = sum+c.cpu, max(longest, c.cpu), missing-count
		}
		if missing != 0 {
			return fmt.Errorf("%v: the shards miss %d solutions", p.Goal, missing)
		}
		h.atMost(fmt.Sprintf("%v, CPU in all (the longest has %.0f%% of it)", p.Goal, 100*ratio(longest, sum)), ratio(sum, whole.cpu), 2)
	}
	return nil
}

func benchPuyoSetUp(h *harness) error {
	const repeats = 1000
	for _, c := range []struct{ name, link string }{
		{"four pairs, refuted at the start", "pn.html?100100300300200q00b00i00r00c00y01a0_o1A1q1C1__u0a"},
		{"four pairs, one solution", "pn.html?100100300300200q00b00i00r00c00y01a0_o1A1q1C1__u07"},
	} {
		p, err := link.Parse([]byte(c.link))
		if err != nil {
			return err
		}
		all, err := measure(3, func() error {
			for range repeats {
				if _, err := nazo.Solve(context.Background(), p, puyo.Query{}, tsume.Options{Threads: 1}); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		h.note("%s: %v a solve", c.name, (all.cpu / repeats).Round(time.Microsecond))
	}
	return nil
}
