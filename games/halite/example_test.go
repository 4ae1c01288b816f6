package halite_test

import (
	"context"
	"fmt"
	"log"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/games/halite/bots"
	"github.com/scrim/scrim/match"
)

// A bot with one ship, which mines the cell north of its shipyard and unloads, against @random.
func Example() {
	shuttle := func(setup game.Setup) halite.Bot {
		enough := setup.Params.Int("enough", 100, 10, 1000, "cargo worth a trip")
		return game.BotFunc[halite.Observation, halite.Commands](func(view halite.Observation) halite.Commands {
			if view.Turn() == 0 {
				return halite.Commands{halite.Spawn()}
			}
			var commands halite.Commands
			for _, ship := range view.Me.Ships {
				switch {
				case ship.Position == view.Me.Shipyard:
					commands = append(commands, halite.Move(ship.ID, halite.North))
				case ship.Cargo >= enough:
					commands = append(commands, halite.Move(ship.ID, halite.South))
				}
			}
			return commands
		})
	}
	type player = match.Player[halite.Observation, halite.Commands]
	result, err := match.Play(context.Background(), halite.Game(), match.Config{Seed: 1},
		player{Name: "shuttle", New: shuttle, Params: game.Values{"enough": 50}},
		player{Name: "random", New: bots.Random})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Turns, "turns; shuttle came", result.Players[0].Rank)
	// Output: 400 turns; shuttle came 1
}

// A search tries each first move on a copy of the state, reusing one copy's memory.
func ExampleState_CopyFrom() {
	state, err := halite.NewState(42, 32, 2)
	if err != nil {
		log.Fatal(err)
	}
	state.Step([]halite.Commands{{halite.Spawn()}, nil})

	trial := state.Clone()
	for _, direction := range halite.Cardinals() {
		trial.CopyFrom(&state.Board)
		trial.Step([]halite.Commands{{halite.Move(0, direction)}, nil})
		for range 3 {
			trial.Step(nil)
		}
		fmt.Printf("%c: %d\n", direction.Letter(), trial.Players()[0].Ships[0].Cargo)
	}
	// Output:
	// n: 136
	// e: 74
	// s: 58
	// w: 23
}
