package contest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/scrim/scrim/game"
)

// Match is the record of one. It is never changed once others can see it.
type Match struct {
	ID int `json:"id,omitzero"`
	// Final is 0 in practice. Otherwise Tie and Number place the match in that final's bracket.
	Final   int       `json:"final,omitzero"`
	Tie     int       `json:"tie,omitzero"`
	Number  int       `json:"number,omitzero"`
	Seats   []Seat    `json:"seats"`
	Started time.Time `json:"started"`

	Finished bool `json:"finished"`
	// Void says that the organiser has had it played again.
	Void bool `json:"void,omitzero"`
	// NoReplay says that the disk had no room for one.
	NoReplay bool `json:"no_replay,omitzero"`
}

// Seat is taken by a team or else by a house bot.
type Seat struct {
	Team  int    `json:"team,omitzero"`
	House string `json:"house,omitempty"`
	// Rank is the game's, but puts the teams that were Absent below the others, and those that had been Removed by its end below all.
	Rank    int         `json:"rank,omitzero"`
	Score   int         `json:"score"`
	Status  game.Status `json:"status,omitempty"`
	Absent  bool        `json:"absent,omitzero"`
	Removed bool        `json:"removed,omitzero"`
}

func (m *Match) teams() (teams []int) {
	for _, seat := range m.Seats {
		if seat.Team != 0 {
			teams = append(teams, seat.Team)
		}
	}
	return teams
}

// liveMatch is a match from its draw until its end.
type liveMatch struct {
	*Match
	ctx  context.Context
	stop context.CancelCauseFunc
	// entrants and names are by seat.
	entrants []*entrant
	names    []string
	// awaited holds the teams that are waited for although they are not present.
	awaited game.Seats
}

var errStopped = errors.New("the organiser has stopped this match")

// book stores a match that is about to be played, and engages its teams.
func (c *Contest) book(ctx context.Context, m *Match) *liveMatch {
	m.Started = time.Now()
	if c.store(m) != nil {
		c.restedAt = m.Started.Add(c.Wait)
		return nil
	}
	live := &liveMatch{Match: m}
	live.ctx, live.stop = context.WithCancelCause(ctx)
	for i, seat := range m.Seats {
		e := c.teams[seat.Team]
		if live.entrants, live.names = append(live.entrants, e), append(live.names, c.nameOf(seat)); e == nil {
			continue
		}
		if e.playing, e.waitingSince = live, (time.Time{}); !e.team.Load().Revoked && !c.missedLastGame(m, seat.Team) {
			live.awaited |= game.Seat(i)
		}
	}
	if c.live[m.ID] = live; m.Final != 0 {
		c.featured = m.ID
	}
	c.running.Add(1)
	return live
}

// host plays a match that has been booked, and keeps its outcome.
func (c *Contest) host(server context.Context, live *liveMatch, screen Screen) {
	finished, err := c.play(live, screen)
	screen.Close(c.settle(server, live, finished, err))
}

func (c *Contest) settle(server context.Context, live *liveMatch, finished *Match, err error) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	defer live.stop(nil)
	if cause := context.Cause(live.ctx); cause != nil {
		err = cause
	}
	if err == nil {
		err = c.storeResult(live.ctx, finished)
	}
	rest := c.Rest
	switch {
	case err == nil:
		c.count(finished)
	case server.Err() != nil:
		err = errors.New("the server has stopped") // and its next start plays the match again
	default:
		_ = os.Remove(c.ReplayPath(live.ID)) // there seldom is one
		if failure := errors.Join(err, c.ledger.deleteMatch(live.ID)); !errors.Is(err, errStopped) {
			c.logf("match %d could not be played: %v", live.ID, failure)
			rest, err = rest+c.Wait, errors.New("the match could not be played; the server's log says why")
		}
	}
	now := time.Now()
	for seat, e := range live.entrants {
		if e == nil {
			continue
		}
		if e.playing, e.freeAt = nil, now.Add(rest); err == nil && finished.Seats[seat].Absent {
			// A bot that stays connected and never starts would keep making others wait.
			e.freeAt = e.freeAt.Add(2 * c.Wait)
		}
	}
	if live.Final != 0 {
		c.restedAt = now.Add(rest)
		c.noteFinalGame(finished, err)
	}
	delete(c.live, live.ID)
	c.running.Add(-1)
	return err
}

// count takes a finished match into the ladder or the final.
func (c *Contest) count(m *Match) {
	c.finished, c.latest = c.finished+1, m.ID
	switch m.Final {
	case 0:
		c.changes++
		for _, team := range m.teams() {
			e := c.teams[team]
			e.recent = append(e.recent[max(0, len(e.recent)-RatedMatches+1):], m)
		}
	case c.agenda.Final.Number:
		c.finalGames[keyOf(m.Tie, m.Number, m.teams())] = m
	}
}

func (c *Contest) find(id int) (found *Match, err error) {
	if live := c.live[id]; live != nil {
		return live.Match, nil
	}
	err = c.ledger.eachMatch(func(m *Match) { found = m }, `game = ? AND id = ?`, c.Game.Info().Name, id)
	if err == nil && (found == nil || !found.Finished) {
		return nil, fmt.Errorf("there is no match %d", id)
	}
	return found, err
}
