package match_test

import (
	"context"
	"fmt"
	"log"

	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/games/halite/bots"
	"github.com/scrim/scrim/games/halite/bots/potential"
	"github.com/scrim/scrim/match"
)

func ExamplePlay() {
	type player = match.Player[halite.Observation, halite.Commands]
	wins := 0
	for seed := range uint64(3) {
		result, err := match.Play(context.Background(), halite.Game(), match.Config{Seed: seed},
			player{Name: "potential", New: potential.New}, player{Name: "random", New: bots.Random})
		if err != nil {
			log.Fatal(err)
		}
		if result.Players[0].Rank == 1 {
			wins++
		}
	}
	fmt.Println(wins, "wins")
	// Output: 3 wins
}
