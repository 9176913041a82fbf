package wells

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tsume/tsume/internal/question"
	"github.com/tsume/tsume/internal/textin"
	"github.com/tsume/tsume/wells"
	"github.com/tsume/tsume/wells/lanes"
	"github.com/tsume/tsume/wells/survive"
)

type moveJSON struct {
	Move  string     `json:"move"`
	Col   int        `json:"col"`
	Turn  int        `json:"turn"`
	Cells []cellJSON `json:"cells"`
}

func landing(g wells.Game, w wells.Well, t turn) moveJSON {
	cells := g.Landing(w, t.move)
	j := moveJSON{t.move.String(), t.move.Column + 1, t.move.Turn, cellsJSON(cells[:])}
	for i, c := range t.piece {
		j.Cells[i].Color = c.String()
	}
	return j
}

type playedJSON struct {
	Piece string `json:"piece"`
	moveJSON
	Chain   []stepJSON `json:"chain"`
	Cleared int        `json:"cleared"`
}

type stepJSON struct {
	wellJSON
	Vanish []cellJSON `json:"vanish"`
}

// playTurn plays by the plain rules, and says what happened.
func playTurn(g wells.Game, w wells.Well, t turn) (wells.Well, *playedJSON, string, error) {
	next, chain, err := g.Play(w, t.piece, t.move)
	if err != nil {
		return nil, nil, "", inFlag("move", textin.Errorf("%v", err))
	}
	j := &playedJSON{Piece: t.piece.String(), moveJSON: landing(g, w, t), Chain: []stepJSON{}}
	for _, step := range chain {
		j.Chain, j.Cleared = append(j.Chain, stepJSON{toJSON(step.Well, 0), cellsJSON(step.Vanish)}), j.Cleared+len(step.Vanish)
	}
	return next, j, fmt.Sprintf("%v at %v clears %s, and leaves %v\n", t.piece, t.move, question.Count(j.Cleared, "cell"), next), nil
}

// readTable reads what both kinds of play start from: a well within some colours.
func readTable(g wells.Game, env question.Env, fs *pflag.FlagSet, colors, widest int) (w wells.Well, format string, err error) {
	if err := question.Require(fs, "colors"); err != nil {
		return nil, "", err
	}
	if w, format, err = readWell(g, env, widest); err != nil {
		return nil, "", err
	}
	for x, column := range w {
		if len(column) > 0 && int(slices.Max(column)) >= colors {
			return nil, "", textin.Errorf("column %d has the colour %v, past %v, the last one", x+1, slices.Max(column), wells.Color(colors-1))
		}
	}
	return w, format, nil
}

func readPiece(text string, colors int) (wells.Piece, error) {
	pieces, err := wells.ParsePieces(text)
	if err == nil && (len(pieces) > 1 || int(slices.Max(pieces[0][:])) >= colors) {
		err = textin.Errorf("it must be one piece, of the colours A to %v", wells.Color(colors-1))
	}
	if err != nil {
		return wells.Piece{}, inFlag("piece", err)
	}
	return pieces[0], nil
}

// trustFirst plays with the cache as it is, which is quick. If that fails, it
// plays again with a cache that is checked, and mended.
func trustFirst(env question.Env, play func(survive.Cache) error) error {
	cache := cacheOf(env)
	cache.Trust = true
	err := play(cache)
	if err != nil && !question.IsStop(err) && cache.Dir != "" {
		err = play(cacheOf(env))
	}
	return err
}

type placeJSON struct {
	Played *playedJSON `json:"played,omitempty"`
	wellJSON
	Height int        `json:"height"`
	Layout string     `json:"layout"`
	Lanes  []laneJSON `json:"lanes"`
}

func place(g wells.Game) question.Question {
	return question.Question{
		Name: "place",
		Args: "WELL",
		Help: `Deal a piece to the player's strategy, and see where it goes

Start from an empty well, such as '||' for three columns, and pass each answer's
well to the next call. The layout is the one that "strategy --width" gives for
the well's width.`,
		Example: "tsume GAME place '||' --colors 2 --piece AAB",
		Draws:   true,
		Bind: func(fs *pflag.FlagSet) question.Run {
			colors, choice := colorsFlag(fs), bindLayout(fs)
			name := fs.String("piece", "", "the `PIECE` that is dealt, such as ABC; without one, the well is shown with its lanes")
			return func(ctx context.Context, env question.Env) (question.Answer, error) {
				w, format, err := readTable(g, env, fs, *colors, wells.MaxWidth)
				var t *turn
				if err == nil && fs.Changed("piece") {
					t = new(turn)
					t.piece, err = readPiece(*name, *colors)
				}
				if err != nil {
					return question.Answer{}, err
				}
				answer, err := placePiece(ctx, env, choice, survive.Problem{Game: g, Width: len(w), Colors: *colors}, w, t)
				answer.Format = format
				return answer, err
			}
		},
	}
}

