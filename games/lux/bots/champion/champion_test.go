package champion

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/lux"
	"github.com/scrim/scrim/games/lux/bots/simple"
)

// play plays a match, and shows visit the state after each turn.
func play(seed int64, size int, first, second lux.Bot, visit func(*lux.State)) *lux.State {
	state, _ := lux.NewState(seed, size)
	for !state.Over() {
		state.Step([]lux.Commands{first.Act(state.Observe(0)), second.Act(state.Observe(1))})
		visit(state)
	}
	return state
}

func ignore(*lux.State) {}

type idler struct{}

func (idler) Act(lux.Observation) lux.Commands { return nil }

func TestItBeatsSimple(t *testing.T) {
	for seed := range int64(8) {
		if end := play(seed, 12+4*int(seed%2), New(game.Setup{}), simple.New(game.Setup{}), ignore); end.Rank(1) != 2 {
			t.Errorf("seed %d ends with %v", seed, end.Standings())
		}
	}
}

func TestItsCommandsAreValidWithAnyParameters(t *testing.T) {
	declared := game.NewBot[lux.Observation, lux.Commands](New).Params()
	for seed := range int64(24) {
		// Faults hide at the ends of the ranges.
		dice, values := rand.New(rand.NewPCG(uint64(seed), 0)), game.Values{}
		for _, p := range declared {
			values[p.Name] = [...]float64{p.Min, p.Value, p.Max}[dice.IntN(3)]
		}
		bot := New(game.Setup{Params: &game.Params{Values: values}})
		play(seed, 12, bot, simple.New(game.Setup{}), func(state *lux.State) {
			for _, warning := range state.Warnings() {
				if warning.Seat == 0 && !strings.HasSuffix(warning.Text, "takes or keeps that cell") {
					t.Fatalf("seed %d, turn %d: %s", seed, state.Turn(), warning.Text)
				}
			}
		})
	}
}

func TestItsWorkersDoNotCollide(t *testing.T) {
	for seed := range int64(4) {
		play(seed, 12, New(game.Setup{}), idler{}, func(state *lux.State) {
			if warnings := state.Warnings(); len(warnings) > 0 {
				t.Fatalf("seed %d, turn %d: %v", seed, state.Turn(), warnings)
			}
		})
	}
}

func TestDrawingLeavesItsPlayAlone(t *testing.T) {
	artist, canvas, layers := New(game.Setup{}), &draw.Canvas{}, map[string]bool{}
	artist.(draw.Artist).SetCanvas(canvas)
	drawn := play(5, 12, artist, New(game.Setup{}), func(*lux.State) {
		shapes, err := canvas.Take()
		if err != nil {
			t.Fatal(err)
		}
		for _, shape := range shapes {
			layers[shape.Layer] = true
		}
	})
	if got := strings.Join(slices.Sorted(maps.Keys(layers)), " "); got != "errands guard lanes needs price" {
		t.Errorf("the layers are %s", got)
	}
	if plain := play(5, 12, New(game.Setup{}), New(game.Setup{}), ignore); plain.Checksum() != drawn.Checksum() {
		t.Error("the matches differ")
	}
}

// BenchmarkSelfPlay plays a whole match, so one bot takes half of its time.
func BenchmarkSelfPlay(b *testing.B) {
	for _, size := range []int{12, 32} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for seed := int64(0); b.Loop(); seed++ {
				play(seed, size, New(game.Setup{}), New(game.Setup{}), ignore)
			}
		})
	}
}
