// Package nim is the smallest whole game, for those who want to add one. It is not in the list of games.
//
// Two players take turns at taking 1 to 3 sticks from a heap, and who takes the
// last wins. The heap is hidden: a player is told only what the other last took.
package nim

import (
	"fmt"

	"github.com/scrim/scrim/game"
)

const (
	mostTaken = 3
	nobody    = -1
)

// State is a match in progress. An observation and an action are both a number of sticks.
type State struct {
	heap, last, mover, winner int
}

// Over reports whether the match has ended.
func (s *State) Over() bool { return s.winner != nobody }

// Acting returns the seat on turn.
func (s *State) Acting() game.Seats {
	if s.Over() {
		return 0
	}
	return game.Seat(s.mover)
}

// Observe returns what was last taken, or 0 at the start.
func (s *State) Observe(int) int { return s.last }

// Withdraw forfeits the match.
func (s *State) Withdraw(seat int) { s.winner = 1 - seat }

// Step takes the mover's sticks.
func (s *State) Step(takes []int) (expelled []game.Notice) {
	switch take := takes[s.mover]; {
	case s.Over():
	case take < 1 || take > mostTaken:
		s.Withdraw(s.mover)
		return []game.Notice{{Seat: s.mover, Text: fmt.Sprint("took ", take)}}
	case take >= s.heap:
		s.heap, s.winner = 0, s.mover
	default:
		s.heap, s.last, s.mover = s.heap-take, take, 1-s.mover
	}
	return nil
}

// Standings gives the winner a point.
func (s *State) Standings() []game.Standing {
	if !s.Over() {
		return []game.Standing{{Rank: 1}, {Rank: 1}}
	}
	standings := []game.Standing{{Rank: 2}, {Rank: 2}}
	standings[s.winner] = game.Standing{Rank: 1, Score: 1}
	return standings
}

// Clone returns an independent state.
func (s *State) Clone() *State { return new(*s) }

// Checksum covers the whole state.
func (s *State) Checksum() uint64 {
	var sum game.Checksum
	sum.Add(s.heap, s.last, s.mover, s.winner)
	return uint64(sum)
}

// AppendScene appends what view/board.js draws.
func (s *State) AppendScene(text []byte) []byte {
	return fmt.Appendf(text, `{"heap":%d,"mover":%d,"winner":%d}`, s.heap, s.mover, s.winner)
}