// placePiece finds the move of t, unless t is nil, and plays it.
func placePiece(ctx context.Context, env question.Env, choice layoutFlags, p survive.Problem, w wells.Well, t *turn) (question.Answer, error) {
	l, err := choice.layout(ctx, env, p)
	if err != nil {
		return question.Answer{}, err
	}
	var s *lanes.Strategy
	if err := trustFirst(env, func(cache survive.Cache) (err error) {
		switch s, err = proveIn(ctx, env, l, p, cache); {
		case err != nil:
		case !s.Covers(w):
			err = textin.Errorf("the strategy never leads to this well; start from the empty one, %q", make(wells.Well, len(w)))
		case t != nil:
			t.move, err = s.Move(w, t.piece)
		}
		return err
	}); err != nil {
		return question.Answer{}, err
	}
	l = s.Layout()
	j := placeJSON{Height: l.Height(), Lanes: lanesJSON(l, s)}
	j.Layout = layoutOf(j.Lanes)
	pic := picture{game: p.Game, well: w, rows: l.Height() + len(wells.Piece{}), layout: l}
	answer := question.Answer{Figure: pic.scene(p.Game.String())}
	if t != nil {
		if w, j.Played, answer.Text, err = playTurn(p.Game, w, *t); err != nil {
			return question.Answer{}, err
		}
		answer.Figure = pic.film(p.Game.String(), []turn{*t})
	}
	j.wellJSON = toJSON(w, l.Height())
	answer.JSON, answer.Text = j, answer.Text+picture{game: p.Game, well: w}.text(env)+lanesText(lanesJSON(l, nil))
	return answer, nil
}

type dealJSON struct {
	Played *playedJSON `json:"played,omitempty"`
	wellJSON
	Lost   bool       `json:"lost"`
	Piece  string     `json:"piece,omitempty"`
	Within int        `json:"within,omitempty"`
	Reach  []string   `json:"reach"`
	Moves  []moveJSON `json:"moves"`
}

func deal(g wells.Game) question.Question {
	return question.Question{
		Name: "deal",
		Args: "WELL",
		Help: `Play against the dealer: make a move, and get the next piece

Start from an empty well, such as '||' for three columns, to get the first piece.
Then give each answer's well and piece with your move. A move is the piece's left
column, "r" and the number of turns: 2r1. The dealer's strategy needs the colours
that the command "dealer" gives, or a --height at which "solve" says that it wins.`,
		Example: `tsume GAME deal '||' --colors 8
tsume GAME deal '||' --colors 3 --height 3 --piece ABC --move 2r1`,
		Draws: true,
		Bind: func(fs *pflag.FlagSet) question.Run {
			colors, height := colorsFlag(fs), heightFlag(fs, "the player loses when a column is higher than this")
			name := fs.String("piece", "", "the `PIECE` that was dealt, such as ABC")
			move := fs.String("move", "", "the `MOVE` that you make with it, such as 2r1")
			style, seed := question.Choice(fs, "dealer", byStrategy, styles, "how the dealer deals"), question.Seed(fs)
			return func(ctx context.Context, env question.Env) (question.Answer, error) {
				w, format, err := readTable(g, env, fs, *colors, maxThreatWidth)
				var t *turn
				if err == nil && (fs.Changed("piece") || fs.Changed("move")) {
					t = new(turn)
					var pieceErr, moveErr error
					t.piece, pieceErr = readPiece(*name, *colors)
					t.move, moveErr = wells.ParseMove(*move)
					err = cmp.Or(question.Require(fs, "piece", "move"), pieceErr, inFlag("move", moveErr))
				}
				if err = cmp.Or(err, checkGrid(w, *height)); err != nil {
					return question.Answer{}, err
				}
				// The choices depend on the well, or a fixed seed would repeat one piece.
				mix := fnv.New64a()
				fmt.Fprint(mix, *seed, w, *name, *move)
				m := newMatch(survive.Problem{Game: g, Width: len(w), Height: *height, Colors: *colors}, mix.Sum64())
				answer, err := m.dealNext(ctx, env, *style, w, t)
				answer.Format = format
				return answer, err
			}
		},
	}
}

// dealNext plays t, unless it is nil, and deals the next piece.
func (m *match) dealNext(ctx context.Context, env question.Env, style string, w wells.Well, t *turn) (answer question.Answer, err error) {
	j := dealJSON{Moves: []moveJSON{}}
	pic := picture{game: m.Game, well: w, rows: w.Height() + len(wells.Piece{}), ceiling: m.Height}
	answer.Figure = pic.scene(m.Game.String())
	if t != nil {
		if m.over(w) {
			return question.Answer{}, textin.Errorf("the game is over: the well is already higher than %d", m.Height)
		}
		if w, j.Played, answer.Text, err = playTurn(m.Game, w, *t); err != nil {
			return question.Answer{}, err
		}
		answer.Figure = pic.film(m.Game.String(), []turn{*t})
	}
	reach, _ := threatened(m.Game.Threats(w))
	j.wellJSON, j.Lost, j.Reach = toJSON(w, m.Height), m.over(w), names(reach)
	if j.Lost {
		answer.Text += fmt.Sprintf("The dealer has won at height %d.\n", m.Height)
	} else {
		var next wells.Piece
		err := trustFirst(env, func(cache survive.Cache) error {
			dealer, err := m.dealerOf(ctx, env, style, m.greedyMove, cache)
			if err == nil {
				next, j.Within, err = dealer(w)
			}
			return err
		})
		if errors.Is(err, survive.ErrOffStrategy) {
			err = textin.Errorf("the dealer's strategy never leads to the well %q; start from the empty one, or use --dealer %s", w, byGreed)
		}
		if err != nil {
			return question.Answer{}, err
		}
		for _, move := range m.moves {
			j.Moves = append(j.Moves, landing(m.Game, w, turn{next, move}))
		}
		j.Piece, answer.Text = next.String(), answer.Text+fmt.Sprintf("The next piece is %v.", next)
		if j.Within > 0 {
			answer.Text += fmt.Sprintf(" The dealer wins at height %d within %s.", m.Height, question.Count(j.Within, "piece"))
		}
		answer.Text += "\n"
	}
	answer.JSON, answer.Text = j, answer.Text+picture{game: m.Game, well: w}.text(env)
	return answer, nil
}
