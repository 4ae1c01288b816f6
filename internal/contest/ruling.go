package contest

import (
	"slices"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/replay"
)

// The statuses that a contest adds to a game's.
const (
	statusAbsent  game.Status = "absent"
	statusRemoved game.Status = "removed"
)

// Outcome returns the seat's status as the contest sees it.
func (s Seat) Outcome() game.Status {
	switch {
	case s.Removed:
		return statusRemoved
	case s.Absent:
		return statusAbsent
	}
	return s.Status
}

// tier puts absent teams below those that came, for a kart that stands still can outlast one that fights, and removed teams below all.
func (s Seat) tier() int {
	return slices.Index([]game.Status{statusAbsent, statusRemoved}, s.Outcome()) + 1
}

// judge fills in the seats from the result, before its spectator is told of that.
type judge struct {
	replay.Spectator
	seats    []Seat
	entrants []*entrant
	// came is set for each seat that was kept for a late team.
	came []func() bool
}

func (j judge) End(result game.Result) error {
	for i, player := range result.Players {
		seat := &j.seats[i]
		seat.Score, seat.Status, seat.Removed = player.Score, player.Status, j.entrants[i] != nil && j.entrants[i].team.Load().Removed
		if j.came[i] != nil {
			seat.Absent = !j.came[i]()
		}
	}
	for i, seat := range j.seats {
		j.seats[i].Rank = 1
		for k, other := range j.seats {
			if other.tier() < seat.tier() || other.tier() == 0 && result.Players[k].Rank < result.Players[i].Rank {
				j.seats[i].Rank++
			}
		}
	}
	return j.Spectator.End(result)
}

// Ruled shows a match with the contest's names, places and statuses. Its replay has the game's own, so that it can be verified.
func Ruled(names []string, seats []Seat, to replay.Spectator) replay.Spectator {
	return ruled{names: names, seats: seats, to: to}
}

type ruled struct {
	names []string
	seats []Seat
	to    replay.Spectator
}

func (r ruled) Begin(header replay.Header) error {
	header.Players = slices.Clone(header.Players)
	for seat := range min(len(r.names), len(header.Players)) {
		header.Players[seat].Name = r.names[seat]
	}
	return r.to.Begin(header)
}

func (r ruled) Turn(turn *replay.Turn) error {
	if len(turn.Faults) == 0 {
		return r.to.Turn(turn)
	}
	shown := *turn
	shown.Faults = nil
	for _, fault := range turn.Faults {
		shown.Faults = append(shown.Faults, r.fault(fault))
	}
	return r.to.Turn(&shown)
}

func (r ruled) End(result game.Result) error {
	result.Players = slices.Clone(result.Players)
	for seat := range min(len(r.seats), len(result.Players)) {
		player := &result.Players[seat]
		player.Name, player.Rank, player.Status = r.names[seat], r.seats[seat].Rank, r.seats[seat].Outcome()
		if player.Fault != nil {
			player.Fault = new(r.fault(*player.Fault))
		}
	}
	return r.to.End(result)
}

func (r ruled) fault(fault game.Fault) game.Fault {
	if fault.Seat < len(r.seats) && r.seats[fault.Seat].Absent {
		fault.Status = statusAbsent
	}
	return fault
}
