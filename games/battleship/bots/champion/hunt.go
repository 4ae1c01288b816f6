package champion

import (
	"math/rand/v2"
	"slices"
)

const evenBias = 256

// hunt plans the search for the hidden ships. The game ends when the last of them is found, so the likeliest cell is
// often not the best: it may leave gaps that each take a shot of their own. The hunt varies the biases of a sweep
// instead. They outlast a turn, and so go on improving.
type hunt struct {
	*sweeper
	dice         *rand.Rand
	bias, trial  []int64 // by cell
	sweep, tried []int
}

func newHunt(s *sweeper, dice *rand.Rand) *hunt {
	h := &hunt{sweeper: s, dice: dice, bias: make([]int64, len(s.over)), trial: make([]int64, len(s.over))}
	for cell := range h.bias {
		h.bias[cell] = h.plainBias()
	}
	return h
}

// plainBias breaks ties at random.
func (h *hunt) plainBias() int64 { return evenBias + h.dice.Int64N(evenBias/64) }

// plan works out the sweep from the biases, and returns its cost.
func (h *hunt) plan() (misses float64) {
	h.sweep, misses = h.play(h.sweep[:0], h.bias, noCell)
	return misses
}

// improve tries variations on the sweep, and keeps each that costs no more.
func (h *hunt) improve() {
	least := h.plan()
	for range h.tries {
		copy(h.trial, h.bias)
		h.layLattice(h.trial)
		var misses float64
		if h.tried, misses = h.play(h.tried[:0], h.trial, noCell); misses <= least {
			least, h.bias, h.trial, h.sweep, h.tried = misses, h.trial, h.bias, h.tried, h.sweep
		}
	}
}

// layLattice favours, in part of the board, diagonals so close that the shortest hidden ship cannot lie between them.
func (h *hunt) layLattice(bias []int64) {
	spacing := 1
	for i, q := range slices.Backward(h.quarries) {
		if q.ships > 0.5 {
			spacing = h.classes[i].length
			break
		}
	}
	slant, offset := [...]int{1, spacing - 1}[h.dice.IntN(2)], h.dice.IntN(spacing)
	centre, reach := h.sweep[h.dice.IntN(len(h.sweep))], 2+h.dice.IntN(h.size)
	boost := int64(h.latticeBoost * evenBias * h.dice.Float64())
	for at := range h.around(centre, reach) {
		if bias[h.number(at)] = h.plainBias(); (at.X+slant*at.Y)%spacing == offset {
			bias[h.number(at)] += boost
		}
	}
}

// costAfter returns what the hunt would cost once a cell has been shot.
func (h *hunt) costAfter(cell int) (misses float64) {
	h.tried, misses = h.play(h.tried[:0], h.bias, cell)
	return misses
}
