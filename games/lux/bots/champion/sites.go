package champion

import (
	"slices"

	"github.com/scrim/scrim/games/lux"
)

// merger is the town that a new tile would be part of.
type merger struct {
	town
	joined [4]*town
	// lacked is what the joined towns lack to the end as they are.
	lacked     int
	neighbours int
	// lit and funded count their tiles that have fuel for this night, and to the end.
	lit, funded int
}

func (b *bot) mergerAt(at int) (m merger) {
	m.upkeep = lux.CityTileUpkeep
	for i, side := range b.sides {
		t := b.cells[at+side].town
		if t == nil {
			continue
		}
		m.upkeep, m.neighbours = m.upkeep-2*lux.AdjacencyBonus, m.neighbours+1
		if slices.Contains(m.joined[:i], t) {
			continue
		}
		m.joined[i] = t
		m.fuel, m.upkeep, m.prospect = m.fuel+t.fuel, m.upkeep+t.upkeep, m.prospect+t.prospect
		m.lacked += max(0, t.lackToEnd(b.turn))
		if t.dark >= nextDawn(b.turn) {
			m.lit += len(t.tiles)
		}
		if t.dark >= lux.Turns {
			m.funded += len(t.tiles)
		}
	}
	return m
}

// siteWorth returns the worth of a tile built on an empty cell in a turn.
func (b *bot) siteWorth(at, turn int) int {
	c, m := &b.cells[at], b.mergerAt(at)
	lack := max(0, m.lackToEnd(b.turn))
	worth := b.market.tile + c.guard*b.wallBuild/cents + c.seam - b.fuelBill(lack-m.lacked)
	worth += m.neighbours*b.neighbourWorth*cents + blend(0, b.rimWorth*b.market.future, c.yield.items, hold/2)
	if b.keepsLanes(turn) {
		if c.lane {
			return 0
		}
		if !c.nearWood && b.flanksLane(at) {
			worth -= b.flankCost * b.market.future
		}
	}
	if lack > 0 && b.market.short {
		worth -= m.funded * b.market.tile
	}
	dawn := nextDawn(turn)
	hope := m.prospect + c.yield.within(dawn-turn) + b.dayFuel*daylight(turn)
	if dawn >= lux.Turns {
		hope = blend(0, hope, daylight(turn)-b.lastMargin, lux.DayLength)
	}
	if m.fuel+hope < m.upkeep*lux.NightsWithin(b.turn, dawn-b.turn) {
		// It would fall tonight, and take the towns that it joins with it.
		return min(worth, worth*b.market.doomed/cents*b.market.future/cents) - m.lit*b.market.tile*blend(cents, b.market.keep, b.market.future, cents)/cents
	}
	return worth
}

// found books a tile that is being built, so that the next builder sees what its towns will burn.
func (b *bot) found(at int) {
	m := b.mergerAt(at)
	extra := m.upkeep
	for _, t := range m.joined {
		if t != nil {
			extra -= t.upkeep
		}
	}
	for _, t := range m.joined {
		if t != nil {
			t.upkeep += max(0, extra)
		}
	}
}
