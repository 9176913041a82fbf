package odds

import (
	"context"
	"fmt"
	"math/big"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/budget"
	"github.com/tsume/tsume/mines"
)

// MaxPorts is the most ports that [Fillings] takes.
const MaxPorts = 16

// Fillings counts the solutions of a gadget for each assignment of its ports,
// which are distinct unknown cells. An assignment's index is its values read as
// a binary number: the first port is the highest bit, and a mine is 1.
func Fillings(ctx context.Context, tile mines.Board, ports []mines.Pos, o tsume.Options) ([]*big.Int, error) {
	if len(ports) > MaxPorts {
		return nil, fmt.Errorf("a gadget may have %d ports, not %d", MaxPorts, len(ports))
	}
	if err := tile.Validate(); err != nil {
		return nil, err
	}
	counts, clues := make([]*big.Int, 1<<len(ports)), make([]mines.Clue, len(ports))
	for assignment := range counts {
		budget.Report(o, "counting fillings", int64(assignment), int64(len(counts)))
		for i, p := range ports {
			clues[i] = mines.Clue{Pos: p, Mine: assignment>>(len(ports)-1-i)&1 != 0}
		}
		b, err := tile.With(clues)
		if err == nil {
			counts[assignment], err = Count(ctx, b, tsume.Options{Memory: o.Memory})
		}
		if err != nil {
			return nil, err
		}
	}
	return counts, nil
}
