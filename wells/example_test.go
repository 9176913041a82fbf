package wells_test

import (
	"fmt"

	"github.com/tsume/tsume/wells"
)

func ExampleGame_Play() {
	w, _, _ := wells.ParseWell([]byte("AB|AB|"))
	next, chain, _ := wells.Columns.Play(w, wells.Piece{0, 1, 2}, wells.Move{Column: 2})
	fmt.Println(next, len(chain[0].Vanish))
	// Output: ||C 6
}

func ExampleGame_Threats() {
	w, _, _ := wells.ParseWell([]byte("AB|AC|"))
	for _, t := range wells.Columns.Threats(w) {
		if len(t.New) == 1 {
			fmt.Println(t.Color, t.New)
		}
	}
	// Output: A [{2 0}]
}
