// Package search evaluates Quixo positions that no table covers, on boards of
// any size. What it reports is proved; what it cannot prove it leaves unknown.
//
// Two searches take turns, with shares of work that double. One builds the
// graph of reachable positions, and decides a position where few are reachable,
// draws included, however long the game. The other looks a bounded number of
// plies ahead, and finds short wins where there are many moves. Both run on one
// goroutine.
package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/quixo"
)

// MaxPlies is the furthest that the search looks ahead without a graph.
const MaxPlies = 1000

// Work is counted in rough nanoseconds.
const (
	firstWork = 1 << 18
	graceWork = 1 << 28 // for the other moves, once the position is decided
	edgeWork  = 100     // a visit to a large map

	cacheBytes    = 512 << 20
	minCacheSize  = 16
	workingStates = 16 // held outside the cache and the graph
)

// Config says how far to search. With the zero value, the search goes on until
// the position is decided, and then gives the other moves a moment more.
type Config struct {
	// AllMoves makes the search go on until every move is decided too.
	AllMoves bool
	// Plies, if not zero, stops the search once it has shown that there is no
	// forced result within so many.
	Plies int
}

// A Result is what a search has proved. It is not safe for concurrent use.
type Result struct {
	quixo.Evaluation
	// Quiet is, for a position of Unknown value, a number of plies within which
	// neither player can force a win.
	Quiet int

	choose func(context.Context, quixo.Position) (quixo.Move, error)
}

// Choose returns a move that keeps the value of a decided position. It serves
// the position itself, and all that can follow while the winner, or either
// player in a draw, takes Choose's moves. The winner then wins without
// repeating a position, within the distance if that is known.
func (r *Result) Choose(ctx context.Context, p quixo.Position) (quixo.Move, error) {
	if r.Value == quixo.Unknown || p.Winner() != quixo.Blank {
		return quixo.Move{}, errors.New("there is no move to choose: the game is over or undecided")
	}
	return r.choose(ctx, p)
}

// Evaluate searches a position. A wide-open one may never be decided, so give
// the context a deadline or set Plies. The result is never nil: when the search
// is stopped, it holds what was proved by then.
func Evaluate(ctx context.Context, p quixo.Position, cfg Config, opts tsume.Options) (*Result, error) {
	if p.Winner() != quixo.Blank {
		return &Result{Evaluation: quixo.Evaluation{Outcome: p.Result()}}, nil
	}
	empty, err := quixo.Start(p.Side(), p.Line())
	if err != nil {
		return &Result{}, err
	}
	moves := empty.Moves()
	if p.Side() <= maxBitSide {
		return run(ctx, &game[bitState]{engine: newBitboards(p.Side(), p.Line(), moves), moves: moves}, p, cfg, opts)
	}
	g := &game[string]{moves: moves}
	g.engine = newByteboards(p.Side(), p.Line(), moves, g.halted)
	return run(ctx, g, p, cfg, opts)
}

// A game is an engine with a meter on it.
type game[S comparable] struct {
	engine[S]
	moves []quixo.Move
	cost  costs
	work  int64 // left in this turn
	halt  *atomic.Bool

	finisher int // the move that last won at once
}

func (g *game[S]) halted() bool { return g.halt.Load() }
func (g *game[S]) spent() bool  { return g.work < 0 || g.halted() }

// watch halts the game when the context ends, until stop is called.
func (g *game[S]) watch(ctx context.Context) (stop func() bool) {
	halt := new(atomic.Bool)
	halt.Store(ctx.Err() != nil)
	g.halt = halt
	return context.AfterFunc(ctx, func() { halt.Store(true) })
}

func (g *game[S]) tryMove(s S, move int) effect {
	g.work -= g.cost.try
	return g.try(s, move)
}

func (g *game[S]) playMove(s S, move int) S {
	g.work -= g.cost.play
	return g.play(s, move)
}

func (g *game[S]) winningMove(s S) int {
	if g.tryMove(s, g.finisher) == wins {
		return g.finisher
	}
	g.work -= g.cost.try * int64(len(g.moves))
	move := g.winning(s)
	if move >= 0 {
		g.finisher = move
	}
	return move
}

