package lanes

import (
	"context"
	"fmt"
	"math/big"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/textin"
	"github.com/tsume/tsume/wells"
	"github.com/tsume/tsume/wells/survive"
)

// Ore reports whether Ore's condition holds in the graph that joins disjoint sets
// of so many colours: whether any two degrees add up to the number of sets. Then
// their lanes can stand in a ring without a spacer.
func Ore(colors, size int) bool {
	if colors < 2*size {
		return false
	}
	sets := new(big.Int).Binomial(int64(colors), int64(size))
	degree := new(big.Int).Binomial(int64(colors-size), int64(size))
	return degree.Lsh(degree, 1).Cmp(sets) >= 0
}

// A Bound is a well in which the player lasts for ever.
type Bound struct {
	Width  int64
	Height int
}

// Beyond returns a bound for more than [MaxColors] colours, where the lanes are
// too many to list: that of the paper's construction, with a lane for each pair
// and each triple. It proves the two sorts of lane. By Ore's theorem each sort can
// stand in a ring, and the rings can be cut where their ends share no colour.
func Beyond(ctx context.Context, g wells.Game, colors int, cache survive.Cache, opts tsume.Options) (Bound, error) {
	if err := checkColors(g, colors, wells.MaxColors); err != nil {
		return Bound{}, err
	}
	var bound Bound
	for size, pieces := range [][]wells.Piece{2: over(g, 1, 0, 1), 3: over(g, 3, 0, 1, 2)} {
		if pieces == nil {
			continue
		}
		if !Ore(colors, size) {
			return Bound{}, textin.Errorf("Ore's theorem does not order the lanes of %d colours; build a layout instead", colors)
		}
		lane := usualLane(g, pieces)
		plan, err := cache.Solve(ctx, survive.Problem{Game: g, Width: lane.Width, Height: lane.Height, Pieces: pieces}, opts)
		if err != nil {
			return Bound{}, err
		}
		if plan.Winner() != survive.Player {
			return Bound{}, fmt.Errorf("the lane for %d colours does not hold its pieces", size)
		}
		bound.Width += int64(lane.Width) * new(big.Int).Binomial(int64(colors), int64(size)).Int64()
		bound.Height = max(bound.Height, lane.Height)
	}
	return bound, nil
}
