package contest

import (
	"cmp"
	"maps"
	"slices"
)

// Shown is a match as pages list it.
type Shown struct {
	*Match `json:",inline"`
	// Seats is best first, once the match has finished.
	Seats []ShownSeat `json:"seats"`
	// Names is in seat order.
	Names []string `json:"-"`
	// Secret says that the match must be shown through a [Censor].
	Secret bool `json:"-"`
	// Displaced says that it does not count, since an earlier match of the final was voided.
	Displaced bool `json:"displaced,omitzero"`
}

// ShownSeat has the name that its team has now.
type ShownSeat struct {
	Seat `json:",inline"`
	Name string `json:"name"`
}

func (c *Contest) nameOf(seat Seat) string {
	switch e := c.teams[seat.Team]; {
	case e == nil:
		return seat.House
	case e.team.Load().Removed:
		return "(removed)"
	default:
		return e.team.Load().Name.Shown
	}
}

func (c *Contest) show(m *Match) Shown {
	shown := Shown{Match: m, Secret: c.secret(m), Displaced: c.displaced(m)}
	for _, seat := range m.Seats {
		shown.Seats, shown.Names = append(shown.Seats, ShownSeat{Seat: seat, Name: c.nameOf(seat)}), append(shown.Names, c.nameOf(seat))
	}
	slices.SortStableFunc(shown.Seats, func(a, b ShownSeat) int { return a.Rank - b.Rank })
	return shown
}

// Match returns one that is running or has finished.
func (c *Contest) Match(id int) (Shown, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	m, err := c.find(id)
	if err != nil {
		return Shown{}, err
	}
	return c.show(m), nil
}

// Matches returns up to count of those with ids below that one, latest first.
func (c *Contest) Matches(before, count int) (shown []Shown, err error) {
	var matches []*Match
	err = c.ledger.eachMatch(func(m *Match) { matches = append(matches, m) }, `game = ? AND id < ? ORDER BY id DESC LIMIT ?`, c.Game.Info().Name, before, count)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, m := range matches {
		if m.Finished || c.live[m.ID] != nil {
			shown = append(shown, c.show(m))
		}
	}
	return shown, err
}

// Status is the contest at a glance.
type Status struct {
	Game string `json:"game"`
	// Phase is practice, paused or final.
	Phase      string `json:"phase"`
	Runs       bool   `json:"final_runs"`
	Champion   string `json:"champion,omitempty"`
	Registered int    `json:"teams"`
	Present    int    `json:"present"`
	Finished   int    `json:"finished"`
	// Held is why the final waits, if it does.
	Held string `json:"held,omitempty"`
	// Live holds the ids of the matches that are running, in order.
	Live []int `json:"live"`
	// Featured is the match for the projector, or 0 if any will do.
	Featured int `json:"featured"`
	// Showings rises whenever the organiser asks for a match, even the same.
	Showings int `json:"showings"`
	// Latest is the last match to have finished.
	Latest int `json:"latest"`
}

// Status returns how things stand.
func (c *Contest) Status() Status {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	s := Status{
		Game: c.Game.Info().Name, Phase: "practice", Runs: c.agenda.Final.Runs, Held: c.held,
		Finished: c.finished, Live: slices.Sorted(maps.Keys(c.live)), Featured: c.featured, Showings: c.showings, Latest: c.latest,
	}
	if c.agenda.Final.Open {
		s.Phase, s.Champion = "final", c.champion()
	} else if c.agenda.Paused {
		s.Phase = "paused"
	}
	for _, e := range c.teams {
		if !e.team.Load().registered() {
			continue
		}
		if s.Registered++; e.present() {
			s.Present++
		}
	}
	return s
}

// Feature puts a match on the projector, until the next of the final starts. 0 leaves the choice to the projector.
func (c *Contest) Feature(id int) (err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if id != 0 {
		_, err = c.find(id)
	}
	if err == nil {
		c.featured, c.showings = id, c.showings+1
	}
	return err
}

// Standing is a team as it and the organiser see it.
type Standing struct {
	ID int `json:"id"`
	// Name is empty until it registers, and Named false while it may still choose one.
	Name     string `json:"name"`
	Named    bool   `json:"named"`
	OptedOut bool   `json:"opted_out"`
	Revoked  bool   `json:"revoked"`
	Present  bool   `json:"present"`
	// Playing is the id of its match, or 0.
	Playing int `json:"playing"`
	// Notices is latest first.
	Notices []Notice `json:"notices"`
}

func (e *entrant) standing() Standing {
	t := e.team.Load()
	s := Standing{ID: t.ID, Name: t.Name.Shown, Named: t.Name.Claimed != "", OptedOut: t.OptedOut, Revoked: t.Revoked, Present: e.present()}
	if e.playing != nil {
		s.Playing = e.playing.ID
	}
	e.noting.Lock()
	defer e.noting.Unlock()
	s.Notices = slices.Clone(e.notices)
	return s
}

// Teams lists all but those that were removed, in the order of their keys.
func (c *Contest) Teams() (teams []Standing, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	err = c.loadTeams()
	for _, e := range c.teams {
		if !e.team.Load().Removed {
			teams = append(teams, e.standing())
		}
	}
	slices.SortFunc(teams, func(a, b Standing) int { return cmp.Compare(a.ID, b.ID) })
	return teams, err
}

// Standing returns the team that [Contest.Holder] named, with up to count of its practice matches, latest first.
func (c *Contest) Standing(team, count int) (standing Standing, recent []Shown) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e := c.teams[team]
	for _, m := range slices.Backward(e.recent[max(0, len(e.recent)-count):]) {
		recent = append(recent, c.show(m))
	}
	return e.standing(), recent
}
