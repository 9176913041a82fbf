package survive

// A small well is one word for each colour. Column x takes the bits from
// x*stride up, with room for a piece on top of a full column and one bit more
// that stays empty, so no line wraps into the next column. A run is then three
// bits at equal distances, found for a whole colour by two shifts.
//
// A key is the least image of the words under the symmetries, with the colours
// folded into the bit planes of their numbers from 1.

import (
	"math/bits"

	"github.com/tsume/tsume/internal/engine/safety"
	"github.com/tsume/tsume/wells"
)

const maxBitColors = 7

type board [maxBitColors]uint64

// A drop is a move at the cursor: the bit on which each cell of the piece lands.
type drop [3]uint64

type bitGame struct {
	rules
	stride    uint
	floor     uint64 // the lowest bit of each column
	column    uint64 // the bits of the first column
	over      uint64 // the bits above the height
	capped    bool   // not every cell may be filled
	planes    int
	planeBits uint            // if not zero, the planes share one word, this far apart
	shapes    [][3]wells.Cell // for each move, where the cells land in an empty well
	repeats   []uint8         // for each piece, the turns that look like an earlier one

	at       board
	occupied uint64
	drops    []drop
	after    []board // for each move, where the last deal led
	replies  []safety.Reply
}

func bitStride(g wells.Game, height int) int { return height + 5 - g.Span() }

func fitsBits(r rules) bool {
	stride := bitStride(r.game, r.height)
	return r.colors <= maxBitColors && stride < 64 && r.width*stride <= 64
}

func newBitGame(r rules) *bitGame {
	g := &bitGame{rules: r, stride: uint(bitStride(r.game, r.height)), planes: bits.Len(uint(r.colors))}
	for x := range uint(r.width) {
		g.floor |= 1 << (x * g.stride)
	}
	g.capped = r.cells < r.width*r.height
	g.column = 1<<g.stride - 1
	g.over = g.floor * (g.column >> r.height << r.height)
	if used := (r.width-1)*int(g.stride) + r.height; used*g.planes <= 64 {
		g.planeBits = uint(used)
	}
	empty := make(wells.Well, r.width)
	for _, m := range r.moves {
		g.shapes = append(g.shapes, r.game.Landing(empty, m))
	}
	for _, p := range r.pieces {
		g.repeats = append(g.repeats, g.repeatedTurns(p))
	}
	g.drops = make([]drop, len(r.moves))
	g.after = make([]board, len(r.moves))
	g.replies = make([]safety.Reply, 0, len(r.moves))
	return g
}

func (g *bitGame) repeatedTurns(p wells.Piece) (turns uint8) {
	seen := map[[2][3]wells.Color]bool{}
	for turn := range g.game.Turns() {
		var look [2][3]wells.Color
		for part, c := range g.shapes[turn] {
			look[c.Column][c.Row] = p[part] + 1
		}
		if seen[look] {
			turns |= 1 << turn
		}
		seen[look] = true
	}
	return turns
}

func (g *bitGame) Words() int {
	if g.planeBits != 0 {
		return 1
	}
	return g.planes
}

func (g *bitGame) Enter(key []uint64) {
	g.at, g.occupied = g.unpack(key), 0
	for _, cells := range g.at[:g.colors] {
		g.occupied |= cells
	}
	tops := g.occupied + g.floor
	for move, shape := range g.shapes {
		for part, c := range shape {
			g.drops[move][part] = tops & (g.column << (uint(c.Column) * g.stride & 63)) << (uint(c.Row) & 63)
		}
	}
}

func (g *bitGame) Replies(deal int) []safety.Reply {
	p, repeats, replies := g.pieces[deal], g.repeats[deal], g.replies[:0]
	for move := range g.drops {
		if repeats>>(uint(g.moves[move].Turn)&7)&1 != 0 {
			continue
		}
		d, b := &g.drops[move], &g.after[move]
		*b = g.at
		b[p[0]] |= d[0]
		b[p[1]] |= d[1]
		b[p[2]] |= d[2]
		occupied := g.occupied | d[0] | d[1] | d[2]
		if run := g.runs(b[p[0]]) | g.runs(b[p[1]]) | g.runs(b[p[2]]); run != 0 {
			occupied = g.settle(b)
		}
		if occupied&g.over == 0 && (!g.capped || bits.OnesCount64(occupied) <= g.cells) {
			replies = append(replies, safety.NewReply(uint8(move), g.danger(b, occupied)))
		}
	}
	return replies
}

