package survive

// A well that is too large for one word a colour is played by the plain rules.
// Its key is the least image under the symmetries, with a few bits a cell.

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tsume/tsume/internal/engine/safety"
	"github.com/tsume/tsume/wells"
)

type largeGame struct {
	base
	cellBits, perWord int

	at      wells.Well
	after   []wells.Well // for each move, where the last deal led
	replies []safety.Reply
	image   []uint64
}

func newLargeGame(r rules) *largeGame {
	g := &largeGame{base: base{r}, cellBits: bits.Len(uint(r.colors)), at: make(wells.Well, r.width)}
	g.perWord = 64 / g.cellBits
	for range r.moves {
		g.after = append(g.after, make(wells.Well, r.width))
	}
	g.image = make([]uint64, g.Words())
	return g
}

func (g *largeGame) Words() int         { return (g.width*g.height + g.perWord - 1) / g.perWord }
func (g *largeGame) Enter(key []uint64) { g.decode(key, g.at) }

func (g *largeGame) Replies(deal int) []safety.Reply {
	g.replies = g.replies[:0]
	for i, m := range g.moves {
		w := g.after[i].Set(g.at)
		if g.game.Place(w, g.pieces[deal], m); w.Height() > g.height {
			continue
		}
		danger, cells := 0, 0
		for _, column := range w {
			danger += heightWeight * len(column) * len(column)
			cells += len(column)
		}
		if cells > g.cells {
			continue
		}
		g.replies = append(g.replies, safety.NewReply(uint8(i), uint16(min(danger, math.MaxUint16))))
	}
	return g.replies
}

func (g *largeGame) Key(move uint8, key []uint64) { g.pack(g.after[move], key, g.image) }

func (g *largeGame) encode(w wells.Well, key []uint64) { g.pack(w, key, make([]uint64, len(key))) }

func (g *largeGame) pack(w wells.Well, key, image []uint64) {
	for i, sym := range g.group.list {
		var code [MaxColors]uint64
		named := uint64(0)
		clear(image)
		for x, column := range w {
			if sym.mirror {
				column = w[g.width-1-x]
			}
			for y, c := range column {
				if !g.group.full {
					code[c] = uint64(sym.paint[c]) + 1
				} else if code[c] == 0 { // name the colours as they first appear
					named++
					code[c] = named
				}
				cell := x*g.height + y
				image[cell/g.perWord] |= code[c] << (cell % g.perWord * g.cellBits)
			}
		}
		if i == 0 || slices.Compare(image, key) < 0 {
			copy(key, image)
		}
	}
}

func (g *largeGame) decode(key []uint64, w wells.Well) {
	for x := range w {
		w[x] = w[x][:0]
		for cell := x * g.height; cell < (x+1)*g.height; cell++ {
			code := key[cell/g.perWord] >> (cell % g.perWord * g.cellBits) & (1<<g.cellBits - 1)
			if code == 0 || code > uint64(g.colors) {
				break
			}
			w[x] = append(w[x], wells.Color(code-1))
		}
	}
}
