package quixo_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/quixo"
)

func parse(t *testing.T, text string) quixo.Position {
	t.Helper()
	p, err := quixo.Parse([]byte(text))
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return p
}

func TestPlay(t *testing.T) {
	for _, c := range []struct{ board, move, want string }{
		{".OX/.../...", "1,1R", "OXX/.../... ."},
		{"O.X./..../..../....", "1,3L", "XO../..../..../.... ."},
		{"O../X../...", "3,1T", "X../O../X.. ."},
		{"turn: O\n.../X../O..", "1,1B", "X../O../O.. ."},
		{"XX./.../...", "3,3T", "XXX/.../... X"},
		{"XX./OO./..O", "1,3B", "XX./OOO/..X O"},
		{"XX./..O/O.O", "1,3L", "XXX/..O/O.O X"},
		{"..O/OO./XX.", "3,3L", "..O/OO./XXX X"},
		{"XXO/OO./...", "3,3T", "XXX/OOO/... O"},
		{"line: 3\n..../X.../.X../....", "4,3R", "..../X.../.X../...X ."},
		{"line: 3\n..../X.../.X../....", "1,3B", "..../X.../.X../..X. X"},
		{".../.../...", "2,2L", "not on the rim"},
		{".../.../...", "1,2T", "where it came from"},
		{"O../.../...", "1,1R", "opponent's"},
		{".../.../...", "4,1R", "outside"},
		{"OOO/.../...", "3,1R", "over"},
	} {
		moves, err := quixo.ParseMoves(c.move)
		if err != nil {
			t.Fatal(err)
		}
		p, err := parse(t, c.board).Play(moves[0])
		got := fmt.Sprint(strings.Join(p.Rows(), "/"), " ", p.Winner())
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q, %s: got %s, want %s", c.board, c.move, got, c.want)
		}
	}
}

// winnerByWindows looks at every place where a line could lie.
func winnerByWindows(p quixo.Position) quixo.Mark {
	for _, mark := range []quixo.Mark{p.Turn(), p.Turn().Opponent()} {
		for cell := range p.Side() * p.Side() {
			for _, d := range [][2]int{{0, 1}, {1, 0}, {1, 1}, {1, -1}} {
				whole := true
				for i := range p.Line() {
					whole = whole && p.At(cell/p.Side()+i*d[0], cell%p.Side()+i*d[1]) == mark
				}
				if whole {
					return mark
				}
			}
		}
	}
	return quixo.Blank
}

func TestRandomGamesEndAtTheFirstLine(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		side := 2 + rng.IntN(7)
		p, _ := quixo.Start(side, 2+rng.IntN(min(side, 5)-1))
		if got, want := len(p.Moves()), 12*side-16; got != want {
			t.Fatalf("side %d has %d first moves, want %d", side, got, want)
		}
		for p.Winner() == quixo.Blank {
			moves := p.Moves()
			p, _ = p.Play(moves[rng.IntN(len(moves))])
			if want := winnerByWindows(p); p.Winner() != want {
				t.Fatalf("%vwinner %v, want %v", p, p.Winner(), want)
			}
			if again := parse(t, p.String()); again != p {
				t.Fatalf("%vread back as\n%v", p, again)
			}
		}
	}
}

func TestParseIsTolerant(t *testing.T) {
	want := parse(t, "turn: O\nXO./.X./..O")
	for _, text := range []string{
		"turn: o\r\nxo.\r\n.x.\r\n..o\r\n",
		"\ufeffTurn: ○\n×○・\n・×・\n・・○\n",
		"A puzzle\nturn: O // second\n\n  X O .\n  . X .\n  . . O\n",
		"turn：Ｏ\nＸＯ．\n．Ｘ．\n．．Ｏ",
	} {
		if got := parse(t, text); got != want {
			t.Errorf("%q read as\n%v", text, got)
		}
	}
}

func TestErrorsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"XO./.X.":              "square",
		"X":                    "side is 1",
		"turn: Z\nX./..":       "1:7: turn",
		"line: 3\nX./..":       "1:7: ",
		"X..\n.Q.\n...":        "2:2: ",
		"size: 3\n.../.../...": "1:1: ",
	} {
		var input *tsume.InputError
		if _, err := quixo.Parse([]byte(text)); !errors.As(err, &input) || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want an input error with %q", text, err, want)
		}
	}
	for text, want := range map[string]string{"1,3L 5,5": "1:6: ", "0,1R": "count from 1", "1,3Left": "no move", "1,3L2,1R": "no move"} {
		if _, err := quixo.ParseMoves(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseMoves(%q) = %v, want an error with %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("turn: O\nline: 2\nXO./.X./..O"))
	f.Add([]byte("× ○\n・ ・\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := quixo.Parse(data); err == nil && parse(t, p.String()) != p {
			t.Errorf("%q does not round-trip", data)
		}
	})
}

func FuzzParseMoves(f *testing.F) {
	f.Add("1,3L, 5, 5 t\n２，１Ｒ")
	f.Fuzz(func(t *testing.T, text string) {
		moves, err := quixo.ParseMoves(text)
		if err != nil {
			return
		}
		if again, err := quixo.ParseMoves(strings.Trim(fmt.Sprint(moves), "[]")); err != nil || !slices.Equal(again, moves) {
			t.Errorf("%q gives %v, which gives %v, %v", text, moves, again, err)
		}
	})
}
