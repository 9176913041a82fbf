package lanes_test

import (
	"context"
	"fmt"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/wells"
	"github.com/tsume/tsume/wells/lanes"
	"github.com/tsume/tsume/wells/survive"
)

func ExampleProve() {
	for _, text := range []string{"ABC - BC AC AB", "ABC BC AC AB"} {
		layout, _ := lanes.Parse(wells.Columns, 3, []byte(text))
		_, err := lanes.Prove(context.Background(), layout, survive.Cache{}, tsume.Options{})
		fmt.Println(layout.Width(), err)
	}
	// Output:
	// 7 <nil>
	// 6 columns 2 to 4 can all hold B, so a run could cross from lane to lane
}

func ExampleBestDealer() {
	dealer, _ := lanes.BestDealer(context.Background(), wells.Panic, 6)
	fmt.Println(dealer.Colors)
	// Output: 22
}
