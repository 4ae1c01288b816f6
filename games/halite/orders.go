package halite

import (
	"errors"
	"fmt"
)

// order is what a ship is doing in the step under way: a Direction, with flags.
type order uint8

const (
	headingMask order = 7
	// commanded tells a ship told to stay from one that was told nothing.
	commanded order = 8
	// gone ships leave their owner's list at the end of the step.
	gone order = 16
	// docked ships are on an own base, and do not mine.
	docked order = 32
)

// plan is what a player's commands ask for apart from moves.
type plan struct{ spawn, construct bool }

// takeOrders checks a player's commands against the start of the turn and
// notes each ship's on the ship.
func (s *State) takeOrders(p *Player, commands Commands) (plan, error) {
	var wanted plan
	expense := 0
	for _, c := range commands {
		if c.Verb == VerbSpawn {
			if wanted.spawn {
				return plan{}, errors.New("spawned twice in one turn")
			}
			wanted.spawn = true
			expense += s.rules.ShipCost
			continue
		}
		ship := s.ship(p, c.Ship)
		switch {
		case ship == nil:
			return plan{}, fmt.Errorf("commanded ship %d, which it does not own", c.Ship)
		case ship.order != 0:
			return plan{}, fmt.Errorf("gave ship %d two commands", c.Ship)
		case c.Verb == VerbMove && c.Direction <= West:
			ship.order = commanded | order(c.Direction)
		case c.Verb != VerbConstruct:
			return plan{}, fmt.Errorf("gave ship %d a command that does not exist", c.Ship)
		case s.bases[s.Index(ship.Position)] != 0:
			return plan{}, fmt.Errorf("built a dropoff at %v, which is already a base", ship.Position)
		default:
			ship.order, wanted.construct = commanded, true
			expense += s.DropoffPrice(ship)
		}
	}
	if expense > p.Bank {
		return plan{}, fmt.Errorf("spent %d halite with %d in the bank", expense, p.Bank)
	}
	return wanted, nil
}
