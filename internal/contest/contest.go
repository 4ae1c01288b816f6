// Package contest runs a tournament for bots that connect over the network:
// its teams, their practice, and the final. Package site serves it.
//
// Whatever must outlast a crash is written to the database before it takes
// effect. The bracket is never stored: it follows from the draw and the matches.
package contest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/internal/contest/bracket"
	"github.com/scrim/scrim/internal/launch"
	"github.com/scrim/scrim/internal/proc"
	"github.com/scrim/scrim/internal/term"
	"github.com/scrim/scrim/replay"
)

// Config is what an organiser chooses at the start.
type Config struct {
	Game games.Contested
	// Options may set the number of players to 2 or 4. By default it is 4 where the game allows.
	Options game.Options
	// House holds the built-in bots that fill empty seats in practice.
	House []launch.Bot
	// Fast plays a real-time game as fast as its bots answer.
	Fast bool
	// MaxMatches limits the practice matches at once.
	MaxMatches int
	// Rest comes between a team's practice matches, and between those of a final that runs by itself.
	Rest time.Duration
	// Wait is how long a match waits for a team.
	Wait time.Duration
	// Pace is the least that a turn of the final lasts, unless the game is played in real time.
	Pace time.Duration
	// Log is told what an organiser should know.
	Log io.Writer
}

// Screen shows a running match to the public.
type Screen interface {
	replay.Spectator
	// Close is given the cause if the match was cut short.
	Close(cause error)
}

// Contest is safe for concurrent use.
type Contest struct {
	Config
	ledger *Ledger
	unlock func()
	// Seats is the size of a full match.
	Seats int

	// These serve each message of a bot, and so take no lock.
	keys    sync.Map // keyHash to *entrant
	running atomic.Int32

	mutex     sync.Mutex
	teams     map[int]*entrant
	lastTeam  int
	agenda    agenda
	live      map[int]*liveMatch
	rematches []rematch
	// finalGames holds the finished matches of the final, and bracket what follows from them.
	finalGames map[gameKey]*Match
	bracket    *bracket.Bracket
	// asked says that the final's next match is to start, and restedAt when it may by itself.
	asked              bool
	interrupted        int // the id that it is to have, if a crash cut it short
	restedAt           time.Time
	featured, showings int
	// finished counts the matches that stand, of which latest is the last, and changes what has befallen the ladder.
	finished, latest, changes int

	ladder ladderCache
}

// agenda is what the organiser has ordered.
type agenda struct {
	Paused bool  `json:"paused"`
	Final  Final `json:"final"`
}

// Open takes up the contest in a data folder. No other process can until it is closed.
func Open(ctx context.Context, dir string, config Config) (*Contest, error) {
	c := &Contest{Config: config, teams: map[int]*entrant{}, live: map[int]*liveMatch{}, finalGames: map[gameKey]*Match{}}
	var err error
	if c.Seats, err = config.CountSeats(); err != nil {
		return nil, err
	}
	if c.ledger, err = OpenLedger(ctx, dir); err != nil {
		return nil, err
	}
	// A process that has just been killed may take a moment to let go.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if c.unlock, err = proc.Lock(ctx, c.Path("server.lock")); errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("another scrim is serving the contest in %s; for a second one, use --dir", dir)
	}
	if err != nil {
		return nil, errors.Join(err, c.ledger.Close())
	}
	if err := c.restore(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close must wait until [Contest.Run] has returned.
func (c *Contest) Close() error {
	defer c.unlock()
	return c.ledger.Close()
}

// Path returns that of a file in the contest's folder.
func (c *Contest) Path(name string) string { return filepath.Join(c.ledger.folder, name) }

// ReplayPath returns where a finished match is kept.
func (c *Contest) ReplayPath(match int) string {
	return filepath.Join(c.Path("replays"), strconv.Itoa(match)+".scrim")
}

// CountSeats returns the size of a full match, or the fault in the options.
func (c Config) CountSeats() (int, error) {
	given, err := c.Game.Info().Check(c.Options)
	if err != nil {
		return 0, err
	}
	seats, groups := given.Int(game.Players), !c.Game.Sided() && c.allows(bracket.GroupSeats)
	switch {
	case seats == 0 && groups, seats == bracket.GroupSeats && groups:
		return bracket.GroupSeats, nil
	case seats != 0 && seats != 2:
		return 0, fmt.Errorf("a contest of %s cannot have %d players to a match; leave the option out, or set it to 2", c.Game.Info().Name, seats)
	}
	_, err = c.resolve(2, 0)
	return 2, err
}

func (c Config) resolve(seats int, seed uint64) (game.Options, error) {
	options := game.Options{}
	maps.Copy(options, c.Options)
	options.SetInt(game.Players, seats)
	return c.Game.Info().Resolve(options, seed)
}

func (c Config) allows(seats int) bool {
	_, err := c.resolve(seats, 0)
	return err == nil
}

// Realtime reports whether matches are played by the clock.
func (c Config) Realtime() bool { return c.Game.Info().Tick > 0 && !c.Fast }

func (c *Contest) restore() (err error) {
	replays := filepath.Dir(c.ReplayPath(0))
	unfinished, _ := filepath.Glob(filepath.Join(replays, ".scrim-*.part"))
	for _, path := range unfinished {
		_ = os.Remove(path) // it does no harm
	}
	c.agenda, err = c.ledger.agenda(c.Game.Info().Name)
	if err = errors.Join(err, os.MkdirAll(replays, 0o777), c.loadTeams()); err != nil {
		return err
	}
	var interrupted []*Match
	err = c.ledger.eachMatch(func(m *Match) {
		if !m.Finished {
			interrupted = append(interrupted, m)
		} else if !m.Void {
			c.count(m)
		}
	}, `game = ? ORDER BY id`, c.Game.Info().Name)
	for _, m := range interrupted {
		switch final := c.agenda.Final; {
		case m.Final == 0 && !final.Open:
			c.rematches = append(c.rematches, rematch{Match: m, lapses: time.Now().Add(c.Wait)})
		case m.Final == final.Number && final.Open:
			c.asked, c.interrupted = true, m.ID
		default:
			err = errors.Join(err, c.ledger.deleteMatch(m.ID)) // the organiser had just stopped it
		}
	}
	c.rebuild()
	return err
}

// Run starts matches until ctx ends, and then stops them. Each is shown on a screen from newScreen.
func (c *Contest) Run(ctx context.Context, newScreen func(match int) Screen) {
	const interval = 20 * time.Millisecond
	var matches sync.WaitGroup
	defer matches.Wait()
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	start := func(m *Match) {
		if live := c.book(ctx, m); live != nil {
			screen := newScreen(m.ID)
			matches.Go(func() { c.host(ctx, live, screen) })
		}
	}
	for nextDraw := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			c.mutex.Lock()
			if c.agenda.Final.Open {
				c.startFinalGame(now, start)
			} else if now.After(nextDraw) {
				// Teams gather between the draws, and so meet others than last time.
				nextDraw = now.Add(min(max(c.Rest, 5*interval), time.Second))
				c.startPractice(now, start)
			}
			c.mutex.Unlock()
		}
	}
}

func (c *Contest) logf(format string, values ...any) {
	_, _ = fmt.Fprintln(c.Log, time.Now().Format(time.TimeOnly), term.Line(fmt.Sprintf(format, values...)))
}

// order stores a change of the agenda, and then makes it.
func (c *Contest) order(change func(*agenda)) error {
	next := c.agenda
	change(&next)
	err := c.ledger.saveAgenda(c.Game.Info().Name, next)
	if err == nil {
		c.agenda = next
	}
	return err
}
