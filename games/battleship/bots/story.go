package bots

import (
	"math/bits"
	"slices"

	"github.com/scrim/scrim/games/battleship"
)

// story is one way to explain which ships the sinkings so far were, with the density map that follows from it.
type story struct {
	rules   *battleship.Rules
	weights []float64
	afloat  []int // the lengths, longest first
	// Each axis has the same cells, by row or by column, since a shot changes only one line of each.
	axes     [2]axis
	openHits int
}

type axis struct {
	// blocked cells hold no ship that is afloat; open ones are hits that no sinking explains.
	blocked, open battleship.CellSet
	counts        []float64 // line by line
}

func transposed(c battleship.Cell) battleship.Cell { return battleship.Cell{X: c.Y, Y: c.X} }

func newStory(rules *battleship.Rules, weights []float64) *story {
	s := &story{rules: rules, weights: weights, afloat: rules.Fleet}
	s.countAll()
	return s
}

func (s *story) countAll() {
	for i := range s.axes {
		s.axes[i].counts = make([]float64, s.rules.Size*s.rules.Size)
		for line := range s.rules.Size {
			s.count(&s.axes[i], line)
		}
	}
}

// count weighs every position within one line.
func (s *story) count(a *axis, line int) {
	size, blocked, open := s.rules.Size, a.blocked[line], a.open[line]
	// A position adds its weight where it starts and takes it away where it ends.
	var changes [battleship.MaxSize + 1]float64
	for _, length := range s.afloat {
		hull := uint32(1)<<length - 1
		for start := 0; start+length <= size; start, hull = start+1, hull<<1 {
			if hull&blocked == 0 && hull&open != hull {
				weight := s.weights[bits.OnesCount32(hull&open)]
				changes[start] += weight
				changes[start+length] -= weight
			}
		}
	}
	running := 0.0
	for i := range size {
		running += changes[i]
		a.counts[line*size+i] = running
	}
}

func (s *story) note(shot battleship.Shot) {
	if shot.Outcome != battleship.Splash {
		s.openHits++
	}
	for i, cell := range [...]battleship.Cell{shot.Cell, transposed(shot.Cell)} {
		a := &s.axes[i]
		if shot.Outcome == battleship.Splash {
			a.blocked.Add(cell)
		} else {
			a.open.Add(cell)
		}
		s.count(a, cell.Y)
	}
}

// branch appends a story for each ship that the shot may have sunk.
func (s *story) branch(branches []*story, shot battleship.Shot) []*story {
	for i, length := range s.afloat {
		if i > 0 && s.afloat[i-1] == length || shot.Length != 0 && shot.Length != length {
			continue
		}
		for _, vertical := range []bool{false, true}[:min(length, 2)] {
			for back := range length {
				ship := battleship.Ship{Cell: shot.Cell, Length: length, Vertical: vertical}
				if ship.Cell = ship.At(-back); s.allOpen(ship) && len(branches) < maxStories {
					branches = append(branches, s.sinking(i, ship))
				}
			}
		}
	}
	return branches
}

func (s *story) allOpen(ship battleship.Ship) bool {
	for i := range ship.Length {
		if cell := ship.At(i); !s.rules.Contains(cell) || !s.axes[0].open.Has(cell) {
			return false
		}
	}
	return true
}

func (s *story) sinking(entry int, ship battleship.Ship) *story {
	next := *s
	next.afloat, next.openHits = slices.Concat(s.afloat[:entry], s.afloat[entry+1:]), s.openHits-ship.Length
	for i := range next.axes {
		a := &next.axes[i]
		s.rules.Occupy(&a.blocked, ship)
		for n := range ship.Length {
			a.open[ship.At(n).Y] &^= 1 << ship.At(n).X
		}
		ship.Cell, ship.Vertical = transposed(ship.Cell), !ship.Vertical
	}
	next.countAll()
	return &next
}

// holds reports whether some ship afloat could cover each open hit.
func (s *story) holds() bool {
	size := s.rules.Size
	for y := 0; y < size && s.openHits > 0; y++ {
		for row := s.axes[0].open[y]; row != 0; row &= row - 1 {
			if x := bits.TrailingZeros32(row); s.axes[0].counts[y*size+x] == 0 && s.axes[1].counts[x*size+y] == 0 {
				return false
			}
		}
	}
	return true
}

func (s *story) addTo(total []float64, factor float64) {
	size, columns := s.rules.Size, s.axes[1].counts
	for y := range size {
		row, sums := s.axes[0].counts[y*size:][:size], total[y*size:][:size]
		for x, count := range row {
			sums[x] += float64(factor * (count + columns[x*size+y]))
		}
	}
}
