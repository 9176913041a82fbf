package search_test

import (
	"context"
	"fmt"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/quixo"
	"github.com/tsume/tsume/quixo/search"
)

func ExampleEvaluate() {
	p, _ := quixo.Parse([]byte("line: 3\nX...../....../....../....../....../.....O"))
	r, _ := search.Evaluate(context.Background(), p, search.Config{Plies: 5}, tsume.Options{})
	fmt.Println(r.Outcome)
	// Output: win in 5
}
