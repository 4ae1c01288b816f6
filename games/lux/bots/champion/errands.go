package champion

import (
	"cmp"

	"github.com/scrim/scrim/games/lux"
)

// task is what a worker does at the end of its way.
type task uint8

const (
	resting task = iota // stand guard, take shelter, or hold cargo ready
	building
	delivering
	stoking // mine from a tile, straight into its town
)

// errand is a way and a task.
type errand struct {
	leg
	task task
	// town gets that much fuel.
	town    *town
	fuel    int
	cluster *cluster
	score   int
}

// weighErrands offers the tasks that could be done at the end of a leg.
func (b *bot) weighErrands(l *leg) {
	c := &b.cells[l.at]
	free := c.claim.openTo(b.search.worker, l.turn)
	switch {
	case c.town != nil:
		b.weighShelter(l, free)
	case free || l.first == 0:
		if l.load.full() && c.deposit.Amount == 0 && l.turn < lux.Turns {
			worth := b.siteWorth(l.at, l.turn) + c.guard
			if c.yield.items == 0 && daylight(l.turn) < b.duskTurns {
				worth -= b.workerWorth * b.market.future / 2
			}
			b.offer(l, building, worth, 1, 0)
		}
		if l.mine == 0 && (l.supplier == 0 || c.cluster != nil) {
			b.weighRest(l)
		}
	}
}

func (b *bot) weighRest(l *leg) {
	c := &b.cells[l.at]
	after, cost := l.load.stay(&c.yield, l.turn, b.restTurns)
	worth := c.post + b.worthOf(load{items: max(after.items, l.load.items), fuel: max(after.fuel, l.load.fuel)}) - cost
	if c.lane {
		worth -= b.market.workerTurn
	}
	if c.yield.items == 0 && daylight(l.turn) < b.duskTurns {
		nights := lux.NightsWithin(l.turn, nextDawn(l.turn)-l.turn)
		if worth -= nights * lux.Worker.Upkeep() * b.market.fuel; l.load.burn(nights).fuel < 0 {
			worth -= cents * b.workerWorth
		}
	}
	b.offer(l, resting, worth, 0, 0)
}

// weighShelter offers staying on a tile. Only one worker on it mines.
func (b *bot) weighShelter(l *leg, mines bool) {
	c, t := &b.cells[l.at], b.cells[l.at].town
	worth := 0
	mines = mines && c.yield.items > 0
	// The worker that mines for a failing town can wait for the last moment.
	failing := t.dark < nextDawn(l.turn) && t.dark-l.turn < b.duskTurns && c.yield.fuel < t.upkeep
	if failing && (t.dark <= l.turn || !mines && t.promised(t.dark) < t.needs[0].fuel) {
		worth = -cents * b.workerWorth
	}
	if !mines {
		b.offer(l, resting, worth, 0, 0)
		return
	}
	_, wanted := t.fuelWorth(c.yield.over(b.stokeTurns), l.turn)
	if wanted == 0 {
		b.offer(l, stoking, worth-b.restTurns*c.yield.cost, 0, 0)
		return
	}
	turns := ceilDiv(wanted, c.yield.fuel)
	if urgent := ceilDiv(t.needs[0].fuel, c.yield.fuel); urgent > 0 && t.needs[1].price*c.yield.fuel < c.yield.cost {
		turns = min(turns, urgent)
	}
	mined := c.yield.over(turns)
	gain, _ := t.fuelWorth(mined, l.turn)
	b.offer(l, stoking, worth+gain-turns*c.yield.cost, turns, mined.fuel)
}

// weighDelivery offers the step onto a tile with a leg's cargo.
func (b *bot) weighDelivery(l *leg) {
	c := &b.cells[l.at]
	if worth, used := c.town.fuelWorth(l.load, l.turn); used > 0 {
		b.offer(l, delivering, worth-max(0, c.yield.cost-c.yield.fuel*worth/l.load.fuel), 1, l.load.fuel)
	}
}

// offer keeps an errand if it is the best so far. Its task is worth that much, and takes that many turns.
func (b *bot) offer(l *leg, job task, worth, turns, fuel int) {
	s := &b.search
	cluster := b.cells[cmp.Or(l.mine, l.supplier, l.at)].cluster
	gain := worth + b.pull(cluster, l.load) - l.cost - s.baseline
	if old := &s.worker.errand; l.first != 0 {
		if l.at == old.at && job == old.task {
			gain += cents * b.persistence
		}
		if cluster == old.cluster && cluster != b.cells[s.worker.at].cluster {
			gain += cents * b.loyalty
		}
	}
	turns += l.turn - b.turn
	// Work that does not pay a worker's wage still beats idling.
	score := max(gain-turns*b.market.workerTurn, (gain-turns*b.idleWage)*b.idleShare/cents)
	if score > s.best.score {
		s.best = errand{leg: *l, task: job, fuel: fuel, cluster: cluster, score: score}
	}
}
