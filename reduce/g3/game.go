// Package g3 reduces Stockmeyer and Chandra's game G3 to generalized Quixo.
//
// In G3, player I owns the variables A and player II owns B. From a given
// assignment they take turns, I first, each flipping one variable of their own. I
// wins if AWIN holds after a move of II's, and II if BWIN holds after one of I's.
// Endless play is a draw.
//
// The plan is Mishiba and Takenaga's: a row for each variable, a column for each
// term, and every other move loses at once. The gadgets are our own.
// docs/reductions/quixo.md has the argument.
package g3

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tsume/tsume/internal/logic"
	"github.com/tsume/tsume/internal/textin"
	"github.com/tsume/tsume/quixo"
)

// A Game is an instance of G3. It never changes. Player I is [quixo.X], and II
// is [quixo.O].
type Game struct {
	title string
	names []string // those of A first
	owner []quixo.Mark
	start []bool
	wins  [quixo.O + 1][]term
}

type literal struct {
	variable int
	value    bool
}

// A term is a conjunction. The empty one is true.
type term []literal

// falseLiterals counts those that do not hold.
func (t term) falseLiterals(values []bool) (n int) {
	for _, l := range t {
		if values[l.variable] != l.value {
			n++
		}
	}
	return n
}

// holds reports whether the player's winning formula is true.
func (g *Game) holds(player quixo.Mark, values []bool) bool {
	return slices.ContainsFunc(g.wins[player], func(t term) bool { return t.falseLiterals(values) == 0 })
}

// variablesOf returns those that a player owns.
func (g *Game) variablesOf(player quixo.Mark) (own []int) {
	for v, owner := range g.owner {
		if owner == player {
			own = append(own, v)
		}
	}
	return own
}

var (
	players     = [...]quixo.Mark{quixo.X, quixo.O}
	playerNames = [...]string{quixo.X: "I", quixo.O: "II"}
	ownKeys     = [...]string{quixo.X: "A", quixo.O: "B"}
	winKeys     = [...]string{quixo.X: "AWIN", quixo.O: "BWIN"}
)

// Variables returns the names of the variables, those of A first.
func (g *Game) Variables() []string { return slices.Clone(g.names) }

// Title returns the input's title, if it had one.
func (g *Game) Title() string { return g.title }

func (g *Game) literalText(l literal) string {
	if l.value {
		return g.names[l.variable]
	}
	return "!" + g.names[l.variable]
}

func (g *Game) termText(t term) string {
	words := make([]string, len(t))
	for i, l := range t {
		words[i] = g.literalText(l)
	}
	return joinOr(words, " & ", "1")
}

func joinOr(words []string, separator, none string) string {
	if len(words) == 0 {
		return none
	}
	return strings.Join(words, separator)
}

func (g *Game) settings(variables []int, values []bool) string {
	words := make([]string, len(variables))
	for i, v := range variables {
		words[i] = g.names[v] + "=" + map[bool]string{false: "0", true: "1"}[values[v]]
	}
	return strings.Join(words, " ")
}

// String returns the game as the file that [Parse] reads.
func (g *Game) String() string {
	var b strings.Builder
	for _, p := range players {
		fmt.Fprintf(&b, "%s: %s\n", ownKeys[p], g.settings(g.variablesOf(p), g.start))
	}
	for _, p := range players {
		var terms []string
		for _, t := range g.wins[p] {
			terms = append(terms, g.termText(t))
		}
		fmt.Fprintf(&b, "%s: %s\n", winKeys[p], joinOr(terms, " | ", "0"))
	}
	return b.String()
}

