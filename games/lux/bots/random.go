package bots

import (
	"math/rand/v2"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/lux"
)

type random struct {
	dice     *rand.Rand
	commands lux.Commands
}

// Random returns a bot that uses every command at random. It builds and mines
// often enough that its matches reach the rules for cities and carts.
func Random(setup game.Setup) lux.Bot { return &random{dice: rand.New(rand.NewPCG(setup.Seed, 0))} }

func (r *random) Act(view lux.Observation) lux.Commands {
	r.commands = r.commands[:0]
	for tile := range view.CityTiles(view.Me.Team) {
		if tile.CanAct() {
			choices := [...]lux.Command{tile.Research(), tile.BuildWorker(), tile.BuildWorker(), tile.BuildCart()}
			r.commands = append(r.commands, choices[r.dice.IntN(len(choices))])
		}
	}
	for i := range view.Me.Units {
		if u := &view.Me.Units[i]; u.CanAct() {
			r.commands = append(r.commands, r.command(view, u))
		}
	}
	return r.commands
}

func (r *random) command(view lux.Observation, u *lux.Unit) lux.Command {
	switch roll := r.dice.IntN(20); {
	case u.CanBuild(view.Board) && roll < 15:
		return u.BuildCity()
	case roll == 0:
		return u.Pillage()
	case roll == 1:
		return r.annotation(u)
	case roll < 5:
		for _, other := range view.Me.Units {
			if other.ID != u.ID && other.Pos.IsAdjacent(u.Pos) {
				return u.Transfer(other.ID, lux.ResourceType(r.dice.IntN(len(u.Cargo))), r.dice.IntN(u.Type.Capacity()))
			}
		}
	case view.IsNight() || view.Cell(u.Pos).HasResource() && u.CargoSpace() > 0:
		return u.Move(lux.Center)
	}
	return u.Move(lux.Cardinals()[r.dice.IntN(4)])
}

func (r *random) annotation(u *lux.Unit) lux.Command {
	switch r.dice.IntN(5) {
	case 0:
		return lux.Circle(u.Pos)
	case 1:
		return lux.X(u.Pos)
	case 2:
		return lux.Line(lux.Position{}, u.Pos)
	case 3:
		return lux.Text(u.Pos, u.ID.String(), 16)
	}
	return lux.SideText(u.ID.String() + " rests")
}
