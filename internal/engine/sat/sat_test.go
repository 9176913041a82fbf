package sat_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/internal/engine/sat"
	"github.com/tsume/tsume/internal/testenv"
)

type formula [][]sat.Lit

func newSolver(vars int, memory int64) *sat.Solver {
	s := sat.New(budget.New(tsume.Options{Memory: memory}))
	for range vars {
		s.NewVar()
	}
	return s
}

func randomLits(r *rand.Rand, vars, n int) []sat.Lit {
	lits := make([]sat.Lit, n)
	for i := range lits {
		lits[i] = sat.Pos(r.IntN(vars)).Is(r.IntN(2) == 0)
	}
	return lits
}

// randomClause has mostly three literals, which may repeat or clash.
func randomClause(r *rand.Rand, vars int) []sat.Lit {
	if r.IntN(30) == 0 {
		return randomLits(r, vars, 1+r.IntN(7))
	}
	return randomLits(r, vars, 3)
}

func (f formula) with(units []sat.Lit) formula {
	f = slices.Clone(f)
	for _, l := range units {
		f = append(f, []sat.Lit{l})
	}
	return f
}

func (f formula) holds(value func(sat.Lit) bool) bool {
	return !slices.ContainsFunc(f, func(clause []sat.Lit) bool { return !slices.ContainsFunc(clause, value) })
}

func byEnumeration(vars int, f formula) bool {
	for set := range 1 << vars {
		if f.holds(func(l sat.Lit) bool { return set>>l.Var()&1 == 0 == l.Negated() }) {
			return true
		}
	}
	return false
}

// judge grows random formulas past the threshold of satisfiability, asking under
// assumptions on the way, and holds each answer, model and core to an oracle.
func judge(t *testing.T, formulas, leastVars, mostVars int, oracle func(vars int, f formula) bool) {
	r := rand.New(rand.NewPCG(1, uint64(mostVars)))
	seen := map[sat.Status]int{}
	for range formulas {
		vars := leastVars + r.IntN(mostVars-leastVars+1)
		s, f := newSolver(vars, 0), formula{}
		var assumed []sat.Lit
		for _, ratio := range []float64{3, 3.6, 3.6, 3.9, 3.9, 4.3} {
			for len(f) < int(ratio*float64(vars)) {
				f = append(f, randomClause(r, vars))
				s.Add(f[len(f)-1]...)
			}
			assumed = append(assumed[:r.IntN(len(assumed)+1)], randomLits(r, vars, r.IntN(4))...)
			status, err := s.Solve(t.Context(), assumed...)
			seen[status]++
			switch core := s.Core(); {
			case err != nil || (status == sat.Satisfiable) != oracle(vars, f.with(assumed)):
				t.Fatalf("status %d, %v, assuming %v in %v", status, err, assumed, f)
			case status == sat.Satisfiable:
				if !f.with(assumed).holds(s.Value) {
					t.Fatalf("a wrong model, assuming %v in %v", assumed, f)
				}
			case slices.ContainsFunc(core, func(l sat.Lit) bool { return !slices.Contains(assumed, l) }) || oracle(vars, f.with(core)):
				t.Fatalf("%v is no core of %v in %v", core, assumed, f)
			}
		}
	}
	if min(seen[sat.Satisfiable], seen[sat.Unsatisfiable]) < formulas/2 {
		t.Errorf("the formulas are too one-sided: %v", seen)
	}
}

func TestAnswersMatchEnumeration(t *testing.T) { judge(t, 1000, 1, 9, byEnumeration) }

func TestAnswersMatchCaDiCaL(t *testing.T) {
	program := testenv.Program(t, "cadical")
	byCaDiCaL := func(vars int, f formula) bool {
		var text bytes.Buffer
		fmt.Fprintf(&text, "p cnf %d %d\n", vars, len(f))
		p := sat.Printer{Out: bufio.NewWriter(&text)}
		for _, clause := range f {
			p.Add(clause...)
		}
		_ = p.Out.Flush()
		cmd := exec.Command(program, "-q", "-n")
		cmd.Stdin = &text
		out, _ := cmd.Output()
		if !bytes.Contains(out, []byte("SATISFIABLE")) {
			t.Fatalf("cadical said %q", out)
		}
		return !bytes.Contains(out, []byte("UNSAT"))
	}
	judge(t, 25, 40, 180, byCaDiCaL)
	if testenv.IsLong() {
		judge(t, 200, 150, 260, byCaDiCaL)
	}
}

// Assumptions must not make the solver forget a unit clause, or outlast their call.
func TestAssumptionsLeaveNoTrace(t *testing.T) {
	s := newSolver(3, 0)
	s.Add(sat.FromDIMACS(1))
	s.Add(sat.FromDIMACS(2), sat.FromDIMACS(3))
	for _, c := range []struct {
		assume int
		want   sat.Status
	}{{-1, sat.Unsatisfiable}, {-2, sat.Satisfiable}, {-3, sat.Satisfiable}, {-1, sat.Unsatisfiable}} {
		if got, _ := s.Solve(t.Context(), sat.FromDIMACS(c.assume)); got != c.want {
			t.Errorf("assuming %d: status %d, want %d", c.assume, got, c.want)
		}
	}
}

