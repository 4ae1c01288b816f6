package lux

// claim is the moves that lead to one cell outside the cities.
type claim struct {
	mover *Unit // the first, until it is cancelled
	// blocked says that the cell is contested, or that a unit stays on it.
	blocked bool
}

// cancelCollisions drops the moves that would put two units on one cell outside a city.
func (s *State) cancelCollisions() {
	// A unit that is told to stay takes its cell just as one that is told nothing.
	for team := range s.players {
		units := s.players[team].Units
		for i := range units {
			u := &units[i]
			if u.order == nil || u.order.Verb != VerbMove || u.order.Direction == Center {
				s.block(s.Index(u.Pos))
				continue
			}
			target := s.target(u)
			switch claim := &s.claims[target]; {
			case s.sites[target].city != 0:
			case claim.blocked || claim.mover != nil:
				s.block(target)
				s.block(s.cancel(u))
			default:
				claim.mover = u
			}
		}
	}
}

// block keeps a move out of a cell, then the move into the cell where that leaves its unit, and so on.
func (s *State) block(cell int) {
	for {
		mover := s.claims[cell].mover
		s.claims[cell] = claim{blocked: true}
		if mover == nil {
			return
		}
		cell = s.cancel(mover)
	}
}

// cancel drops a unit's move, and returns the cell where it stays.
func (s *State) cancel(u *Unit) (cell int) {
	s.reject(u.Team, u.order, "another unit takes or keeps that cell")
	// The unit will not end on its target, where its claim would otherwise be cleared.
	s.cancelled = append(s.cancelled, int32(s.target(u)))
	u.order = nil
	return s.Index(u.Pos)
}

func (s *State) target(u *Unit) int { return s.Index(u.Pos.Translate(u.order.Direction, 1)) }

// releaseClaims clears the cells that cancelled moves led to. Every other claim has a unit on it, and is cleared as that acts.
func (s *State) releaseClaims() {
	for _, cell := range s.cancelled {
		s.claims[cell] = claim{}
	}
	s.cancelled = s.cancelled[:0]
}
