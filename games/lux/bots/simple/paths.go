package simple

import (
	"cmp"

	"github.com/scrim/scrim/games/lux"
)

// trip is a way to a cell.
type trip struct {
	target lux.Position
	first  lux.Direction
	steps  int
	build  bool
}

// paths is the memory of a breadth-first search, reused from one to the next.
type paths struct {
	queue  []trip
	seen   []int // by cell: the search that last reached it
	search int
}

// search returns the trip whose target's worth, from 0 to mostWorth, most exceeds its steps. With none, it is to stay.
func (b *bot) search(u *lux.Unit, farthest, mostWorth int, rate func(*spot) (worth int, acceptable bool)) (best trip, found bool) {
	p, view := &b.paths, b.view
	if p.seen == nil {
		p.seen = make([]int, len(b.survey.spots))
	}
	p.search++
	best = trip{target: u.Pos}
	p.queue, p.seen[view.Index(u.Pos)] = append(p.queue[:0], best), p.search
	bestGain := 0
	for i := 0; i < len(p.queue); i++ {
		at := p.queue[i]
		if found && mostWorth-at.steps <= bestGain || !b.survives(u, at.steps) {
			break
		}
		here := &b.survey.spots[view.Index(at.target)]
		if worth, acceptable := rate(here); acceptable && (!found || worth-at.steps > bestGain) {
			best, bestGain, found = at, worth-at.steps, true
		}
		// A city would take the cargo of a worker that passes through.
		if at.steps < farthest && (at.steps == 0 || here.city == 0 || u.CargoSpace() > 0) {
			b.expand(at)
		}
	}
	return best, found
}

func (b *bot) expand(from trip) {
	p := &b.paths
	for _, d := range lux.Cardinals() {
		next := trip{target: from.target.Translate(d, 1), first: cmp.Or(from.first, d), steps: from.steps + 1}
		if b.view.Contains(next.target) {
			if cell := b.view.Index(next.target); p.seen[cell] != p.search && !b.survey.spots[cell].closed {
				p.queue, p.seen[cell] = append(p.queue, next), p.search
			}
		}
	}
}

// survives reports whether a worker's cargo pays for the night turns of a trip, at whose end it finds fuel or shelter.
func (b *bot) survives(u *lux.Unit, steps int) bool {
	turns := 0
	for range steps - 1 {
		if turns += int(lux.Worker.ActionCooldown()); lux.IsNight(b.view.Turn() + turns) {
			turns += int(lux.Worker.ActionCooldown())
		}
	}
	return lux.NightsWithin(b.view.Turn(), turns)*lux.Worker.Upkeep() <= u.Cargo.Fuel()
}
