package kart_test

import (
	"context"
	"fmt"
	"log"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/kart"
	"github.com/scrim/scrim/games/kart/bots"
	"github.com/scrim/scrim/match"
)

// A bot that fires only when the engine says that the shot will hit.
func ExampleView_ShotHits() {
	sniper := game.BotFunc[*kart.View, kart.Order](func(view *kart.View) kart.Order {
		order := kart.MoveTo(view.Boxes[0].Pos)
		for _, enemy := range view.Enemies {
			if _, hits := view.ShotHits(enemy.ID); hits {
				order.FireAt = enemy.ID
			}
		}
		return order
	})
	type player = match.Player[*kart.View, kart.Order]
	result, err := match.Play(context.Background(), kart.Game(), match.Config{Seed: 1},
		player{New: func(game.Setup) kart.Bot { return sniper }}, player{New: bots.Collector})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("rank", result.Players[0].Rank, "with", result.Players[0].Stats["hits"], "hits")
	// Output: rank 1 with 3 hits
}
