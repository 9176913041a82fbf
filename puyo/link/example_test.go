package link_test

import (
	"fmt"
	"log"

	"github.com/tsume/tsume/puyo/link"
)

func Example() {
	p, err := link.Parse([]byte("https://www.puyop.com/s/g00b0M9Au_28gS"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(p)
	fmt.Println(link.Ishikawa(p))
	// Output:
	// pairs: RB YG
	// moves: 1N 65
	// G.....
	// RB..#.
	// RRYYB#
	// https://ishikawapuyo.net/simu/ps.html?g00b0M9Au_o0iK <nil>
}
