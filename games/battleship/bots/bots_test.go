package bots

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/game/gametest"
	"github.com/scrim/scrim/games/battleship"
	"github.com/scrim/scrim/match"
)

type (
	newBot = game.NewBot[*battleship.View, battleship.Action]
	player = match.Player[*battleship.View, battleship.Action]
)

func TestConformance(t *testing.T) {
	gametest.Run(t, battleship.Game(), All(), game.Options{}, game.Options{"rules": "classic", "finish": "true"},
		game.Options{"size": "7", "fleet": "1,3,1,2", "touching": "false", "sinking": "none"}, game.Options{"size": "32", "fleet": "32,9,9"})
}

// The figures are from an independent implementation, with a standard error of at most 0.14.
func TestMeanShotsAgreeWithThePublishedFigures(t *testing.T) {
	for _, strategy := range []struct {
		name             string
		bot              newBot
		variant          float64
		contest, classic [3]float64 // by what a sinking announces
	}{
		{"random", Random, -1, [3]float64{138.4, 138.4, 138.4}, [3]float64{95.4, 95.4, 95.4}},
		{"blind", Diagonal, blind, [3]float64{138.6, 138.6, 138.6}, [3]float64{95.6, 95.6, 95.6}},
		{"flood", Diagonal, flood, [3]float64{82.5, 77.2, 77.2}, [3]float64{59.9, 55.8, 55.8}},
		{"line", Diagonal, line, [3]float64{134.5, 77.6, 77.6}, [3]float64{92.1, 55.5, 55.5}},
		{"density", Density, -1, [3]float64{76.0, 63.0, 62.4}, [3]float64{54.9, 45.0, 44.5}},
	} {
		seat := player{New: strategy.bot}
		if strategy.variant >= 0 {
			seat.Params = game.Values{"variant": strategy.variant}
		}
		for rules, figures := range map[string][3]float64{"contest": strategy.contest, "classic": strategy.classic} {
			for i, sinking := range []string{"none", "anonymous", "named"} {
				t.Run(fmt.Sprint(strategy.name, " ", rules, " ", sinking), func(t *testing.T) {
					t.Parallel()
					mean, standardError := meanShots(t, seat, game.Options{"rules": rules, "sinking": sinking, "finish": "true"})
					if t.Logf("%.2f ± %.2f, published %.1f", mean, standardError, figures[i]); math.Abs(mean-figures[i]) > 3*math.Hypot(standardError, 0.14) {
						t.Fail()
					}
				})
			}
		}
	}
}

func meanShots(t *testing.T, seat player, options game.Options) (mean, standardError float64) {
	const matches = 3000
	var sum, squares float64
	for seed := range uint64(matches) {
		result, err := match.Play(t.Context(), battleship.Game(), match.Config{Seed: seed, Options: options}, seat, seat)
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range result.Players {
			sum, squares = sum+p.Stats["shots"], squares+p.Stats["shots"]*p.Stats["shots"]
		}
	}
	mean = sum / (2 * matches)
	return mean, math.Sqrt((squares/(2*matches) - mean*mean) / (2 * matches))
}

// watch plays a bot against itself, and shows see each view that seat 0 has of a shot's answer.
func watch(seed uint64, bot newBot, params game.Values, canvas *draw.Canvas, see func(*battleship.View)) {
	state := battleship.NewState(battleship.Contest(), seed, true)
	var bots [2]battleship.Bot
	for seat := range bots {
		bots[seat] = bot(game.Setup{Seed: game.BotSeed(seed, seat), Params: &game.Params{Values: params}})
	}
	if artist, draws := bots[0].(draw.Artist); draws {
		artist.SetCanvas(canvas)
	}
	for !state.Over() {
		actions, acting := make([]battleship.Action, 2), state.Acting()
		for seat := range acting.All() {
			actions[seat] = bots[seat].Act(state.Observe(seat))
		}
		if state.Step(actions); acting == game.Seat(0) {
			see(state.Observe(0))
		}
	}
}

func TestDiagonalNeverFiresOffTheBoardOrTwice(t *testing.T) {
	for seed := range uint64(600) {
		fired := map[battleship.Cell]bool{}
		watch(seed, Diagonal, game.Values{"variant": float64(seed % 3)}, nil, func(view *battleship.View) {
			if view.Last.Outcome == battleship.OffBoard || fired[view.Last.Cell] {
				t.Fatalf("seed %d: %+v", seed, view.Last)
			}
			fired[view.Last.Cell] = true
		})
	}
}

func TestDensityFiresAtThePeakThatItDraws(t *testing.T) {
	var canvas draw.Canvas
	watch(1, Density, nil, &canvas, func(view *battleship.View) {
		shapes, err := canvas.Take()
		if len(shapes) != 1 || err != nil {
			t.Fatal(shapes, err)
		}
		values := shapes[0].Values.Cells
		if chosen := values[12*view.Last.Y+view.Last.X]; chosen != slices.Max(values) || chosen <= 0 || chosen > 1 {
			t.Fatalf("shot %d was at %v of %v", view.Shots, chosen, slices.Max(values))
		}
	})
}

func BenchmarkDiagonal(b *testing.B) {
	g := battleship.Game()
	for seed := uint64(0); b.Loop(); seed++ {
		_, _ = match.Play(b.Context(), g, match.Config{Seed: seed}, player{New: Diagonal}, player{New: Diagonal})
	}
}

func BenchmarkDensityBoard(b *testing.B) {
	g := battleship.Game()
	for seed := uint64(0); b.Loop(); seed++ {
		_, _ = match.Play(b.Context(), g, match.Config{Seed: seed, Options: game.Options{"finish": "true"}}, player{New: Density}, player{New: Random})
	}
}
