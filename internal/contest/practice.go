package contest

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"
)

// mixingWait is how long teams that have just met wait for others to come free.
const mixingWait = 30 * time.Second

// rematch is a practice match that is played again, if all its teams are there in time.
type rematch struct {
	*Match
	lapses time.Time
}

// PausePractice stops new matches from being drawn, or lets them be again.
func (c *Contest) PausePractice(paused bool) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.order(func(a *agenda) { a.Paused = paused })
}

func (c *Contest) startPractice(now time.Time, start func(*Match)) {
	reserved := c.startRematches(now, start)
	if c.agenda.Paused || now.Before(c.restedAt) {
		return
	}
	var waiting []*entrant
	moreToCome := false
	for id, e := range c.teams {
		t := e.team.Load()
		willing := t.registered() && !t.OptedOut && !reserved[id] && e.present()
		if willing && e.playing == nil && !now.Before(e.freeAt) {
			e.waitingSince, waiting = cmp.Or(e.waitingSince, now), append(waiting, e)
		} else {
			e.waitingSince, moreToCome = time.Time{}, moreToCome || willing && e.freeAt.Sub(now) <= c.Rest
		}
	}
	shuffle(waiting)
	slices.SortStableFunc(waiting, func(a, b *entrant) int { return a.waitingSince.Compare(b.waitingSince) })
	if len(waiting) == 0 || moreToCome && haveJustMet(waiting) && now.Sub(waiting[0].waitingSince) < mixingWait {
		return
	}
	// A match with empty seats is drawn only when no full one can be.
	drawn := waiting[:min(len(waiting), max(1, len(waiting)/c.Seats)*c.Seats)]
	if room := max(0, c.MaxMatches-len(c.live)) * c.Seats; room < len(drawn) {
		// A strict queue would send the same groups round for ever.
		shuffle(waiting[room/2:])
		drawn = waiting[:room]
	}
	for len(c.House) == 0 && len(drawn) > 0 && len(drawn) < c.Seats && (len(drawn) < 2 || !c.allows(len(drawn))) {
		drawn = drawn[:len(drawn)-1]
	}
	shuffle(drawn)
	for group := range slices.Chunk(drawn, c.Seats) {
		start(c.practiceMatch(group))
	}
}

// haveJustMet reports whether a draw would only repeat one match, or a part of it, which would leave the ladder in unconnected parts.
func haveJustMet(teams []*entrant) bool {
	last := func(e *entrant) *Match {
		if len(e.recent) == 0 {
			return nil
		}
		return e.recent[len(e.recent)-1]
	}
	return !slices.ContainsFunc(teams, func(e *entrant) bool { return last(e) == nil || last(e) != last(teams[0]) })
}

func (c *Contest) practiceMatch(group []*entrant) *Match {
	m := &Match{}
	for _, e := range group {
		m.Seats = append(m.Seats, Seat{Team: e.id()})
	}
	for i := rand.IntN(max(1, len(c.House))); len(c.House) > 0 && len(m.Seats) < c.Seats; i++ {
		m.Seats = append(m.Seats, Seat{House: c.House[i%len(c.House)].Name})
	}
	shuffle(m.Seats)
	return m
}

// startRematches returns the teams that are kept free for those that cannot start yet.
func (c *Contest) startRematches(now time.Time, start func(*Match)) (reserved map[int]bool) {
	reserved = map[int]bool{}
	pending := c.rematches
	c.rematches = nil
	for _, r := range pending {
		teams := r.teams()
		busy := slices.ContainsFunc(teams, func(team int) bool { return c.teams[team].playing != nil })
		if busy {
			r.lapses = now.Add(c.Wait)
		}
		switch {
		case !busy && !slices.ContainsFunc(teams, func(team int) bool { return !c.teams[team].present() }) && c.allows(len(r.Seats)):
			start(r.Match)
		case now.After(r.lapses):
			_ = c.ledger.deleteMatch(r.ID) // otherwise the next start finds it again
		default:
			c.rematches = append(c.rematches, r)
			for _, team := range teams {
				reserved[team] = true
			}
		}
	}
	return reserved
}

func shuffle[T any](items []T) {
	rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}
