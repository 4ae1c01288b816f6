package lab

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/scrim/scrim/internal/stats"
)

// Rating is one bot's line in a league.
type Rating struct {
	Name    string  `json:"name"`
	Elo     float64 `json:"elo"`
	Error95 float64 `json:"elo_err95"`
	Games   int     `json:"games"`
	// Stats holds the mean of each figure.
	Stats map[string]float64 `json:"stats"`
	// Against holds its score against each bot, in the order of the standings; nil if they have not met.
	Against []*float64 `json:"against"`
}

// Standings is the outcome of a league.
type Standings struct {
	Run int `json:"run"`
	// Games includes those Reused from earlier leagues.
	Games  int `json:"games"`
	Reused int `json:"games_reused"`
	// Bots is best first.
	Bots []Rating `json:"bots"`
	// Unconnected says that no chain of games joins some bots to others, so that their ratings cannot be compared.
	Unconnected bool `json:"unconnected"`
	Trouble
}

// Headline names the leader.
func (s *Standings) Headline() string {
	return fmt.Sprintf("%s leads with %+.0f ± %.0f Elo after %d games.", s.Bots[0].Name, s.Bots[0].Elo, s.Bots[0].Error95, s.Games)
}

func (r *rater) report() *Standings {
	n, ratings := len(r.bots), r.pool.Fit()
	order := make([]int, n)
	for bot := range order {
		order[bot] = bot
	}
	sandwich := ratings.Sandwich()
	var places []stats.Place
	for _, past := range r.history {
		if past.opensBlock {
			sandwich.EndBlock()
		}
		if places = append(places, stats.Place{Bot: int(past.bot), Rank: int(past.rank)}); past.closesGame {
			sandwich.Add(places)
			places = places[:0]
		}
	}
	sandwich.EndBlock()
	sandwich.Apply()

	for bot := range r.bots {
		line := &r.bots[bot]
		line.Name, line.Stats = r.spec.Bots[bot].Name, r.figures[bot].Means()
		line.Elo, line.Error95 = ratings.Elo(bot, r.spec.Anchor)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.bots[b].Elo, r.bots[a].Elo) })
	standings := &Standings{Run: r.run.ID, Games: r.run.Games + r.reused, Reused: r.reused, Unconnected: slices.Max(r.pool.Groups()) > 0, Trouble: r.trouble}
	for _, bot := range order {
		line := r.bots[bot]
		line.Against = make([]*float64, n)
		for i, other := range order {
			if met := r.meetings[bot*n+other]; met > 0 {
				line.Against[i] = new(r.points[bot*n+other] / met)
			}
		}
		standings.Bots = append(standings.Bots, line)
	}
	return standings
}
