package g3

import (
	"slices"

	"github.com/tsume/tsume/quixo"
)

// openingFlips is how many flips the forced opening adds, after I's first.
const openingFlips = 2

// withOpening returns a game of the same value in which AWIN is false at the
// start, where on the board it would let X win before O has moved. That is g
// itself if it can be.
//
// Otherwise there are two more variables, both false: "go" for II and then "ok"
// for I, in that order at the end. After I's first flip II must set go, and I
// must set ok. Neither may be flipped again, and AWIN's own terms need ok.
func (g *Game) withOpening() *Game {
	if !g.holds(quixo.X, g.start) {
		return g
	}
	goes, ok := len(g.names), len(g.names)+1
	h := &Game{
		names: append(slices.Clone(g.names), "(go)", "(ok)"),
		owner: append(slices.Clone(g.owner), quixo.O, quixo.X),
		start: append(slices.Clone(g.start), false, false),
	}
	for _, t := range g.wins[quixo.X] {
		h.wins[quixo.X] = append(h.wins[quixo.X], append(slices.Clone(t), literal{ok, true}))
	}
	// I wins if go is false once any variable of I's has been flipped.
	for _, v := range h.variablesOf(quixo.X) {
		h.wins[quixo.X] = append(h.wins[quixo.X], term{{v, !h.start[v]}, {goes, false}})
	}
	// II wins if the two differ after a move of I's.
	h.wins[quixo.O] = append(slices.Clone(g.wins[quixo.O]), term{{goes, true}, {ok, false}}, term{{goes, false}, {ok, true}})
	return h
}
