package clues

import (
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/mines"
	"github.com/tsume/tsume/mines/odds"
)

// Tiles of 7x7 cells, which share their edges.
const (
	wireTile  = "******* **7*7** **???** ?7***7? ******* ******* *******"
	notTile   = "******* ******* ******* ?7?7?7? ******* ******* *******"
	bendTile  = "******* ******* ******* ?****** *6?**** **6**** ***?***"
	splitTile = "***?*** ***7*** ****?7* ******? ****?7* ***7*** ***?***"
	orTile    = "***?*** *?5*5?* *4*?*5* ??5*6?? **?*?** ******* *******"
	crossTile = "***?*** **?44?* **4?2?* ?43?34? *?2?3** *?43?** ***?***"
	trueTile  = "******* ******* ******* ?8***** ******* ******* *******"
)

// circuit returns a board with a solution for each model of a random formula in
// 3-CNF, and the models. Each variable is a column; each literal taps it and
// runs east, across the other columns, into its clause's gates.
func circuit(r *rand.Rand, vars, clauses int) (b mines.Board, models []uint) {
	const pitch = 6
	b = mines.New(3*clauses*pitch+1, (vars+4)*pitch+1, mines.Mine)
	put := func(row, col int, tile string, transposed bool) {
		for i, c := range []mines.Cell(strings.ReplaceAll(tile, " ", "")) {
			y, x := i/7, i%7
			if transposed {
				y, x = x, y
			}
			if c != mines.Mine {
				b.Cells[(row*pitch+y)*b.Cols+col*pitch+x] = c
			}
		}
	}
	for set := range uint(1) << vars {
		models = append(models, set)
	}
	gates := [3][]string{{bendTile}, {orTile, bendTile}, {wireTile, orTile, trueTile}}
	for clause := range clauses {
		var mask, falsifying uint
		for i, v := range r.Perm(vars)[:3] {
			row, negated := 3*clause+i, r.IntN(2)
			mask, falsifying = mask|1<<v, falsifying|uint(negated)<<v
			for col := range vars {
				put(row, col, [3]string{wireTile, splitTile, crossTile}[bit(col >= v)+bit(col > v)], col < v)
			}
			for col, tile := range append([]string{[2]string{wireTile, notTile}[negated]}, gates[i]...) {
				put(row, vars+col, tile, false)
			}
		}
		models = slices.DeleteFunc(models, func(set uint) bool { return set&mask == falsifying })
	}
	return b, models
}

func TestCircuitsMatchTheirFormulas(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	for range rounds(5) {
		vars := 3 + r.IntN(7)*bit(!testing.Short())
		b, models := circuit(r, vars, vars*(2+r.IntN(4)))
		if n, err := odds.Count(t.Context(), b, tsume.Options{}); err != nil || n.Int64() != int64(len(models)) {
			t.Fatalf("count %v, %v; want %d\n%v", n, err, len(models), b)
		}
		checkSolve(t, b, len(models))
		if len(models) == 0 {
			continue
		}
		checkOddsOfCircuit(t, r, b)
		// Clues on the variables will do, though others may do better.
		most := vars
		for _, m := range models {
			for clues := range uint(1) << vars {
				if !slices.ContainsFunc(models, func(o uint) bool { return o != m && (o^m)&clues == 0 }) {
					most = min(most, bits.OnesCount(clues))
				}
			}
		}
		result, err := Fewest(t.Context(), b, AnyClues, tsume.Options{})
		if n, proved := result.Minimum(); err != nil || !proved || n > most {
			t.Fatalf("%d clues, %v; want at most %d\n%v", n, err, most, b)
		}
		checkClues(t, b, AnyClues, result)
	}
}

// checkOddsOfCircuit gives a circuit a sea and a total, and holds a cell's odds
// to the count with that cell made a mine.
func checkOddsOfCircuit(t *testing.T, r *rand.Rand, b mines.Board) {
	v, _ := Solve(t.Context(), b, tsume.Options{})
	b = b.Clone()
	b.Total, b.HasTotal = v.Solution.Count(mines.Mine), true
	checkSolve(t, b, solutions(t, b))
	b.Rows, b.Total = b.Rows+2, b.Total+5
	b.Cells = slices.Concat(b.Cells, slices.Repeat([]mines.Cell{mines.Safe}, b.Cols), slices.Repeat([]mines.Cell{mines.Unknown}, b.Cols))
	o, err := odds.AnalyzeExactly(t.Context(), b, tsume.Options{})
	if err != nil {
		t.Fatal(err)
	}
	cell := r.IntN(len(b.Cells))
	for b.Cells[cell] != mines.Unknown {
		cell++
	}
	b.Cells[cell] = mines.Mine
	if n, err := odds.Count(t.Context(), b, tsume.Options{}); err != nil || o.Fraction[cell].Cmp(new(big.Rat).SetFrac(n, o.Count)) != 0 {
		t.Fatalf("cell %v has %v, but %v of %v solutions (%v)\n%v", b.Pos(cell), o.Fraction[cell], n, o.Count, err, b)
	}
}
