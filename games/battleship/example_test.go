package battleship_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/battleship"
	"github.com/scrim/scrim/games/battleship/bots"
	"github.com/scrim/scrim/match"
)

// A bot that fires row by row, against @density.
func Example() {
	sweeper := func(setup game.Setup) battleship.Bot {
		return game.BotFunc[*battleship.View, battleship.Action](func(view *battleship.View) battleship.Action {
			if view.Planning {
				return battleship.Action{Fleet: view.Rules.RandomFleet(rand.NewPCG(setup.Seed, 0))}
			}
			return battleship.Action{Shot: battleship.Cell{X: view.Shots % view.Rules.Size, Y: view.Shots / view.Rules.Size}}
		})
	}
	type player = match.Player[*battleship.View, battleship.Action]
	result, err := match.Play(context.Background(), battleship.Game(), match.Config{Seed: 1}, player{New: sweeper}, player{New: bots.Density})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("rank", result.Players[0].Rank)
	// Output: rank 2
}
