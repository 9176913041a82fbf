package mines_test

import (
	"fmt"

	"github.com/tsume/tsume/mines"
)

func ExampleBoard_Solutions() {
	b, _ := mines.FromRows("?1?1?")
	for s := range b.Solutions() {
		fmt.Print(s)
	}
	// Output:
	// _1*1_
	// *1_1*
}
