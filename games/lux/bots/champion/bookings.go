package champion

import "slices"

// claim gives a cell or a supplier to the worker that gets there first.
type claim struct {
	by   *worker
	turn int
}

func (c claim) openTo(w *worker, turn int) bool { return c.by == nil || c.by == w || turn < c.turn }

func (c *claim) take(w *worker, turn int) {
	if c.openTo(w, turn) {
		*c = claim{by: w, turn: turn}
	}
}

func (c *claim) release(w *worker) {
	if c.by == w {
		*c = claim{}
	}
}

// bookErrands carries the last turn's errands over, and offers the cargo of resting workers to those that pass.
func (b *bot) bookErrands() {
	for _, w := range b.workers {
		if e := &w.errand; e.task == delivering && e.at == w.at {
			e.fuel = 0
		}
		b.book(w)
		if w.errand.task == resting && w.settled() && w.load.items > hold*3/4 {
			for _, side := range b.sides {
				b.cells[w.at+side].supplier = w.at
			}
		}
	}
}

// book tells the other workers' searches of an errand.
func (b *bot) book(w *worker) {
	e := &w.errand
	if e.at == 0 {
		return
	}
	target := &b.cells[e.at]
	e.town = nil
	if e.fuel > 0 && target.town != nil {
		if e.town = target.town; !slices.Contains(e.town.deliveries, w) {
			e.town.deliveries = append(e.town.deliveries, w)
		}
	}
	if target.town == nil || e.task == stoking {
		target.claim.take(w, e.turn)
	}
	if e.mine != 0 {
		b.cells[e.mine].claim.take(w, e.loadTurn)
	}
	if e.supplier != 0 {
		b.cells[e.supplier].porter.take(w, e.loadTurn)
	}
	if e.cluster != nil {
		e.cluster.crew++
	}
}

func (b *bot) unbook(w *worker) {
	e := &w.errand
	e.town = nil
	b.cells[e.at].claim.release(w)
	b.cells[e.mine].claim.release(w)
	b.cells[e.supplier].porter.release(w)
	if e.cluster != nil {
		e.cluster.crew--
	}
}