// runs returns the first cell of each three in a line.
func (g *bitGame) runs(b uint64) uint64 {
	s := g.stride & 63
	next, third := b>>s, b>>s>>s
	return b & (b>>1&(b>>2) | next&third | next>>1&(third>>2) | next<<1&(third<<2))
}

// settle plays out the chain, and returns the cells that are then occupied.
func (g *bitGame) settle(b *board) uint64 {
	s, colors := g.stride&63, b[:g.colors]
	for {
		var gone, occupied uint64
		for _, cells := range colors {
			next, third := cells>>s, cells>>s>>s
			up, flat := cells&(cells>>1)&(cells>>2), cells&next&third
			rise, fall := cells&(next>>1)&(third>>2), cells&(next<<1)&(third<<2)
			gone |= up | up<<1 | up<<2 | flat | rise | fall | (flat|rise<<1|fall>>1)<<s | (flat|rise<<2|fall>>2)<<s<<s
			occupied |= cells
		}
		if gone == 0 {
			return occupied
		}
		// Each round closes the lowest gap of every column at once: taking one
		// from a column whose guard bit is set flips the bits up to that gap.
		guards := g.floor << (s - 1)
		for gone != 0 {
			marked := gone | guards
			upToGap := marked ^ (marked - g.floor)
			below := upToGap &^ marked
			for c, cells := range colors {
				colors[c] = cells&below | cells&^upToGap>>1
			}
			gone = gone &^ upToGap >> 1
		}
	}
}

func (g *bitGame) Key(move uint8, key []uint64) { g.pack(&g.after[move], key) }

// pack writes the key of a board.
func (g *bitGame) pack(b *board, key []uint64) {
	var mirrored, least, image board
	n, s := g.colors, g.stride&63
	for c, cells := range b[:n] {
		var m uint64
		for range g.width {
			m, cells = m<<s|cells&g.column, cells>>s
		}
		mirrored[c] = m
	}
	for i, sym := range g.group.list {
		from := b
		if sym.mirror {
			from = &mirrored
		}
		for c, to := range sym.paint {
			image[to] = from[c]
		}
		if g.group.full {
			for j := 1; j < n; j++ {
				for k := j; k > 0; k-- {
					image[k-1], image[k] = min(image[k-1], image[k]), max(image[k-1], image[k])
				}
			}
		}
		c := 0
		for c < n-1 && image[c] == least[c] {
			c++
		}
		if i == 0 || image[c] < least[c] {
			least = image
		}
	}
	planes := [3]uint64{
		least[0] | least[2] | least[4] | least[6],
		least[1] | least[2] | least[5] | least[6],
		least[3] | least[4] | least[5] | least[6],
	}
	if g.planeBits != 0 {
		key[0] = planes[0] | planes[1]<<g.planeBits | planes[2]<<(2*g.planeBits)
	} else {
		copy(key, planes[:])
	}
}

func (g *bitGame) unpack(key []uint64) board {
	var planes [3]uint64
	if g.planeBits != 0 {
		for i := range uint(g.planes) {
			planes[i] = key[0] >> (i * g.planeBits) & (1<<g.planeBits - 1)
		}
	} else {
		copy(planes[:], key)
	}
	p, q, r := planes[0], planes[1], planes[2]
	return board{p &^ q &^ r, q &^ p &^ r, p & q &^ r, r &^ p &^ q, p & r &^ q, q & r &^ p, p & q & r}
}

func (g *bitGame) encode(w wells.Well, key []uint64) {
	var b board
	for x, column := range w {
		for y, c := range column {
			b[c] |= 1 << (x*int(g.stride) + y)
		}
	}
	g.pack(&b, key)
}

func (g *bitGame) decode(key []uint64, w wells.Well) {
	var colorAt [64]wells.Color
	var occupied uint64
	b := g.unpack(key)
	for c, cells := range b[:g.colors] {
		occupied |= cells
		for ; cells != 0; cells &= cells - 1 {
			colorAt[bits.TrailingZeros64(cells)] = wells.Color(c)
		}
	}
	for x := range w {
		first := x * int(g.stride)
		w[x] = append(w[x][:0], colorAt[first:first+bits.TrailingZeros64(^(occupied>>first))]...)
	}
}
