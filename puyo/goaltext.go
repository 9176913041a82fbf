package puyo

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var measureNames = []string{
	ChainLength: "chain", StepColors: "colors", StepPuyos: "puyos", StepGroups: "groups",
	GroupSize: "size", TotalColors: "total colors", TotalPuyos: "total puyos",
}

var classNames = map[Class]string{
	All: "all", Colored: "colored", AnyGarbage: "garbage",
	Class(Red): "red", Class(Green): "green", Class(Blue): "blue", Class(Yellow): "yellow", Class(Purple): "purple",
}

// String returns the class's name, or the letter of a colour that has none.
func (k Class) String() string {
	if name, ok := classNames[k]; ok {
		return name
	}
	return Cell(k).String()
}

// String returns the text that [ParseGoal] reads, such as "chain >= 5",
// "size red = 6" or "chain = 3 and clear all". It is empty for the zero Goal.
func (g Goal) String() string {
	var parts []string
	if g.Measure > 0 && int(g.Measure) < len(measureNames) {
		text, relation := measureNames[g.Measure], " = "
		if g.Measure.HasClass() {
			text += " " + g.Class.String()
		}
		if g.AtLeast {
			relation = " >= "
		}
		parts = append(parts, text+relation+strconv.Itoa(g.N))
	}
	if g.Clear != 0 {
		parts = append(parts, "clear "+g.Clear.String())
	}
	return strings.Join(parts, " and ")
}

const goalForms = "write 'chain = 5', 'chain >= 5 and clear all', 'clear red', 'colors = 2', 'puyos red >= 8', " +
	"'groups all = 2', 'size red = 6', 'total colors = 3' or 'total puyos garbage = 4'"

var measureForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?:total )?[a-z]+)(?: ([^ =<>]+))? ?(==?|>=) ?([0-9]{1,9})$`)
})

// ParseGoal reads a goal: a measure, an optional class, "=" or ">=" and a
// number; or "clear" and a class; or both, joined by "and". A class that is left
// out is "all". Japanese labels, such as "5連鎖以上する", are read too. Empty text
// gives the zero Goal.
func ParseGoal(text string) (Goal, error) {
	spelling := strings.NewReplacer("colour", "color", "≥", ">=", "≧", ">=", "&", " and ", "＆", " and ", "all clear", "clear all")
	s := strings.Join(strings.Fields(spelling.Replace(strings.ToLower(text))), " ")
	var g Goal
	if s == "" {
		return g, nil
	}
	for part := range strings.SplitSeq(s, " and ") {
		if err := g.parsePart(translateLabel(part)); err != nil {
			return Goal{}, fmt.Errorf("goal %.60q: %w", text, err)
		}
	}
	return g, g.check()
}

func (g *Goal) parsePart(part string) (err error) {
	if verb, class, _ := strings.Cut(part, " "); verb == "clear" {
		if g.Clear != 0 {
			return errors.New("a goal can clear only one class")
		}
		g.Clear, err = parseClass(class)
		return err
	}
	found := measureForm().FindStringSubmatch(part)
	if found == nil || !slices.Contains(measureNames, found[1]) {
		return errors.New("not understood; " + goalForms)
	}
	if g.Measure != 0 {
		return errors.New("a goal can count only one thing; 'and' joins it to 'clear'")
	}
	g.Measure, g.AtLeast = Measure(slices.Index(measureNames, found[1])), found[3] == ">="
	if g.N, err = strconv.Atoi(found[4]); err != nil {
		return err
	}
	if g.Measure.HasClass() {
		g.Class, err = parseClass(found[2])
	} else if found[2] != "" {
		err = fmt.Errorf("'%s' takes no class", found[1])
	}
	return err
}

func parseClass(name string) (Class, error) {
	if name == "" {
		return All, nil
	}
	for class, known := range classNames {
		if name == known {
			return class, nil
		}
	}
	if letters := []rune(name); len(letters) == 1 {
		if c, ok := parseCell(letters[0]); ok && (c.IsColor() || c == Garbage) {
			return Class(c), nil
		}
	}
	return 0, fmt.Errorf("%.20q is not a class; write all, colored, garbage, red, green, blue, yellow, purple or a colour's letter", name)
}

func (g Goal) check() error {
	valid := func(k Class) bool { return k == All || k == Colored || k == AnyGarbage || Cell(k).IsColor() }
	switch {
	case g.Measure < 0 || g.Measure > TotalPuyos || g.N < 0 || g.Measure == 0 && (g.N != 0 || g.AtLeast):
		return errors.New("the goal has no such measure or number")
	case g.Measure.HasClass() && !valid(g.Class), !g.Measure.HasClass() && g.Class != 0, g.Clear != 0 && !valid(g.Clear):
		return errors.New("the goal lacks a class, or has one that it cannot use")
	case g.Class == AnyGarbage && (g.Measure == StepGroups || g.Measure == GroupSize):
		return fmt.Errorf("goal '%v': garbage forms no groups; count it with 'puyos garbage'", g)
	}
	return nil
}
