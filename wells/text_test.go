package wells

import (
	"slices"
	"strings"
	"testing"
)

func TestParseWellReadsEveryForm(t *testing.T) {
	for text, want := range map[string]string{
		"BC|A||":                         "BC|A||",
		"\ufeffbc | a | | \r\n":          "BC|A||",
		"ＢＣ｜Ａ｜｜":                         "BC|A||",
		"title: x\nBC|A|| // a remark\n": "BC|A||",
		"My first well\nBC|A||\n":        "BC|A||",
		"Example\nBC|A||\n":              "BC|A||",
		"C.../BA..":                      "BC|A||",
		"C . . .\nB A . .\n":             "BC|A||",
		"A1./Z12B":                       "Z12A1|B",
		"ABA":                            "ABA",
		".":                              ".",
		"|":                              "|",
	} {
		if got := mustWell(t, text).String(); got != want {
			t.Errorf("ParseWell(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestParseWellNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"":             "no well",
		"AB|?":         "1:4: \"?\" does not start with a colour",
		"A0|":          "does not start with a colour",
		"A1000|":       "does not start with a colour",
		"Aa|":          "one case",
		"A B C":        "a row or a column",
		"A|B\nA|B":     "2:1: a well with",
		"A.\n.B":       "1:1: this cell has an empty one under it",
		"B|AAA":        "1:3: the well is not at rest",
		"AB\nABC":      "2:",
		"width: 3\nA|": "unknown key",
	} {
		if _, _, err := ParseWell([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseWell(%q): %v, want %q", text, err, want)
		}
	}
	if _, _, err := ParseWell([]byte(strings.Repeat("|", MaxWidth))); err == nil {
		t.Error("a well past the limit was read")
	}
}

func TestColorNamesRoundTrip(t *testing.T) {
	for c := range Color(MaxColors) {
		if got, err := ParseColors(c.String()); err != nil || len(got) != 1 || got[0] != c {
			t.Fatalf("%d is written %v and read as %v, %v", c, c, got, err)
		}
	}
}

func TestMalformedPiecesAndMoves(t *testing.T) {
	for _, text := range []string{"", "AB", "ABCD", "ABC,A-C", "123", "AaB"} {
		if _, err := ParsePieces(text); err == nil {
			t.Errorf("ParsePieces(%q) succeeded", text)
		}
	}
	for _, text := range []string{"", "0", "r1", "1r", "1r4", "x"} {
		if _, err := ParseMove(text); err == nil {
			t.Errorf("ParseMove(%q) succeeded", text)
		}
	}
}

func FuzzParseWell(f *testing.F) {
	for _, seed := range []string{"BC|A||", "C.../BA..", "A1./Z12B", ".", "title: x\nA B\nB A"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var strict Well
		_ = strict.UnmarshalText(data)
		w, _, err := ParseWell(data)
		if err != nil {
			return
		}
		for _, text := range []string{w.String(), strings.Join(w.Rows(w.Height()+1), "\n")} {
			if again := mustWell(t, text); again.String() != w.String() {
				t.Fatalf("%q is read as %v, want %v", text, again, w)
			}
		}
		if err := strict.UnmarshalText([]byte(w.String())); err != nil || strict.String() != w.String() {
			t.Fatalf("UnmarshalText(%q) = %v, %v", w, strict, err)
		}
	})
}

func FuzzParsePiecesAndMove(f *testing.F) {
	f.Add("ABC, A1ab")
	f.Add("3r1")
	f.Fuzz(func(t *testing.T, text string) {
		if pieces, err := ParsePieces(text); err == nil {
			if again, err := ParsePieces(PieceNames(pieces)); err != nil || !slices.Equal(again, pieces) {
				t.Fatalf("%v is read as %v, %v", pieces, again, err)
			}
		}
		if m, err := ParseMove(text); err == nil {
			if again, err := ParseMove(m.String()); err != nil || again != m {
				t.Fatalf("%v is read as %v, %v", m, again, err)
			}
		}
	})
}
