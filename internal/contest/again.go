package contest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/scrim/scrim/internal/contest/bracket"
)

// PlayAgain stops a match or voids its result, or those of its whole series, and has the same teams play anew.
// Later matches of the final stand if their line-ups do.
func (c *Contest) PlayAgain(id int, series bool) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	m, err := c.find(id)
	switch {
	case err != nil:
		return err
	case m.Void && !series:
		return fmt.Errorf("match %d is void already", id)
	case m.Final == 0 && series:
		return fmt.Errorf("match %d is of practice, and so of no series", id)
	case m.Final == 0 && c.agenda.Final.Open:
		return errors.New("there is no practice during the final")
	case m.Final != 0 && (m.Final != c.agenda.Final.Number || !c.agenda.Final.Open):
		return errors.New("that final has been closed")
	}
	doomed := []*Match{m}
	if series {
		doomed = c.seriesOf(m)
	}
	for _, each := range doomed {
		if !each.Finished {
			c.live[each.ID].stop(errStopped)
		} else if err := c.void(*each); err != nil {
			return err
		}
	}
	if c.asked = m.Final != 0; !c.asked {
		again := &Match{}
		for _, seat := range m.Seats {
			again.Seats = append(again.Seats, Seat{Team: seat.Team, House: seat.House})
		}
		c.rematches = append(c.rematches, rematch{Match: again, lapses: time.Now().Add(c.Wait)})
	}
	return nil
}

// seriesOf returns the matches, finished or running, that the same teams have in the same tie.
func (c *Contest) seriesOf(m *Match) []*Match {
	matches := slices.Collect(maps.Values(c.finalGames))
	for _, live := range c.live {
		matches = append(matches, live.Match)
	}
	return slices.DeleteFunc(matches, func(other *Match) bool { return keyOf(other.Tie, 0, other.teams()) != keyOf(m.Tie, 0, m.teams()) })
}

func (c *Contest) void(m Match) error {
	m.Void = true
	if err := c.store(&m); err != nil {
		return err
	}
	for _, team := range m.teams() {
		e := c.teams[team]
		e.recent = slices.DeleteFunc(e.recent, func(other *Match) bool { return other.ID == m.ID })
	}
	maps.DeleteFunc(c.finalGames, func(_ gameKey, other *Match) bool { return other.ID == m.ID })
	c.finished, c.changes = c.finished-1, c.changes+1
	c.rebuild()
	return nil
}

// displaced reports whether a result of the latest final has no place in its bracket, since an earlier one was voided. It may get it back.
func (c *Contest) displaced(m *Match) bool {
	if !m.Finished || m.Void || m.Final == 0 || m.Final != c.agenda.Final.Number {
		return false
	}
	_, tie := c.tie(m.Tie)
	return !slices.ContainsFunc(tie.Played, func(g bracket.Game) bool {
		return keyOf(g.Tie, g.Number, g.Teams) == keyOf(m.Tie, m.Number, m.teams())
	})
}

// voidDisplaced is for a final whose bracket is about to be forgotten.
func (c *Contest) voidDisplaced() (err error) {
	for _, m := range c.finalGames {
		if err == nil && c.displaced(m) {
			err = c.void(*m)
		}
	}
	return err
}
