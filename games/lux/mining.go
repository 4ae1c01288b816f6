package lux

import "math/bits"

// reach is the number of cells that a worker mines: its own and the four beside it.
const reach = len(offsets)

// request is what one worker, or the city under it, asks of one cell.
type request struct {
	worker  *Unit
	from    *site // where the worker stands
	cell    int32
	amount  int32
	earlier int32 // 1 + the request before this one for the same cell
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
	for _, r := range [...]ResourceType{Uranium, Coal, Wood} {
		s.requests = s.requests[:0]
		for team := range s.players {
			if p := &s.players[team]; p.Researched(r) {
				s.ask(p, r)
			}
		}
		for i := range s.requests {
			if cell := s.requests[i].cell; s.asked[cell] != 0 {
				s.serve(cell, r)
				s.asked[cell] = 0
			}
		}
	}
}

func (s *State) ask(p *Player, r ResourceType) {
	steps := [8]int32{North: int32(-s.size), East: 1, South: int32(s.size), West: -1}
	for i := range p.Units {
		u := &p.Units[i]
		here := int32(s.Index(u.Pos))
		from := &s.sites[here]
		directions := uint8(from.nearby>>(int(r)*reach)) & (1<<reach - 1)
		if directions == 0 || u.Type != Worker {
			continue
		}
		cells := uint32(bits.OnesCount8(directions))
		amount := min(int32((uint32(u.CargoSpace())+cells-1)/cells), int32(r.CollectionRate()))
		if from.city != 0 && s.hasAsked(here+steps[bits.TrailingZeros8(directions)&7], from, amount) {
			continue
		}
		for ; directions != 0; directions &= directions - 1 {
			cell := here + steps[bits.TrailingZeros8(directions)&7]
			s.requests = append(s.requests, request{worker: u, from: from, cell: cell, amount: amount, earlier: s.asked[cell]})
			s.asked[cell] = int32(len(s.requests))
		}
	}
}

// hasAsked finds the requests that count as one: those from one city tile for the same amount.
func (s *State) hasAsked(cell int32, from *site, amount int32) bool {
	for i := s.asked[cell]; i != 0; i = s.requests[i-1].earlier {
		if r := &s.requests[i-1]; r.from == from && r.amount == amount {
			return true
		}
	}
	return false
}

// serve shares out one cell in equal rounds. What cannot be split evenly is lost.
func (s *State) serve(cell int32, r ResourceType) {
	deposit := &s.sites[cell]
	// Every request still open has had the same so far. Those for nothing take part in the first round.
	given, floor := int32(0), int32(0)
	for deposit.amount > 0 {
		open, smallest, largest := int32(0), int32(1<<30), int32(0)
		for i := s.asked[cell]; i != 0; i = s.requests[i-1].earlier {
			if amount := s.requests[i-1].amount; amount >= floor {
				open, smallest, largest = open+1, min(smallest, amount), max(largest, amount)
			}
		}
		if largest <= given {
			break
		}
		share := smallest - given
		if share*open > deposit.amount {
			share = deposit.amount / open
		}
		if deposit.amount -= share * open; deposit.amount < open {
			deposit.amount = 0
			s.toggleNearby(s.At(int(cell)))
		}
		if given += share; given == largest {
			break
		}
		floor = given + 1
	}
	for i := s.asked[cell]; i != 0; i = s.requests[i-1].earlier {
		s.requests[i-1].grant(s, r, int(given))
	}
}

func (q *request) grant(s *State, r ResourceType, most int) {
	items := min(int(q.amount), most)
	if q.from.city != 0 {
		s.cityOn(q.from).Fuel += items * r.Fuel()
	} else {
		items = min(items, q.worker.CargoSpace())
		q.worker.Cargo[r] += items
	}
	s.players[q.worker.Team&1].Fuel += items * r.Fuel()
}
