package contest

import (
	"slices"

	"github.com/scrim/scrim/internal/contest/bracket"
)

// Draw is the bracket as pages show it.
type Draw struct {
	Rounds   []ShownRound `json:"rounds"`
	Champion string       `json:"champion"`
	// Over holds without a Champion if the winner has been removed.
	Over bool `json:"over"`
	// BestOf is 0 in a final of groups.
	BestOf int `json:"best_of"`
}

// ShownRound is a column of the bracket.
type ShownRound struct {
	Name string     `json:"name"`
	Ties []ShownTie `json:"ties"`
	Byes []string   `json:"byes"`
}

// ShownTie is a group's match, or a series.
type ShownTie struct {
	Number int `json:"number"`
	// Places is best first, once the tie is decided.
	Places  []Place `json:"places"`
	Decided bool    `json:"decided"`
	Next    bool    `json:"next"`
	Matches []int   `json:"matches"`
	// Live is the id of its running match, or 0.
	Live int `json:"live"`
}

// Place is one team's part in a tie.
type Place struct {
	// Name is empty for a team that has yet to qualify.
	Name    string `json:"name"`
	Through bool   `json:"through"`
	// Points is the games won in a series, and the score in a group.
	Points int  `json:"points"`
	Absent bool `json:"absent"`
}

// Fixture is the match that the final plays next.
type Fixture struct {
	Round string
	// Game is its place in its series.
	Game  int
	Teams []Standing
}

// Fixture returns nil unless the final is open and has a match to come.
func (c *Contest) Fixture() *Fixture {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.agenda.Final.Open || c.bracket.Next == nil {
		return nil
	}
	next := c.bracket.Next
	round, _ := c.tie(next.Tie)
	fixture := &Fixture{Round: round, Game: next.Number}
	for _, team := range next.Teams {
		standing := c.teams[team].standing()
		standing.Name = c.nameOf(Seat{Team: team})
		fixture.Teams = append(fixture.Teams, standing)
	}
	return fixture
}

// Draw returns the latest final, which has no rounds if there has been none.
func (c *Contest) Draw() (draw Draw) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bracket == nil {
		return draw
	}
	if draw.Champion, draw.Over = c.champion(), c.bracket.Next == nil; !c.agenda.Final.Format.Groups {
		draw.BestOf = c.agenda.Final.Format.BestOf
	}
	for _, round := range c.bracket.Rounds {
		shown := ShownRound{Name: round.Name}
		for _, team := range round.Byes {
			shown.Byes = append(shown.Byes, c.nameOf(Seat{Team: team}))
		}
		for _, tie := range round.Ties {
			shown.Ties = append(shown.Ties, c.showTie(tie, draw.BestOf > 0))
		}
		draw.Rounds = append(draw.Rounds, shown)
	}
	return draw
}

func (c *Contest) showTie(tie bracket.Tie, series bool) ShownTie {
	shown := ShownTie{Number: tie.Number, Decided: tie.Decided(), Next: c.bracket.Next != nil && c.bracket.Next.Tie == tie.Number}
	var last *Match
	for _, g := range tie.Played {
		last = c.finalGames[keyOf(g.Tie, g.Number, g.Teams)]
		shown.Matches = append(shown.Matches, last.ID)
	}
	for _, live := range c.live {
		if live.Tie == tie.Number {
			shown.Live = live.ID
		}
	}
	teams := tie.Teams
	if shown.Decided {
		teams = tie.Order
	}
	for i, team := range teams {
		place := Place{Name: c.nameOf(Seat{Team: team}), Through: shown.Decided && i < tie.Through}
		if last != nil {
			place.Points, place.Absent = last.seatOf(team).Score, last.seatOf(team).Absent
		}
		if series {
			place.Points = tie.Wins[slices.Index(tie.Teams, team)]
		}
		shown.Places = append(shown.Places, place)
	}
	return shown
}
