package champion

import (
	"math"

	"github.com/scrim/scrim/games/lux"
)

// The search keeps the best way to each cell for each of these, since a longer way may bring more cargo.
const (
	light = iota
	withWood
	withOre
	ladings
)

// maxEffort is the longest errand, in turns.
const maxEffort = 96

// leg is the end of a way: where the worker is, from which turn it can act, and what it has then.
type leg struct {
	at, turn int
	load     load
	// cost is that of all that was mined on the way. Effort is the turns, plus the turns' pay that the way wastes.
	cost, effort int
	// first is the cell to be on after this turn, and mine the cell where the worker waits to fill up, if any.
	first, mine int
	// supplier is the cell of a worker that hands over its cargo. Either kind of loading starts in loadTurn.
	supplier, loadTurn int
	// handover says that the supplier is needed in this turn.
	handover bool
}

// search is Dijkstra's algorithm with a bucket for each effort. Its memory is reused.
type search struct {
	worker *worker
	legs   []leg
	// buckets holds indexes of legs, and shortest the best leg of each cell and lading, counted from base.
	buckets  [maxEffort][]int32
	shortest []int32
	base     int32
	limit    int
	// baseline is the worth of what the worker has and where it is.
	baseline int
	best     errand
}

// plan returns the best errand that takes a worker less than that effort.
func (b *bot) plan(w *worker, limit int) errand {
	s := &b.search
	if s.shortest == nil {
		s.shortest, s.base = make([]int32, ladings*len(b.cells)), 1
	}
	here := &b.cells[w.at]
	s.worker, s.limit, s.base, s.legs = w, min(limit, maxEffort), s.base+int32(len(s.legs)), s.legs[:0]
	s.baseline, s.best = b.worthOf(w.load)+here.post+b.pull(here.cluster, w.load), errand{score: math.MinInt}
	s.push(&leg{at: w.at, turn: b.turn, load: w.load})
	for effort := range s.limit {
		for i := 0; i < len(s.buckets[effort]); i++ {
			index := s.buckets[effort][i]
			if l := s.legs[index]; s.shortest[l.node()] == s.base+index {
				b.weighErrands(&l)
				b.fillUp(&l)
				b.stepOn(&l)
			}
		}
		s.buckets[effort] = s.buckets[effort][:0]
	}
	return s.best
}

func (l *leg) node() int {
	switch {
	case l.load.rich() && (l.load.full() || l.mine != 0):
		return l.at*ladings + withOre
	case l.load.full():
		return l.at*ladings + withWood
	}
	return l.at*ladings + light
}

func (s *search) push(l *leg) {
	if l.effort >= s.limit || l.turn > lux.Turns || l.load.fuel < 0 {
		return
	}
	shortest := &s.shortest[l.node()]
	if *shortest >= s.base {
		if old := &s.legs[*shortest-s.base]; old.effort < l.effort || old.effort == l.effort && old.load.fuel >= l.load.fuel {
			return
		}
	}
	*shortest = s.base + int32(len(s.legs))
	s.buckets[l.effort] = append(s.buckets[l.effort], int32(len(s.legs)))
	s.legs = append(s.legs, *l)
}

// wait lets turns pass on a leg's cell, outside the towns.
func (b *bot) wait(l *leg, turns int) {
	after, cost := l.load.stay(&b.cells[l.at].yield, l.turn, turns)
	b.charge(l, cost, after.items-l.load.items)
	l.load, l.turn, l.effort = after, l.turn+turns, l.effort+turns
}

// charge adds the cost of some items. What they cost over the usual price makes the way seem longer.
func (b *bot) charge(l *leg, cost, items int) {
	l.cost += cost
	if excess := cost - cents*max(items, 0); excess > 0 {
		l.effort += excess * b.detour / (cents * b.market.workerTurn)
	}
}

// fillUp adds the way that mines on a leg's cell until the hold is full.
func (b *bot) fillUp(from *leg) {
	c := &b.cells[from.at]
	if c.yield.items == 0 || c.town != nil || from.load.full() || from.mine != 0 || !c.claim.openTo(b.search.worker, from.turn) {
		return
	}
	turns, ore := ceilDiv(hold-from.load.items, c.yield.items), c.yield.fuel > c.yield.items
	if ore {
		// A load is of most use if it is home by dusk.
		spare := daylight(from.turn) - b.homeTurns
		if spare < b.homeTurns {
			spare = b.longestShift
		}
		turns = min(turns, b.longestShift, spare)
	} else if end := from.turn + turns - 1; lux.IsNight(end) {
		// The night's burning keeps a hold from being full.
		turns = nextDawn(end) + 1 - from.turn
	}
	l := *from
	l.mine, l.loadTurn = l.at, l.turn
	if l.first == 0 {
		l.first = l.at
	}
	b.wait(&l, turns)
	if ore {
		// Shifts are too long to count in full, and as they are equally long, the better mine must seem the nearer.
		l.effort = from.effort + 1 + b.poorMine/c.yield.fuel
	}
	b.search.push(&l)
}

