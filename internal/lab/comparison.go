package lab

import (
	"fmt"
	"math"

	"github.com/scrim/scrim/internal/stats"
)

// Tally counts games as NEW sees them. With more than two players, a win is a place in the upper half.
type Tally struct {
	Games  int     `json:"games"`
	Wins   int     `json:"wins"`
	Draws  int     `json:"draws"`
	Losses int     `json:"losses"`
	Score  float64 `json:"score"`
	// Margin is the mean lead in the game's own score, from -1 to 1.
	Margin float64 `json:"margin"`
	// Firsts and MeanRank are for the games that NEW played in.
	Firsts   int     `json:"firsts"`
	MeanRank float64 `json:"mean_rank"`

	points, margins float64
	places, ranks   int
}

func (t *Tally) addPlace(rank int) {
	if t.places, t.ranks = t.places+1, t.ranks+rank; rank == 1 {
		t.Firsts++
	}
	t.MeanRank = float64(t.ranks) / float64(t.places)
}

func (t *Tally) add(points, margin float64) {
	t.Games, t.points, t.margins = t.Games+1, t.points+points, t.margins+margin
	t.Margin = t.margins / float64(t.Games)
	switch t.Score = t.points / float64(t.Games); {
	case points > 0.5:
		t.Wins++
	case points < 0.5:
		t.Losses++
	default:
		t.Draws++
	}
}

// Group is the games with one number of players on one size of map.
type Group struct {
	Players int `json:"players"`
	Size    int `json:"size,omitzero"`
	Tally
}

// Loss is a game that NEW lost.
type Loss struct {
	// Margin runs from -1 to 1, and Scores is by seat.
	Margin float64 `json:"margin"`
	Scores []int   `json:"scores"`
	Example
}

// Comparison is the outcome of testing one bot against another.
type Comparison struct {
	Run int `json:"run"`
	Tally
	stats.Estimate
	stats.State
	Summary   string   `json:"summary"`
	Breakdown []*Group `json:"breakdown"`
	Worst     []Loss   `json:"worst_losses"`
	Trouble
}

// Headline returns the summary.
func (c *Comparison) Headline() string { return c.Summary }

func (c *comparer) report() *Comparison {
	const leastToLean = 20
	r := &Comparison{Run: c.run.ID, Tally: c.total, Estimate: c.estimate(), State: c.spec.Test.State(c.llr()), Breakdown: c.groups, Worst: c.losses, Trouble: c.trouble}
	candidate, baseline, test := c.spec.Bots[c.candidate].Name, c.spec.Bots[c.baseline].Name, c.spec.Test
	switch {
	case c.mirrored && c.field == nil && c.differences.N > 1 && r.Score == 0.5:
		r.Summary = fmt.Sprintf("%s and %s seem to play identically: swapping them never changed a result in %d games.", candidate, baseline, r.Games)
		return r
	case r.Verdict == stats.H1 && test.Elo0 >= 0:
		r.Summary = fmt.Sprintf("%s is better than %s", candidate, baseline)
	case r.Verdict == stats.H1:
		r.Summary = fmt.Sprintf("%s is not worse than %s by as much as %v normalized Elo", candidate, baseline, -test.Elo0)
	case r.Verdict == stats.H0 && (test.Elo1 <= 0 || r.Superiority < 0.025):
		r.Summary = fmt.Sprintf("%s is worse than %s", candidate, baseline)
	case r.Verdict == stats.H0:
		r.Summary = fmt.Sprintf("%s is not better than %s by as much as %v normalized Elo", candidate, baseline, test.Elo1)
	case c.spec.Kind == Compare && c.spec.Games == r.Games && r.Games >= leastToLean && math.Abs(r.Superiority-0.5) > 0.475:
		// The length was fixed beforehand, so the interval means what it says.
		leaning := map[bool]string{true: "better", false: "worse"}[r.Superiority > 0.5]
		r.Summary = fmt.Sprintf("The test has not decided, but %s looks %s than %s", candidate, leaning, baseline)
	default:
		r.Summary = fmt.Sprintf("The test has not decided whether %s is better than %s", candidate, baseline)
	}
	if c.spec.Margin {
		r.Summary += " on score margin"
	}
	if c.field != nil {
		r.Summary += " against the field"
	}
	r.Summary += fmt.Sprintf(": %s after %d games.", DescribeElo(r.Estimate, r.Score), r.Games)
	return r
}

// DescribeElo gives an estimate in figures or, where there are none, in words.
func DescribeElo(e stats.Estimate, score float64) string {
	switch {
	case e.Elo != nil && e.Error95 != nil:
		return fmt.Sprintf("%+.0f ± %.0f Elo", *e.Elo, *e.Error95)
	case e.Elo != nil && score != 0.5:
		return fmt.Sprintf("about %+.0f Elo (too one-sided for an interval)", *e.Elo)
	case e.Elo != nil:
		return fmt.Sprintf("%+.0f Elo (too little variety for an interval)", *e.Elo)
	case score == 1:
		return "a clean sweep"
	case score == 0 && e.Superiority < 0.5:
		return "every game lost"
	}
	return "no estimate of Elo"
}
