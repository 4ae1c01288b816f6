package champion

import (
	"slices"

	"github.com/scrim/scrim/games/lux"
)

// worker is a unit, and what the bot remembers of it.
type worker struct {
	id   lux.UnitID
	unit *lux.Unit
	at   int
	load load

	errand errand
	// rethink is the turn in which a worker that waits plans again, and lookAround that of its next long search.
	rethink, lookAround int
	// next is the cell that it is to be on after this turn, and busy says that it has another command.
	next int
	busy bool
	// bumps counts its moves in a row that the opponent cancelled, after which it shuns that cell.
	bumps, shunned int
	// idle counts its searches in a row that found nothing better than to rest where it is.
	idle int
}

// settled reports whether the worker means to stay where it is.
func (w *worker) settled() bool { return w.errand.at == w.at || w.errand.mine == w.at }

func (w *worker) canSupply() bool {
	return w.unit.CanAct() && !w.busy && w.next == w.at && w.errand.task == resting
}

func (w *worker) mainCargo() (most lux.ResourceType) {
	for kind, items := range w.unit.Cargo {
		if items > w.unit.Cargo[most] {
			most = lux.ResourceType(kind)
		}
	}
	return most
}

// readWorkers drops the workers that have died, and adds the new ones, whose ids are the highest.
func (b *bot) readWorkers() {
	me := b.view.Me
	b.workers = slices.DeleteFunc(b.workers, func(w *worker) bool { return b.view.Unit(me.Team, w.id) == nil })
	for _, u := range me.Units {
		if u.Type == lux.Worker && (len(b.workers) == 0 || u.ID > b.workers[len(b.workers)-1].id) {
			b.workers = append(b.workers, &worker{id: u.ID, next: b.index(u.Pos)})
		}
	}
	for _, w := range b.workers {
		u := b.view.Unit(me.Team, w.id)
		w.unit, w.at, w.load = u, b.index(u.Pos), load{items: u.Cargo.Total(), fuel: u.Cargo.Fuel()}
		if w.shunned = 0; w.at == w.next {
			w.bumps = 0
		} else if w.bumps++; w.bumps >= b.stubbornness {
			w.shunned = w.next
		}
		w.next, w.busy = w.at, false
		if c := &b.cells[w.at]; c.town == nil {
			c.worker = w
		}
	}
}

func (b *bot) commandWorkers() {
	// Those with cargo choose first, as they are nearest to getting something done.
	for _, full := range [...]bool{true, false} {
		for _, w := range b.workers {
			if w.load.full() == full && w.unit.CanAct() && !w.busy && b.mustThink(w) {
				b.think(w)
			}
		}
	}
	b.cancelCollisions()
	for _, w := range b.workers {
		if w.next == w.at {
			continue
		}
		b.commands = append(b.commands, w.unit.Move(w.unit.Pos.DirectionTo(b.position(w.next))))
		if giver := b.cells[w.errand.supplier].worker; w.errand.handover {
			b.commands = append(b.commands, giver.unit.Transfer(w.id, giver.mainCargo(), hold))
		}
	}
}

// mustThink spares a worker that waits the search, while nothing has changed for it.
func (b *bot) mustThink(w *worker) bool {
	c := &b.cells[w.at]
	if c.town != nil && (c.town.dark <= b.turn+1 || c.yield.items > 0 && c.claim.by == nil) {
		return true
	}
	return b.turn >= w.rethink || w.errand.mine != 0 && w.load.full() || b.turn%lux.CycleLength == 0
}

// think gives a worker a new errand, and takes its first step.
func (b *bot) think(w *worker) {
	limit := max(b.nearEffort, w.errand.effort+b.nearEffort/2)
	if b.turn >= w.lookAround {
		limit, w.lookAround = max(limit, b.view.Size()*b.farEffort/cents), b.turn+b.lookEvery
	}
	b.unbook(w)
	w.errand = b.plan(w, limit)
	b.book(w)
	e := &w.errand
	w.rethink, w.idle = b.turn+1, w.idle+1
	if e.first != 0 || e.task != resting {
		w.idle = 0
	}
	switch {
	case e.first == 0 && e.task == building:
		b.commands, w.busy = append(b.commands, w.unit.BuildCity()), true
		b.found(w.at)
	case e.first == 0 && e.task == stoking:
		w.rethink = b.turn + min(b.patience, max(1, e.fuel/b.cells[w.at].yield.fuel))
	case e.first == 0 || e.first == w.at:
		w.rethink = b.turn + b.patience + min(w.idle, b.patience)
	default:
		w.next, b.cells[e.first].entered = e.first, true
		if e.handover {
			b.cells[e.supplier].worker.busy = true
		}
	}
}

// cancelCollisions holds back each worker whose next cell keeps one of ours.
func (b *bot) cancelCollisions() {
	for again := true; again; {
		again = false
		for _, w := range b.workers {
			if other := b.cells[w.next].worker; other != nil && other != w && other.next == other.at {
				w.next, again = w.at, true
			}
		}
	}
}
