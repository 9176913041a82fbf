package antislide_test

import (
	"fmt"

	"github.com/tsume/tsume/antislide"
)

func ExamplePacking_Slides() {
	file, err := antislide.ParsePacking([]byte("..AAA/.BABA/.BBB."))
	if err != nil {
		panic(err)
	}
	fmt.Println(file.Packing.Slides(antislide.Local))
	fmt.Println(file.Packing.Slides(antislide.Rigid))
	// Output:
	// []
	// [{[0 1] left}]
}
