package stats

import (
	"fmt"
	"math"
	"testing"
)

func covers(e Estimate, elo float64) bool {
	return e.Elo != nil && e.Error95 != nil && math.Abs(*e.Elo-elo) <= *e.Error95
}

func TestIntervalsCover(t *testing.T) {
	const blocks = 100
	for _, seats := range []int{2, 4} {
		// Luck shrinks a real advantage by an unknown amount, so only equal bots have it.
		for _, c := range []struct{ elo, luck float64 }{{0, 1}, {100, 0}} {
			dice, trials, hits := seeded(seats), 1000**scale, 0
			for range trials {
				h := NewHistogram(seats)
				for range blocks {
					score, _ := playBlock(dice, seats, c.elo, c.luck)
					h.Add(score)
				}
				if covers(h.Estimate(), c.elo) {
					hits++
				}
			}
			checkRate(t, fmt.Sprintf("%d seats, %v Elo, covered", seats, c.elo), hits, trials, 0.95)
		}
	}
}

func TestIntervalsAgainstAFieldCover(t *testing.T) {
	const blocks, secondElo = 100, 40
	for _, c := range []struct {
		seats    int
		firstElo float64
	}{{2, 120}, {4, 120}, {2, 400}, {4, 400}} {
		seats, firstElo := c.seats, c.firstElo
		dice, trials, hits := seeded(seats), 1000**scale, 0
		for range trials {
			var firsts, seconds, differences Moments
			for range blocks {
				first, _ := playBlock(dice, seats, firstElo, 0)
				second, _ := playBlock(dice, seats, secondElo, 0)
				firsts.Add(first)
				seconds.Add(second)
				differences.Add(first - second)
			}
			if covers(EstimateAgainstField(firsts.Mean, seconds.Mean, differences), firstElo-secondElo) {
				hits++
			}
		}
		checkRate(t, fmt.Sprintf("%d seats, %v Elo apart, covered", seats, firstElo-secondElo), hits, trials, 0.95)
	}
}

func TestHistogramHasOneBinForEachScore(t *testing.T) {
	// The quarters of two seats are among the 24ths of four.
	h := NewHistogram(2, 4)
	if len(h.Scores) != 25 {
		t.Fatalf("%d scores, want 25", len(h.Scores))
	}
	score := 0.0
	for range 25 {
		h.Add(score)
		score += 1.0 / 24
	}
	for i, count := range h.Counts {
		checkNear(t, fmt.Sprint("count of ", h.Scores[i]), count, 1, 0)
	}
}
