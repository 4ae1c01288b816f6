package champion

import (
	"slices"

	"github.com/scrim/scrim/games/halite"
)

// matching gives ships distinct cells at the least total cost. It is the
// Hungarian method: each new ship is fitted in along the cheapest chain of
// displacements, which prices on the cells let Dijkstra's method find.
type matching struct {
	bids    []bid
	holders []int32   // by cell: 1 + the ship that will be there
	prices  []float32 // by cell
	chain   []link
}

// bid is a ship's options. Any number of ships may go nowhere.
type bid struct {
	cells  [moves]int32
	costs  [moves]float32
	choice halite.Direction
}

// link is a move by one ship, after the moves that displaced it.
type link struct {
	ship, cell int32
	move       halite.Direction
	cost       float32
	after      int // the link that took this ship's cell, or -1
	followed   bool
}

func newMatching(cells int) matching {
	return matching{holders: make([]int32, cells), prices: make([]float32, cells)}
}

func (m *matching) reset() {
	m.bids = m.bids[:0]
	clear(m.holders)
	clear(m.prices)
}

func (m *matching) free(cell int32) bool { return cell == nowhere || m.holders[cell] == 0 }

func (m *matching) choice(ship int) halite.Direction { return m.bids[ship].choice }

// add fits in one more ship. Ships must start on distinct cells, so that all can stay.
func (m *matching) add(cells [moves]int32, costs [moves]float32) {
	m.bids = append(m.bids, bid{cells: cells, costs: costs})
	m.chain = m.chain[:0]
	m.extend(int32(len(m.bids)-1), -1, 0)
	last := m.cheapest()
	for ; !m.free(m.chain[last].cell); last = m.cheapest() {
		m.chain[last].followed = true
		l := m.chain[last]
		holder := m.holders[l.cell] - 1
		held := &m.bids[holder]
		m.extend(holder, last, l.cost-held.costs[held.choice]-m.prices[l.cell])
	}
	for _, l := range m.chain {
		if l.followed {
			m.prices[l.cell] += m.chain[last].cost - l.cost
		}
	}
	for ; last >= 0; last = m.chain[last].after {
		l := m.chain[last]
		m.bids[l.ship].choice = l.move
		if l.cell != nowhere {
			m.holders[l.cell] = l.ship + 1
		}
	}
}

// extend offers a ship's moves as links, keeping only the cheapest to each cell.
func (m *matching) extend(ship int32, after int, spent float32) {
	for d, cell := range m.bids[ship].cells {
		offer := link{ship: ship, cell: cell, move: halite.Direction(d), cost: spent + m.bids[ship].costs[d], after: after}
		if cell != nowhere {
			offer.cost += m.prices[cell]
		}
		if known := slices.IndexFunc(m.chain, func(l link) bool { return l.cell == cell }); known < 0 {
			m.chain = append(m.chain, offer)
		} else if rival := &m.chain[known]; !rival.followed && offer.cost < rival.cost {
			*rival = offer
		}
	}
}

func (m *matching) cheapest() int {
	best := -1
	for i := range m.chain {
		if !m.chain[i].followed && (best < 0 || m.chain[i].cost < m.chain[best].cost) {
			best = i
		}
	}
	return best
}