// Parse reads the lines "A: a1=0 a2=1", "B: b1=0", "AWIN: a1 & !b1 | a2" and
// "BWIN: ...". The formulas are in disjunctive normal form; an empty one is false.
func Parse(data []byte) (*Game, error) {
	lines, err := logic.Lines(data)
	if err != nil {
		return nil, err
	}
	sections, err := logic.Sections(lines, "A", "B", "AWIN", "BWIN", "title")
	if err != nil {
		return nil, err
	}
	const form = `a game has four lines, as in "A: a=0 / B: b=0 / AWIN: a & b / BWIN: !a & b"`
	byKey := map[string]logic.Section{}
	for _, s := range sections {
		if s.Key.Text == "" && len(s.Lines) == 1 && len(sections) > 1 {
			s.Key.Text = "title"
		}
		if stray := s.Lines[len(s.Lines)-1]; s.Key.Text == "" || s.Is("title") && len(s.Lines) > 1 {
			return nil, stray.Errorf("this line has no key; %s", form)
		}
		byKey[strings.ToUpper(s.Key.Text)] = s
	}
	for _, key := range slices.Concat(ownKeys[quixo.X:], winKeys[quixo.X:]) {
		if _, found := byKey[key]; !found {
			return nil, textin.Errorf("the line %s is missing; %s", key, form)
		}
	}
	g, names := &Game{}, logic.NamesOf(nil)
	if title, found := byKey["TITLE"]; found {
		g.title = title.Lines[0].Text
	}
	for _, p := range players {
		if err := g.declare(p, byKey[ownKeys[p]], names); err != nil {
			return nil, err
		}
	}
	for _, p := range players {
		if g.wins[p], err = parseTerms(byKey[winKeys[p]].Lines, names); err != nil {
			return nil, err
		}
	}
	g.names = names.List
	return g, nil
}

func (g *Game) declare(player quixo.Mark, s logic.Section, names *logic.Names) error {
	settings, err := logic.Settings(s.Lines)
	if err != nil {
		return err
	}
	if len(settings) == 0 {
		return s.Key.Errorf("player %s needs a variable to flip; declare one, even if no formula has it", playerNames[player])
	}
	for _, setting := range settings {
		if _, err := names.Declare(setting.Name); err != nil {
			return err
		}
		if !setting.HasValue {
			return setting.Name.Errorf("%s has no value at the start; write %[1]s=0 or %[1]s=1", setting.Name.Text)
		}
		g.owner, g.start = append(g.owner, player), append(g.start, setting.Value)
	}
	return nil
}

func parseTerms(lines []textin.Line, names *logic.Names) ([]term, error) {
	if len(lines) == 1 && lines[0].Text == "" {
		return nil, nil
	}
	tree, err := logic.Parse(lines, names.Find)
	if err != nil {
		return nil, err
	}
	var terms []term
	for _, root := range operandsOf(tree, tree.Root(), logic.Or) {
		t, possible := term{}, true
		for _, i := range operandsOf(tree, root, logic.And) {
			n, value := tree[i], true
			for n.Op == logic.Not {
				n, value = tree[n.Left], !value
			}
			switch n.Op {
			case logic.Variable:
				t = append(t, literal{n.Left, value})
			case logic.Constant:
				possible = possible && (n.Left == 1) == value
			default:
				return nil, tree[i].Errorf("the formula is not in disjunctive normal form here; write terms joined by |, each of variables or negated variables joined by &")
			}
		}
		if possible {
			terms = append(terms, t)
		}
	}
	return terms, nil
}

// operandsOf returns, from the left, the nodes that op joins into the given one.
func operandsOf(tree logic.Tree, root int, op logic.Op) (operands []int) {
	for stack := []int{root}; len(stack) > 0; {
		i := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; tree[i].Op == op {
			stack = append(stack, tree[i].Right, tree[i].Left)
		} else {
			operands = append(operands, i)
		}
	}
	return operands
}

// A Line is a play of G3: the variables that are flipped, by I and II in turn,
// as indices into [Game.Variables].
type Line []int

// maxLine is the most flips that a line may have when it is read.
const maxLine = 1 << 16

// ParseLine reads the names of the flipped variables, such as "a1 b1 a2".
func (g *Game) ParseLine(data []byte) (Line, error) {
	lines, err := logic.Lines(data)
	if err != nil {
		return nil, err
	}
	line, names := Line{}, logic.NamesOf(g.names)
	err = logic.Words(lines, func(word textin.Line) error {
		if len(line) == maxLine {
			return word.Errorf("the line has more than the limit of %d flips", maxLine)
		}
		v, err := names.Find(word)
		line = append(line, v)
		return err
	})
	if err != nil {
		return nil, err
	}
	return line, nil
}

// Names returns the names of a line's variables.
func (g *Game) Names(line Line) []string {
	names := make([]string, len(line))
	for i, v := range line {
		names[i] = g.names[v]
	}
	return names
}
