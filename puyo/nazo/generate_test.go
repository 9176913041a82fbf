package nazo_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/testenv"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/internal/puyotest"
	"github.com/tsume/tsume/puyo/nazo"
)

func recipe(t *testing.T, length, colors int, goal string) nazo.Recipe {
	t.Helper()
	g, err := puyo.ParseGoal(goal)
	if err != nil {
		t.Fatal(err)
	}
	return nazo.Recipe{Goal: g, Length: length, Colors: colors, Count: 2, Seed: 1}
}

func TestGeneratedPuzzlesHaveOneSolutionByThePlainRules(t *testing.T) {
	goals := []string{"clear all", "clear garbage", "clear purple"}
	for _, measure := range []string{
		"chain ? 4", "chain ? 3 and clear all", "colors ? 2", "puyos garbage ? 3", "groups red ? 2", "size all ? 6",
		"total colors ? 3", "total puyos colored ? 13",
	} {
		goals = append(goals, strings.Replace(measure, "?", "=", 1), strings.Replace(measure, "?", ">=", 1))
	}
	var solvable []puyo.Goal
	for _, goal := range goals {
		r := recipe(t, 2, 3, goal)
		puzzles, err := nazo.Generate(t.Context(), r, tsume.Options{Threads: 1})
		if err != nil || len(puzzles) != r.Count {
			t.Fatalf("%s: %d puzzles, %v", goal, len(puzzles), err)
		}
		if again, _ := nazo.Generate(t.Context(), r, tsume.Options{Threads: 3}); !reflect.DeepEqual(again, puzzles) {
			t.Errorf("%s: three threads make other puzzles", goal)
		}
		for _, p := range puzzles {
			text, colors := p.Field.String()+strings.Join(p.PieceTexts(), ""), 0
			for _, c := range puyo.TsuColors {
				colors += min(strings.Count(text, string(c)), 1)
			}
			all := puyotest.Solutions(p, []puyo.Goal{r.Goal})[0]
			if _, chain := p.Rules.Resolve(p.Field); p.Check() != nil || len(chain) > 0 || colors != r.Colors ||
				len(p.Moves) != r.Length || !reflect.DeepEqual(all, [][]puyo.Move{p.Moves}) {
				t.Errorf("%vhas %d colours and the solutions %v", p, colors, all)
			}
			solvable = append(solvable, p.Goal)
		}
	}
	puyotest.CheckCoverage(t, solvable)
}

func TestImpossibleRecipesAreRefused(t *testing.T) {
	recipes := []nazo.Recipe{
		recipe(t, 3, 4, "chain = 20"), recipe(t, 3, 2, "colors >= 3"), recipe(t, 3, 4, "size red = 3"), recipe(t, 3, 6, "chain = 2"),
		recipe(t, 0, 4, "chain = 2"), recipe(t, 3, 4, ""), recipe(t, 3, 1, "puyos red = 4 and clear blue"), recipe(t, 3, 4, "chain >= 0"),
	}
	if testenv.IsLong() {
		recipes = append(recipes, recipe(t, 2, 1, "chain = 19"), recipe(t, 10, 4, "chain = 2")) // only the effort's end shows these
	}
	for _, r := range recipes {
		_, err := nazo.Generate(t.Context(), r, tsume.Options{})
		if _, ok := errors.AsType[*tsume.InputError](err); !ok {
			t.Errorf("%+v: error %v", r, err)
		}
	}
}
