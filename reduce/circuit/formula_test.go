package circuit

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tsume/tsume"
)

func TestParse(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"a | b ^ c & !d", "variables: a b c d\na | b ^ c & !d\n"},
		{"a | (b ^ (c & (!d)))", "variables: a b c d\na | b ^ c & !d\n"},
		{"((a | b) ^ c) & !(d & A)", "variables: a b c d A\n((a | b) ^ c) & !(d & A)\n"},
		{"\ufefftitle: t\r\n¬ｘ1 ∧ // note\r\n (y || ~TRUE)", "variables: x1 y\n!x1 & (y | !1)\n"},
		{"c a/b: c\np cnf 3 2\n1 -2\n0 3 0\n%\n0\n", "variables: x1 x2 x3\n(x1 | !x2) & x3\n"},
		{"p cnf 2 2 / 1 2 0 / -1", "variables: x1 x2\n(x1 | x2) & !x1\n"},
		{"p cnf 1 0", "variables: x1\n1\n"},
		{"p cnf 0 1\n0", "variables:\n0\n"},
		{"c & p", "variables: c p\nc & p\n"},
		{"X: b, c / a & b", "X: b c\nY: a\na & b\n"},
		{"p cnf 3 1\ne 3 0\n1 -3 0", "X: x3\nY: x1 x2\nx1 | !x3\n"},
	} {
		if f, err := parse([]byte(c.text), c.want[0] == 'X'); err != nil || f.String() != c.want {
			t.Errorf("%q is read as %q, %v", c.text, f, err)
		}
	}
}

func TestBadInputHasItsPlaceAndReason(t *testing.T) {
	sat := func(data []byte) error { _, err := ParseSAT(data); return err }
	uqsat := func(data []byte) error { _, err := ParseUQSAT(data); return err }
	witness := func(data []byte) error { _, err := uqsatOf("X: a b / a & b & y").ParseAssignment(data); return err }
	for _, c := range []struct {
		parse      func([]byte) error
		text, want string
	}{
		{sat, "", "there is no formula"},
		{sat, "a &", "1:4: the formula ends"},
		{sat, "a & (b | c", "1:5: this ( is never closed"},
		{sat, "a)", "1:2: this ) closes nothing"},
		{sat, "a and b", `1:3: "and" stands where an operator should`},
		{sat, "a\nb", `2:1: "b" stands where an operator should`},
		{sat, "a & -b", `1:5: "-" stands where a variable should`},
		{sat, "a & 2b", `1:5: "2b" stands where a variable should`},
		{sat, "variables: a / a & b", `1:20: the variable "b" is not declared`},
		{sat, "X: a / a", `1:1: unknown key "X"`},
		{sat, strings.Repeat("(", 1_000_000), "1:1002: the formula is nested"},
		{sat, "1 -2 0", "1:1: this looks like a DIMACS clause"},
		{sat, "p cnf 2 1\n1 -3 0", "2:3: the variable of -3 is not declared"},
		{sat, "p cnf 2 2\n1 -2 0", "1:1: this line says that there are 2 clauses, and there are 1"},
		{sat, "p cnf 2 1\n1 x 0", `2:3: "x" is not a literal`},
		{sat, "p cnf 2 1\ne 1 0\n1 0", "2:1: a line e belongs to UQSAT"},
		{uqsat, "a & b", "the line that lists X is missing"},
		{uqsat, "X: a a / a", `1:6: the variable "a" is declared twice`},
		{uqsat, "X: a\nY: b\na & c", `3:5: the variable "c" is not declared`},
		{uqsat, "p cnf 2 1\n1 0", "1:1: the line that lists X is missing"},
		{uqsat, "p cnf 2 1\ne 1 0\na 2 0\n1 0", "3:1: no variable is universal"},
		{witness, "a=1", "the witness gives no value to b"},
		{witness, "a=1 b=2", "1:7: a value is 0 or 1"},
		{witness, "a b y", "1:5: y is in Y"},
		{witness, "a !a", "1:4: a is assigned twice"},
	} {
		err := c.parse([]byte(c.text))
		if _, ok := errors.AsType[*tsume.InputError](err); !ok || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%.40q: %v, want %s", c.text, err, c.want)
		}
	}
}

func TestParseAssignment(t *testing.T) {
	f := satOf("p cnf 2 1 / 1 2 0")
	for _, text := range []string{"x1=1 x2=0", "x2 = false, x1 = true", "x1 !x2", "1 -2 0", "c a solver\ns SATISFIABLE\nv 1\nv -2 0\n", `{"x1": true, "x2": false}`} {
		if a, err := f.ParseAssignment([]byte(text)); err != nil || !slices.Equal(a, Assignment{true, false}) {
			t.Errorf("%q is read as %v, %v", text, a, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"!(a | b) ^ 1 & c", "X: x / x & (y1 | y2)", "p cnf 2 1\ne 1 0\n1 -2 0", "a=1 !b"} {
		f.Add([]byte(seed), true)
		f.Add([]byte(seed), false)
	}
	f.Fuzz(func(t *testing.T, data []byte, unique bool) {
		if formula, err := parse(data, unique); err == nil {
			if again, err := parse([]byte(formula.String()), unique); err != nil || again.String() != formula.String() {
				t.Errorf("%v does not round-trip: %v", formula, err)
			}
			if len(formula.names) < 100 {
				_, _ = Build(formula, tsume.Options{}) // it must not panic
			}
		}
		formula := satOf("a & b")
		if a, err := formula.ParseAssignment(data); err == nil && !slices.Equal(must(formula.ParseAssignment([]byte(formula.Text(a)))), a) {
			t.Errorf("%v does not round-trip", a)
		}
	})
}
