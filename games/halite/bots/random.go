package bots

import (
	"math/rand/v2"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/halite"
)

type random struct {
	dice     *rand.Rand
	commands halite.Commands
}

// Random returns a bot that uses every command at random, and is never terminated for one.
func Random(setup game.Setup) halite.Bot {
	return &random{dice: rand.New(rand.NewPCG(setup.Seed, 0))}
}

func (r *random) Act(view halite.Observation) halite.Commands {
	const spawnOneIn, constructOneIn, moveOneIn = 8, 400, 2
	r.commands = r.commands[:0]
	bank := view.Me.Bank
	if price := view.Constants().ShipCost; bank >= price && r.dice.IntN(spawnOneIn) == 0 {
		r.commands = append(r.commands, halite.Spawn())
		bank -= price
	}
	for i := range view.Me.Ships {
		ship := &view.Me.Ships[i]
		_, onBase := view.BaseOwner(ship.Position)
		switch price := view.DropoffPrice(ship); {
		case !onBase && price <= bank && r.dice.IntN(constructOneIn) == 0:
			r.commands = append(r.commands, halite.Construct(ship.ID))
			bank -= price
		case onBase || r.dice.IntN(moveOneIn) == 0 && ship.Cargo >= view.Fuel(ship):
			r.commands = append(r.commands, halite.Move(ship.ID, halite.Cardinals()[r.dice.IntN(4)]))
		}
	}
	return r.commands
}
