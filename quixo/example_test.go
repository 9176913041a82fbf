package quixo_test

import (
	"fmt"

	"github.com/tsume/tsume/quixo"
)

func ExamplePosition_Play() {
	p, _ := quixo.Parse([]byte("XXO/OO./..."))
	p, _ = p.Play(quixo.Move{Row: 2, Col: 2, Edge: quixo.Top})
	fmt.Println(p.Rows(), "winner:", p.Winner())
	// Output: [XXX OOO ...] winner: O
}
