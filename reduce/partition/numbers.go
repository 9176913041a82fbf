// Package partition reduces 3-PARTITION to the chain problem of generalized
// Puyo Puyo: with three colours and garbage, or with five colours and none.
//
// The plan is that of Kiba, Muneshige and Uejima (2011): buckets that the pairs
// must fill exactly, and a chain that uses every coloured puyo in fours. The
// layouts are our own. docs/reductions/puyo.md has the argument.
package partition

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tsume/tsume/internal/textin"
)

// Limits on an instance of 3-PARTITION. maxCells is reached long before them.
const (
	maxNumbers = 30_000
	maxNumber  = 100_000_000
)

// Numbers is an instance of 3-PARTITION: 3s numbers whose sum is sT, each
// strictly between T/4 and T/2. It asks for s triples of sum T.
type Numbers []int

// A Partition is the numbers that go into each bucket. It is a solution if
// every group has the sum T, and is then made of triples.
type Partition [][]int

// Buckets returns s.
func (n Numbers) Buckets() int { return len(n) / 3 }

// Target returns T.
func (n Numbers) Target() int { return int(sum(n) / int64(max(n.Buckets(), 1))) }

func sum(numbers []int) (total int64) {
	for _, a := range numbers {
		total += int64(a)
	}
	return total
}

// String returns the numbers with spaces between them.
func (n Numbers) String() string { return strings.Trim(fmt.Sprint([]int(n)), "[]") }

// String returns the groups with slashes between them.
func (p Partition) String() string {
	groups := make([]string, len(p))
	for i, group := range p {
		groups[i] = Numbers(group).String()
	}
	return strings.Join(groups, " / ")
}

// Check returns a [tsume.InputError] unless n is an instance of 3-PARTITION.
func (n Numbers) Check() error {
	if _, fault := n.fault(); fault != "" {
		return textin.Errorf("%s", fault)
	}
	return nil
}

// fault returns what is wrong with n, and the number at which it shows.
func (n Numbers) fault() (index int, message string) {
	last := len(n) - 1
	switch {
	case len(n) == 0:
		return last, "there are no numbers; give 3s of them, such as 4 4 5 4 4 5"
	case len(n) > maxNumbers:
		return maxNumbers, fmt.Sprintf("there are more than the limit of %d numbers", maxNumbers)
	case len(n)%3 != 0:
		return last, fmt.Sprintf("%d numbers do not make triples; their count must be a multiple of 3", len(n))
	}
	if i := slices.IndexFunc(n, func(a int) bool { return a < 1 || a > maxNumber }); i >= 0 {
		return i, fmt.Sprintf("the number %d is not from 1 to %d", n[i], maxNumber)
	}
	if total := sum(n); total%int64(n.Buckets()) != 0 {
		return last, fmt.Sprintf("the sum, %d, is not a multiple of the %d triples, so T is not a whole number", total, n.Buckets())
	}
	t := n.Target()
	if i := slices.IndexFunc(n, func(a int) bool { return 4*a <= t || 2*a >= t }); i >= 0 {
		return i, fmt.Sprintf("the number %d lies outside T/4 < a < T/2, where T = %d; without those bounds a bucket could take other than three numbers", n[i], t)
	}
	return 0, ""
}

const brackets = "()[]{}"

// isTitle tells a first line that cannot be meant as numbers.
func isTitle(line string) bool {
	key, _, found := strings.Cut(line, ":")
	return found && strings.EqualFold(strings.TrimSpace(key), "title") || !strings.ContainsAny(line, "0123456789")
}

// groupsOf reads whole numbers, and groups them as line ends, slashes,
// semicolons, bars and brackets do. It returns the place of each too.
func groupsOf(data []byte) (groups [][]int, places []textin.Line, err error) {
	lines, err := textin.Lines(data)
	if err != nil {
		return nil, nil, err
	}
	if len(lines) > 1 && isTitle(lines[0].Text) {
		lines = lines[1:]
	}
	for _, line := range lines {
		if len(line.Text) > maxNumbers*len(strconv.Itoa(maxNumber))*2 {
			return nil, nil, line.Errorf("the line is too long for the limit of %d numbers", maxNumbers)
		}
		for _, part := range line.FieldsFunc(func(r rune) bool { return strings.ContainsRune(brackets+"/;|", r) }) {
			var group []int
			for _, word := range part.Fields() {
				if len(places) == maxNumbers {
					return nil, nil, word.Errorf("there are more than the limit of %d numbers", maxNumbers)
				}
				a, err := word.Int("a number", 1, maxNumber)
				if err != nil {
					return nil, nil, err
				}
				group, places = append(group, a), append(places, word)
			}
			if group != nil {
				groups = append(groups, group)
			}
		}
	}
	return groups, places, nil
}

// Parse reads the 3s numbers, between spaces, commas or line ends. It skips a
// first line that has no digit or starts with "title:".
func Parse(data []byte) (Numbers, error) {
	groups, places, err := groupsOf(data)
	if err != nil {
		return nil, err
	}
	n := Numbers(slices.Concat(groups...))
	if i, fault := n.fault(); fault != "" && i >= 0 {
		return nil, places[i].Errorf("%s", fault)
	}
	return n, n.Check()
}

// ParsePartition reads groups of the numbers, such as "4 4 5 / 4 4 5". Numbers
// that are not grouped are taken in threes. The sums may be wrong.
func (n Numbers) ParsePartition(data []byte) (Partition, error) {
	groups, places, err := groupsOf(data)
	if err != nil {
		return nil, err
	}
	if len(groups) == 1 || len(groups) == len(n) {
		groups = slices.Collect(slices.Chunk(slices.Concat(groups...), 3))
	}
	_, i, fault := assign(n, n.Buckets(), groups)
	switch {
	case fault == "":
		return groups, nil
	case len(places) == 0:
		return nil, textin.Errorf("%s", fault)
	}
	return nil, places[min(i, len(places)-1)].Errorf("%s", fault)
}

// assign returns the bucket of each number. If p is not a grouping of the
// numbers, it says why, and at which number of p that shows.
func assign(numbers []int, buckets int, p Partition) (bucketOf []int, index int, fault string) {
	waiting := map[int][]int{}
	for i, a := range numbers {
		waiting[a] = append(waiting[a], i)
	}
	bucketOf = make([]int, len(numbers))
	for bucket, group := range p {
		if bucket == buckets {
			return nil, index, fmt.Sprintf("there are %d groups, and only %d buckets", len(p), buckets)
		}
		for _, a := range group {
			if len(waiting[a]) == 0 {
				return nil, index, fmt.Sprintf("the witness has %d more often than the instance does", a)
			}
			bucketOf[waiting[a][0]], waiting[a] = bucket, waiting[a][1:]
			index++
		}
	}
	if i := slices.IndexFunc(numbers, func(a int) bool { return len(waiting[a]) > 0 }); i >= 0 {
		return nil, index, fmt.Sprintf("the witness leaves out a %d; it must put every number in a group", numbers[i])
	}
	return bucketOf, 0, ""
}
