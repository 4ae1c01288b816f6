package halite

import (
	"fmt"
	"iter"
	"slices"

	"github.com/scrim/scrim/game"
)

// EventKind says what happened to a ship.
type EventKind uint8

// The kinds of event, in the order in which a turn lists them. Each spawn is
// followed by its own wreck, if it has one.
const (
	Constructed EventKind = iota
	// Stalled ships were told to move and lacked the fuel.
	Stalled
	Sunk
	Spawned
)

func (k EventKind) String() string {
	return [...]string{Constructed: "constructed", Stalled: "stalled", Sunk: "sunk", Spawned: "spawned"}[k]
}

// Event is something that happened to one ship, which is given as it was then.
type Event struct {
	Kind EventKind
	Ship Ship
}

// Incidents yields the last turn's events one at a time, except that the ships
// sunk in one collision come together.
func (b *Board) Incidents() iter.Seq[[]Event] {
	return func(yield func([]Event) bool) {
		for rest := b.events; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[0].Kind == Sunk && rest[n].Kind == Sunk && rest[n].Ship.Position == rest[0].Ship.Position {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// SankWithOwn reports whether ship number i of an incident went down together
// with another ship of its owner.
func SankWithOwn(incident []Event, i int) bool {
	sameOwner := func(e Event) bool { return e.Ship.Owner == incident[i].Ship.Owner }
	return slices.ContainsFunc(incident[:i], sameOwner) || slices.ContainsFunc(incident[i+1:], sameOwner)
}

// Warnings lists the last turn's moves without fuel and collisions between a player's own ships.
func (b *Board) Warnings() []game.Notice {
	var warnings []game.Notice
	for incident := range b.Incidents() {
		for i, event := range incident {
			ship := event.Ship
			switch {
			case event.Kind == Stalled:
				warnings = append(warnings, game.Notice{Seat: ship.Owner,
					Text: fmt.Sprintf("ship %d lacks the fuel to leave %v: it carries %d", ship.ID, ship.Position, ship.Cargo)})
			case SankWithOwn(incident, i):
				warnings = append(warnings, game.Notice{Seat: ship.Owner,
					Text: fmt.Sprintf("ship %d collided with another of its own fleet at %v", ship.ID, ship.Position)})
			}
		}
	}
	return warnings
}

func (s *State) record(kind EventKind, ship Ship) {
	ship.order = 0
	s.events = append(s.events, Event{Kind: kind, Ship: ship})
}
