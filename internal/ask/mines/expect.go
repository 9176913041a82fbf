package mines

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tsume/tsume/internal/textin"
)

// A condition is a formula over the values of the ports.
type condition = func(values []bool) bool

const (
	operators           = "=|^&" // the loosest first
	maxExpectationBytes = 1 << 14
)

// parseExpectations returns the condition that all the formulas hold, or nil if
// there are none.
func parseExpectations(formulas, names []string) (all condition, err error) {
	for _, formula := range formulas {
		p := expectParser{textin.FlagValue("expect", formula), names}
		if len(formula) > maxExpectationBytes {
			return nil, p.rest.Errorf("the formula is longer than the limit of %d bytes", maxExpectationBytes)
		}
		c, err := p.binary(0)
		if err == nil && p.rest.Text != "" {
			err = p.rest.Errorf("expected one of & ^ | = or the end of the formula")
		}
		if err != nil {
			return nil, err
		}
		if all != nil {
			c = combine('&', all, c)
		}
		all = c
	}
	return all, nil
}

func combine(operator byte, a, b condition) condition {
	return func(values []bool) bool {
		x, y := a(values), b(values)
		return [...]bool{x == y, x || y, x != y, x && y}[strings.IndexByte(operators, operator)]
	}
}

type expectParser struct {
	rest  textin.Line
	names []string
}

func (p *expectParser) take(token string) bool {
	found := strings.HasPrefix(p.rest.Text, token)
	if found {
		p.rest = p.rest.Slice(len(token), len(p.rest.Text)).Trim()
	}
	return found
}

func (p *expectParser) binary(level int) (condition, error) {
	if level == len(operators) {
		return p.operand()
	}
	left, err := p.binary(level + 1)
	for n := 0; err == nil && strings.HasPrefix(p.rest.Text, operators[level:level+1]); n++ {
		if operators[level] == '=' && n > 0 {
			return nil, p.rest.Errorf("a second = could be read in two ways; give each equation its own --expect")
		}
		p.take(operators[level : level+1])
		var right condition
		right, err = p.binary(level + 1)
		left = combine(operators[level], left, right)
	}
	return left, err
}

func (p *expectParser) operand() (condition, error) {
	switch {
	case p.take("!"):
		c, err := p.operand()
		return func(values []bool) bool { return !c(values) }, err
	case p.take("("):
		c, err := p.binary(0)
		if err == nil && !p.take(")") {
			err = p.rest.Errorf("expected a closing parenthesis")
		}
		return c, err
	}
	after := strings.TrimLeftFunc(p.rest.Text, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) })
	name := strings.TrimSuffix(p.rest.Text, after)
	port := slices.Index(p.names, name)
	if port < 0 && name != "0" && name != "1" {
		return nil, p.rest.Errorf("expected a port (%s), 0, 1, ! or a parenthesis", strings.Join(p.names, ", "))
	}
	p.take(name)
	return func(values []bool) bool { return name == "1" || port >= 0 && values[port] }, nil
}
