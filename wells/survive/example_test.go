package survive_test

import (
	"context"
	"fmt"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/wells"
	"github.com/tsume/tsume/wells/survive"
)

func ExampleSolve() {
	for height := 4; height <= 5; height++ {
		p := survive.Problem{Game: wells.Panic, Width: 3, Height: height, Colors: 2}
		result, err := survive.Solve(context.Background(), p, tsume.Options{})
		if err != nil {
			panic(err)
		}
		fmt.Println("height", height, result.Winner)
	}
	// Output:
	// height 4 dealer
	// height 5 player
}
