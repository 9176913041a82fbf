package partition_test

import (
	"fmt"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/reduce/partition"
)

func Example() {
	numbers := partition.Numbers{4, 5, 4, 4, 4, 5}
	board, _ := partition.Build(numbers, 3, tsume.Options{})
	moves, _ := board.Forward(partition.Partition{{4, 4, 5}, {4, 4, 5}})
	fmt.Println(board.Puzzle.Goal, "with", len(moves), "moves:", moves[:4])
	// Output: chain >= 242 with 79 moves: [5N 6-5 5-6 5-6]
}
