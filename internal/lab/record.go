package lab

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/launch"
	"github.com/scrim/scrim/internal/store"
	"github.com/scrim/scrim/internal/term"
)

const (
	// mostTries is how often a worker may be unable to play a game.
	mostTries = 3
	// bunch is how many faults count as one piece of evidence, since the games of a seed may fail together.
	bunch    = 4
	unlikely = 1e-6
)

// record tells a worker's own failures from its bots'. A bot that lacks a library there crashes
// like any other, so a game with a fault is held back until that bot has finished a later one on
// the same worker, and fails no more often there than elsewhere. To play the game again instead
// would favour bots that crash at random.
type record struct {
	games int
	bots  []conduct
	held  []heldGame

	// failures counts the latest batches in a row that had a game which could not be played.
	failures  int
	failure   error
	condemned bool
}

// conduct is how one bot has done on a worker.
type conduct struct {
	// finished and faults count its games up to the last that it finished.
	finished, faults int
	// streak counts the games that it has failed since, the last of them with fault.
	streak int
	fault  *game.Fault
	// elsewhere is the same bot on the other machines.
	elsewhere struct{ games, faults int }
}

func (c *conduct) games() int    { return c.finished + c.failures() }
func (c *conduct) failures() int { return c.faults + c.streak }

type heldGame struct {
	outcome
	// finished holds, by seat, how many games its bot had finished on the worker by then.
	finished []int
}

// failed reports whether the bot in a seat failed, and in all its other seats too.
func failed(seats []store.Seat, seat int) bool {
	return seats[seat].Fault != nil && !slices.ContainsFunc(seats, func(other store.Seat) bool { return other.Bot == seats[seat].Bot && other.Fault == nil })
}

// count takes in a game, and reports whether a bot failed it.
func (r *record) count(o *outcome) (doubtful bool) {
	r.games, r.failures = r.games+1, 0
	for i, seat := range o.game.Seats {
		switch c := &r.bots[seat.Bot]; {
		case slices.Index(o.block.seatings[o.number], seat.Bot) != i:
		case failed(o.game.Seats, i):
			c.streak, c.fault, doubtful = c.streak+1, seat.Fault, true
		default:
			c.finished, c.faults, c.streak = c.finished+1, c.failures(), 0
		}
	}
	return doubtful
}

// compareWith tells a record how the bots do on the other machines.
func (r *record) compareWith(all []*record) {
	for bot := range r.bots {
		elsewhere := &r.bots[bot].elsewhere
		elsewhere.games, elsewhere.faults = 0, 0
		for _, other := range all {
			if other != r && !other.condemned {
				elsewhere.games, elsewhere.faults = elsewhere.games+other.bots[bot].games(), elsewhere.faults+other.bots[bot].failures()
			}
		}
	}
}

// admit takes a worker's next games, and returns in their place those that can be scored.
func (r *record) admit(outcomes []outcome) []outcome {
	accepted := outcomes[:0]
	for _, o := range outcomes {
		if !r.count(&o) {
			accepted = append(accepted, o)
			continue
		}
		held := heldGame{outcome: o}
		for _, seat := range o.game.Seats {
			held.finished = append(held.finished, r.bots[seat.Bot].finished)
		}
		r.held = append(r.held, held)
	}
	return r.release(accepted, false)
}

// release adds to accepted the held games that are no longer in doubt. At the last, no more games can come to clear them.
func (r *record) release(accepted []outcome, atTheLast bool) []outcome {
	const suspicious, trial = 0.1, 32
	r.held = slices.DeleteFunc(r.held, func(h heldGame) bool {
		for i, seat := range h.game.Seats {
			c := &r.bots[seat.Bot]
			needed := h.finished[i] + 1
			if atTheLast {
				needed = 1
			} else if c.elsewhere.games > 0 && c.elsewhere.faults == 0 {
				needed = h.finished[i] + trial // time for a worker that fails often to show it
			}
			if failed(h.game.Seats, i) && (c.finished < needed || c.chance() < suspicious) {
				return false
			}
		}
		accepted = append(accepted, h.outcome)
		return true
	})
	return accepted
}

// drop gives up the held games, to be played again.
func (r *record) drop() (tasks []task) {
	for _, h := range r.held {
		tasks = append(tasks, h.task)
	}
	r.held = nil
	return tasks
}

// isSound is true of a worker that has shown that it can play.
func (r *record) isSound() bool { return r.games > 0 && !r.condemned }

// noteFailure is given all workers' tries at the game that failed.
func (r *record) noteFailure(failure error, tries []*record) {
	r.failures, r.failure = r.failures+1, failure
	own := slices.DeleteFunc(slices.Clone(tries), func(other *record) bool { return other != r })
	r.condemned = r.condemned || len(own) >= mostTries
}

// complaint returns why a worker should be set aside, if it should.
func (r *record) complaint(slots int, bots []launch.Bot) string {
	if r.failure != nil && (r.condemned || r.failures >= mostTries*slots) {
		r.condemned = true
		return "it keeps failing: " + r.failure.Error()
	}
	var reasons []string
	for bot := range r.bots {
		c, often := &r.bots[bot], ""
		switch {
		case c.streak > 0 && c.streak >= c.longestStreak(slots):
			often = fmt.Sprintf("%d times in a row", c.streak)
		case c.chance() < unlikely:
			often = fmt.Sprintf("in %d of %d games, and elsewhere in %d of %d", c.failures(), c.games(), c.elsewhere.faults, c.elsewhere.games)
		default:
			continue
		}
		r.condemned = true
		reasons = append(reasons, strings.TrimSpace(fmt.Sprintf("%s has failed there %s, the last with %s: %s\n%s",
			bots[bot].Name, often, c.fault.Status, c.fault.Reason, term.Indent("  | ", c.fault.Stderr))))
	}
	return strings.Join(reasons, "\n")
}

// longestStreak is more faults in a row than chance would give a bot with this conduct. In each slot, crashes overtake whole games.
func (c *conduct) longestStreak(slots int) int {
	bunches := 1
	if c.finished > 0 {
		rate := float64(c.faults+1) / float64(c.faults+c.finished+2)
		bunches = int(math.Ceil(math.Log(unlikely) / math.Log(rate)))
	}
	return bunch * (slots + bunches)
}

// chance bounds, after Chernoff, how likely a sound worker is to have so large a part of a bot's faults.
func (c *conduct) chance() float64 {
	if c.failures() == 0 {
		return 1
	}
	faults := float64(c.failures() + c.elsewhere.faults)
	part, due := float64(c.failures())/faults, float64(c.games())/float64(c.games()+c.elsewhere.games)
	if part <= due {
		return 1
	}
	return math.Exp(-faults / bunch * stat.KullbackLeibler([]float64{part, 1 - part}, []float64{due, 1 - due}))
}
