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
	"slices"

	"github.com/tsume/tsume/internal/engine/safety"
	"github.com/tsume/tsume/wells"
)

const maxBitColors = 7

type board [maxBitColors]uint64

// A drop is three cells landing on given places above the columns' tops.
// It is played at most once in each well: in Panic Bomber two pieces share each
// drop, and a piece that repeats a colour may have one drop for two moves.
type drop struct {
	place  [3]uint8 // of each cell, in bitGame.landing
	color  [3]uint8
	alive  bool   // after does not lose
	danger uint16 // of after
	well   uint64 // the bitGame.well that after is for
	after  board
}

// An option is a move with a given piece.
type option struct {
	move uint8
	drop *drop
}

type bitGame struct {
	base
	stride    uint
	floor     uint64 // the lowest bit of each column
	column    uint64 // the bits of the first column
	over      uint64 // the bits above the height
	capped    bool   // not every cell may be filled
	planes    int
	planeBits uint       // if not zero, the planes share one word, this far apart
	options   [][]option // for each piece, its moves that differ

	well     uint64 // counts the wells that the cursor has entered
	at       board
	occupied uint64
	landing  [1 << 8]uint64 // for each column, the three bits above its top
	last     [1 << 8]*drop  // for each move of the last deal
	replies  []safety.Reply
}

func bitStride(g wells.Game, height int) int { return height + 5 - g.Span() }

func fitsBits(r rules) bool {
	stride := bitStride(r.game, r.height)
	return r.colors <= maxBitColors && stride < 64 && r.width*stride <= 64
}

func newBitGame(r rules) *bitGame {
	g := &bitGame{base: base{r}, stride: uint(bitStride(r.game, r.height)), planes: bits.Len(uint(r.colors))}
	for x := range uint(r.width) {
		g.floor |= 1 << (x * g.stride)
	}
	g.capped = r.cells < r.width*r.height
	g.column = 1<<g.stride - 1
	g.over = g.floor * (g.column >> r.height << r.height)
	if used := (r.width-1)*int(g.stride) + r.height; used*g.planes <= 64 {
		g.planeBits = uint(used)
	}
	g.listOptions()
	return g
}

func (g *bitGame) listOptions() {
	empty, known := make(wells.Well, g.width), map[[3]int]*drop{}
	drops := make([]drop, 0, len(g.pieces)*len(g.moves))
	for _, p := range g.pieces {
		options := make([]option, 0, len(g.moves))
		for move, m := range g.moves {
			var d drop
			var look [3]int
			for part, c := range g.game.Landing(empty, m) {
				d.place[part], d.color[part] = uint8(len(p)*c.Column+c.Row), uint8(p[part])
				look[part] = int(d.place[part])<<8 | int(d.color[part])
			}
			if slices.Sort(look[:]); known[look] == nil {
				drops = append(drops, d)
				known[look] = &drops[len(drops)-1]
			}
			if !slices.ContainsFunc(options, func(o option) bool { return o.drop == known[look] }) {
				options = append(options, option{uint8(move), known[look]})
			}
		}
		g.options = append(g.options, options)
	}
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
	g.well++
	tops := g.occupied + g.floor
	for place := uint8(0); tops != 0; place, tops = place+3, tops&(tops-1) {
		top := tops & -tops
		g.landing[place], g.landing[place+1], g.landing[place+2] = top, top<<1, top<<2
	}
}

func (g *bitGame) Replies(deal int) []safety.Reply {
	replies := g.replies[:0]
	for _, o := range g.options[deal] {
		if o.drop.well != g.well {
			g.play(o.drop)
		}
		if o.drop.alive {
			replies, g.last[o.move] = append(replies, safety.NewReply(o.move, o.drop.danger)), o.drop
		}
	}
	g.replies = replies
	return replies
}

func (g *bitGame) play(d *drop) {
	d.well, d.after = g.well, g.at
	b, x, y, z := &d.after, g.landing[d.place[0]], g.landing[d.place[1]], g.landing[d.place[2]]
	b[d.color[0]] |= x
	b[d.color[1]] |= y
	b[d.color[2]] |= z
	occupied := g.occupied | x | y | z
	if g.runs(b[d.color[0]])|g.runs(b[d.color[1]])|g.runs(b[d.color[2]]) != 0 {
		occupied = g.settle(b)
	}
	if d.alive = occupied&g.over == 0 && (!g.capped || bits.OnesCount64(occupied) <= g.cells); d.alive {
		d.danger = g.danger(b, occupied)
	}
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

func (g *bitGame) Key(move uint8, key []uint64) { g.pack(&g.last[move].after, key) }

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