func pigeons(holes int) (vars int, f formula) {
	for p := range holes + 1 {
		var somewhere []sat.Lit
		for h := range holes {
			somewhere = append(somewhere, sat.Pos(p*holes+h))
			for q := range p {
				f = append(f, []sat.Lit{sat.Pos(p*holes + h).Not(), sat.Pos(q*holes + h).Not()})
			}
		}
		f = append(f, somewhere)
	}
	return holes * (holes + 1), f
}

// countdown is a context that ends after it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestLimitsStopASearchThatCanGoOn(t *testing.T) {
	vars, f := pigeons(7)
	s, small := newSolver(vars, 0), newSolver(vars, 100<<10)
	for _, clause := range f {
		s.Add(clause...)
		small.Add(clause...)
	}
	if status, err := small.Solve(t.Context()); status != sat.Unknown || !errors.Is(err, tsume.ErrLimit) {
		t.Errorf("with little memory: status %d, %v", status, err)
	}
	if status, err := s.SolveWithin(t.Context(), 10); status != sat.Unknown || err != nil {
		t.Errorf("with few conflicts: status %d, %v", status, err)
	}
	if status, err := s.Solve(&countdown{t.Context(), 1}); status != sat.Unknown || !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: status %d, %v", status, err)
	}
	if status, err := s.Solve(t.Context()); status != sat.Unsatisfiable || err != nil {
		t.Errorf("resumed: status %d, %v", status, err)
	}
}

// replay checks an LRAT proof strictly, and reports whether it ends in the empty clause.
func replay(t *testing.T, f formula, proof string) (refuted bool) {
	clauses := map[int][]int{}
	for i, clause := range f {
		for _, l := range slices.Compact(slices.Sorted(slices.Values(clause))) {
			clauses[i+1] = append(clauses[i+1], l.DIMACS())
		}
	}
	for line := range strings.Lines(proof) {
		var numbers []int
		for word := range strings.FieldsSeq(line) {
			n, _ := strconv.Atoi(word)
			numbers = append(numbers, n)
		}
		end := slices.Index(numbers, 0)
		if strings.Contains(line, "d") {
			delete(clauses, numbers[2])
			continue
		}
		isFalse, hints := map[int]bool{}, numbers[end+1:len(numbers)-1]
		for _, l := range numbers[1:end] {
			isFalse[l] = true
		}
		for i, hint := range hints {
			clause, ok := clauses[hint]
			open := slices.DeleteFunc(slices.Clone(clause), func(l int) bool { return isFalse[l] })
			if !ok || len(open) != min(1, len(hints)-1-i) {
				t.Fatalf("hint %d leaves %v in the step %s", hint, open, line)
			}
			for _, l := range open {
				isFalse[-l] = true
			}
		}
		clauses[numbers[0]], refuted = numbers[1:end], end == 1 && len(hints) > 0
	}
	return refuted
}

func TestProofsReplay(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	vars, f := pigeons(7) // long enough for clauses to be deleted
	for range 200 {
		var proof strings.Builder
		s := newSolver(0, 0)
		s.Prove(&proof, len(f))
		for range vars {
			s.NewVar()
		}
		for i, clause := range f {
			if s.Add(clause...); i == len(f)/2 {
				_, _ = s.Solve(t.Context(), randomLits(r, vars, 3)...)
			}
		}
		if status, err := s.Solve(t.Context()); err != nil || replay(t, f, proof.String()) != (status == sat.Unsatisfiable) {
			t.Fatalf("status %d, %v, and the proof says otherwise of %v", status, err, f)
		}
		for vars, f = 5+r.IntN(60), nil; len(f) < 5*vars; {
			f = append(f, randomClause(r, vars))
		}
	}
}

func TestCountingConstraintsMatchCounts(t *testing.T) {
	for n := 1; n <= 6; n++ {
		for k := -1; k <= n+1; k++ {
			exact, unary, counted := newSolver(n, 0), newSolver(n, 0), newSolver(n, 0)
			lits := make([]sat.Lit, n)
			for v := range lits {
				lits[v] = sat.Pos(v)
			}
			sat.Exactly(exact, k, lits)
			units, possible := sat.Between(sat.Unary(unary, lits, max(k+1, 1)), k-1, k)
			bound := min(max(k, 1), n)
			fewer := sat.NewCounter(lits).AtLeast(counted, bound).Not()
			for set := range uint(1) << n {
				assumed, count := make([]sat.Lit, n), bits.OnesCount(set)
				for v := range assumed {
					assumed[v] = lits[v].Is(set>>v&1 != 0)
				}
				allows := func(s *sat.Solver, more ...sat.Lit) bool {
					status, _ := s.Solve(t.Context(), append(more, assumed...)...)
					return status == sat.Satisfiable
				}
				if allows(exact) != (count == k) || (possible && allows(unary, units...)) != (count == k || count == k-1) || allows(counted, fewer) != (count < bound) {
					t.Fatalf("n = %d, k = %d, true: %b", n, k, set)
				}
			}
		}
	}
}
