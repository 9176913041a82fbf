package circuit

// A tile is seven cells square, on a ground of known mines. Tiles overlap by one
// cell, and share only their ports: the unknown cells in the middle of their
// edges, where a mine means true. No number is on an edge, so nothing else passes
// between tiles. Signals run east and south. Every tile but the selector has one
// filling for each value of its inputs.

import "strings"

const (
	pitch    = 6
	tileSide = pitch + 1
	middle   = pitch / 2
)

// A tile is an index into tiles.
type tile uint8

const (
	ground tile = iota
	wireEast
	wireSouth
	notEast
	notSouth
	bendSouth
	bendEast
	split
	crossing
	andGate
	orGate
	xorGate
	freeEast
	freeSouth
	trueEast
	trueWest
	selector
)

type pattern [tileSide]string

func rowsOf(text string) pattern { return pattern(strings.Fields(text)) }

// mirrored swaps rows and columns, and so west with north and east with south.
func (p pattern) mirrored() pattern { return p.remap(func(r, c int) byte { return p[c][r] }) }

// turned gives the pattern half a turn.
func (p pattern) turned() pattern { return p.remap(func(r, c int) byte { return p[pitch-r][pitch-c] }) }

func (pattern) remap(at func(r, c int) byte) (q pattern) {
	for r := range q {
		for c := range tileSide {
			q[r] += string(at(r, c))
		}
	}
	return q
}

var (
	wireCells  = rowsOf("******* **7*7** **???** ?7***7? ******* ******* *******")
	notCells   = rowsOf("******* ******* ******* ?7?7?7? ******* ******* *******")
	bendCells  = rowsOf("******* ******* ******* ?****** *6?**** **6**** ***?***")
	splitCells = rowsOf("***?*** ***7*** ****?7* ******? ****?7* ***7*** ***?***")
	freeCells  = rowsOf("******* ******* ******* ******? ******* ******* *******")
	trueCells  = rowsOf("******* ******* ******* *****8? ******* ******* *******")
)

const (
	wireRole = "Its two ports are both mines or both safe."
	notRole  = "One of its two ports is a mine, and the other is safe."
	bendRole = "It turns a signal round a corner."
	freeRole = "No number decides its port, so it can be true or false."
	trueRole = "The 8 forces a mine on its port, so the signal is true."
)

var tiles = [...]struct {
	kind, role string
	cells      pattern
}{
	ground:    {},
	wireEast:  {"wire", wireRole, wireCells},
	wireSouth: {"wire", wireRole, wireCells.mirrored()},
	notEast:   {"NOT", notRole, notCells},
	notSouth:  {"NOT", notRole, notCells.mirrored()},
	bendSouth: {"bend", bendRole, bendCells},
	bendEast:  {"bend", bendRole, bendCells.mirrored()},
	split:     {"split", "It copies the signal from the west to the east and the south.", splitCells.mirrored()},
	crossing: {"crossing", "It carries west to east and north to south, and the two do not mix.",
		rowsOf("***?*** **?44?* **4?2?* ?43?34? *?2?3** *?43?** ***?***")},
	andGate: {"AND", "East is a mine exactly if west and north both are.",
		rowsOf("***?*** **5**** *?3?*** ?5???5? ***?3?* ****5** *******")},
	orGate: {"OR", "East is a mine exactly if west or north is.",
		rowsOf("***?*** *?5*5?* *4*?*5* ??5*6?? **?*?** ******* *******")},
	xorGate: {"XOR", "East is a mine exactly if just one of west and north is.",
		rowsOf("***?*** ***7*** *7*?*7* ?*?6?*? **?*?** **7?7** *******")},
	freeEast:  {"free end", freeRole, freeCells},
	freeSouth: {"free end", freeRole, freeCells.mirrored()},
	trueEast:  {"true end", trueRole, trueCells},
	trueWest:  {"true end", trueRole, trueCells.turned()},
	selector: {"selector", "One of its four inner cells is a mine: a west one for true, an east one for false. Only a clue among them tells which of two.",
		rowsOf("******* ******* **?*?** ***5*6? **?*?** ******* *******")},
}

// The columns, in a selector, of the mine that makes its port true or false.
const (
	selectorRow   = 2
	selectorTrue  = 2
	selectorFalse = 4
)