// stepOn adds the ways that go one cell further.
func (b *bot) stepOn(from *leg) {
	s := &b.search
	turns := int(lux.Worker.ActionCooldown())
	if lux.IsNight(from.turn) {
		turns *= 2
	}
	supplier := b.supplierFor(from)
	for _, side := range b.sides {
		to := &b.cells[from.at+side]
		if to.closed || supplier == nil && b.outrun(from, side, turns) || b.barred(from.at+side, from.turn) {
			continue
		}
		l := *from
		if l.at += side; l.first == 0 {
			l.first = l.at
		}
		if to.town != nil {
			b.enterTown(&l)
			continue
		}
		if supplier != nil {
			supplied := l
			b.takeOver(&supplied, supplier)
			b.wait(&supplied, turns)
			s.push(&supplied)
		}
		b.wait(&l, turns)
		s.push(&l)
	}
}

// outrun spares the work of a step that could only find a longer way with the same lading.
func (b *bot) outrun(from *leg, side, turns int) bool {
	s, to := &b.search, &b.cells[from.at+side]
	if to.town != nil {
		if turns = 1; from.load.fuel > 0 {
			return false
		}
	} else if !from.load.full() && from.load.items+turns*to.yield.items >= hold {
		return false
	}
	known := s.shortest[from.node()+side*ladings]
	return known >= s.base && s.legs[known-s.base].effort < from.effort+turns
}

// enterTown ends a step onto one of our tiles, which takes the cargo and leaves no cooldown.
func (b *bot) enterTown(l *leg) {
	c := &b.cells[l.at]
	if l.turn > c.town.dark {
		return
	}
	if l.load.fuel > 0 {
		b.weighDelivery(l)
		l.effort += b.worthOf(l.load) / b.market.workerTurn
	}
	// A way that loaded up only to lose it here, or that falls with the town, leads no further.
	if l.mine != 0 || l.supplier != 0 || l.turn == c.town.dark && l.load.fuel+c.yield.fuel < c.town.upkeep {
		return
	}
	b.charge(l, max(0, c.yield.cost), c.yield.items)
	l.load, l.turn, l.effort = load{}, l.turn+1, l.effort+1
	b.search.push(l)
}

// barred reports whether a unit is likely to be in the way of a step in a turn.
func (b *bot) barred(at, turn int) bool {
	c, w := &b.cells[at], b.search.worker
	switch {
	case c.town != nil:
		return false
	case c.enemy:
		return turn-b.turn < b.enemyStays
	case turn == b.turn && (c.entered || at == w.shunned):
		return true
	case c.worker == nil || c.worker == w:
		return false
	}
	return c.worker.settled()
}

// supplierFor returns a worker that could hand over its cargo as this one steps off a leg's cell.
// The rules check the distance before the step, so this carries wood across a wall.
func (b *bot) supplierFor(l *leg) *worker {
	c, w := &b.cells[b.cells[l.at].supplier], b.search.worker
	giver := c.worker
	if giver == nil || giver == w || l.supplier != 0 || l.mine != 0 || l.load.items > hold/2 || !c.porter.openTo(w, l.turn) {
		return nil
	}
	if l.turn == b.turn && !giver.canSupply() {
		return nil
	}
	return giver
}

// takeOver fills a leg's hold from a supplier, at the cost of that one mining the cargo again.
func (b *bot) takeOver(l *leg, giver *worker) {
	kind := giver.mainCargo()
	items := min(hold-l.load.items, giver.unit.Cargo[kind])
	given := load{items: items, fuel: items * kind.Fuel()}
	_, refill := load{items: hold - items}.stay(&b.cells[giver.at].yield, 0, 1+items)
	if b.cells[giver.at].yield.items == 0 {
		refill = b.worthOf(given)
	}
	b.charge(l, refill, items)
	l.load = load{items: l.load.items + given.items, fuel: l.load.fuel + given.fuel}
	l.supplier, l.handover, l.loadTurn = giver.at, l.turn == b.turn, l.turn
}
