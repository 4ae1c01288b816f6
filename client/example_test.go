package client_test

import (
	"log"
	"os"
	"strings"

	"github.com/scrim/scrim/client"
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/halite"
)

func spawner(game.Setup) halite.Bot {
	return game.BotFunc[halite.Observation, halite.Commands](func(view halite.Observation) halite.Commands {
		if view.Me.Bank >= view.Constants().ShipCost {
			return halite.Commands{halite.Spawn()}
		}
		return nil
	})
}

// This is a whole main function.
func ExampleMain() {
	client.Main(halite.Game(), "spawner", spawner)
}

func ExampleServe() {
	const greeting, frame = "{}\n1 0\n0 0 0\n2 1\n0 50 \n", "1\n0 0 0 5000\n0\n"
	config := client.Config{Name: "spawner", In: strings.NewReader(greeting + frame), Out: os.Stdout}
	if err := client.Serve(halite.Game(), config, spawner); err != nil {
		log.Fatal(err)
	}
	// Output:
	// spawner
	// g
}
