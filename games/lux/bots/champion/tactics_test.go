package champion

import (
	"fmt"
	"strings"
	"testing"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/lux"
)

// scene builds a 12x12 board from lines joined by semicolons. The opponent has a tile in the far corner.
func scene(t *testing.T, turn int, lines ...string) *lux.State {
	t.Helper()
	text := "c 1 c_1 9999 23;ct 1 c_1 11 11 0;" + strings.Join(lines, ";")
	state, err := lux.Rebuild(12, turn, strings.ReplaceAll(text, ";", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

// city describes one of our cities, from the x and y of each tile.
func city(id, fuel int, coordinates ...int) string {
	var tiles []lux.Position
	upkeep, lines := 0, ""
	for i := 0; i < len(coordinates); i += 2 {
		tile := lux.Position{X: coordinates[i], Y: coordinates[i+1]}
		upkeep += lux.CityTileUpkeep
		for _, other := range tiles {
			if other.IsAdjacent(tile) {
				upkeep -= 2 * lux.AdjacencyBonus
			}
		}
		tiles, lines = append(tiles, tile), lines+fmt.Sprintf(";ct 0 c_%d %d %d 0", id, tile.X, tile.Y)
	}
	return fmt.Sprintf("c 0 c_%d %d %d%s", id, fuel, upkeep, lines)
}

// playUntil lets the bot play alone up to a turn, and returns its commands as text.
func playUntil(state *lux.State, turn int) string {
	var sent []byte
	for b := New(game.Setup{}); state.Turn() < turn && !state.Over(); {
		commands := b.Act(state.Observe(0))
		sent = append(lux.AppendCommands(sent, commands), ',')
		state.Step([]lux.Commands{commands})
	}
	return string(sent)
}

// walledForest is four cells of wood in a corner, behind a wall that has fuel to the end.
const walledForest = "rp 0 200;r wood 0 0 500;r wood 1 0 500;r wood 0 1 500;r wood 1 1 500;u 0 0 u_1 1 1 0 100 0 0;u 0 0 u_2 2 2 0 0 0 0"

var wall = city(2, 90000, 2, 0, 2, 1, 2, 2, 1, 2, 0, 2)

func TestWoodIsHandedOverAWall(t *testing.T) {
	state := scene(t, 120, walledForest, wall)
	sent := playUntil(state, 135)
	if !strings.Contains(sent, ",t u_") || state.Player(0).CityTileCount <= 5 {
		t.Errorf("%d tiles after %s", state.Player(0).CityTileCount, sent)
	}
}

func TestAWalledForestIsFarmedAndThenCut(t *testing.T) {
	state := scene(t, 120, walledForest, wall)
	wood := func() (sum int) {
		for cell := range state.Cells() {
			sum += cell.Resource.Amount
		}
		return sum
	}
	playUntil(state, 280)
	// Without its growth, ten tiles would have halved the forest.
	if built := state.Player(0).TilesBuilt; wood() < 1400 || built < 10 {
		t.Errorf("by turn 280: %d wood left, %d tiles built", wood(), built)
	}
	farmed := wood()
	playUntil(state, lux.Turns)
	if lost := state.Player(0).TilesLost; wood() > farmed*3/4 || lost > 3 {
		t.Errorf("at the end: %d of %d wood left, %d tiles lost", wood(), farmed, lost)
	}
}

func TestAGapInAWallIsClosedBeforeAnOpponentComes(t *testing.T) {
	state := scene(t, 120, walledForest, city(2, 90000, 2, 1, 2, 2, 1, 2, 0, 2), "u 0 1 u_3 6 0 0 0 0 0")
	playUntil(state, 127)
	if gap := (lux.Position{X: 2, Y: 0}); !state.Cell(gap).HasCityTile() {
		t.Errorf("%v is open:\n%s", gap, state.AppendObservation(nil))
	}
}

func TestCoalGoesToTheTownThatItKeepsMostOf(t *testing.T) {
	state := scene(t, 300, "rp 0 200;u 0 0 u_1 5 5 0 0 100 0", city(2, 0, 3, 5), city(3, 0, 7, 5, 8, 5, 7, 6, 8, 6))
	playUntil(state, 320)
	if state.City(3) == nil {
		t.Error("the block of four fell")
	}
}

func TestNoTileIsAddedThatWouldBringItsTownDown(t *testing.T) {
	// The only site in reach is beside the town, which has just enough.
	const worker = "rp 0 200;u 0 0 u_1 5 7 0 100 0 0"
	for fuel, want := range map[int]int{520: 4, 650: 5} {
		state := scene(t, 350, worker, city(2, fuel, 5, 5, 6, 5, 5, 6, 6, 6))
		if playUntil(state, lux.Turns); state.Player(0).CityTileCount != want {
			t.Errorf("with %d fuel, %d tiles are left, not %d", fuel, state.Player(0).CityTileCount, want)
		}
	}
}

func TestAnEmptyWorkerTakesShelter(t *testing.T) {
	state := scene(t, 145, "rp 0 200;u 0 0 u_1 5 7 0 0 0 0", city(2, 9000, 5, 5))
	if playUntil(state, 160); state.Player(0).UnitsLost != 0 {
		t.Error("it died in the night")
	}
}

func TestACartFromAnotherBotIsLeftAlone(t *testing.T) {
	state := scene(t, 120, walledForest, wall, "u 1 0 u_3 5 5 0 900 0 0")
	if sent := playUntil(state, 130); strings.Contains(sent, "u_3") {
		t.Error(sent)
	}
}
