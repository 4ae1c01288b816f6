package stats

import (
	"cmp"
	"math"
	"slices"
)

const z95 = 1.959964

// ScoreOf returns the mean score of a bot that is that many Elo stronger.
func ScoreOf(elo float64) float64 { return 1 / (1 + math.Pow(10, -elo/400)) }

// EloOf is the inverse of [ScoreOf].
func EloOf(score float64) float64 { return 400 * math.Log10(score/(1-score)) }

// Moments keeps the mean and variance of a stream of values, by Welford's method.
type Moments struct {
	N, Mean float64
	squares float64
}

// Add takes in a value.
func (m *Moments) Add(value float64) {
	m.N++
	step := value - m.Mean
	m.Mean += step / m.N
	m.squares += step * (value - m.Mean)
}

// Variance is that of the values themselves, divided by N.
func (m Moments) Variance() float64 { return m.squares / max(m.N, 1) }

// Error95 returns the half width of the mean's 95% interval.
func (m Moments) Error95() float64 { return z95 * math.Sqrt(m.Variance()/max(m.N, 1)) }

// Histogram counts blocks by the bot's mean score in them.
type Histogram struct {
	// Scores rises from 0 to 1, and holds every score that a block can have.
	Scores, Counts []float64
	GamesPerBlock  float64
}

// NewHistogram returns an empty one for blocks with these numbers of seats, which come equally often.
func NewHistogram(seats ...int) *Histogram {
	h := &Histogram{}
	for _, k := range seats {
		// Each of k games is worth half a point for each of k-1 opponents.
		steps := 2 * k * (k - 1)
		for i := range steps + 1 {
			h.Scores = append(h.Scores, float64(i)/float64(steps))
		}
		h.GamesPerBlock += float64(k) / float64(len(seats))
	}
	slices.Sort(h.Scores)
	h.Scores = slices.Compact(h.Scores)
	h.Counts = make([]float64, len(h.Scores))
	return h
}

// Add counts a block.
func (h *Histogram) Add(score float64) {
	const rounding = 1e-9
	i, _ := slices.BinarySearch(h.Scores, score-rounding)
	h.Counts[i]++
}

// regularised lets every score be possible, however unlikely.
func (h *Histogram) regularised() (blocks float64, shares []float64) {
	const unseen = 0.001
	shares = make([]float64, len(h.Counts))
	for i, count := range h.Counts {
		shares[i] = max(count, unseen)
		blocks += shares[i]
	}
	for i := range shares {
		shares[i] /= blocks
	}
	return blocks, shares
}

func momentsOf(values, shares []float64) (mean, variance float64) {
	for i, value := range values {
		mean += shares[i] * value
	}
	for i, value := range values {
		variance += shares[i] * (value - mean) * (value - mean)
	}
	return mean, variance
}

// Estimate is a strength. A field is nil where the games cannot give it, as after a clean sweep.
type Estimate struct {
	Elo     *float64 `json:"elo"`
	Error95 *float64 `json:"elo_err95"`
	// Superiority is the chance that the bot is the stronger.
	Superiority float64 `json:"los"`
}

// Estimate returns the fixed-sample estimate. After a sequential stop it leans towards the bound that was crossed.
func (h *Histogram) Estimate() Estimate {
	blocks, shares := h.regularised()
	mean, variance := momentsOf(h.Scores, shares)
	standardError := math.Sqrt(variance / blocks)
	e := Estimate{Superiority: math.Erfc(-(mean-0.5)/standardError/math.Sqrt2) / 2}
	var seen []float64
	for i, count := range h.Counts {
		if count > 0 {
			seen = append(seen, h.Scores[i])
		}
	}
	switch len(seen) {
	case 0:
	case 1:
		e.Elo = finite(EloOf(seen[0]))
	default:
		e.Elo, e.Error95 = finite(EloOf(mean)), finite((EloOf(mean+z95*standardError)-EloOf(mean-z95*standardError))/2)
	}
	return e
}

// EstimateAgainstField compares two bots by their scores against the same opponents, and the blocks' differences of those.
func EstimateAgainstField(first, second float64, differences Moments) Estimate {
	e := Estimate{Elo: finite(EloOf(first) - EloOf(second)), Superiority: float64(1+cmp.Compare(first, second)) / 2}
	if margin := differences.Error95(); margin > 0 {
		e.Superiority = math.Erfc(-differences.Mean/(margin/z95)/math.Sqrt2) / 2
		if e.Elo != nil {
			// This is the delta method, with each score's share of the variance in proportion to s(1-s).
			e.Error95 = finite(margin * eloPerStrength / math.Sqrt(first*(1-first)*second*(1-second)))
		}
	}
	return e
}

func finite(value float64) *float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return &value
}
