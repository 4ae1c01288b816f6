package potential

import (
	"slices"

	"github.com/scrim/scrim/games/halite"
)

// chooseErrand gives a ship its target, and the moves that it would accept.
func (b *bot) chooseErrand(p *pilot) {
	if p.settled {
		return
	}
	b.release(p)
	ship := &p.ship
	if p.errand != building && !b.goesHome(p) {
		if victim, pays := b.victim(ship); pays {
			p.errand, p.target = ramming, victim
		} else {
			p.errand, p.target = mining, b.peakFor(ship)
			b.seeker.claims[b.view.Index(p.target)]++
		}
	}
	switch {
	case ship.Cargo < b.view.Fuel(ship):
	case p.errand == returning:
		b.wishHome(p)
	default:
		b.wishTowards(p, p.target)
		b.wishDetours(p)
	}
}

// release withdraws the claim that a ship made last turn.
func (b *bot) release(p *pilot) {
	if p.errand == mining {
		b.seeker.claims[b.view.Index(p.target)]--
	}
}

func (b *bot) goesHome(p *pilot) bool {
	full := p.ship.Cargo >= min(b.returnAt, b.view.Constants().MaxCargo)
	underWay := p.errand == returning && p.ship.Cargo > 0
	if full || underWay || b.lastTrip(&p.ship) {
		p.errand = returning
		return true
	}
	return false
}

// lastTrip reports whether a ship must leave now to be home by the end.
func (b *bot) lastTrip(ship *halite.Ship) bool {
	const arrivalsPerTurn = 4
	queue := len(b.pilots) / (arrivalsPerTurn * b.masks.bases)
	return b.view.TurnsLeft() <= int(b.masks.homeDistance[b.view.Index(ship.Position)])+queue+b.returnMargin
}

// victim returns the neighbouring enemy that it pays most to ram.
func (b *bot) victim(ship *halite.Ship) (at halite.Position, pays bool) {
	view := b.view
	if b.masks.threats[view.Index(ship.Position)] == 0 {
		return at, false
	}
	// In a duel the two ships cancel out. With more players, the others gain by both losses.
	shipLoss := (len(view.Players()) - 2) * view.Constants().ShipCost * view.TurnsLeft() / view.Constants().Turns
	best := b.ramGain
	for _, d := range halite.Cardinals() {
		cell := view.Neighbour(ship.Position, d)
		enemy := view.ShipAt(cell)
		if _, onBase := view.BaseOwner(cell); enemy == nil || enemy.Owner == ship.Owner || onBase {
			continue
		}
		friends, foes := b.salvagers(cell)
		// Neither of the two ships will be there to collect.
		friends, foes = friends-1, foes-1
		salvage := (ship.Cargo + enemy.Cargo) * (friends - foes) / (friends + foes + 1)
		if gain := enemy.Cargo - ship.Cargo + salvage - shipLoss; gain > best && friends > 0 {
			at, pays, best = cell, true, gain
		}
	}
	return at, pays
}

// salvagers counts the ships near enough to a wreck to collect it.
func (b *bot) salvagers(wreck halite.Position) (friends, foes int) {
	const radius = 4
	for _, offset := range b.seeker.within(radius) {
		if owner, occupied := b.view.ShipOwner(b.seeker.shift(wreck, offset)); owner == b.view.Me.Seat {
			friends++
		} else if occupied {
			foes++
		}
	}
	return friends, foes
}

func (b *bot) wishHome(p *pilot) {
	route := b.routeHome(&p.ship)
	p.target = route[len(route)-1]
	if len(route) > 1 {
		b.wishTowards(p, route[1])
		b.wishTowards(p, p.target)
		b.wishDetours(p)
	}
	b.drawRoute(route)
}

// wishTowards accepts the safe moves that lead nearer to a cell, the one onto less halite first.
func (b *bot) wishTowards(p *pilot, goal halite.Position) {
	toll := func(d halite.Direction) int { return b.view.Halite(b.view.Neighbour(p.ship.Position, d)) }
	first, second := b.view.Towards(p.ship.Position, goal)
	// An outbound ship takes the richer way, where it may find something worth stopping for.
	if cheaper := toll(second) < toll(first); cheaper == (p.errand != mining) {
		first, second = second, first
	}
	b.wish(p, first)
	b.wish(p, second)
}

// wishDetours accepts any safe move for a ship that is stuck, or in the way on a base.
func (b *bot) wishDetours(p *pilot) {
	const patience = 1
	onBase := b.masks.homeDistance[b.view.Index(p.ship.Position)] == 0
	if !onBase && (p.blocked <= patience || p.target == p.ship.Position) {
		return
	}
	// Turning the compass keeps a ship from trying the same detour for ever.
	compass := halite.Cardinals()
	for i := range compass {
		b.wish(p, compass[(i+p.ship.ID+b.view.Turn())%len(compass)])
	}
}

func (b *bot) wish(p *pilot, d halite.Direction) {
	if d != halite.Still && !slices.Contains(p.wishes, d) && b.safe(p, b.view.Neighbour(p.ship.Position, d)) {
		p.wishes = append(p.wishes, d)
	}
}

func (b *bot) safe(p *pilot, cell halite.Position) bool {
	// After this many turns of waiting, a ship takes its chance with enemies that might move.
	const nerve = 4
	if b.masks.threats[b.view.Index(cell)] == 0 || p.errand == ramming && cell == p.target {
		return true
	}
	if owner, occupied := b.view.ShipOwner(cell); occupied && owner != p.ship.Owner {
		return false
	}
	return p.ship.Cargo <= b.cautionCargo || p.blocked >= nerve || b.lastTrip(&p.ship)
}
