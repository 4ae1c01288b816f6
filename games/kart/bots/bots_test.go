package bots

import (
	"slices"
	"testing"

	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/game/gametest"
	"github.com/scrim/scrim/games/kart"
	"github.com/scrim/scrim/games/kart/bots/champion"
	"github.com/scrim/scrim/match"
)

type player = match.Player[*kart.View, kart.Order]

func TestConformance(t *testing.T) {
	gametest.Run(t, kart.Game(), All(), game.Options{}, game.Options{"players": "3"}, game.Options{"players": "4"})
}

func TestHunterBeatsCollectorsWhoCollectAndNeverFire(t *testing.T) {
	wins := 0
	for seed := range uint64(100) {
		result, err := match.Play(t.Context(), kart.Game(), match.Config{Seed: seed}, player{New: Hunter}, player{New: Collector}, player{New: Collector})
		if stats := result.Players[1].Stats; err != nil || stats["shots"] != 0 || stats["boxes"] == 0 {
			t.Fatal(err, stats)
		}
		if result.Players[0].Rank == 1 && result.Players[0].Stats["hits"] >= 3 {
			wins++
		}
	}
	if wins < 95 {
		t.Error(wins)
	}
}

func TestChampionComesFirstAmongHunters(t *testing.T) {
	for _, karts := range []int{2, 4} {
		wins := 0
		for seed := range uint64(20) {
			seats := append([]player{{New: champion.New}}, slices.Repeat([]player{{New: Hunter}}, karts-1)...)
			result, err := match.Play(t.Context(), kart.Game(), match.Config{Seed: seed}, seats...)
			if err != nil {
				t.Fatal(err)
			}
			if result.Players[0].Rank == 1 {
				wins++
			}
		}
		if wins < 17 {
			t.Errorf("first in %d of 20 matches of %d", wins, karts)
		}
	}
}

func TestHunterDrawsItsTargetAndCone(t *testing.T) {
	state, _ := kart.NewState(1, 2)
	state.Kart(0).Shells = 1
	var canvas draw.Canvas
	bot := Hunter(game.Setup{})
	bot.(draw.Artist).SetCanvas(&canvas)
	bot.Act(state.Observe(0))
	if shapes, err := canvas.Take(); err != nil || len(shapes) != 3 || shapes[0].Layer != "target" || shapes[1].Layer != "cone" {
		t.Error(shapes, err)
	}
}

func BenchmarkFourHunters(b *testing.B) {
	hunter := player{New: Hunter}
	for seed := uint64(0); b.Loop(); seed++ {
		_, _ = match.Play(b.Context(), kart.Game(), match.Config{Seed: seed}, hunter, hunter, hunter, hunter)
	}
}
