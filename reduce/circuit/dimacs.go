package circuit

import (
	"strconv"
	"strings"

	"github.com/tsume/tsume/internal/logic"
	"github.com/tsume/tsume/internal/textin"
)

// dimacsPrefix and its number are the name of a DIMACS variable.
const dimacsPrefix = "x"

func isProblemLine(l textin.Line) bool {
	rest, found := strings.CutPrefix(strings.ToLower(l.Text[:min(len(l.Text), 40)]), "p")
	words := strings.Fields(strings.ReplaceAll(rest, ",", " "))
	return found && len(words) > 0 && words[0] == "cnf" && !strings.HasPrefix(rest, "cnf")
}

// A cnf is a DIMACS file being read. Its tree's variables are their numbers, until the end.
type cnf struct {
	header             textin.Line
	variables, clauses int
	outer              []int
	listed             map[int]bool
	tree               logic.Tree
	read               int // clauses
	all, clause        int // their roots, or none
}

const none = -1

func (f *Formula) readDIMACS(lines []textin.Line) error {
	c := cnf{all: none, clause: none}
	for _, line := range lines {
		var err error
		switch first := line.Text[0] | ' '; {
		case first == '%': // the end mark of SATLIB's files
			return c.finish(f)
		case first == 'c':
		case isProblemLine(line):
			err = c.readHeader(line)
		case c.header.Text == "":
			err = line.Errorf(`only comments may come before the line "p cnf"`)
		case first == 'a':
			err = line.Errorf("no variable is universal here; the line e lists X, and the other variables are Y")
		case first == 'e' && !f.unique:
			err = line.Errorf("a line e belongs to UQSAT, not to SAT")
		case first == 'e':
			err = c.readOuter(line)
		default:
			err = logic.Words([]textin.Line{line}, c.readLiteral)
		}
		if err != nil {
			return err
		}
	}
	return c.finish(f)
}

func (c *cnf) readHeader(line textin.Line) (err error) {
	if c.header.Text != "" {
		return line.Errorf(`the line "p cnf" is repeated`)
	}
	const longest = 100
	words := line.Slice(0, min(len(line.Text), longest)).Fields()
	if c.header = line; len(words) != 4 {
		return line.Errorf(`this line must be "p cnf VARIABLES CLAUSES"; in an argument, put a / after it`)
	}
	if c.variables, err = words[2].Int("the number of variables", 0, logic.MaxVariables); err == nil {
		c.clauses, err = words[3].Int("the number of clauses", 0, logic.MaxNodes)
	}
	return err
}

func (c *cnf) literal(word textin.Line) (int, error) {
	n, err := strconv.Atoi(word.Text)
	switch {
	case err != nil:
		return 0, word.Errorf("%s is not a literal, which is a whole number", textin.Quote(word.Text))
	case n > c.variables || n < -c.variables:
		return 0, word.Errorf(`the variable of %d is not declared: the line "p cnf" says that there are %d`, n, c.variables)
	}
	return n, nil
}

func (c *cnf) readOuter(line textin.Line) error {
	if c.listed != nil {
		return line.Errorf("there must be just one line e, which lists X; the other variables are Y")
	}
	c.listed = map[int]bool{}
	return logic.Words([]textin.Line{line.Slice(1, len(line.Text))}, func(word textin.Line) error {
		n, err := c.literal(word)
		switch {
		case err != nil:
			return err
		case n < 0 || c.listed[n] || c.listed[0]:
			return word.Errorf("the line e lists each variable of X once, without a sign, and ends with 0")
		case n > 0:
			c.outer = append(c.outer, n)
		}
		c.listed[n] = true
		return nil
	})
}

func (c *cnf) readLiteral(word textin.Line) error {
	n, err := c.literal(word)
	switch {
	case err != nil:
		return err
	case len(c.tree) >= logic.MaxNodes:
		return word.Errorf("the formula has more than the limit of %d symbols", logic.MaxNodes)
	case n == 0:
		c.endClause()
		return nil
	}
	leaf := c.tree.Add(logic.Node{Op: logic.Variable, Left: max(n, -n)})
	if n < 0 {
		leaf = c.tree.Add(logic.Node{Op: logic.Not, Left: leaf})
	}
	c.clause = c.join(logic.Or, c.clause, leaf)
	return nil
}

func (c *cnf) join(op logic.Op, left, right int) int {
	if left == none {
		return right
	}
	return c.tree.Add(logic.Node{Op: op, Left: left, Right: right})
}

func (c *cnf) endClause() {
	if c.clause == none {
		c.clause = c.tree.Add(logic.Node{Op: logic.Constant, Left: 0})
	}
	c.all, c.clause = c.join(logic.And, c.all, c.clause), none
	c.read++
}

// finish checks the counts, and renumbers the variables with X first.
func (c *cnf) finish(f *Formula) error {
	if c.clause != none {
		c.endClause()
	}
	switch {
	case c.header.Text == "":
		return textin.Errorf(`the line "p cnf" comes after the end mark %%`)
	case c.read != c.clauses:
		return c.header.Errorf("this line says that there are %d clauses, and there are %d; each ends with 0", c.clauses, c.read)
	case f.unique && c.listed == nil:
		return c.header.Errorf(`the line that lists X is missing; write it after this one, as in "e 1 2 0"`)
	case c.all == none:
		c.tree.Add(logic.Node{Op: logic.Constant, Left: 1})
	}
	order, index := c.outer, make([]int, c.variables+1)
	for n := 1; n <= c.variables; n++ {
		if !c.listed[n] {
			order = append(order, n)
		}
	}
	for i, n := range order {
		index[n], f.names = i, append(f.names, dimacsPrefix+strconv.Itoa(n))
	}
	for i, n := range c.tree {
		if n.Op == logic.Variable {
			c.tree[i].Left = index[n.Left]
		}
	}
	f.tree, f.outer = c.tree, len(c.outer)
	return nil
}
