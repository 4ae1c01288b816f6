package champion

import "github.com/scrim/scrim/games/lux"

// hold is the number of items that a worker can carry, and that a tile costs.
const hold = lux.CityBuildCost

// load is a cargo as the search sees it.
type load struct{ items, fuel int }

func (l load) full() bool { return l.items >= hold }

// rich reports whether much of it is coal or uranium.
func (l load) rich() bool { return l.fuel > 2*hold }

// yield is what a worker on a cell mines in a turn.
type yield struct {
	items, fuel int
	// cost is the worth of that to us if it were left where it is. It is negative if the opponent would get it.
	cost int
	// stock is the fuel in all the deposits in reach.
	stock int
}

// within returns the fuel that a tile can count on in that many turns. Others mine the same deposits.
func (y yield) within(turns int) int {
	const sharers = 3
	return min(y.fuel*turns, y.stock/sharers)
}

// over returns what is mined in that many turns.
func (y yield) over(turns int) load {
	return load{items: min(turns*y.items, y.stock), fuel: min(turns*y.fuel, y.stock)}
}

// stay returns the load after some turns on a cell outside the towns, and what
// its mining cost. Its fuel is negative if the worker has died.
func (l load) stay(y *yield, turn, turns int) (after load, cost int) {
	if y.items > 0 {
		mined := min(hold-l.items, turns*y.items)
		l, cost = load{items: l.items + mined, fuel: l.fuel + mined*y.fuel/y.items}, mined*y.cost/y.items
		if lux.IsNight(turn + turns - 1) {
			l = l.burn(1)
			l.fuel = max(l.fuel, 0)
		}
		return l, cost
	}
	if turns > daylight(turn) {
		l = l.burn(lux.NightsWithin(turn, turns))
	}
	return l, 0
}

// burn pays for night turns. Coal and uranium go an item a turn, whatever they are worth.
func (l load) burn(nights int) load {
	upkeep := lux.Worker.Upkeep()
	if l.items > 0 && l.fuel > upkeep*l.items {
		return load{items: max(0, l.items-nights), fuel: l.fuel - nights*l.fuel/l.items}
	}
	return load{items: max(0, l.items-nights*upkeep), fuel: l.fuel - nights*upkeep}
}
