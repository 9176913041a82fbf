package survive

import (
	"math/bits"

	"github.com/tsume/tsume/wells"
)

// The guess at a well's danger. The weights were tuned for the fewest wells
// expanded, and no answer depends on them.
const (
	baseDanger    = 1 << 12 // more than all the reliefs together
	heightWeight  = 2       // for the square of each column's height
	colorRelief   = 12      // for each colour that one more cell would clear
	stackedRelief = 3       // for each cell on one of its colour
	slack         = 40      // the danger worth accepting to stay among known wells
)

func (g *bitGame) danger(b *board, occupied uint64) uint16 {
	s, tops := g.stride&63, occupied+g.floor
	landing := tops | tops<<1
	if g.game == wells.Columns {
		landing |= tops << 2
	}
	danger := baseDanger
	for rest := occupied; rest != 0; rest >>= s {
		height := bits.TrailingZeros64(^rest)
		danger += heightWeight * height * height
	}
	var stacked uint64
	for _, c := range b[:g.colors] {
		// The cells that have this colour one and two columns to their left or right.
		l, r := c<<s, c>>s
		ll, rr := l<<s, r>>s
		flat := l&(ll|r) | r&rr
		rising := l<<1&(ll<<2|r>>1) | r>>1&(rr>>2)
		falling := l>>1&(ll>>2|r<<1) | r<<1&(rr<<2)
		// Whether the colour is in reach is too even a bet to branch on.
		reach := landing & (flat | rising | falling | c<<1&(c<<2))
		danger -= colorRelief * int((reach|-reach)>>63)
		stacked |= c & (c << 1)
	}
	return uint16(danger - stackedRelief*bits.OnesCount64(stacked))
}
