package search

// The depth-first search asks only "is this won, or lost, within d plies?".
// That is a fact about a position and not about the way to it, so its answers
// can be cached without regard to repetition: a cycle just runs out of plies.
// Asked for d = 1, 2, ..., the first yes is the exact distance. It never proves
// a draw. The cost is exponential in d, and the memory is a cache of fixed size.

const (
	entryBytes = 96 // in the cache, with the map's slack, besides the state
	// minCachedPlies keeps out what is quicker to find again than to look up.
	minCachedPlies = 3
)

// A claim is that the player to move wins, or that they lose.
type claim int

const (
	winning claim = iota
	losing
)

// An entry says that a claim fails within no plies and holds within yes, unless
// that is zero; and which move last settled it.
type entry [2]struct{ no, yes, move uint16 }

type deepener[S comparable] struct {
	*game[S]
	cache    map[S]entry
	capacity int
	killers  [2][MaxPlies + 1]uint16 // the move that last settled a claim at each depth
}

// holds reports whether a claim holds within depth plies, from 1. Its answer
// means nothing if the work is spent when it returns.
func (d *deepener[S]) holds(c claim, s S, depth int) bool {
	if d.spent() {
		return false
	}
	var known entry
	if depth >= minCachedPlies {
		known = d.cache[s]
		d.work -= edgeWork
		if yes := known[c].yes; yes != 0 && int(yes) <= depth {
			return true
		}
		if int(known[c].no) >= depth || known[1-c].yes != 0 {
			return false
		}
	}
	if c == winning {
		if d.winningMove(s) >= 0 {
			return true
		}
		if depth == 1 {
			return false
		}
	}
	move := d.settle(c, s, depth, int(known[c].move))
	result := (move >= 0) == (c == winning)
	if depth >= minCachedPlies && !d.spent() {
		if result {
			known[c].yes = uint16(depth)
		} else {
			known[c].no = uint16(depth)
		}
		known[c].move = uint16(max(move, 0))
		if len(d.cache) >= d.capacity {
			clear(d.cache)
		}
		d.cache[s] = known
	}
	return result
}

// settle returns a move that proves a claim of winning or refutes one of
// losing, or -1. It tries the hint and the killer first.
func (d *deepener[S]) settle(c claim, s S, depth, hint int) int {
	killer := int(d.killers[c][depth])
	if hint == 0 {
		hint = killer
	}
	if d.settles(c, s, depth, hint) {
		return hint
	}
	if killer != hint && d.settles(c, s, depth, killer) {
		return killer
	}
	for move := 0; move < len(d.moves) && !d.spent(); move++ {
		if move != hint && move != killer && d.settles(c, s, depth, move) {
			d.killers[c][depth] = uint16(move)
			return move
		}
	}
	return -1
}

func (d *deepener[S]) settles(c claim, s S, depth, move int) bool {
	switch d.tryMove(s, move) {
	case wins:
		return true
	case goesOn:
		if depth == 1 {
			return c == losing
		}
		return d.holds(1-c, d.playMove(s, move), depth-1) == (c == winning)
	}
	return false
}

// choose returns the fastest win or the slowest loss from a state that has one
// of them, or -1 if every move loses at once.
func (d *deepener[S]) choose(s S) int {
	for depth := 1; depth <= MaxPlies && !d.spent(); depth++ {
		switch {
		case d.holds(winning, s, depth):
			return d.settle(winning, s, depth, int(d.cache[s][winning].move))
		case !d.holds(losing, s, depth):
		case depth == 1:
			return -1
		default:
			return d.settle(losing, s, depth-1, int(d.cache[s][losing].move))
		}
	}
	return -1
}
