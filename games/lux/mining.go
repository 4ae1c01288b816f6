package lux

import (
	"math/bits"
	"slices"
)

// reach is the number of cells that a worker mines: its own and the four beside it.
const reach = len(offsets)

// miner is a worker that asks the same amount of each cell in its reach that has one resource.
type miner struct {
	worker *Unit
	cell   int32
	amount int32
	// items is what it gets from all those cells together.
	items int32
}

func nearbyBit(r ResourceType, d Direction) uint16 { return 1 << (int(r)*reach + int(d)) }

// addDeposit must be given each resource before the first step.
func (s *State) addDeposit(at Position, resource Resource) {
	site := s.site(at)
	site.resource, site.amount, site.deposit = resource.Type, int32(resource.Amount), true
	if resource.Type == Wood {
		s.forest = append(s.forest, int32(s.Index(at)))
	}
	s.toggleNearby(at)
}

// toggleNearby tells the cells that reach a deposit that it has come or gone.
func (s *State) toggleNearby(deposit Position) {
	for d := range Direction(reach) {
		if from := deposit.Translate(d, -1); s.Contains(from) {
			s.site(from).nearby ^= nearbyBit(s.site(deposit).resource, d)
		}
	}
}

// mine takes the best resource first, so that it gets the room in the holds.
func (s *State) mine() {
	s.workers = s.workers[:0]
	var known [Teams]uint16
	var inReach uint16
	for team := range s.players {
		p := &s.players[team]
		for r := Wood; r < resourceTypes && p.Researched(r); r++ {
			known[team] = nearbyBit(r+1, Center) - 1
		}
		for i := range p.Units {
			if u := &p.Units[i]; u.Type == Worker {
				if nearby := s.site(u.Pos).nearby & known[team]; nearby != 0 {
					s.workers, inReach = append(s.workers, prospect{worker: u, cell: int32(s.Index(u.Pos)), nearby: nearby}), inReach|nearby
				}
			}
		}
	}
	for _, r := range [...]ResourceType{Uranium, Coal, Wood} {
		if directionsOf(inReach, r) != 0 {
			s.ask(r)
			for _, cell := range s.scarce {
				s.ration(int(cell))
			}
			s.grant(r)
		}
	}
}

// prospect is a worker that has something in reach.
type prospect struct {
	worker *Unit
	cell   int32
	nearby uint16
}

func directionsOf(nearby uint16, r ResourceType) uint8 {
	return uint8(nearby>>(uint(r)*uint(reach)&15)) & (1<<reach - 1)
}

// ask takes every request off its cell, which is all that the rules come to
// while a cell keeps an item for each request. It lists the other cells as scarce.
func (s *State) ask(r ResourceType) {
	steps := [8]int32{North: int32(-s.size), East: 1, South: int32(s.size), West: -1}
	sites, rate, plenty := s.sites, int32(r.CollectionRate()), int32(len(s.workers))
	s.miners, s.scarce = s.miners[:0], s.scarce[:0]
	for _, w := range s.workers {
		directions := directionsOf(w.nearby, r)
		if directions == 0 {
			continue
		}
		cells := int32(bits.OnesCount8(directions))
		amount := min((int32(w.worker.CargoSpace())+cells-1)/cells, rate)
		if sites[w.cell].city != 0 {
			// Requests from one city tile for the same amount count as one.
			if s.asked[w.cell]&(1<<amount) != 0 {
				continue
			}
			s.asked[w.cell] |= 1 << amount
		}
		s.miners = append(s.miners, miner{worker: w.worker, cell: w.cell, amount: amount, items: amount * cells})
		for ; directions != 0; directions &= directions - 1 {
			cell := w.cell + steps[bits.TrailingZeros8(directions)&7]
			if sites[cell].amount -= amount; sites[cell].amount < plenty && !slices.Contains(s.scarce, cell) {
				s.scarce = append(s.scarce, cell)
			}
		}
	}
}

// ration shares out a scarce cell anew, in equal rounds. What cannot be split evenly is lost.
func (s *State) ration(cell int) {
	at, left := s.At(cell), &s.sites[cell].amount
	// requests counts them by amount.
	var requests [32]int32
	var open, largest int32
	for _, m := range s.miners {
		if m.worker.Pos.IsAdjacent(at) {
			requests[m.amount]++
			*left, open, largest = *left+m.amount, open+1, max(largest, m.amount)
		}
	}
	// All requests still open have had the same. Those for nothing take part in the first round.
	given := int32(0)
	for smallest := int32(0); *left > 0 && given < largest; {
		for requests[smallest] == 0 {
			smallest++
		}
		share := min(smallest-given, *left/open)
		if *left -= share * open; *left < open {
			*left = 0
			s.toggleNearby(at)
		}
		given, open, requests[smallest] = given+share, open-requests[smallest], 0
	}
	for i := range s.miners {
		if m := &s.miners[i]; m.amount > given && m.worker.Pos.IsAdjacent(at) {
			m.items -= m.amount - given
		}
	}
}

func (s *State) grant(r ResourceType) {
	for _, m := range s.miners {
		items := int(m.items)
		if from := &s.sites[m.cell]; from.city != 0 {
			s.cityOn(from).Fuel += items * r.Fuel()
			s.asked[m.cell] = 0
		} else {
			items = min(items, m.worker.CargoSpace())
			m.worker.Cargo[r] += items
		}
		s.players[m.worker.Team&1].Fuel += items * r.Fuel()
	}
}
