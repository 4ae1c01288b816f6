package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// hill is a game whose Elo falls with the square of each parameter's distance from its best value.
type hill struct{ top, steepness []float64 }

// newHill returns one whose top is that far from the start in each parameter, on average, and 100 Elo above it.
func newHill(dice *rand.Rand, start []float64, distance float64, uneven bool) hill {
	var h hill
	for _, value := range start {
		h.top = append(h.top, value+distance*(0.5+dice.Float64())*float64(2*dice.IntN(2)-1))
		steepness := 1.0
		if uneven {
			steepness = math.Pow(10, dice.Float64())
		}
		h.steepness = append(h.steepness, steepness)
	}
	depth := -h.elo(start)
	for i := range h.steepness {
		h.steepness[i] *= 100 / depth
	}
	return h
}

func (h hill) elo(point []float64) (elo float64) {
	for i, value := range point {
		elo -= h.steepness[i] * (value - h.top[i]) * (value - h.top[i])
	}
	return elo
}

// tune plays games without draws and, like the lab, has a thirtieth of the pairs under way at once.
func (h hill) tune(dice *rand.Rand, start []float64, games int) *SPSA {
	pairs := games / 2
	window := max(16, pairs/30)
	spsa := NewSPSA(start, pairs)
	var probes []Probe
	for k := range pairs {
		for len(probes) < min(k+window, pairs) {
			probes = append(probes, spsa.Probe(len(probes), dice))
		}
		lead := -2.0
		for range 2 {
			if dice.Float64() < ScoreOf(h.elo(probes[k].Plus)-h.elo(probes[k].Minus)) {
				lead += 2
			}
		}
		spsa.Record(probes[k], lead)
	}
	return spsa
}

func TestSPSARecoversNinetyOfAHundredElo(t *testing.T) {
	start := slices.Repeat([]float64{0.5}, 10)
	for _, c := range []struct {
		name     string
		distance float64
		uneven   bool
	}{
		{"near", 0.1, false},
		{"midway", 0.2, false},
		{"far", 0.3, false},
		{"midway and uneven", 0.2, true},
		{"far and uneven", 0.3, true},
	} {
		var recovered Moments
		least := 100.0
		for seed := range 20 * *scale {
			dice := seeded(seed)
			h := newHill(dice, start, c.distance, c.uneven)
			gain := 100 + h.elo(h.tune(dice, start, 4000).Best())
			recovered.Add(gain)
			least = min(least, gain)
		}
		t.Logf("%s: recovered %.1f ± %.1f Elo over %v seeds, and at least %.1f", c.name, recovered.Mean, recovered.Error95(), recovered.N, least)
		if recovered.Mean < 90 {
			t.Errorf("%s: recovered %.1f Elo, want 90", c.name, recovered.Mean)
		}
	}
}

func TestEffectsFindTheParameterThatMatters(t *testing.T) {
	start := []float64{0.2, 0.5, 0.5}
	h := hill{top: []float64{0.7, 0.5, 0.5}, steepness: []float64{400, 400, 0}}
	effects := h.tune(seeded(1), start, 20_000).Effects()
	for i, want := range []float64{100, 0, 0} {
		t.Logf("parameter %d: %+v", i, effects[i])
		checkNear(t, "effect", effects[i].Elo, want, min(2*effects[i].Error95, 50))
	}
}

func TestSPSAStaysWithinRange(t *testing.T) {
	h := hill{top: []float64{-1, 2}, steepness: []float64{300, 300}}
	spsa := h.tune(seeded(1), []float64{1, 0}, 2000)
	best, probe := spsa.Best(), spsa.Probe(0, seeded(2))
	if all := slices.Concat(best, probe.Plus, probe.Minus); slices.Min(all) < 0 || slices.Max(all) > 1 {
		t.Errorf("values %v leave the range", all)
	}
	checkNear(t, "first parameter", best[0], 0, 0.05)
	checkNear(t, "second parameter", best[1], 1, 0.05)
}
