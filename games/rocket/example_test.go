package rocket_test

import (
	"context"
	"fmt"
	"log"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/rocket"
	"github.com/scrim/scrim/games/rocket/physics"
	"github.com/scrim/scrim/match"
)

// This bot steers for where the ball will be in a quarter of a second, in a shooting drill.
func Example() {
	const drill = `{"time": 5, "startValues": [
		{"gameObject": "car", "position": {"x": 20, "y": 0.17}, "rotation": {"y": 80}},
		{"gameObject": "ball", "position": {"x": 40, "y": 0.93}}]}`
	striker := func(game.Setup) rocket.Bot {
		return game.BotFunc[*rocket.View, physics.Input](func(view *rocket.View) physics.Input {
			me, ball := view.Me(), view.Predict(30)[30]
			way := me.Local(ball.Pos.Sub(me.Pos)).Unit()
			return physics.Input{Throttle: 1, Steer: 5 * way.Y}
		})
	}
	config := match.Config{Options: game.Options{"scenario": drill}}
	result, err := match.Play(context.Background(), rocket.Game(), config, match.Player[*rocket.View, physics.Input]{New: striker})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Players[0].Score, "goal")
	// Output: 1 goal
}
