package bots

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/game/gametest"
	"github.com/scrim/scrim/games/lux"
	"github.com/scrim/scrim/games/lux/bots/simple"
)

func TestConformance(t *testing.T) {
	gametest.Run(t, lux.Game(), All(), game.Options{}, game.Options{"size": "12"}, game.Options{"size": "32"})
}

// solo plays a bot against a team that does nothing, and shows visit each turn's commands and outcome.
func solo(seed uint64, newBot game.NewBot[lux.Observation, lux.Commands], visit func(lux.Commands, *lux.State)) *lux.State {
	state, _ := lux.NewState(int64(seed), 0)
	for bot := newBot(game.Setup{Seed: seed}); !state.Over(); {
		commands := bot.Act(state.Observe(0))
		state.Step([]lux.Commands{commands})
		visit(commands, state)
	}
	return state
}

func TestRandomUsesEveryCommand(t *testing.T) {
	used := map[string]bool{}
	for seed := range uint64(20) {
		solo(seed, Random, func(commands lux.Commands, _ *lux.State) {
			for _, c := range commands {
				used[strings.Fields(c.String())[0]] = true
			}
		})
	}
	if got := strings.Join(slices.Sorted(maps.Keys(used)), " "); got != "bc bcity bw dc dl dst dt dx m p r t" {
		t.Error(got)
	}
}

func TestSimpleGrowsWithoutCollisions(t *testing.T) {
	for seed := range uint64(10) {
		end := solo(seed, simple.New, func(_ lux.Commands, state *lux.State) {
			if warnings := state.Warnings(); len(warnings) > 0 {
				t.Fatalf("seed %d, turn %d: %v", seed, state.Turn(), warnings)
			}
		})
		if p := end.Player(0); end.Rank(0) != 1 || p.CityTileCount < 2 || end.Turn() > 200 && !p.Researched(lux.Coal) {
			t.Errorf("seed %d ends with %v", seed, end.Standings())
		}
	}
}
