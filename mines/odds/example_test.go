package odds_test

import (
	"context"
	"fmt"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/mines"
	"github.com/tsume/tsume/mines/odds"
)

func ExampleFillings() {
	and, _ := mines.FromRows("***?***", "**5****", "*?3?***", "?5???5?", "***?3?*", "****5**", "*******")
	west, north, east := mines.Pos{Row: 4, Col: 1}, mines.Pos{Row: 1, Col: 4}, mines.Pos{Row: 4, Col: 7}
	counts, _ := odds.Fillings(context.Background(), and, []mines.Pos{west, north, east}, tsume.Options{})
	fmt.Println(counts)
	// Output: [1 0 1 0 1 0 0 1]
}

func ExampleAnalyzeExactly() {
	b, _ := mines.FromRows("?1?1???")
	b.Total, b.HasTotal = 2, true
	o, _ := odds.AnalyzeExactly(context.Background(), b, tsume.Options{})
	fmt.Println(o.Count, "solutions; the third cell is a mine in", o.Fraction[2])
	// Output: 3 solutions; the third cell is a mine in 2/3
}
