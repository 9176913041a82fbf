package nazo

// Building a puzzle backwards. A script lists what each step of the winning
// chain pops. From the last step to the first, its puyos are pushed into the
// field at random until one step of the rules takes just them out again. Then
// the pairs are lifted off the top.

import (
	"slices"

	"github.com/tsume/tsume/internal/puyobits"
	"github.com/tsume/tsume/puyo"
)

const (
	triesPerStep   = 150
	triesPerScript = 1200
	triesToLift    = 40
)

// A scriptStep is what one step of a chain pops.
type scriptStep struct {
	groups  []scriptGroup
	garbage int
}

type scriptGroup struct {
	color puyo.Cell
	size  int
}

// plant returns a sound puzzle that has a solution, or fails.
func (a *attempt) plant() (puyo.Puzzle, bool) {
	a.work += workPerChange
	script := a.script()
	fields := []puyo.Field{a.leftovers(script)} // after the last step, and before each one from there back
	for tries, failed := 0, 0; len(fields) <= len(script); tries++ {
		if tries == triesPerScript*len(script)/4+triesPerStep {
			return puyo.Puzzle{}, false
		}
		a.work += workPerChange
		if f, ok := a.unpop(fields[len(fields)-1], script[len(script)-len(fields)]); ok {
			fields, failed = append(fields, f), 0
		} else if failed++; failed == triesPerStep {
			fields, failed = fields[:max(1, len(fields)-1-a.rng.IntN(3))], 0
		}
	}
	for range triesToLift {
		a.work += workPerChange * int64(1+a.Length/2)
		if p, moves := a.lift(fields[len(script)]); moves != nil && a.isSound(p) && compile(p).isSolution(moves, &a.trace) {
			return p, true
		}
	}
	return puyo.Puzzle{}, false
}

// script returns random steps that are likely to meet the goal.
func (a *attempt) script() []scriptStep {
	g := a.Goal
	steps := (a.Length+1)/2 + a.rng.IntN(a.Length+3)
	colors := slices.Clone(a.palette)
	a.rng.Shuffle(len(colors), func(i, j int) { colors[i], colors[j] = colors[j], colors[i] })
	switch g.Measure {
	case puyo.ChainLength:
		steps = g.N
	case puyo.TotalColors:
		steps, colors = max(steps, g.N), colors[:g.N]
	case puyo.TotalPuyos:
		if g.Class == puyo.All || g.Class == puyo.Colored {
			steps = 0
		}
	}
	if g.Measure != puyo.ChainLength && g.Measure != puyo.TotalColors && a.rng.IntN(2) == 0 {
		steps = a.rng.IntN(steps + 1)
	}
	if others := slices.DeleteFunc(slices.Clone(colors), func(c puyo.Cell) bool { return puyo.Class(c) == g.Class }); g.Measure == puyo.TotalPuyos {
		if colors = others; len(colors) == 0 {
			steps = 0
		}
	}
	script := make([]scriptStep, steps)
	for i := range script {
		color := colors[i%len(colors)]
		if i >= len(colors) {
			color = colors[a.rng.IntN(len(colors))]
		}
		script[i].groups = []scriptGroup{{color, puyo.PopSize}}
	}
	a.rng.Shuffle(len(script), func(i, j int) { script[i], script[j] = script[j], script[i] })
	return a.complete(a.addMeasured(script))
}

