package champion

import "github.com/scrim/scrim/games/lux"

// market holds the prices of this turn.
type market struct {
	tile, workerTurn int
	// keep is the share of its tiles' worth that a town's life is worth, and doomed that of a tile which will fall tonight.
	keep, doomed int
	// future falls from a hundred cents to none as the end nears, when what is left unused is worth nothing.
	future int
	// growth is the same for wood in the forests, which is left to grow for longer if fuel is short.
	growth int
	// fuel is the price of fuel for later nights. It follows demand.
	fuel int
	// short says that there is too little fuel left to keep all towns to the end.
	short bool
}

func (b *bot) setPrices() {
	m := &b.market
	m.future = blend(0, cents, b.harvestEnd-b.turn, b.harvestTurns)
	m.tile = cents * blend(b.finalTile, blend(b.openingTile, b.middleTile, b.turn, b.openingTurns), m.future, cents)
	m.workerTurn = b.afterOpening(b.openingWage, b.wage)
	m.keep, m.doomed = b.afterOpening(b.openingKeep, b.keepShare), b.afterOpening(b.openingDoomed, b.doomedShare)
	demand, supply := 0, b.fuelInSight()
	for i := range b.towns {
		demand += max(0, b.towns[i].lackToEnd(b.turn))
	}
	m.fuel = blend(b.finalFuel, blend(b.cheapFuel, b.dearFuel, demand, 2*supply), m.future, cents)
	b.triage(supply * b.optimism / cents)
	const margin = 360
	m.short, m.growth = demand+margin > supply, m.future
	if m.short {
		m.growth = blend(0, cents, b.harvestEnd+b.shortDelay-b.turn, b.harvestTurns)
	}
}

// fuelInSight guesses at the fuel that we can still get, and is at least 1. Half of each cluster goes to building or to the opponent.
func (b *bot) fuelInSight() int {
	supply := 1
	for _, w := range b.workers {
		supply += w.load.fuel
	}
	for i := range b.clusters {
		c := &b.clusters[i]
		fuel := c.amount * c.resource.Fuel()
		if c.resource == lux.Wood && c.tiles > 0 {
			fuel += c.amount * (lux.Turns - b.turn) / lux.CycleLength * c.grip / cents
		}
		if c.resource == lux.Uranium {
			fuel = blend(fuel, 0, b.turnsToResearch(lux.Uranium), b.uraniumSight)
		}
		supply += fuel * c.grip / (2 * cents)
	}
	return supply
}

// afterOpening goes from one value to another as research goes on.
func (b *bot) afterOpening(opening, later int) int {
	return blend(opening, later, b.view.Me.ResearchPoints, b.openingResearch)
}

// fuelBill is the cost of fuel that is needed by the end. Only the next few nights count, since a town can be given up.
func (b *bot) fuelBill(fuel int) int {
	return fuel * b.market.fuel * b.billedNights / max(b.billedNights, nightsLeft(b.turn))
}

// worthOf is the worth of cargo that has no use yet.
func (b *bot) worthOf(l load) int {
	return l.items*blend(b.finalPrice, b.heldItem, b.market.future, cents) + (l.fuel-l.items)*b.heldFuel*b.market.future/cents
}
