package contest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/scrim/scrim/internal/contest/bracket"
)

// MaxBestOf limits the length of a series.
const MaxBestOf = 99

// Final is what the bracket follows from, with the results.
type Final struct {
	// Number counts the finals that have been started.
	Number int            `json:"number"`
	Format bracket.Format `json:"format"`
	Draw   []int          `json:"draw"`
	// Open holds until the organiser returns to practice.
	Open bool `json:"open"`
	// Runs says that each match follows the last by itself.
	Runs bool `json:"runs"`
}

// gameKey has the line-up too, so that a result no longer counts if an earlier match was played again and ended otherwise.
type gameKey struct {
	tie, number int
	teams       [bracket.GroupSeats]int
}

func keyOf(tie, number int, teams []int) gameKey {
	key := gameKey{tie: tie, number: number}
	slices.Sort(key.teams[:copy(key.teams[:], teams)])
	return key
}

var errNoFinal = errors.New("the final has not been started")

// StartFinal stops practice and draws the registered teams, or only those that are present. bestOf is for a game of two players.
func (c *Contest) StartFinal(bestOf int, onlyPresent bool) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	final := Final{Number: c.agenda.Final.Number + 1, Open: true, Format: bracket.Format{Groups: c.Seats == bracket.GroupSeats, BestOf: bestOf}}
	for id, e := range c.teams {
		if e.team.Load().registered() && (!onlyPresent || e.present()) {
			final.Draw = append(final.Draw, id)
		}
	}
	switch shuffle(final.Draw); {
	case c.agenda.Final.Open:
		return errors.New("the final has been started already")
	case bestOf < 1 || bestOf > MaxBestOf:
		return fmt.Errorf("a series is the best of 1 to %d games", MaxBestOf)
	case len(final.Draw) < 2:
		return fmt.Errorf("a final needs two teams, and would have %d", len(final.Draw))
	}
	if err := c.voidDisplaced(); err != nil {
		return err
	}
	if err := c.order(func(a *agenda) { a.Final = final }); err != nil {
		return err
	}
	clear(c.finalGames)
	c.stopAll()
	c.logf("the final is drawn, with %d teams", len(final.Draw))
	return nil
}

// CloseFinal returns to practice. The bracket stays on show until the next final.
func (c *Contest) CloseFinal() error {
	return c.duringFinal(func() error {
		err := c.order(func(a *agenda) { a.Final.Open, a.Final.Runs = false, false })
		if err == nil {
			c.stopAll()
		}
		return err
	})
}

func (c *Contest) stopAll() {
	for _, live := range c.live {
		live.stop(errStopped)
	}
	c.asked, c.insisted, c.resuming, c.held, c.featured = false, false, false, "", 0
	c.rebuild()
}

// NextMatch starts one match of the final, whoever is there.
func (c *Contest) NextMatch() error {
	return c.duringFinal(func() error {
		if c.bracket.Next == nil {
			return errors.New("the final is over")
		}
		if c.finalIsLive() {
			return errors.New("a match is being played")
		}
		c.asked, c.insisted = true, true
		return nil
	})
}

// RunFinal lets each match follow the last, or stops that.
func (c *Contest) RunFinal(runs bool) error {
	return c.duringFinal(func() error { return c.order(func(a *agenda) { a.Final.Runs = runs }) })
}

func (c *Contest) duringFinal(act func() error) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.agenda.Final.Open {
		return errNoFinal
	}
	return act()
}

func (c *Contest) finalIsLive() bool {
	for _, live := range c.live {
		if live.Final != 0 {
			return true
		}
	}
	return false
}

func (c *Contest) rebuild() {
	final := c.agenda.Final
	if final.Number == 0 {
		return
	}
	c.bracket = bracket.Build(final.Format, final.Draw, func(g bracket.Game) (ranks []int) {
		if m := c.finalGames[keyOf(g.Tie, g.Number, g.Teams)]; m != nil {
			for _, team := range g.Teams {
				ranks = append(ranks, m.seatOf(team).Rank)
			}
		}
		return ranks
	})
}

func (m *Match) seatOf(team int) Seat {
	return m.Seats[slices.IndexFunc(m.Seats, func(s Seat) bool { return s.Team == team })]
}

func (c *Contest) startFinalGame(now time.Time, start func(*Match)) {
	next := c.bracket.Next
	if next == nil || len(c.live) > 0 || !c.asked && (!c.agenda.Final.Runs || now.Before(c.restedAt)) {
		c.held = ""
		return
	}
	before := c.held
	if c.held = c.hindrance(next); c.held != "" {
		if c.held != before {
			c.logf("the final is held: %s", c.held)
		}
		return
	}
	m := &Match{ID: c.interrupted, Final: c.agenda.Final.Number, Tie: next.Tie, Number: next.Number}
	for _, team := range next.Teams {
		m.Seats = append(m.Seats, Seat{Team: team})
	}
	if !c.allows(len(m.Seats)) {
		m.Seats = append(m.Seats, Seat{House: "@" + c.Game.Bots()[0].Name})
	}
	c.asked, c.insisted, c.resuming, c.interrupted = false, false, false, 0
	start(m)
}

// hindrance returns why a game should wait. An outage must not decide the final.
func (c *Contest) hindrance(next *bracket.Game) string {
	var missing []string
	for _, team := range next.Teams {
		if e := c.teams[team]; c.resuming && !e.present() && !e.team.Load().Revoked {
			missing = append(missing, c.nameOf(Seat{Team: team}))
		}
	}
	switch {
	case c.insisted:
	case len(missing) > 0:
		return "the server has been restarted, and waits for " + strings.Join(missing, ", ")
	case !slices.ContainsFunc(c.agenda.Final.Draw, func(team int) bool { return c.teams[team].present() }):
		return "no team of the draw is present"
	}
	return ""
}

// champion returns its name, or "" while there is none. A team that has been removed cannot be it.
func (c *Contest) champion() string {
	if e := c.teams[c.bracket.Champion]; e != nil && !e.team.Load().Removed {
		return e.team.Load().Name.Shown
	}
	return ""
}

// missedLastGame reports whether a team was absent from the game before in its series, and so is not worth waiting for.
func (c *Contest) missedLastGame(m *Match, team int) bool {
	last := c.finalGames[keyOf(m.Tie, m.Number-1, m.teams())]
	return last != nil && last.seatOf(team).Absent
}

func (c *Contest) noteFinalGame(m *Match, failure error) {
	if c.rebuild(); failure != nil {
		return
	}
	var places []string
	for _, seat := range c.show(m).Seats {
		places = append(places, fmt.Sprintf("%d. %s", seat.Rank, seat.Name))
	}
	if c.logf("match %d: %s", m.ID, strings.Join(places, ", ")); c.bracket.Next == nil {
		c.logf("%s has won the final", cmp.Or(c.champion(), "no team that is left"))
	}
}

// secret reports whether what a match would show still matters: while it runs, and while its series does.
func (c *Contest) secret(m *Match) bool {
	if final := c.agenda.Final; !m.Finished || m.Final != final.Number || !final.Open {
		return !m.Finished
	}
	_, tie := c.tie(m.Tie)
	return !tie.Decided()
}

// tie returns one of the latest final, with the name of its round.
func (c *Contest) tie(number int) (string, bracket.Tie) {
	for _, round := range c.bracket.Rounds {
		if i := slices.IndexFunc(round.Ties, func(tie bracket.Tie) bool { return tie.Number == number }); i >= 0 {
			return round.Name, round.Ties[i]
		}
	}
	return "", bracket.Tie{Order: []int{bracket.Unknown}}
}
