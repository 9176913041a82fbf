package clues

import (
	"context"
	"slices"

	"github.com/tsume/tsume/internal/engine/sat"
)

// shrinkCore tries to leave out each literal of the solver's core, the highest
// first, with so many conflicts for each and so many propagations in all. It
// reports whether what is left is known to be minimal.
func shrinkCore(ctx context.Context, s *sat.Solver, conflicts, propagations int64) (core []sat.Lit, minimal bool) {
	open := slices.Sorted(slices.Values(s.Core()))
	minimal, end := true, s.Propagations+propagations
	for len(open) > 0 && len(open)+len(core) > 1 {
		if s.Propagations > end {
			return append(core, open...), false
		}
		last := open[len(open)-1]
		open = open[:len(open)-1]
		status, err := s.SolveWithin(ctx, conflicts, slices.Concat(core, open)...)
		if err != nil {
			return append(append(core, last), open...), false
		}
		if status != sat.Unsatisfiable {
			core, minimal = append(core, last), minimal && status == sat.Satisfiable
			continue
		}
		used := slices.Sorted(slices.Values(s.Core()))
		open = slices.DeleteFunc(open, func(l sat.Lit) bool {
			_, found := slices.BinarySearch(used, l)
			return !found
		})
	}
	return append(core, open...), minimal
}
