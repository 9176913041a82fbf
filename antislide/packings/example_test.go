package packings_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/antislide"
	"github.com/tsume/tsume/antislide/packings"
)

func Example() {
	pieces, err := antislide.ParsePieces("L3", nil)
	if err != nil {
		log.Fatal(err)
	}
	q := packings.Query{Puzzle: antislide.Puzzle{
		Frame: antislide.Frame{Rows: 6, Cols: 6},
		Stock: antislide.Stock{Pieces: pieces},
	}}
	count, err := packings.Count(context.Background(), q, nil, tsume.Options{})
	if err != nil {
		log.Fatal(err)
	}
	least, err := packings.Min(context.Background(), q, tsume.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(count, "packings; the fewest pieces:", least.Pieces)
	fmt.Println("fault in that packing:", q.Check(*least.Packing))
	// Output:
	// 730549 packings; the fewest pieces: 5
	// fault in that packing: <nil>
}