// A branch is a legal move at the root.
type branch struct {
	move    int
	outcome quixo.Outcome
	// fails[c] is a depth to which the claim c about its position is known to
	// fail, plus one for the move itself.
	fails [2]int
}

func exact(o quixo.Outcome) bool { return o.Timed || o.Value == quixo.Draw }

type searcher[S comparable] struct {
	*game[S]
	position quixo.Position
	root     S
	branches []branch
	graph    *graph[S]
	deepener *deepener[S]
	result   Result
}

func run[S comparable](ctx context.Context, g *game[S], p quixo.Position, cfg Config, opts tsume.Options) (*Result, error) {
	defer g.watch(ctx)()
	g.cost = g.costs()
	memory := budget.New(opts)
	// Half of the memory is left for the garbage that the collector has not met.
	each := 2 * (entryBytes + g.cost.stateBytes)
	capacity := max(min(memory.Left()/4, cacheBytes)/each, minCacheSize)
	if err := memory.Reserve((capacity+workingStates)*each, "the search"); err != nil {
		return &Result{}, err
	}
	s := &searcher[S]{game: g, position: p, root: g.state(p)}
	s.graph = newGraph(g, s.root, budget.New(tsume.Options{Memory: memory.Left()/2 + 1}))
	s.deepener = &deepener[S]{game: g, cache: map[S]entry{}, capacity: int(capacity)}
	s.result.choose = s.choose
	if !s.listBranches() {
		return &Result{}, ctx.Err()
	}
	plies := MaxPlies
	if cfg.Plies > 0 {
		plies = min(cfg.Plies, MaxPlies)
	}
	grace := int64(graceWork)
	for work := int64(firstWork); ; work = min(2*work, math.MaxInt64/2) {
		deepest := s.turn(work, plies, cfg.AllMoves)
		decided, all := s.sum()
		budget.Report(opts, "plies searched", int64(s.result.Quiet), 0)
		if decided {
			grace -= 2 * work
		}
		switch {
		case all:
			return &s.result, nil
		case s.halted():
			return &s.result, ctx.Err()
		case decided && !cfg.AllMoves && (grace < 0 || deepest):
			return &s.result, nil
		case deepest && (cfg.Plies > 0 || s.graph.full):
			return &s.result, fmt.Errorf("%w of %d plies", tsume.ErrLimit, plies)
		}
	}
}

func (s *searcher[S]) listBranches() bool {
	for move := range s.moves {
		switch s.try(s.root, move) {
		case wins:
			s.branches = append(s.branches, branch{move: move, outcome: quixo.Outcome{Value: quixo.Win, Timed: true, Distance: 1}})
		case loses:
			s.branches = append(s.branches, branch{move: move, outcome: quixo.Outcome{Value: quixo.Loss, Timed: true, Distance: 1}})
		case goesOn:
			s.branches = append(s.branches, branch{move: move, fails: [2]int{1, 1}})
		}
		if s.halted() {
			return false
		}
	}
	return true
}

// turn gives each search its share of work, and reports whether the limit of
// plies has been reached.
func (s *searcher[S]) turn(work int64, plies int, allMoves bool) bool {
	if !s.graph.full {
		s.work = work
		s.graph.grow()
		s.readGraph()
	}
	s.work = work
	if !s.graph.full && !s.graph.wide() {
		s.work /= 4
	}
	// The position needs only one move that does not lose, so the losses of the
	// others are looked for a ply later.
	for depth := 2; depth <= plies; depth++ {
		if !s.deepen(losing, depth, true) || !s.deepen(winning, depth-1, true) || !s.deepen(winning, depth, allMoves) {
			return false
		}
	}
	return true
}

// readGraph copies what the graph knows to the branches.
func (s *searcher[S]) readGraph() {
	if len(s.graph.atOnce) == 0 {
		return
	}
	for i := 0; i < len(s.branches) && !s.halted(); i++ {
		if b := &s.branches[i]; !exact(b.outcome) {
			o, quiet := s.graph.outcome(s.play(s.root, b.move))
			if o.Value != quixo.Unknown {
				b.outcome = o.Back()
			}
			b.fails = [2]int{max(b.fails[0], quiet+1), max(b.fails[1], quiet+1)}
			if o.Value != quixo.Unknown {
				b.fails[map[quixo.Value]claim{quixo.Win: losing, quixo.Loss: winning}[o.Value]] = math.MaxInt
			}
		}
	}
}

