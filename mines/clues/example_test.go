package clues_test

import (
	"context"
	"fmt"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/mines"
	"github.com/tsume/tsume/mines/clues"
)

func ExampleGenerate() {
	b, _, _ := clues.Generate(context.Background(), 9, 9, 20, 1, tsume.Options{})
	v, _ := clues.Solve(context.Background(), b, tsume.Options{})
	fmt.Println("unique:", v.Unique)
	// Output: unique: yes
}

func ExampleSolve() {
	b, _ := mines.FromRows("???", "121")
	v, _ := clues.Solve(context.Background(), b, tsume.Options{})
	fmt.Print("unique: ", v.Unique, "\n", v.Solution)
	// Output:
	// unique: yes
	// *_*
	// 121
}

func ExampleFewest() {
	b, _ := mines.FromRows("?2", "??")
	for _, kind := range []clues.Kind{clues.MineClues, clues.AnyClues} {
		r, _ := clues.Fewest(context.Background(), b, kind, tsume.Options{})
		fmt.Println(r.Minimum())
	}
	// Output:
	// 2 true
	// 1 true
}

func ExampleExactly() {
	b, _ := mines.FromRows("0?")
	exactly, _ := clues.Exactly(context.Background(), b, 1, clues.MineClues, tsume.Options{})
	atMost, _ := clues.AtMost(context.Background(), b, 1, clues.MineClues, tsume.Options{})
	fmt.Println(exactly.Possible, atMost.Possible)
	// Output: no yes
}
