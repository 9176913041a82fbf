package chain_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/puyo"
	"github.com/tsume/tsume/puyo/chain"
)

func ExampleLongest() {
	p, err := puyo.Parse([]byte("rules: general\npairs: CC AB CA\nAB..\nAB..\nABC."))
	if err != nil {
		log.Fatal(err)
	}
	b, err := chain.Longest(context.Background(), p, tsume.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(b.AtLeast, b.Moves)
	// Output: 3 [3N 2N 2-1]
}