// addMeasured adds to a script the steps that the goal counts.
func (a *attempt) addMeasured(script []scriptStep) []scriptStep {
	g := a.Goal
	color := func() puyo.Cell {
		if c := puyo.Cell(g.Class); c.IsColor() {
			return c
		}
		return a.color()
	}
	var step scriptStep
	switch {
	case g.Measure == puyo.StepColors:
		for _, i := range a.rng.Perm(len(a.palette))[:g.N] {
			step.groups = append(step.groups, scriptGroup{a.palette[i], puyo.PopSize})
		}
	case g.Measure == puyo.StepGroups:
		for range g.N {
			step.groups = append(step.groups, scriptGroup{color(), puyo.PopSize})
		}
	case g.Measure == puyo.GroupSize:
		step.groups = []scriptGroup{{color(), max(g.N, puyo.PopSize)}}
	case g.Measure == puyo.StepPuyos && g.Class == puyo.AnyGarbage:
		step.garbage = g.N
		for range 1 + a.rng.IntN(1+g.N/5) {
			step.groups = append(step.groups, scriptGroup{color(), puyo.PopSize + a.rng.IntN(1+g.N/4)})
		}
	case g.Measure == puyo.StepPuyos:
		for _, size := range a.split(g.N, 1+a.rng.IntN(max(g.N/puyo.PopSize, 1))) {
			step.groups = append(step.groups, scriptGroup{color(), size})
		}
	case g.Measure == puyo.TotalPuyos && g.Class != puyo.AnyGarbage:
		for _, size := range a.split(g.N, max(g.N/puyo.PopSize-a.rng.IntN(2), 1)) {
			script = slices.Insert(script, a.rng.IntN(len(script)+1), scriptStep{groups: []scriptGroup{{color(), size}}})
		}
	}
	if step.groups == nil && len(script) == 0 {
		step.groups = []scriptGroup{{color(), puyo.PopSize}}
	}
	if step.groups != nil {
		script = append(script, step) // last, so that all of the chain is needed
	}
	if g.Measure == puyo.TotalPuyos && g.Class == puyo.AnyGarbage {
		for range g.N {
			script[a.rng.IntN(len(script))].garbage++
		}
	}
	return script
}

// split returns random sizes of groups that add up to total, or to as little more as they can.
func (a *attempt) split(total, groups int) []int {
	sizes := slices.Repeat([]int{puyo.PopSize}, groups)
	for range total - groups*puyo.PopSize {
		sizes[a.rng.IntN(groups)]++
	}
	return sizes
}

// complete adds what a script lacks: everything that must be cleared, and, where
// the goal does not count them, enough puyos for the pairs.
func (a *attempt) complete(script []scriptStep) []scriptStep {
	g := a.Goal
	some := func() *scriptStep { return &script[a.rng.IntN(len(script))] }
	for _, c := range a.palette {
		if step := some(); g.Clear.Has(c) && !pops(script, c) {
			step.groups = append(step.groups, scriptGroup{c, puyo.PopSize})
		}
	}
	// One colour can chain only with garbage to part its groups.
	if g.Clear == puyo.AnyGarbage || a.Colors == 1 && len(script) > 1 && !g.Class.Has(puyo.Garbage) {
		for range 1 + a.rng.IntN(2*len(script)) {
			some().garbage++
		}
	}
	if g.Measure == puyo.ChainLength {
		for range 2*a.Length + a.rng.IntN(3) - puyo.PopSize*len(script) {
			some().groups[0].size++
		}
	}
	return script
}

func pops(script []scriptStep, c puyo.Cell) bool {
	return slices.ContainsFunc(script, func(s scriptStep) bool {
		return slices.ContainsFunc(s.groups, func(g scriptGroup) bool { return g.color == c })
	})
}

// leftovers returns a field to be left after the chain: it has the colours that
// never pop, and sometimes a few more puyos for the chain to stand on.
func (a *attempt) leftovers(script []scriptStep) puyo.Field {
	f := make(puyo.Field, puyo.TsuWidth)
	extra := a.rng.IntN(3) == 0 && len(script) < puyobits.MaxChain-3
	for _, c := range a.palette {
		n := 0
		if extra && !a.Goal.Clear.Has(c) {
			n = a.rng.IntN(3)
		}
		if !pops(script, c) {
			n++
		}
		for range n {
			x := a.rng.IntN(puyo.TsuWidth)
			f[x] = slices.Insert(f[x], a.rng.IntN(len(f[x])+1), c)
		}
	}
	return f
}

