package halite

import (
	"slices"

	"github.com/scrim/scrim/game"
)

// State is a [Board] that can be played on.
type State struct {
	Board
	idOrder []int

	// The rest is what a step's moves leave for its later stages.
	arrived, contested cellSet
	stayed, homecoming []berth
}

// berth is a ship's place in its owner's list.
type berth struct{ seat, index int32 }

// Clone returns an independent state to step, for looking ahead.
func (b *Board) Clone() *State {
	clone := &State{}
	clone.CopyFrom(b)
	return clone
}

// CopyFrom makes s a copy of b in the memory that s already has.
func (s *State) CopyFrom(b *Board) {
	old := s.Board
	s.Board = *b
	s.halite = append(old.halite[:0], b.halite...)
	s.bases = append(old.bases[:0], b.bases...)
	s.slots = append(old.slots[:0], b.slots...)
	s.radar.bits = append(old.radar.bits[:0], b.radar.bits...)
	s.changed = append(old.changed[:0], b.changed...)
	s.events = append(old.events[:0], b.events...)
	s.players = slices.Grow(old.players[:0], len(b.players))[:len(b.players)]
	for seat, source := range b.players {
		p := &s.players[seat]
		source.Ships = append(p.Ships[:0], source.Ships...)
		source.Dropoffs = append(p.Dropoffs[:0], source.Dropoffs...)
		*p = source
	}
}

// Acting returns the players that are not terminated, or none when the match is over.
func (s *State) Acting() game.Seats {
	var seats game.Seats
	for seat := range s.players {
		if !s.over && !s.players[seat].Terminated {
			seats |= game.Seat(seat)
		}
	}
	return seats
}

// Observe returns the board: Halite hides nothing.
func (s *State) Observe(seat int) Observation {
	return Observation{Board: &s.Board, Me: &s.players[seat]}
}

// Withdraw terminates a player: its ships and bank vanish, and its bases stay.
func (s *State) Withdraw(seat int) {
	// The radar is left alone, because the ships still inspire in this turn.
	p := &s.players[seat]
	p.Terminated, p.Bank, p.Ships = true, 0, p.Ships[:0]
}

// OrderIDs says in which order of seats the next step numbers new ships; seats
// that are left out follow. Builds of the official engine differ in this. The
// default is descending, as on Linux with GCC.
func (s *State) OrderIDs(seats []int) { s.idOrder = seats }

// Checksum covers the cells and everything that players own.
func (s *State) Checksum() uint64 {
	var sum game.Checksum
	sum.Add(s.turn, len(s.slots), s.nextDropoff)
	// Weighted sums do not wait for each other as a chain of hashes would.
	var plain, weighted int
	for _, amount := range s.halite {
		plain += int(amount)
		weighted += plain
	}
	sum.Add(plain, weighted)
	for seat := range s.players {
		p := &s.players[seat]
		sum.Add(p.Bank, p.LastTurnAlive, int(p.ahead), int(p.aheadWhenAlive), flag(p.Terminated), flag(p.Bankrupt), len(p.Ships))
		for _, ship := range p.Ships {
			sum.Add(ship.ID, s.Index(ship.Position), ship.Cargo)
		}
		for base := range p.Bases() {
			sum.Add(s.Index(base))
		}
	}
	return uint64(sum)
}

func (s *State) setHalite(cell, amount int) {
	s.totalHalite += amount - int(s.halite[cell])
	s.halite[cell] = int32(amount)
}

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// cellSet has one bit for each cell.
type cellSet []uint64

func (c *cellSet) reset(cells int) {
	*c = slices.Grow((*c)[:0], cells/64+1)[:cells/64+1]
	clear(*c)
}

func (c cellSet) has(cell int) bool { return c[uint(cell)/64]&(1<<(uint(cell)%64)) != 0 }
func (c cellSet) add(cell int)      { c[uint(cell)/64] |= 1 << (uint(cell) % 64) }
