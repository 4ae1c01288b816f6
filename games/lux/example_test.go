package lux_test

import (
	"context"
	"fmt"
	"log"

	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/lux"
	"github.com/scrim/scrim/games/lux/bots"
	"github.com/scrim/scrim/match"
)

// gatherer sends each worker to the nearest wood, and home when it is full.
func gatherer(view lux.Observation) (commands lux.Commands) {
	for _, unit := range view.Me.Units {
		target, distance := unit.Pos, 2*view.Size()
		for cell := range view.Cells() {
			wanted := cell.HasResource() && cell.Resource.Type == lux.Wood
			if unit.CargoSpace() == 0 {
				wanted = cell.HasCityTile() && cell.CityTile.Team == view.Me.Team
			}
			if wanted && unit.Pos.DistanceTo(cell.Pos) < distance {
				target, distance = cell.Pos, unit.Pos.DistanceTo(cell.Pos)
			}
		}
		if unit.CanAct() {
			commands = append(commands, unit.Move(unit.Pos.DirectionTo(target)), lux.Circle(target))
		}
	}
	for tile := range view.CityTiles(view.Me.Team) {
		if tile.CanAct() && !view.Me.Researched(lux.Uranium) {
			commands = append(commands, tile.Research())
		}
	}
	return commands
}

func Example() {
	type player = match.Player[lux.Observation, lux.Commands]
	newBot := func(game.Setup) lux.Bot { return game.BotFunc[lux.Observation, lux.Commands](gatherer) }
	result, err := match.Play(context.Background(), lux.Game(), match.Config{Seed: 2}, player{New: newBot}, player{New: bots.Random})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("rank", result.Players[0].Rank, "with", result.Players[0].Score, "city tile")
	// Output: rank 1 with 1 city tile
}

// What would a worker carry after a step north?
func ExampleRebuild() {
	const observation = `rp 0 0
rp 1 0
r wood 3 2 400
u 0 0 u_1 3 4 0 0 0 0
u 0 1 u_2 8 4 0 0 0 0
D_DONE`
	state, err := lux.Rebuild(12, 7, observation)
	if err != nil {
		log.Fatal(err)
	}
	worker := state.Unit(0, 1)
	state.Step([]lux.Commands{{worker.Move(lux.North)}, nil})
	worker = state.Unit(0, 1)
	fmt.Println(worker.Pos, worker.Cargo[lux.Wood], worker.CanAct())
	// Output: (3, 3) 20 false
}

func ExampleCommands_Annotate() {
	at := lux.Position{X: 1, Y: 2}
	commands := lux.Commands{lux.Circle(at), lux.X(at), lux.Line(lux.Position{}, at), lux.Text(at, "it's mine", 16), lux.SideText("a, b"), lux.ParseCommand("dc 1")}
	fmt.Println(string(lux.AppendCommands(nil, commands)))

	var canvas draw.Canvas
	commands.Annotate(&canvas)
	shapes, skipped := canvas.Take()
	for _, shape := range shapes {
		fmt.Printf("%s %.1f %q\n", shape.Kind, shape.Points, shape.Text)
	}
	fmt.Printf("%.60v\n", skipped)
	// Output:
	// dc 1 2,dx 1 2,dl 0 0 1 2,dt 1 2 'it's mine' 16,dst 'a; b',dc 1
	// circle [[1.0 2.0]] ""
	// line [[0.6 1.6] [1.4 2.4]] ""
	// line [[0.6 2.4] [1.4 1.6]] ""
	// line [[0.0 0.0] [1.0 2.0]] ""
	// text [[1.0 2.0]] "it's mine"
	// text [] "a; b"
	// skipped 1 of this turn's drawings, the first because: "dc 1"
}
