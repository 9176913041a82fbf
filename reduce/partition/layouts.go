package partition

// The two layouts. Words read from the floor up, and h = 3T is the number of
// puyos that each well takes.

import "strings"

func garbage(n int) string  { return strings.Repeat("#", n) }
func scaffold(n int) string { return strings.Repeat("-", n) }

// With garbage, a reader's lowest triple pops with the top puyo of its well and
// clears one garbage beneath itself, so the next triple lands beside the new
// top. Each pop of a right reader also wears three garbage off the next delay.

func steps3(s, t int) int { return 2 + s*(9*t+3) }

// rows3 leaves the padding room to sink by maxFall in every step.
func rows3(s, t int64) int64 { return 33*t + 14 + maxFall*(2+s*(9*t+3)) }

func draw3(d *drawing, s, t int) {
	h := 3 * t
	q, k := strings.Repeat(periodQ, t), strings.Repeat(periodK, t)
	foot := "C" + k + "B"
	d.well(triggerColumn, triggerWell, len(trigger))
	d.put(starterColumn, starter, garbage(1)+triples(trigger))
	popsBefore := len(trigger)
	for i := range s {
		x := leftColumn(i)
		d.put(x, delay, garbage(2*h+4+3*popsBefore))
		d.put(x, leftReader, triples(foot+q))
		d.put(x+1, pedestal, garbage(3)+foot)
		d.well(x+1, wellQ, h)
		d.put(x+2, turn, garbage(4)+"C")
		d.well(x+2, wellK, h)
		d.put(x+3, turn, garbage(1)+"CCC")
		d.put(x+3, delay, garbage(h+1))
		d.put(x+3, rightReader, triples(k))
		d.bucket(i, 0)
		popsBefore = h + 1
	}
	d.pad(func(x int) string { return garbage(d.rows - len(d.field[x])) })
}

// Without garbage, a reader stands on single puyos, and extra triples between
// its own use those up. Each bucket stands on scaffolding above the one before.

func steps5(s, t int) int { return 3 + s*(12*t+13) }

func rows5(s, t int64) int64 {
	h := 3 * t
	lastFloor := 25 + (s-1)*(15*h+14)
	longest, mostColored := lastFloor+max(15*h+10, 7*h+37), 7*h+37
	return longest + 1 + mostColored
}

// reader returns the column that reads a word with no garbage: the third colour
// between each two of its letters, under the triples of the word with those
// colours put between.
func reader(word string) string {
	var between, woven []byte
	for i := range len(word) - 1 {
		third := 'A' + 'B' + 'C' - word[i] - word[i+1]
		between, woven = append(between, third), append(woven, word[i], third)
	}
	return string(between) + triples(string(woven)+word[len(word)-1:])
}

func draw5(d *drawing, s, t int) {
	h := 3 * t
	q, k := strings.Repeat(periodQ, t), strings.Repeat(periodK, t)
	d.well(triggerColumn, triggerWell, len(trigger))
	d.put(starterColumn, starter, reader(trigger))
	meet := len(d.field[starterColumn]) + 1 // the row at which a relay's triple comes to rest
	d.put(starterColumn, scaffolding, scaffold(meet))
	for i := range s {
		x := leftColumn(i)
		d.put(x-1, relay, "BBB")
		floor := len(d.field[x-1]) + 1
		d.put(x, scaffolding, scaffold(meet))
		d.put(x, relay, "B")
		d.put(x, scaffolding, scaffold(floor-meet))
		d.put(x, leftReader, "ABAB"+reader("ABC"+q)+triples("BABAB"))
		for well := x + 1; well < x+bucketColumns; well++ {
			d.put(well, scaffolding, scaffold(floor))
		}
		d.put(x+1, pedestal, "BCCCABC")
		d.well(x+1, wellQ, h)
		d.put(x+2, turn, "C-BBB")
		d.put(x+2, scaffolding, scaffold(h+6))
		d.well(x+2, wellK, h)
		d.put(x+3, turn, "ABAAA")
		d.put(x+3, scaffolding, scaffold(h+7))
		d.put(x+3, rightReader, reader(k))
		d.bucket(i, floor)
		meet = len(d.field[x+3]) + 1
		d.put(x+3, scaffolding, scaffold(meet-d.scaffolds[x+3]))
	}
	longest := d.field.Height()
	d.pad(func(x int) string { return scaffold(longest + 1 - d.scaffolds[x]) })
}
