package clues

import (
	"context"
	"errors"
	"io"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/internal/engine/sat"
	"github.com/tsume/tsume/mines"
	"github.com/tsume/tsume/mines/internal/system"
)

var errNotSo = errors.New("there is nothing to prove: the board has such a solution")

// ProveInconsistent writes a refutation, in LRAT's text form, of the formula
// that the package format writes for a board.
func ProveInconsistent(ctx context.Context, proof io.Writer, b mines.Board, o tsume.Options) error {
	s, _, err := startProof(ctx, proof, b, 0, o)
	if err != nil {
		return err
	}
	return refute(ctx, s)
}

// ProveUnique writes a refutation, in LRAT's text form, of the formula that the
// package format writes for a board, with one more clause at its end: that some
// unknown cell is not as in the solution.
func ProveUnique(ctx context.Context, proof io.Writer, b, solution mines.Board, o tsume.Options) error {
	if err := b.Check(solution); err != nil {
		return err
	}
	s, byCell, err := startProof(ctx, proof, b, 1, o)
	if err != nil {
		return err
	}
	// Each cell is proved in turn, so that the solver looks in one place at a time.
	var other []sat.Lit
	for i, c := range b.Cells {
		if c != mines.Unknown {
			continue
		}
		l := byCell[i].Is(solution.Cells[i] == mines.Mine)
		if other = append(other, l.Not()); s.Fixed(l) {
			continue
		}
		budget.Report(o, "proving", int64(i), int64(len(b.Cells)))
		for p := range b.Neighbors(b.Pos(i)) {
			if b.At(p) == mines.Unknown {
				s.Focus(byCell[b.Index(p)])
			}
		}
		if err := refute(ctx, s, l.Not()); err != nil {
			return err
		}
	}
	s.Add(other...)
	return refute(ctx, s)
}

// startProof gives a solver a board's formula, to which so many clauses will be added.
func startProof(ctx context.Context, proof io.Writer, b mines.Board, more int, o tsume.Options) (*sat.Solver, []sat.Lit, error) {
	if err := b.Validate(); err != nil {
		return nil, nil, err
	}
	budget.Report(o, "proving", 0, 0)
	memory, size := budget.New(o), &sat.Printer{}
	const bytesPerCell, bytesPerUnknown = 16, 200
	if err := memory.Reserve(int64(len(b.Cells))*bytesPerCell+int64(b.Count(mines.Unknown))*bytesPerUnknown, "the proof"); err != nil {
		return nil, nil, err
	}
	all, byCell := system.Variables(size, b)
	if err := system.EncodeSolution(ctx, size, size, b, all, byCell); err != nil {
		return nil, nil, err
	}
	s := sat.New(memory)
	s.Prove(proof, size.Clauses+more)
	for range all {
		s.NewVar()
	}
	return s, byCell, system.EncodeSolution(ctx, s, s, b, all, byCell)
}

func refute(ctx context.Context, s *sat.Solver, assumptions ...sat.Lit) error {
	status, err := s.Solve(ctx, assumptions...)
	if status == sat.Satisfiable {
		return errNotSo
	}
	return err
}