// unpop tries once to make a field from which one step pops what is given, and leaves after.
func (a *attempt) unpop(after puyo.Field, step scriptStep) (puyo.Field, bool) {
	var added [puyo.TsuWidth][puyo.TsuVisible]puyo.Cell
	var heights [puyo.TsuWidth]int
	for x, column := range after {
		heights[x] = len(column)
	}
	var cells []puyo.Pos
	// add puts a puyo beside one of some cells, or anywhere if there are none.
	add := func(c puyo.Cell, beside []puyo.Pos) bool {
		const tries = 12
		for range tries {
			p := puyo.Pos{X: a.rng.IntN(puyo.TsuWidth)}
			if p.Y = a.rng.IntN(heights[p.X] + 1); len(beside) > 0 {
				p = beside[a.rng.IntN(len(beside))].Neighbors()[a.rng.IntN(4)]
			}
			if p.X >= 0 && p.X < puyo.TsuWidth && p.Y >= 0 && p.Y <= heights[p.X] && p.Y < puyo.TsuVisible &&
				heights[p.X] < puyo.TsuHeight && added[p.X][p.Y] == 0 {
				added[p.X][p.Y], cells = c, append(cells, p)
				heights[p.X]++
				return true
			}
		}
		return false
	}
	for _, g := range step.groups {
		for start := len(cells); len(cells) < start+g.size; {
			if !add(g.color, cells[start:]) {
				return nil, false
			}
		}
	}
	for colored := len(cells); len(cells) < colored+step.garbage; {
		if !add(puyo.Garbage, cells[:colored]) {
			return nil, false
		}
	}
	var storage [puyo.TsuWidth][puyo.TsuHeight]puyo.Cell
	before := make(puyo.Field, puyo.TsuWidth)
	for x, rest := range after {
		before[x] = storage[x][:heights[x]]
		for y := range before[x] {
			if y < puyo.TsuVisible && added[x][y] != 0 {
				before[x][y] = added[x][y]
			} else {
				before[x][y], rest = rest[0], rest[1:]
			}
		}
	}
	f := puyobits.FromRules(before)
	if a.trace.Resolve(&f, false) == 0 || a.trace[1].Field != puyobits.FromRules(after) {
		return nil, false
	}
	return before.Clone(), true
}

// lift takes random pairs off the top of a field, the last pair first. It
// returns the puzzle that is left and its moves, or no moves if it gets stuck.
func (a *attempt) lift(f puyo.Field) (puyo.Puzzle, []puyo.Move) {
	p := puyo.Puzzle{Field: slices.Clone(f), Goal: a.Goal, Pieces: make([]puyo.Piece, a.Length)}
	moves := make([]puyo.Move, a.Length)
	top := func(x, depth int) puyo.Cell { return p.Field.At(puyo.Pos{X: x, Y: len(p.Field[x]) - 1 - depth}) }
	for i := a.Length - 1; i >= 0; i-- {
		var choices []puyo.Move
		for x := range puyo.TsuWidth {
			if top(x, 0).IsColor() && top(x, 1).IsColor() {
				choices = append(choices, puyo.Move{Column: x, Side: puyo.Above})
			}
			if x+1 < puyo.TsuWidth && top(x, 0).IsColor() && top(x+1, 0).IsColor() {
				choices = append(choices, puyo.Move{Column: x, Side: puyo.Right})
			}
		}
		if choices == nil {
			return p, nil
		}
		m := choices[a.rng.IntN(len(choices))]
		take := func(x int) puyo.Cell {
			c := top(x, 0)
			p.Field[x] = p.Field[x][:len(p.Field[x])-1]
			return c
		}
		p.Pieces[i].Satellite = take(m.SatelliteColumn())
		p.Pieces[i].Pivot, moves[i] = take(m.Column), m
	}
	return p, moves
}
