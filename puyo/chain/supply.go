package chain

import (
	"slices"

	"github.com/tsume/tsume/puyo"
)

// A supply is the coloured puyos that are on the board or still to come.
type supply struct {
	colors  map[puyo.Cell]*colorSupply
	groups  int // the most that they can make
	turn    int // the next one
	garbage bool
}

type colorSupply struct {
	count    int
	arrivals []int // the turn in which each puyo of the pairs comes
}

func supplyOf(p puyo.Puzzle) supply {
	s := supply{colors: map[puyo.Cell]*colorSupply{}}
	add := func(c puyo.Cell) {
		if s.colors[c] == nil {
			s.colors[c] = new(colorSupply)
		}
		s.add(c, 1)
	}
	for _, column := range p.Field {
		for _, c := range column {
			if c.IsColor() {
				add(c)
			} else if c != puyo.Empty {
				s.garbage = true
			}
		}
	}
	for turn, piece := range p.Pieces {
		if !piece.IsPair() {
			s.garbage = true
			continue
		}
		for _, c := range [2]puyo.Cell{piece.Pivot, piece.Satellite} {
			add(c)
			s.colors[c].arrivals = append(s.colors[c].arrivals, turn)
		}
	}
	return s
}

func (s *supply) add(c puyo.Cell, n int) {
	of := s.colors[c]
	s.groups += (of.count+n)/puyo.PopSize - of.count/puyo.PopSize
	of.count += n
}

// strands reports whether a colour of the class is on the board, and can never pop.
func (s *supply) strands(class puyo.Class) bool {
	for c, of := range s.colors {
		if of.count < puyo.PopSize && class.Has(c) {
			if arrived, _ := slices.BinarySearch(of.arrivals, s.turn); of.count > len(of.arrivals)-arrived {
				return true
			}
		}
	}
	return false
}
