// Package stats holds the statistics of comparing, rating and tuning bots, as pure functions.
//
// The independent observation is a block: one seed, played once for each
// rotation of the seats. The test is fishtest's generalised sequential
// probability ratio test (Van den Bergh, "Comments on normalized Elo").
package stats

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// eloPerDeviation turns a standard score into normalized Elo.
const eloPerDeviation = 800 / math.Ln10

// Model is the scale of a test's bounds.
type Model string

// The models. Normalized Elo makes a test's length independent of a game's luck and draws.
const (
	Normalized Model = "normalized"
	Logistic   Model = "logistic"
)

// Verdict is where a test stands.
type Verdict string

// The verdicts. H1 means that the upper bound fits better than the lower one.
const (
	H1       Verdict = "H1"
	H0       Verdict = "H0"
	Continue Verdict = "continue"
)

// Test decides between two strengths, with those chances of wrongly accepting each.
type Test struct {
	Model       Model
	Elo0, Elo1  float64
	Alpha, Beta float64
}

// Check reports why the test makes no sense.
func (t Test) Check() error {
	const widest = 400
	switch {
	case t.Model != Normalized && t.Model != Logistic:
		return fmt.Errorf("the model must be %s or %s, not %q", Normalized, Logistic, t.Model)
	case !(t.Elo0 < t.Elo1 && t.Elo0 >= -widest && t.Elo1 <= widest):
		return fmt.Errorf("the bounds must rise, and lie from %d to %d", -widest, widest)
	case !(t.Alpha > 0 && t.Beta > 0 && t.Alpha+t.Beta < 1):
		return errors.New("alpha and beta must be above 0, and together below 1")
	}
	return nil
}

// Limits returns the log-likelihood ratios at which H0 and H1 are accepted.
func (t Test) Limits() (lower, upper float64) {
	return math.Log(t.Beta / (1 - t.Alpha)), math.Log((1 - t.Beta) / t.Alpha)
}

// Decide returns the verdict for a log-likelihood ratio.
func (t Test) Decide(llr float64) Verdict {
	switch lower, upper := t.Limits(); {
	case llr >= upper:
		return H1
	case llr <= lower:
		return H0
	}
	return Continue
}

// State is where a test stands.
type State struct {
	LLR     float64 `json:"llr"`
	Lower   float64 `json:"lower"`
	Upper   float64 `json:"upper"`
	Verdict Verdict `json:"verdict"`
}

func (s State) String() string {
	return fmt.Sprintf("LLR %.2f, with limits %.2f and %.2f: %s", s.LLR, s.Lower, s.Upper, s.Verdict)
}

// State returns where the test stands at a log-likelihood ratio.
func (t Test) State(llr float64) State {
	lower, upper := t.Limits()
	return State{LLR: llr, Lower: lower, Upper: upper, Verdict: t.Decide(llr)}
}

// LongestMean returns the games that the test takes on average when the truth lies midway between its bounds.
func (t Test) LongestMean() float64 {
	lower, upper := t.Limits()
	width := (t.Elo1 - t.Elo0) / eloPerDeviation
	return -lower * upper / (width * width)
}

// LLR returns the log-likelihood ratio of the blocks so far.
func (t Test) LLR(h *Histogram) float64 {
	blocks, shares := h.regularised()
	q0, q1 := t.likeliest(h, shares, t.Elo0), t.likeliest(h, shares, t.Elo1)
	llr := 0.0
	for i, share := range shares {
		llr += blocks * share * math.Log(q1[i]/q0[i])
	}
	return llr
}

// likeliest returns the distribution nearest to the observed one under which the bot has that strength.
func (t Test) likeliest(h *Histogram, shares []float64, elo float64) []float64 {
	gaps, q := make([]float64, len(shares)), make([]float64, len(shares))
	if t.Model == Logistic {
		for i, score := range h.Scores {
			gaps[i] = score - ScoreOf(elo)
		}
		tilt(q, shares, gaps)
		return q
	}
	const rounds, settled = 100, 1e-9
	ratio := elo * math.Sqrt(h.GamesPerBlock) / eloPerDeviation
	// The first guess is the mix of sweeps and routs that has this ratio. From
	// fishtest's uniform guess, no tilt exists once the ratio nears 1.
	sweeps := (1 + ratio/math.Hypot(1, ratio)) / 2
	q[0], q[len(q)-1] = 1-sweeps, sweeps
	for moved, round := 1.0, 0; round < rounds && moved >= settled; round++ {
		mean, variance := momentsOf(h.Scores, q)
		deviation := math.Sqrt(variance)
		for i, score := range h.Scores {
			z := (score - mean) / deviation
			gaps[i] = score - 0.5 - ratio*deviation*(1+z*z)/2
		}
		moved = tilt(q, shares, gaps)
	}
	return q
}

// tilt sets q to the distribution nearest to p under which the gaps average 0, and returns how far it moved.
func tilt(q, p, gaps []float64) (moved float64) {
	least, most := slices.Min(gaps), slices.Max(gaps)
	if least >= 0 || most <= 0 {
		return 0 // no distribution does; the last guess stands
	}
	low, high := -1/most, -1/least
	x := 0.0
	for range 60 {
		balance := 0.0
		for i, gap := range gaps {
			balance += p[i] * gap / (1 + x*gap)
		}
		if balance > 0 {
			low = x
		} else {
			high = x
		}
		x = (low + high) / 2
	}
	for i, gap := range gaps {
		next := p[i] / (1 + x*gap)
		moved, q[i] = max(moved, math.Abs(next-q[i])), next
	}
	return moved
}

// RealLLR is [Test.LLR] for block values that are real numbers, such as margins,
// which average equal between equal bots. The bounds are in normalized Elo.
func (t Test) RealLLR(m Moments, equal, gamesPerBlock float64) float64 {
	const leastBlocks = 30
	lower, upper := t.Limits()
	variance, gain := m.Variance(), m.Mean-equal
	llr := 0.0
	switch {
	case variance > 0:
		unit := math.Sqrt(gamesPerBlock*variance) / eloPerDeviation
		// Past its peak the ratio falls again, so that a rout would take longest to decide. It is held there instead.
		middle, half := (t.Elo0+t.Elo1)/2*unit, (t.Elo1-t.Elo0)/2*unit
		peak := math.Sqrt(variance + half*half)
		lead := max(-peak, min(gain-middle, peak))
		from0, from1 := lead+half, lead-half
		llr = m.N / 2 * math.Log((variance+from0*from0)/(variance+from1*from1))
	case gain > 0 || gain == 0 && t.Elo0+t.Elo1 < 0:
		llr = upper * m.N / leastBlocks
	default:
		llr = lower * m.N / leastBlocks
	}
	if m.N < leastBlocks {
		// The variance is not yet known well enough to stop on.
		const nearly = 0.99
		return max(nearly*lower, min(llr, nearly*upper))
	}
	return llr
}
