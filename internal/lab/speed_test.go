package lab

import (
	"fmt"
	"testing"
	"time"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/internal/launch"
	"github.com/scrim/scrim/internal/stats"
	"github.com/scrim/scrim/internal/store"
	"github.com/scrim/scrim/match"
)

// BenchmarkRun plays the same games in a plain loop, and as a stored comparison with one job and with two.
func BenchmarkRun(b *testing.B) {
	for _, c := range []struct {
		game, bot string
		games     int
	}{{"halite", "potential", 100}, {"lux", "simple", 400}, {"battleship", "diagonal", 200_000}} {
		b.Run(c.game, func(b *testing.B) {
			bot := launch.Bot{Name: c.bot, Builtin: c.bot}
			spec := Spec{
				Kind: Compare, Game: c.game, Variants: []game.Options{{game.Players: "2"}}, Bots: []launch.Bot{bot, bot}, Games: c.games,
				Test: stats.Test{Model: stats.Normalized, Elo1: 20, Alpha: 0.05, Beta: 0.05},
			}
			var spent [3]time.Duration
			for b.Loop() {
				spent[0] += timeLoop(b, spec)
				spent[1] += timeRun(b, spec, 1)
				spent[2] += timeRun(b, spec, 2)
			}
			for jobs, total := range spent {
				unit := fmt.Sprintf("games/s-%d-jobs", jobs)
				if jobs == 0 {
					unit = "games/s-loop"
				}
				b.ReportMetric(float64(b.N*c.games)/total.Seconds(), unit)
			}
		})
	}
}

func timeLoop(b *testing.B, spec Spec) time.Duration {
	g, err := games.Find(spec.Game)
	if err != nil {
		b.Fatal(err)
	}
	seeds, player := &session{spec: spec, maxSeed: g.Info().MaxSeed}, games.Player{Builtin: spec.Bots[0].Builtin}
	began := time.Now()
	for i := range spec.Games / 2 {
		block, _ := seeds.newBlock(i)
		for range 2 {
			if _, err := g.Play(b.Context(), match.Config{Seed: block.seed}, player, player); err != nil {
				b.Fatal(err)
			}
		}
	}
	return time.Since(began)
}

func timeRun(b *testing.B, spec Spec, jobs int) time.Duration {
	runs, err := store.Open(b.Context(), b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = runs.Close() }()
	lab := &Lab{Store: runs, Jobs: jobs, Progress: func(string) {}}
	began := time.Now()
	run, err := lab.Create(spec, "", "")
	if err == nil {
		_, err = lab.Play(b.Context(), run)
	}
	if err != nil {
		b.Fatal(err)
	}
	return time.Since(began)
}
