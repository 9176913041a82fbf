// Package packings counts, lists and samples anti-slide packings, exactly.
//
// It scans the frame along its longest side and keeps only what the rest of the
// frame can notice of the part behind. The work grows exponentially with the
// frame's cross-section, and linearly with its length.
package packings

import (
	"context"
	"errors"
	"io"
	"math/bits"
	"slices"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/antislide"
	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/internal/engine/dd"
	"github.com/tsume/tsume/internal/textin"
)

// A Query says which packings are meant.
type Query struct {
	antislide.Puzzle
	// Size, if not nil, allows only packings of exactly that many pieces.
	Size *int
	// UpToSymmetry takes two packings as one if a rotation or reflection that
	// keeps both the frame and the stock maps one to the other.
	UpToSymmetry bool
	// General forbids the shortcut for dominoes in a rectangle. The answer is the
	// same, by an independent method.
	General bool
}

// A machine's paths are packings.
type machine interface {
	dd.Machine
	rowSteps() int
	// sizeOf returns the number of pieces that a last state has counted.
	sizeOf(end []uint64) int
	pieces(labels []uint32) []antislide.Shape

	// The rest serves checkpoints: the width of the dictionary's codes, the
	// dictionary itself, and whether it explains a state.
	codeBits() int
	save(io.Writer) error
	load(io.Reader) error
	knows(state []uint64) bool
}

// A solver answers one query.
type solver struct {
	Query
	opts tsume.Options
	// group is the identity alone, unless the query is up to symmetry.
	group        []symmetry
	readingOrder bool
	checkpoints  *checkpoints // or nil
}

func newSolver(q Query, opts tsume.Options) (*solver, error) {
	if err := q.Validate(); err != nil {
		return nil, err
	}
	if q.Size != nil && *q.Size < 0 {
		return nil, textin.Errorf("the number of pieces cannot be negative")
	}
	q.Stock = q.Stock.Distinct(q.Frame)
	q.Stock.Pieces = slices.DeleteFunc(q.Stock.Pieces, func(p antislide.Piece) bool { return p.Limited && p.Limit == 0 })
	s := &solver{Query: q, opts: opts, group: []symmetry{{}}}
	if q.UpToSymmetry {
		s.group = symmetries(q.Puzzle)
	}
	return s, nil
}

// sizing returns the given mode, unless the query fixes the number of pieces.
func (s *solver) sizing(mode sizeMode) sizing {
	if s.Size != nil {
		return sizing{exactSize, *s.Size}
	}
	return sizing{mode: mode}
}

// A job is one sweep: over the packings that the group's g-th symmetry keeps.
type job struct {
	g      int
	sizing sizing
	tally  dd.Tally
	// codeBits, if not zero, is the width of dictionary codes to start with.
	codeBits int
}

// sweep builds the job's machine and passes it to use, again with wider codes
// for as long as they run out.
func (s *solver) sweep(ctx context.Context, j job, use func(machine, *dd.Sweep) error) error {
	memory := budget.New(s.opts)
	run := func(m machine, memory *budget.Memory) error {
		sweep := dd.NewSweep(m, j.tally, memory, s.opts)
		defer sweep.Close()
		return use(m, sweep)
	}
	if j.g == 0 && !s.General && suitsPinwheel(s.Puzzle) {
		m, err := newPinwheel(s.Frame, j.sizing)
		if err != nil {
			return err
		}
		return run(m, memory)
	}
	model, err := newModel(ctx, s.Puzzle, newScan(s.Frame, s.readingOrder), s.group[j.g], memory)
	if err != nil {
		return err
	}
	settings := frontierSettings{puzzle: s.Puzzle, sizing: j.sizing, codeBits: j.codeBits, workers: budget.Threads(s.opts)}
	if settings.codeBits == 0 {
		settings.codeBits = likelyCodeBits(model)
	}
	for {
		settings.memory = memory.Rest()
		m, err := newFrontier(model, settings)
		if err != nil {
			return err
		}
		if err := run(m, settings.memory); !errors.Is(err, errNarrow) {
			return err
		}
		if settings.codeBits = m.codeBits() + 1; settings.codeBits > maxCodeBits {
			return errTooWide(s.Frame)
		}
	}
}

// likelyCodeBits guesses how many different columns a model will show. A low
// guess costs a restart, and a high one a longer state.
func likelyCodeBits(m *model) int {
	options := 0
	for _, here := range m.starts {
		options = max(options, len(here))
	}
	return 2 * bits.Len(uint(options))
}

// packing returns the packing that a path spells.
func (s *solver) packing(m machine, labels []uint32) antislide.Packing {
	pieces := m.pieces(labels)
	for i, piece := range pieces {
		pieces[i] = slices.Clone(piece)
	}
	slices.SortFunc(pieces, antislide.Shape.Compare)
	return antislide.Packing{Frame: s.Frame, Pieces: pieces}
}
