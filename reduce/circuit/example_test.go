package circuit_test

import (
	"context"
	"fmt"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/reduce/circuit"
)

func Example() {
	ctx := context.Background()
	formula, _ := circuit.ParseSAT([]byte("(a | b) & !a"))
	in, _ := circuit.Build(formula, tsume.Options{})
	play, _ := in.Forward(ctx, circuit.Assignment{false, true}, tsume.Options{})
	model, _ := in.Back(play.Filled)
	fmt.Println(in.Board.Rows, in.Board.Cols, play.Wins(), formula.Text(model))
	// Output: 25 31 true a=0 b=1
}