// deepen tries a claim on the positions after the moves, up to a distance from
// the root: on all, or until it fails on one. It is false if the work runs out.
func (s *searcher[S]) deepen(c claim, distance int, all bool) bool {
	for i := range s.branches {
		b := &s.branches[i]
		for !exact(b.outcome) && b.fails[c] < distance {
			holds := s.deepener.holds(c, s.playMove(s.root, b.move), b.fails[c])
			if s.spent() {
				return false
			}
			if holds {
				b.outcome = quixo.Outcome{Value: [...]quixo.Value{winning: quixo.Loss, losing: quixo.Win}[c], Timed: true, Distance: b.fails[c] + 1}
			} else {
				b.fails[c]++
			}
		}
		if !all && !exact(b.outcome) {
			break
		}
	}
	return true
}

// sum brings the result up to date. It reports whether the position's value is
// known, and whether every move's outcome is exact.
func (s *searcher[S]) sum() (decided, all bool) {
	r := &s.result
	r.Moves = r.Moves[:0]
	best := s.branches[0].outcome
	noWin, noLoss := math.MaxInt, 0 // the plies within which that is so
	unknown := false
	all = true
	for _, b := range s.branches {
		r.Moves = append(r.Moves, quixo.MoveOutcome{Move: s.moves[b.move], Outcome: b.outcome})
		if b.outcome.Compare(best) > 0 {
			best = b.outcome
		}
		switch {
		case b.outcome.Value == quixo.Draw:
			noLoss = math.MaxInt
		case b.outcome.Timed:
			noLoss = max(noLoss, b.outcome.Distance-1)
		default:
			all, unknown = false, unknown || b.outcome.Value == quixo.Unknown
			noWin, noLoss = min(noWin, b.fails[losing]), max(noLoss, b.fails[winning])
		}
	}
	switch {
	case best.Value == quixo.Win && best.Distance-1 > noWin:
		best = quixo.Outcome{Value: quixo.Win} // a faster win may yet be found
	case best.Value != quixo.Win && unknown:
		best = quixo.Outcome{}
	}
	if o, _ := s.graph.outcome(s.root); exact(o) || best.Value == quixo.Unknown {
		best = o
	}
	r.Outcome, r.Quiet = best, 0
	if best.Value == quixo.Unknown {
		r.Quiet = min(noWin, noLoss)
	}
	return best.Value != quixo.Unknown, all
}

// choose follows the graph where that is safe. Its proved distances fall with
// every move, and it never leaves what it has proved; but they may be longer
// than the true ones, which the depth-first search follows.
func (s *searcher[S]) choose(ctx context.Context, p quixo.Position) (quixo.Move, error) {
	if p.Side() != s.position.Side() || p.Line() != s.position.Line() {
		return quixo.Move{}, errors.New("the position is not of the game that was searched")
	}
	defer s.watch(ctx)()
	s.work = math.MaxInt64
	state := s.state(p)
	here, _ := s.graph.outcome(state)
	root, _ := s.graph.outcome(s.root)
	_, possible := s.graph.bounds(state)
	move := s.winning(state)
	switch {
	case move >= 0:
	case exact(root), exact(here), here.Value != quixo.Unknown && !s.result.Timed,
		s.result.Value == quixo.Draw && possible.loss == never:
		move = s.graph.choose(state)
	case p == s.position:
		best := s.branches[0]
		for _, b := range s.branches {
			if b.outcome.Compare(best.outcome) > 0 {
				best = b
			}
		}
		move = best.move
	default:
		move = s.deepener.choose(state)
	}
	if s.halted() {
		return quixo.Move{}, ctx.Err()
	}
	if move < 0 {
		return p.Moves()[0], nil // every move loses at once
	}
	return s.moves[move], nil
}
