package nazo

// The generator. An attempt builds a few puzzles backwards from their goal
// (plant.go), takes the one with the fewest solutions, and then changes it a
// little at a time (mutate.go). A change is kept if a solution of full length
// survives it and the number of solutions does not grow. The solver has the last
// word on every puzzle, so the heuristics can only cost time.
//
// Attempt i draws from its own random stream, and effort is counted in the
// solver's units of work, never in time. So the outcome depends on the seed alone.

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/internal/puyobits"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/internal/search"
)

// MaxLength is the most pairs that a generated puzzle can have.
const MaxLength = 10

// A Recipe says what puzzles to make.
type Recipe struct {
	Goal   puyo.Goal
	Length int // the number of pairs, all of which the solution uses
	Colors int // in the field and the pairs together
	Count  int // of puzzles; zero means one
	Seed   uint64
	// Effort multiplies the work that may go into each puzzle; zero means one.
	Effort int
}

// Amounts of work, in the solver's units.
const (
	workPerPuzzle  = 160_000_000 // for up to six pairs; twice that for more
	workPerAttempt = 2_500_000   // for up to four pairs; it grows with each further one
	leastAttempts  = 4           // that the work for a puzzle pays for
	workPerSolve   = 1200        // besides its search
	workPerChange  = 40
)

const (
	plantsPerAttempt = 12
	mostSolutions    = 3000 // of a puzzle that is worth improving
	patience         = 1500 // changes in a row that do not help
)

// Generate makes different puzzles that each have exactly one solution, which is
// in their Moves. If the recipe cannot be met, or its effort finds no puzzle, the
// error is a [tsume.InputError]. If it finds some but too few, the error wraps
// [tsume.ErrLimit].
func Generate(ctx context.Context, r Recipe, opts tsume.Options) ([]puyo.Puzzle, error) {
	if err := r.check(); err != nil {
		return nil, &tsume.InputError{Message: err.Error()}
	}
	threads := budget.Threads(opts)
	memory := budget.New(opts)
	each := tsume.Options{Threads: 1, Memory: max(memory.Left()/2/int64(threads), 1)}
	allowance := r.puzzleAllowance()
	var puzzles []puyo.Puzzle
	seen, spent := map[string]bool{}, int64(0)
	for first := uint64(0); ; first += uint64(threads) {
		attempts := make([]attempt, threads)
		group, groupCtx := errgroup.WithContext(ctx)
		for i := range attempts {
			attempts[i] = attempt{Recipe: r, rng: rand.New(rand.NewPCG(r.Seed, first+uint64(i))), opts: each}
			group.Go(func() error { return attempts[i].run(groupCtx) })
		}
		if err := group.Wait(); err != nil {
			return puzzles, err
		}
		for _, a := range attempts {
			if spent += a.work; len(a.solutions) == 1 && !seen[a.puzzle.String()] {
				const bytesPerPuzzle = 4096 // twice what it holds, as the solvers have half the budget
				if err := memory.Reserve(bytesPerPuzzle, "the list of puzzles"); err != nil {
					return puzzles, err
				}
				seen[a.puzzle.String()], spent = true, 0
				a.puzzle.Moves = a.solutions[0]
				puzzles = append(puzzles, a.puzzle)
			}
			switch {
			case len(puzzles) == max(r.Count, 1):
				return puzzles, nil
			case spent > allowance && len(puzzles) > 0:
				return puzzles, fmt.Errorf("%w: no further puzzle was found", tsume.ErrLimit)
			case spent > allowance:
				return nil, &tsume.InputError{Message: fmt.Sprintf("no puzzle of length %d with one solution was found for '%v' within the bound on the work, and there may be none: "+
					"the more pairs a goal leaves to spare, the more solutions it has; try fewer pairs, a harder goal or more effort", r.Length, r.Goal)}
			}
		}
		budget.Report(opts, "generating", int64(len(puzzles)), int64(max(r.Count, 1)))
	}
}

// check refuses a recipe that is malformed, or that counting shows to be impossible.
func (r Recipe) check() error {
	g := r.Goal
	if err := search.Check(puyo.Puzzle{Field: make(puyo.Field, puyo.TsuWidth), Goal: g}, puyo.Query{}); err != nil {
		return err
	}
	const cells, visible = puyo.TsuWidth * puyo.TsuHeight, puyo.TsuWidth * puyo.TsuVisible
	most := map[puyo.Measure]int{
		puyo.ChainLength: puyobits.MaxChain, puyo.StepColors: r.Colors, puyo.TotalColors: r.Colors, puyo.StepPuyos: visible,
		puyo.GroupSize: visible, puyo.StepGroups: visible / puyo.PopSize, puyo.TotalPuyos: cells + 2*r.Length,
	}[g.Measure]
	countsColored := (g.Measure == puyo.StepPuyos || g.Measure == puyo.TotalPuyos) && g.Class != puyo.AnyGarbage
	switch {
	case r.Length < 1 || r.Length > MaxLength:
		return fmt.Errorf("the length must be from 1 to %d pairs", MaxLength)
	case r.Colors < 1 || r.Colors > len(puyo.TsuColors):
		return fmt.Errorf("the tsu rules have from 1 to %d colours, and no sixth", len(puyo.TsuColors))
	case r.Count < 0 || r.Effort < 0:
		return errors.New("the count and the effort cannot be negative")
	case len(namedColors(g)) > r.Colors:
		return fmt.Errorf("the goal '%v' names more colours than %d", g, r.Colors)
	case g.Measure != 0 && g.N == 0:
		return fmt.Errorf("the goal '%v' asks for nothing to pop; give a number from 1", g)
	case g.N > most:
		return fmt.Errorf("the goal '%v' cannot be met: with these colours and pairs, a field of %d by %d allows at most %d",
			g, puyo.TsuWidth, puyo.TsuHeight, most)
	case !g.AtLeast && g.N < puyo.PopSize && (countsColored || g.Measure == puyo.GroupSize):
		return fmt.Errorf("the goal '%v' cannot be met: a group that pops has at least %d puyos", g, puyo.PopSize)
	}
	return nil
}

