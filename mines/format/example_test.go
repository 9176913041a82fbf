package format_test

import (
	"fmt"

	"github.com/tsume/tsume/mines/format"
)

func ExampleParse() {
	in, _ := format.Parse([]byte("4x4:2,3,m42ca"), format.Options{})
	fmt.Print(in.Format, "\n", in.Board)
	// Output:
	// Tatham game ID
	// mines: 3
	// ????
	// ??32
	// 1110
	// 0000
}
