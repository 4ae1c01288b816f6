package simple

import (
	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/games/lux"
)

func (b *bot) commandWorker(u *lux.Unit) {
	job, color := b.chooseJob(u)
	target := &b.survey.spots[b.view.Index(job.target)]
	if target.city != 0 {
		b.survey.wants[target.city] -= u.Cargo.Fuel()
	}
	target.claimed = true
	if job.first == lux.Center {
		if job.build && b.tileWouldLast(target) {
			b.commands = append(b.commands, u.BuildCity())
		}
		return
	}
	b.commands = append(b.commands, u.Move(job.first))
	// Following a unit that leaves is safe, and any number fit in a city.
	b.survey.spots[b.view.Index(u.Pos)].closed = false
	next := &b.survey.spots[b.view.Index(u.Pos.Translate(job.first, 1))]
	next.closed = next.city == 0
	b.canvas.Layer("targets").Color(color).Line(draw.At(u.Pos.X, u.Pos.Y), draw.At(job.target.X, job.target.Y))
}

// chooseJob tries fuelling, building and mining, in that order.
func (b *bot) chooseJob(u *lux.Unit) (job trip, color string) {
	fuel, full := u.Cargo.Fuel(), u.CargoSpace() == 0
	nightNear := lux.NightsWithin(b.view.Turn(), 2*b.fuelRange) > 0
	if full || nightNear && fuel >= lux.CityBuildCost/2 {
		if job, found := b.findCityToFuel(u); found {
			return job, "orange"
		}
	}
	if full {
		if job, found := b.findBuildingSite(u); found {
			job.build = true
			return job, "white"
		}
	}
	job, _ = b.findSpotToMine(u)
	return job, "green"
}

func (b *bot) findCityToFuel(u *lux.Unit) (trip, bool) {
	rich, farthest := u.Cargo.Fuel() >= b.richFuel, b.fuelRange
	if rich {
		farthest *= 2
	}
	nightsLeft := lux.NightsWithin(b.view.Turn(), lux.Turns)
	return b.search(u, farthest, 1, func(s *spot) (int, bool) {
		if s.city == 0 {
			return 0, false
		}
		// A rich cargo is also worth storing for later nights.
		city := b.view.City(s.city)
		if b.survey.wants[s.city] > 0 {
			return 1, true
		}
		return 0, rich && city.Fuel < nightsLeft*city.Upkeep
	})
}

func (b *bot) findBuildingSite(u *lux.Unit) (trip, bool) {
	const mostBeside = 2
	return b.search(u, b.view.Size(), 1+mostBeside*b.cityWeight, func(s *spot) (int, bool) {
		return min(s.beside, mostBeside)*b.cityWeight + min(s.yield, 1), s.empty && !s.claimed
	})
}

func (b *bot) findSpotToMine(u *lux.Unit) (trip, bool) {
	const fullYield = 80
	nightNear := lux.NightsWithin(b.view.Turn(), b.duskMargin+1) > 0
	return b.search(u, 2*b.view.Size(), b.yieldWeight, func(s *spot) (int, bool) {
		// What is mined from a city tile goes straight into the city.
		worthwhile := s.city == 0 || nightNear && b.survey.wants[s.city] > 0
		return b.yieldWeight * min(s.yield, fullYield) / fullYield, s.yield > 0 && worthwhile && !s.claimed
	})
}

// tileWouldLast reports whether a tile built now would see the morning. Its builder stays on it and mines for it.
func (b *bot) tileWouldLast(site *spot) bool {
	return lux.NightsWithin(b.view.Turn(), b.duskMargin+1) == 0 || site.yield >= lux.CityTileUpkeep
}