func namedColors(g puyo.Goal) []puyo.Cell {
	colors := slices.Compact([]puyo.Cell{puyo.Cell(g.Class), puyo.Cell(g.Clear)})
	return slices.DeleteFunc(colors, func(c puyo.Cell) bool { return !c.IsColor() })
}

// An attempt tries to make one puzzle.
type attempt struct {
	Recipe
	rng     *rand.Rand
	opts    tsume.Options
	palette []puyo.Cell
	work    int64
	trace   puyobits.Trace

	puzzle    puyo.Puzzle   // the best so far
	solutions [][]puyo.Move // all that it has; at least one uses every pair
}

func (r Recipe) puzzleAllowance() int64 {
	allowance := workPerPuzzle * int64(max(r.Effort, 1))
	if r.Length > 6 {
		return 2 * allowance
	}
	return allowance
}

func (a *attempt) allowance() int64 {
	return min(workPerAttempt*int64(max(a.Effort, 1))<<(2*max(a.Length-4, 0)), a.puzzleAllowance()/leastAttempts)
}

func (a *attempt) run(ctx context.Context) error {
	a.palette = namedColors(a.Goal)
	for _, c := range puyo.TsuColors {
		if len(a.palette) < a.Colors && !slices.Contains(a.palette, puyo.Cell(c)) {
			a.palette = append(a.palette, puyo.Cell(c))
		}
	}
	for planted := 0; planted < plantsPerAttempt && len(a.solutions) != 1 && a.work < a.allowance()/2; {
		if err := ctx.Err(); err != nil {
			return err
		}
		if p, ok := a.plant(); ok {
			planted++
			if err := a.consider(ctx, p, len(a.solutions)-1); err != nil {
				return err
			}
		}
	}
	for idle := 0; len(a.solutions) > 1 && idle < patience && a.work < a.allowance(); idle++ {
		before := len(a.solutions)
		if p := a.mutate(); a.isPromising(p) {
			if err := a.consider(ctx, p, before); err != nil {
				return err
			}
		}
		if len(a.solutions) < before {
			idle = 0
		}
	}
	return nil
}

// consider takes p as the best puzzle if it has at most some solutions, one of
// which uses every pair. A negative number stands for mostSolutions.
func (a *attempt) consider(ctx context.Context, p puyo.Puzzle, most int) error {
	if most < 0 {
		most = mostSolutions
	}
	plan := search.Plan{Query: puyo.Query{Limit: most, Stop: true}, MaxWork: max(a.allowance()-a.work, 1)}
	result, err := solve(ctx, p, plan, a.opts)
	a.work += workPerSolve + result.Work + 2*int64(len(result.List))
	if result.Work > plan.MaxWork {
		return nil
	}
	if err == nil && !result.More && slices.ContainsFunc(result.List, func(moves []puyo.Move) bool { return len(moves) == a.Length }) {
		a.puzzle, a.solutions = p, result.List
	}
	return err
}

// isPromising reports whether a changed puzzle is worth solving: it is sound, a
// full solution survives, and, as a rule, some other solution does not.
func (a *attempt) isPromising(p puyo.Puzzle) bool {
	a.work += workPerChange
	if !a.isSound(p) {
		return false
	}
	const sample, driftOneIn = 64, 16
	z, survives, dies := compile(p), false, a.rng.IntN(driftOneIn) == 0
	for i := range min(len(a.solutions), sample) {
		if len(a.solutions) > sample {
			i = a.rng.IntN(len(a.solutions))
		}
		wins := z.isSolution(a.solutions[i], &a.trace)
		survives, dies = survives || wins && len(a.solutions[i]) == a.Length, dies || !wins
	}
	a.work += workPerChain * int64(a.Length*min(len(a.solutions), sample))
	return survives && dies
}

// isSound reports whether p is fit to be a puzzle: its field is alive, with
// nothing ready to pop, and it has every colour and whatever is to be cleared.
func (a *attempt) isSound(p puyo.Puzzle) bool {
	if p.Field.Height() > puyo.TsuHeight {
		return false
	}
	f := puyobits.FromRules(p.Field)
	if f.Dead() || a.trace.Resolve(&f, false) > 0 {
		return false
	}
	has := func(k puyo.Class) bool {
		return !compileGoal(puyo.Goal{Clear: k}).clear.in(&f).IsEmpty() ||
			slices.ContainsFunc(p.Pieces, func(pair puyo.Piece) bool { return k.Has(pair.Pivot) || k.Has(pair.Satellite) })
	}
	return (p.Goal.Clear == 0 || has(p.Goal.Clear)) && !slices.ContainsFunc(a.palette, func(c puyo.Cell) bool { return !has(puyo.Class(c)) })
}

// isSolution reports whether the last of some moves is the first to meet the
// goal. The puzzle has only pairs.
func (z *puzzle) isSolution(moves []puyo.Move, trace *puyobits.Trace) bool {
	f, total := z.field, tally(0)
	for i, m := range moves {
		pair, index := z.turns[i].pair, puyobits.IndexOf(m)
		if reachable, _ := f.Reachable(); reachable&pair.Moves>>index&1 == 0 {
			return false
		}
		steps := trace.Play(&f, pair.Placement(index), z.hard)
		f, total = trace[steps].Field, z.goal.after(total, trace, steps)
		if z.goal.met(trace, steps, total) {
			return i+1 == len(moves)
		}
		if f.Dead() {
			break
		}
	}
	return false
}
