package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func ladder(bots int, apart float64) (elos []float64) {
	for bot := range bots {
		elos = append(elos, apart*float64(bot))
	}
	return elos
}

// playGame draws different bots, and ranks them as the model says.
func playGame(dice *rand.Rand, elos []float64, seats int) []Place {
	game := make([]Place, 0, seats)
	var performances [MaxSeats]float64
	for len(game) < seats {
		if bot := dice.IntN(len(elos)); !slices.Contains(game, Place{Bot: bot, Rank: 1}) {
			performances[len(game)] = elos[bot]/eloPerStrength + gumbel(dice)
			game = append(game, Place{Bot: bot, Rank: 1})
		}
	}
	for seat := range game {
		for _, other := range performances[:seats] {
			if other > performances[seat] {
				game[seat].Rank++
			}
		}
	}
	return game
}

func addGames(pool *Pool, times int, game ...Place) {
	for range times {
		pool.Add(game)
	}
}

func TestFitRecoversKnownStrengths(t *testing.T) {
	elos := ladder(12, 40)
	for _, seats := range []int{2, 4, 8} {
		dice, pool := seeded(seats), NewPool(len(elos))
		for range 120_000 / seats {
			pool.Add(playGame(dice, elos, seats))
		}
		ratings, worst := pool.Fit(), 0.0
		for bot, want := range elos {
			got, _ := ratings.Elo(bot, -1)
			worst = max(worst, math.Abs(got-(want-220)))
		}
		t.Logf("%d seats: the worst rating is %.1f Elo off", seats, worst)
		checkNear(t, fmt.Sprint("worst error with ", seats, " seats"), worst, 0, 12)
	}
}

func TestRatingIntervalsCover(t *testing.T) {
	const blocks = 200
	elos := ladder(6, 30)
	for _, seats := range []int{2, 4} {
		// Repeating a game makes a block as correlated as can be, which only the sandwich allows for.
		for _, repeats := range []int{1, 3} {
			dice, trials, hits := seeded(seats), 400**scale, 0
			for trial := range trials {
				pool, games := NewPool(len(elos)), make([][]Place, blocks)
				for i := range games {
					games[i] = playGame(dice, elos, seats)
					addGames(pool, repeats, games[i]...)
				}
				ratings := pool.Fit()
				if repeats > 1 {
					applySandwich(ratings, games, repeats)
				}
				bot := 1 + trial%(len(elos)-1)
				if elo, error95 := ratings.Elo(bot, 0); math.Abs(elo-elos[bot]) <= error95 {
					hits++
				}
			}
			checkRate(t, fmt.Sprintf("%d seats, blocks of %d, covered", seats, repeats), hits, trials, 0.95)
		}
	}
}

func applySandwich(ratings *Ratings, games [][]Place, repeats int) {
	sandwich := ratings.Sandwich()
	for _, game := range games {
		for range repeats {
			sandwich.Add(game)
		}
		sandwich.EndBlock()
	}
	sandwich.Apply()
}

func TestUnbeatenBotIsFinite(t *testing.T) {
	for _, wins := range []int{1, 100, 100_000} {
		pool, win := NewPool(2), []Place{{Bot: 0, Rank: 2}, {Bot: 1, Rank: 1}}
		addGames(pool, wins, win...)
		ratings := pool.Fit()
		applySandwich(ratings, slices.Repeat([][]Place{win}, wins), 1)
		if elo, error95 := ratings.Elo(1, 0); !(elo > 0 && elo < 3000 && error95 > 100 && error95 < 3000) {
			t.Errorf("after %d wins: %v ± %v, want a finite lead and a wide interval", wins, elo, error95)
		}
	}
}

func TestTieIsTheMeanOfItsOrders(t *testing.T) {
	tied, ordered := NewPool(4), NewPool(4)
	for _, pool := range []*Pool{tied, ordered} {
		addGames(pool, 5, Place{0, 4}, Place{1, 3}, Place{2, 2}, Place{3, 1})
	}
	addGames(tied, 6, Place{0, 1}, Place{1, 1}, Place{2, 1}, Place{3, 4})
	for _, ranks := range [][3]int{{1, 2, 3}, {1, 3, 2}, {2, 1, 3}, {2, 3, 1}, {3, 1, 2}, {3, 2, 1}} {
		ordered.Add([]Place{{0, ranks[0]}, {1, ranks[1]}, {2, ranks[2]}, {3, 4}})
	}
	for bot := range 4 {
		got, gotError := tied.Fit().Elo(bot, -1)
		want, wantError := ordered.Fit().Elo(bot, -1)
		checkNear(t, "Elo", got, want, 1e-6)
		checkNear(t, "error", gotError, wantError, 1e-6)
	}
}

func TestBotMayHoldSeveralPlaces(t *testing.T) {
	dice, pool := seeded(1), NewPool(2)
	for range 10_000 {
		game := playGame(dice, []float64{0, 0, 0, 100}, 4)
		for i := range game {
			game[i].Bot /= 3
		}
		pool.Add(game)
	}
	elo, _ := pool.Fit().Elo(1, 0)
	checkNear(t, "Elo", elo, 100, 8)
}

func TestGroupsFollowChainsOfGames(t *testing.T) {
	pool := NewPool(6)
	for _, pair := range [][2]int{{3, 4}, {1, 2}, {0, 4}} {
		pool.Add([]Place{{pair[0], 1}, {pair[1], 2}})
	}
	if got, want := pool.Groups(), []int{0, 1, 1, 0, 0, 5}; !slices.Equal(got, want) {
		t.Errorf("groups = %v, want %v", got, want)
	}
}

// BenchmarkFit times taking in and fitting a million games among a hundred bots.
func BenchmarkFit(b *testing.B) {
	elos := ladder(100, 5)
	for _, seats := range []int{2, 4} {
		b.Run(fmt.Sprint(seats, " seats"), func(b *testing.B) {
			dice := seeded(seats)
			var places []Place
			for range 1_000_000 {
				places = append(places, playGame(dice, elos, seats)...)
			}
			game := make([]Place, seats)
			for b.Loop() {
				pool := NewPool(len(elos))
				for played := range slices.Chunk(places, seats) {
					copy(game, played) // Add sorts it, which would spare later rounds the work
					pool.Add(game)
				}
				if elo, _ := pool.Fit().Elo(99, 0); math.Abs(elo-elos[99]) > 20 {
					b.Fatalf("the best bot has %v Elo, want %v", elo, elos[99])
				}
			}
		})
	}
}
