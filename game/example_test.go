package game_test

import (
	"fmt"

	"github.com/scrim/scrim/game"
)

// One line declares a constant, gives its range for tuning, and reads its value.
func ExampleParams() {
	var newBot game.NewBot[int, bool] = func(setup game.Setup) game.Bot[int, bool] {
		limit := setup.Params.Int("limit", 17, 12, 21, "total at which to stand")
		return game.BotFunc[int, bool](func(total int) bool { return total < limit })
	}
	fmt.Printf("%+v\n", newBot.Params())
	fmt.Println(newBot(game.Setup{}).Act(18), newBot(game.Setup{Params: &game.Params{Values: game.Values{"limit": 20}}}).Act(18))
	fmt.Println(game.Values{"limit": 30}.Check(newBot.Params()))
	// Output:
	// [{Name:limit Doc:total at which to stand Value:17 Min:12 Max:21 Int:true Choices:[]}]
	// false true
	// parameter limit must be from 12 to 21, not 30
}

func ExampleInfo_Resolve() {
	info := game.Info{Name: "dice", MaxSeed: 99, Options: []game.Option{
		{Name: "sides", Default: "6", Min: 2, Max: 20},
		{Name: "loaded", Default: "false", Choices: []string{"false", "true"}},
	}}
	fmt.Println(info.Resolve(game.Options{"Loaded": "TRUE"}, 1))
	fmt.Println(info.Resolve(game.Options{"sides": "1"}, 1))
	fmt.Println(info.Resolve(game.Options{"size": "8"}, 1))
	// Output:
	// map[loaded:true sides:6] <nil>
	// map[] option sides must be 2 to 20, not "1"
	// map[] dice has no option "size"; it has sides, loaded
}
