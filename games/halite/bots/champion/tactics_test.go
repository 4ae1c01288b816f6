package champion

import (
	"slices"
	"testing"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/halite"
)

func at(x, y int) halite.Position { return halite.Position{X: x, Y: y} }

func ship(x, y, cargo int) halite.Ship { return halite.Ship{Position: at(x, y), Cargo: cargo} }

// scene is a 32×32 duel with 40 halite on each cell but those given, and shipyards at (8, 16) and (24, 16).
func scene(t *testing.T, turns int, cells map[halite.Position]int, own, enemies []halite.Ship) *halite.State {
	t.Helper()
	layout := halite.Layout{
		Constants: halite.DefaultConstants().WithTurns(turns), Grid: halite.Grid{Width: 32, Height: 32}, Halite: slices.Repeat([]int{40}, 32*32),
		Players: []halite.Holdings{{Shipyard: at(8, 16), Ships: own}, {Shipyard: at(24, 16), Ships: enemies}},
	}
	for cell, amount := range cells {
		layout.Halite[layout.Grid.Index(cell)] = amount
	}
	id := 0
	for _, player := range layout.Players {
		layout.Halite[layout.Grid.Index(player.Shipyard)] = 0
		for i := range player.Ships {
			player.Ships[i].ID = id
			id++
		}
	}
	state, err := layout.Start()
	if err != nil {
		t.Fatal(err)
	}
	return state
}

// play lets the champion play some turns against ships that stay where they are.
func play(state *halite.State, turns int) (me *halite.Player) {
	champion := New(game.Setup{})
	for range turns {
		state.Step([]halite.Commands{champion.Act(state.Observe(0))})
	}
	return &state.Players()[0]
}

func TestItRamsALadenEnemyOnlyWhereItCanCollectTheWreck(t *testing.T) {
	escort := []halite.Ship{ship(15, 7, 10), ship(17, 7, 10), ship(16, 3, 10), ship(18, 4, 10)}
	rich, afar := map[halite.Position]int{at(16, 5): 300}, ship(28, 28, 0)
	rammer, victim := []halite.Ship{ship(15, 5, 10)}, []halite.Ship{ship(16, 5, 700)}
	if me := play(scene(t, 300, rich, slices.Concat(rammer, escort), append(victim, afar)), 1); me.Sunk != 1 {
		t.Errorf("with friends near, %d ships sank", me.Sunk)
	}
	if me := play(scene(t, 300, rich, rammer, slices.Concat(victim, escort)), 1); me.Sunk != 0 {
		t.Error("it rammed among foes")
	}
}

func TestALadenShipLeavesARichCellWhenOutnumbered(t *testing.T) {
	rich := map[halite.Position]int{at(16, 5): 300}
	for _, c := range []struct {
		enemies []halite.Ship
		stays   bool
	}{
		{[]halite.Ship{ship(28, 28, 0)}, true},
		{[]halite.Ship{ship(17, 5, 10), ship(18, 6, 10), ship(18, 4, 10)}, false},
	} {
		me := play(scene(t, 300, rich, []halite.Ship{ship(16, 5, 600)}, c.enemies), 1)
		if stayed := me.Ships[0].Position == at(16, 5); stayed != c.stays {
			t.Errorf("against %d enemies it ended on %v", len(c.enemies), me.Ships[0].Position)
		}
	}
}

func TestItSinksAShipThatBlocksItsShipyard(t *testing.T) {
	state := scene(t, 300, nil, []halite.Ship{ship(6, 16, 1000), ship(8, 12, 1000)}, []halite.Ship{ship(8, 16, 0), ship(28, 28, 0)})
	if me := play(state, 12); me.Deposited < 1900 {
		t.Errorf("delivered %d", me.Deposited)
	}
}

func TestShipsCrashHomeTogetherOnTheLastTurn(t *testing.T) {
	fleet := []halite.Ship{ship(7, 16, 504), ship(9, 16, 504), ship(8, 15, 504), ship(8, 17, 504)}
	if me := play(scene(t, 1, nil, fleet, []halite.Ship{ship(28, 28, 0)}), 1); me.Bank != 2000 {
		t.Errorf("banked %d", me.Bank)
	}
}

func TestTheForecastLearnsWhetherAnOpponentRams(t *testing.T) {
	chanceAfterWatching := func(move halite.Direction) float32 {
		b := New(game.Setup{}).(*bot)
		for range 100 {
			// Our ship has no fuel to get away.
			state := scene(t, 300, map[halite.Position]int{at(16, 5): 500}, []halite.Ship{ship(16, 5, 0), ship(2, 28, 0)}, []halite.Ship{ship(17, 5, 10), ship(28, 28, 0)})
			b.pilots, b.forecast.guesses = nil, nil
			state.Step([]halite.Commands{b.Act(state.Observe(0)), {halite.Move(2, move)}})
			b.Act(state.Observe(0))
			if move == halite.West && len(state.Players()[1].Ships) != 1 {
				t.Fatal("the ram missed")
			}
		}
		state := scene(t, 300, map[halite.Position]int{at(16, 5): 500}, []halite.Ship{ship(16, 5, 0)}, []halite.Ship{ship(17, 5, 10)})
		b.pilots, b.forecast.guesses = nil, nil
		b.Act(state.Observe(0))
		return b.forecast.odds[state.Index(at(17, 5))][halite.West]
	}
	if bold, timid := chanceAfterWatching(halite.West), chanceAfterWatching(halite.North); bold < 0.6 || timid > 0.1 {
		t.Errorf("the chance of a ram is %.2f for one that always did, and %.2f for one that never did", bold, timid)
	}
}
