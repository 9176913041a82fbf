// Tsume gives exact, checkable answers about five games. Run "tsume help".
package main

import (
	"os"

	"github.com/tsume/tsume/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
