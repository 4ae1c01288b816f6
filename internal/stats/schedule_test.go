package stats

import (
	"slices"
	"testing"
)

func TestScheduleSeatsEachNewcomer(t *testing.T) {
	const veterans = 6
	for _, seats := range []int{2, 4} {
		dice, pool := seeded(seats), NewPool(veterans+3)
		for range 1000 {
			pool.Add(playGame(dice, ladder(veterans, 20), seats))
		}
		ratings, seated := pool.Fit(), map[int]bool{}
		for range 3 {
			lineUp := ratings.MostInformative(seats)
			if slices.Sort(lineUp); len(slices.Compact(slices.Clone(lineUp))) != seats || lineUp[seats-1] < veterans {
				t.Errorf("line-up %v, want %d different bots with a newcomer among them", lineUp, seats)
			}
			for _, bot := range lineUp {
				seated[bot] = true
			}
		}
		if !seated[veterans] || !seated[veterans+1] || !seated[veterans+2] {
			t.Errorf("%d seats: only %v were seated", seats, seated)
		}
	}
}
