package lab

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/launch"
	"github.com/scrim/scrim/internal/store"
	"github.com/scrim/scrim/internal/term"
)

// mostTries is how often a worker may be unable to play a game.
const mostTries = 3

// record tells a worker's own failures from its bots'. A bot that lacks a library there crashes
// like any other, so a game with a fault is held back until that bot has finished a later one on
// the same worker. To play it again instead would favour bots that crash at random.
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
	// finished and faults count its games up to the last that it finished, which was the worker's game number finishedAt.
	finished, faults, finishedAt int
	// streak counts the games that it has failed since, the last of them with fault.
	streak int
	fault  *game.Fault
}

type heldGame struct {
	outcome
	at int
}

// failed reports whether the bot in a seat failed, and in all its other seats too.
func failed(seats []store.Seat, seat int) bool {
	return seats[seat].Fault != nil && !slices.ContainsFunc(seats, func(other store.Seat) bool { return other.Bot == seats[seat].Bot && other.Fault == nil })
}

// admit takes a worker's next games, and returns in their place those that can be scored.
func (r *record) admit(outcomes []outcome) []outcome {
	accepted := outcomes[:0]
	for _, o := range outcomes {
		r.games, r.failures = r.games+1, 0
		doubtful := false
		for i, seat := range o.game.Seats {
			switch c := &r.bots[seat.Bot]; {
			case slices.Index(o.block.seatings[o.number], seat.Bot) != i:
			case failed(o.game.Seats, i):
				c.streak, c.fault, doubtful = c.streak+1, seat.Fault, true
			default:
				c.finished, c.faults, c.finishedAt, c.streak = c.finished+1, c.faults+c.streak, r.games, 0
			}
		}
		if doubtful {
			r.held = append(r.held, heldGame{outcome: o, at: r.games})
		} else {
			accepted = append(accepted, o)
		}
	}
	return r.release(accepted, math.MaxInt)
}

// release adds to accepted the held games whose bots have all finished one since, or since the worker's game number since if that is earlier.
func (r *record) release(accepted []outcome, since int) []outcome {
	r.held = slices.DeleteFunc(r.held, func(h heldGame) bool {
		for i, seat := range h.game.Seats {
			if failed(h.game.Seats, i) && r.bots[seat.Bot].finishedAt <= min(h.at, since) {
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
	for bot, c := range r.bots {
		if c.streak > 0 && c.streak >= c.longestStreak(slots) {
			r.condemned = true
			return strings.TrimSpace(fmt.Sprintf("%s has failed there %d times in a row, the last with %s: %s\n%s",
				bots[bot].Name, c.streak, c.fault.Status, c.fault.Reason, term.Indent("  | ", c.fault.Stderr)))
		}
	}
	return ""
}

// longestStreak is more faults in a row than chance would give a bot with this conduct. They come
// in bunches: the games of a seed may fail together, and in each slot crashes overtake whole games.
func (c conduct) longestStreak(slots int) int {
	const bunch, chance = 4, 1e-6
	bunches := 1
	if c.finished > 0 {
		rate := float64(c.faults+1) / float64(c.faults+c.finished+2)
		bunches = int(math.Ceil(math.Log(chance) / math.Log(rate)))
	}
	return bunch * (slots + bunches)
}
