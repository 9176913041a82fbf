package logic

import (
	"slices"
	"strings"

	"github.com/tsume/tsume/internal/textin"
)

// MaxVariables is the most variables that an input may have.
const MaxVariables = 1 << 16

// Lines returns the lines of an input that are not blank. In an input of one
// line, "/" or ";" starts a new one.
func Lines(data []byte) ([]textin.Line, error) {
	lines, err := textin.Lines(data)
	if len(lines) == 1 {
		if strings.Count(lines[0].Text, "/")+strings.Count(lines[0].Text, ";") > MaxNodes {
			return nil, lines[0].Errorf("the input has more than the limit of %d lines", MaxNodes)
		}
		lines = lines[0].FieldsFunc(func(r rune) bool { return r == '/' || r == ';' })
	}
	for i, line := range lines {
		lines[i] = line.Trim()
	}
	return slices.DeleteFunc(lines, func(l textin.Line) bool { return l.Text == "" }), err
}

// A Section is a line "key: value" and the lines without a key that follow it.
type Section struct {
	Key   textin.Line // as it was typed; empty for the lines before any key
	Lines []textin.Line
}

// Is reports whether the section has that key, in either case.
func (s Section) Is(key string) bool { return strings.EqualFold(s.Key.Text, key) }

// Sections groups lines under their keys, and refuses an unknown or repeated key.
func Sections(lines []textin.Line, keys ...string) ([]Section, error) {
	var sections []Section
	for _, line := range lines {
		key, value, found := line.Cut(":")
		if !found {
			if sections == nil {
				sections = []Section{{}}
			}
			last := &sections[len(sections)-1]
			last.Lines = append(last.Lines, line)
			continue
		}
		s := Section{key.Trim(), []textin.Line{value.Trim()}}
		if !slices.ContainsFunc(keys, s.Is) {
			return nil, key.Errorf("unknown key %s; the keys are: %s", textin.Quote(s.Key.Text), strings.Join(keys, ", "))
		}
		if slices.ContainsFunc(sections, func(earlier Section) bool { return earlier.Is(s.Key.Text) }) {
			return nil, key.Errorf("the key %q is repeated", s.Key.Text)
		}
		sections = append(sections, s)
	}
	return sections, nil
}

// Names numbers variables in the order in which they come.
type Names struct {
	List  []string
	index map[string]int
}

// NamesOf returns the names of a list without repeats.
func NamesOf(list []string) *Names {
	n := &Names{List: list, index: map[string]int{}}
	for i, name := range list {
		n.index[name] = i
	}
	return n
}

// Declare adds a name that must be new.
func (n *Names) Declare(name textin.Line) (int, error) {
	_, repeated := n.index[name.Text]
	switch {
	case !IsName(name.Text):
		return 0, name.Errorf("%s is not a variable's name, which is a letter and then letters, digits or _", textin.Quote(name.Text))
	case repeated:
		return 0, name.Errorf("the variable %s is declared twice", textin.Quote(name.Text))
	case len(n.List) == MaxVariables:
		return 0, name.Errorf("there are more than the limit of %d variables", MaxVariables)
	}
	n.index[name.Text], n.List = len(n.List), append(n.List, name.Text)
	return len(n.List) - 1, nil
}

// Use returns the index of a name, and declares it if it is new.
func (n *Names) Use(name textin.Line) (int, error) {
	if i, found := n.index[name.Text]; found {
		return i, nil
	}
	return n.Declare(name)
}

// Find returns the index of a name that must be declared.
func (n *Names) Find(name textin.Line) (int, error) {
	if i, found := n.index[name.Text]; found {
		return i, nil
	}
	const shown = 8
	known := strings.Join(n.List[:min(len(n.List), shown)], " ")
	if len(n.List) > shown {
		known += " ..."
	}
	return 0, name.Errorf("the variable %s is not declared; the variables are: %s", textin.Quote(name.Text), known)
}

// Words yields the words of a list to visit, and stops at its first error.
// Spaces and commas separate words, and so does the punctuation of JSON. An "="
// is a word of its own, and so is a ":", which stands for it.
func Words(lines []textin.Line, visit func(word textin.Line) error) error {
	const separators, signs = " \t,;{}[]\"", "=:"
	for _, rest := range lines {
		for {
			rest = rest.Slice(len(rest.Text)-len(strings.TrimLeft(rest.Text, separators)), len(rest.Text))
			if rest.Text == "" {
				break
			}
			end := strings.IndexAny(rest.Text, separators+signs)
			if end < 0 {
				end = len(rest.Text)
			}
			word := rest.Slice(0, max(end, 1))
			if end == 0 {
				word.Text = "="
			}
			if err := visit(word); err != nil {
				return err
			}
			rest = rest.Slice(len(word.Text), len(rest.Text))
		}
	}
	return nil
}

// A Setting is a word of a list, with the value that "=" gave it, if any.
type Setting struct {
	Name            textin.Line
	Value, HasValue bool
}

// Settings reads a list such as "a=1 b = false c".
func Settings(lines []textin.Line) ([]Setting, error) {
	var list []Setting
	var sign *textin.Line // that awaits its value
	err := Words(lines, func(word textin.Line) error {
		value, isValue := constants[strings.ToLower(word.Text)]
		switch last := len(list) - 1; {
		case sign != nil && !isValue:
			return word.Errorf("a value is 0 or 1, not %s", textin.Quote(word.Text))
		case sign != nil:
			list[last].Value, list[last].HasValue, sign = value == 1, true, nil
		case word.Text == "=" && (last < 0 || list[last].HasValue):
			return word.Errorf("a variable's name is missing before this sign")
		case word.Text == "=":
			sign = &word
		case len(list) > 2*MaxVariables:
			return word.Errorf("there are more than the limit of %d variables", MaxVariables)
		default:
			list = append(list, Setting{Name: word})
		}
		return nil
	})
	if err == nil && sign != nil {
		err = sign.Errorf("a value, 0 or 1, is missing after this sign")
	}
	return list, err
}
