// Package logic reads Boolean formulas, with the headers and assignments that go
// with them.
package logic

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tsume/tsume/internal/textin"
)

// Limits on a formula.
const (
	MaxNodes = 1 << 20 // variables' occurrences, constants and operators
	MaxDepth = 1000    // of parentheses and negations
)

// An Op is the kind of a node.
type Op uint8

// The kinds. The binary ones are in the order of how tightly they bind.
const (
	Variable Op = iota
	Constant
	Not
	And
	Xor
	Or
)

// A Node is one symbol of a formula. Left and Right are the indices of its
// operands; in a leaf, Left is the variable's index or the constant's value.
type Node struct {
	Op           Op
	Left, Right  int
	Line, Column int
}

// Errorf returns an input error at the node's symbol.
func (n Node) Errorf(format string, args ...any) error {
	return textin.Line{Number: n.Line, Column: n.Column}.Errorf(format, args...)
}

// A Tree is a formula in postfix order: operands come before their operator.
type Tree []Node

// Add appends a node, and returns its index.
func (t *Tree) Add(n Node) int {
	*t = append(*t, n)
	return len(*t) - 1
}

// Root returns the index of the whole formula.
func (t Tree) Root() int { return len(t) - 1 }

// Value returns the formula's value under an assignment.
func (t Tree) Value(variables []bool) bool {
	values := make([]bool, len(t))
	for i, n := range t {
		switch n.Op {
		case Variable:
			values[i] = variables[n.Left]
		case Constant:
			values[i] = n.Left == 1
		case Not:
			values[i] = !values[n.Left]
		case And:
			values[i] = values[n.Left] && values[n.Right]
		case Xor:
			values[i] = values[n.Left] != values[n.Right]
		case Or:
			values[i] = values[n.Left] || values[n.Right]
		}
	}
	return values[t.Root()]
}

// Text writes the formula so that Parse gives the same tree.
func (t Tree) Text(names []string) string {
	var b strings.Builder
	var write func(i int, loosest Op)
	write = func(i int, loosest Op) {
		n := t[i]
		if n.Op > loosest {
			b.WriteByte('(')
			defer b.WriteByte(')')
		}
		switch n.Op {
		case Variable:
			b.WriteString(names[n.Left])
		case Constant:
			b.WriteByte(byte('0' + n.Left))
		case Not:
			b.WriteByte('!')
			write(n.Left, Not)
		default:
			write(n.Left, n.Op)
			b.WriteString([]string{And: " & ", Xor: " ^ ", Or: " | "}[n.Op])
			write(n.Right, n.Op-1)
		}
	}
	write(t.Root(), Or)
	return b.String()
}

var (
	operators = map[string]Op{
		"!": Not, "~": Not, "¬": Not, "&": And, "&&": And, "∧": And, "^": Xor, "⊕": Xor, "|": Or, "||": Or, "∨": Or,
	}
	constants = map[string]int{"0": 0, "false": 0, "1": 1, "true": 1}
)

func inName(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_' || r == '\'' }

// IsName reports whether a word can name a variable.
func IsName(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	_, isConstant := constants[strings.ToLower(word)]
	return word != "" && (unicode.IsLetter(first) || first == '_') && !isConstant && strings.TrimFunc(word, inName) == ""
}

type parser struct {
	rest     textin.Line
	lines    []textin.Line
	token    textin.Line // empty at the end
	tree     Tree
	variable func(name textin.Line) (int, error)
}

// Parse reads a formula that runs over one or more lines. variable gives the
// index of a name, or refuses it.
func Parse(lines []textin.Line, variable func(name textin.Line) (int, error)) (Tree, error) {
	p := parser{rest: lines[0], lines: lines[1:], variable: variable}
	p.next()
	if _, err := p.binary(Or, 0); err != nil {
		return nil, err
	}
	switch p.token.Text {
	case "":
		return p.tree, nil
	case ")":
		return nil, p.token.Errorf("this ) closes nothing")
	}
	return nil, p.noOperator()
}

func (p *parser) noOperator() error {
	return p.token.Errorf("%s stands where an operator should: & (and), | (or) or ^ (exclusive or)", textin.Quote(p.token.Text))
}

func (p *parser) next() {
	for p.rest = p.rest.Trim(); p.rest.Text == "" && len(p.lines) > 0; p.lines = p.lines[1:] {
		p.rest = p.lines[0].Trim()
	}
	text := p.rest.Text
	end := len(text) - len(strings.TrimLeftFunc(text, inName))
	if strings.HasPrefix(text, "&&") || strings.HasPrefix(text, "||") {
		end = 2
	} else if end == 0 {
		_, end = utf8.DecodeRuneInString(text)
	}
	p.token, p.rest = p.rest.Slice(0, end), p.rest.Slice(end, len(text))
}

func (p *parser) add(at textin.Line, op Op, left, right int) (int, error) {
	if len(p.tree) == MaxNodes {
		return 0, at.Errorf("the formula has more than the limit of %d symbols", MaxNodes)
	}
	return p.tree.Add(Node{op, left, right, at.Number, at.Column}), nil
}

// binary reads operands that op joins.
func (p *parser) binary(op Op, depth int) (int, error) {
	if op == Not {
		return p.operand(depth)
	}
	left, err := p.binary(op-1, depth)
	for err == nil && operators[p.token.Text] == op {
		at, right := p.token, 0
		p.next()
		if right, err = p.binary(op-1, depth); err == nil {
			left, err = p.add(at, op, left, right)
		}
	}
	return left, err
}

func (p *parser) operand(depth int) (int, error) {
	at := p.token
	if depth > MaxDepth {
		return 0, at.Errorf("the formula is nested more than the limit of %d deep", MaxDepth)
	}
	p.next()
	value, isConstant := constants[strings.ToLower(at.Text)]
	switch {
	case isConstant:
		return p.add(at, Constant, value, 0)
	case IsName(at.Text):
		index, err := p.variable(at)
		if err != nil {
			return 0, err
		}
		return p.add(at, Variable, index, 0)
	case operators[at.Text] == Not:
		inner, err := p.operand(depth + 1)
		if err != nil {
			return 0, err
		}
		return p.add(at, Not, inner, 0)
	case at.Text == "(":
		inner, err := p.binary(Or, depth+1)
		switch {
		case err != nil:
			return 0, err
		case p.token.Text == "":
			return 0, at.Errorf("this ( is never closed")
		case p.token.Text != ")":
			return 0, p.noOperator()
		}
		p.next()
		return inner, nil
	case at.Text == "":
		return 0, at.Errorf("the formula ends where a variable should come")
	}
	return 0, at.Errorf("%s stands where a variable should; a name starts with a letter, and ! negates", textin.Quote(at.Text))
}
