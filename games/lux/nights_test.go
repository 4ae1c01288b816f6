package lux

import "testing"

func TestNightsWithin(t *testing.T) {
	for turn := range Turns + 1 {
		want := 0
		for turns := range 100 {
			if got := NightsWithin(turn, turns); got != want {
				t.Fatalf("%d turns from turn %d: %d nights, not %d", turns, turn, got, want)
			}
			if turn+turns < Turns && IsNight(turn+turns) {
				want++
			}
		}
	}
}
