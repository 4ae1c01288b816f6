package bots

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/scrim/scrim/internal/property"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/game/gametest"
	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/games/halite/bots/potential"
	"github.com/scrim/scrim/match"
	"github.com/scrim/scrim/replay"
)

type player = match.Player[halite.Observation, halite.Commands]

func TestConformance(t *testing.T) {
	gametest.Run(t, halite.Game(), All(),
		game.Options{}, game.Options{"players": "4", "size": "48"}, game.Options{"players": "4", "size": "8"}, game.Options{"players": "1", "size": "9"})
}

func TestPotentialCollectsMostOfAMapAndKeepsItsShips(t *testing.T) {
	for seed := range uint64(5) {
		state, _ := halite.NewState(uint32(seed), 32, 1)
		start, bot := state.TotalHalite(), potential.New(game.Setup{})
		for !state.Over() {
			state.Step([]halite.Commands{bot.Act(state.Observe(0))})
			for _, event := range state.Events() {
				if _, onBase := state.BaseOwner(event.Ship.Position); event.Kind == halite.Stalled || event.Kind == halite.Sunk && (!onBase || state.TurnsLeft() > 60) {
					t.Fatalf("seed %d, turn %d: %+v", seed, state.Turn(), event)
				}
			}
		}
		if p := state.Players()[0]; p.Deposited < start*6/10 || len(p.Dropoffs) == 0 {
			t.Errorf("seed %d: delivered %d of %d, with %d dropoffs", seed, p.Deposited, start, len(p.Dropoffs))
		}
	}
}

func TestPotentialPlaysLegallyWithAnyParameters(t *testing.T) {
	declared := game.NewBot[halite.Observation, halite.Commands](potential.New).Params()
	property.Check(t, func(r *rapid.T) {
		values := game.Values{}
		for _, param := range declared {
			values[param.Name] = rapid.SampledFrom([]float64{param.Min, param.Value, param.Max}).Draw(r, param.Name)
		}
		options := game.Options{"turns": "160", "size": rapid.SampledFrom([]string{"8", "16", "32"}).Draw(r, "size")}
		result, err := match.Play(t.Context(), halite.Game(), match.Config{Seed: uint64(rapid.Uint32().Draw(r, "seed")), Options: options},
			player{New: potential.New, Params: values}, player{New: potential.New})
		if err != nil || result.Players[0].Fault != nil {
			r.Fatal(err, result.Players[0].Fault)
		}
	})
}

func TestPotentialDrawsEveryLayer(t *testing.T) {
	var file bytes.Buffer
	config := match.Config{Seed: 1, Replay: &file}
	if _, err := match.Play(t.Context(), halite.Game(), config, player{New: potential.New}, player{New: Random}); err != nil {
		t.Fatal(err)
	}
	reader, err := replay.NewReader(&file)
	layers := map[string]bool{}
	for err == nil {
		var turn *replay.Turn
		if turn, err = reader.Next(); err == nil && len(turn.Output) > 0 {
			if log := turn.Output[0].Log; log != "" {
				t.Fatalf("turn %d: %s", turn.Number, log)
			}
			for _, shape := range turn.Output[0].Shapes {
				layers[shape.Layer] = true
			}
		}
	}
	want := []string{"crowding", "dropoff", "enemies", "floor", "paths", "richness", "targets"}
	if got := slices.Sorted(maps.Keys(layers)); !slices.Equal(got, want) || !errors.Is(err, io.EOF) {
		t.Errorf("layers %v, error %v", got, err)
	}
}
