package champion

import (
	"slices"

	"github.com/scrim/scrim/games/lux"
)

// town is one of our cities.
type town struct {
	tiles        []int
	fuel, upkeep int
	// dark is the turn in which it falls if it gets no more fuel, or one past the match.
	dark int
	// prospect is the fuel that workers on its tiles could mine by dawn.
	prospect int
	// needs is the fuel that it lacks for this night, for the next, and for the rest.
	needs [3]need
	// orePrice is the least that it pays for the fuel of coal and uranium, which have no better use.
	orePrice int
	// deliveries lists the workers that have meant to bring it fuel in this turn.
	deliveries []*worker
	// hopeless says that the fuel in sight is better spent on keeping other towns to the end.
	hopeless bool
}

// need is an amount of fuel, and what the town pays for each.
type need struct{ fuel, price int }

func (t *town) lackToEnd(turn int) int { return t.upkeep*nightsLeft(turn) - t.fuel }

func (b *bot) readTowns() {
	// Cells point into the list, so it must not move as it grows.
	b.towns = slices.Grow(b.towns[:0], len(b.view.AllCities()))
	for city := range b.view.Cities(b.view.Me.Team) {
		b.towns = b.towns[:len(b.towns)+1]
		t := &b.towns[len(b.towns)-1]
		*t = town{fuel: city.Fuel, upkeep: city.Upkeep, tiles: t.tiles[:0], deliveries: t.deliveries[:0]}
		paid := lux.NightsWithin(0, b.turn) + t.fuel/t.upkeep
		t.dark = paid/lux.NightLength*lux.CycleLength + lux.DayLength + paid%lux.NightLength
		for tile := range b.view.Tiles(city) {
			at := b.index(tile.Pos)
			b.cells[at].town, t.tiles = t, append(t.tiles, at)
			for _, side := range b.sides {
				b.cells[at+side].besideTown = true
			}
		}
	}
}

// triage shares out the fuel in sight, first to the towns that need least for each tile. Before coal it is too soon to tell.
func (b *bot) triage(supply int) {
	if !b.view.Me.Researched(lux.Coal) {
		return
	}
	b.ranking = b.ranking[:0]
	for i := range b.towns {
		b.ranking = append(b.ranking, &b.towns[i])
	}
	slices.SortStableFunc(b.ranking, func(x, y *town) int {
		return x.lackToEnd(b.turn)*len(y.tiles) - y.lackToEnd(b.turn)*len(x.tiles)
	})
	for _, t := range b.ranking {
		lack := max(0, t.lackToEnd(b.turn))
		if t.hopeless = lack > supply; !t.hopeless {
			supply -= lack
		}
	}
}

// rateTowns prices the fuel that each town lacks: dear if little of it saves much, and dearer as the dark nears.
func (b *bot) rateTowns() {
	toDawn := nextDawn(b.turn) - b.turn
	for i := range b.towns {
		t := &b.towns[i]
		tiles, wall := len(t.tiles)*b.market.tile, 0
		for _, at := range t.tiles {
			c := &b.cells[at]
			wall += c.guard*b.wallKeep/cents + c.seam
			t.prospect += c.yield.within(toDawn)
		}
		if t.hopeless {
			tiles = tiles * b.hopelessShare / cents
		}
		lack := func(turns int) int { return max(0, t.upkeep*lux.NightsWithin(b.turn, turns)-t.fuel) }
		tonight, soon, ever := lack(toDawn), lack(toDawn+lux.CycleLength), lack(lux.Turns)
		later := min(b.laterFuel, (tiles+wall)*b.laterShare/cents/(ever+1))
		next := max(later, min(b.nextFuel, (tiles+wall)*b.market.keep/cents*b.nextShare/cents/(soon+1)))
		worth := (tiles+wall)*b.market.keep/cents - b.fuelBill(ever-tonight)
		urgent := max(next, min(b.urgentFuel, worth/(tonight+1)))
		if nextDawn(b.turn) < lux.Turns {
			urgent = blend(urgent, next, t.dark-b.turn-b.alarmTurns, b.alarmRamp)
		}
		t.orePrice = min(b.oreFuel, (tiles+wall)*b.oreShare/cents/(ever+1))
		t.needs = [...]need{{tonight, urgent}, {soon - tonight, next}, {ever - soon + len(t.tiles)*b.growthFuel*b.market.future/cents, later}}
	}
}

// fuelWorth returns what fuel is worth to a town in a turn, after that of the workers who come no later, and how much of it is of use.
func (t *town) fuelWorth(l load, turn int) (worth, used int) {
	ahead, least := t.promised(turn), t.orePrice*(l.fuel-l.items)/max(l.fuel, 1)
	for _, n := range t.needs {
		met := min(ahead, n.fuel)
		part := min(l.fuel-used, n.fuel-met)
		ahead, used, worth = ahead-met, used+part, worth+part*max(n.price, least)
	}
	return worth, used
}

// promised returns the fuel that workers are to bring by a turn.
func (t *town) promised(turn int) (fuel int) {
	for _, w := range t.deliveries {
		if w.errand.town == t && w.errand.turn <= turn {
			fuel += w.errand.fuel
		}
	}
	return fuel
}
