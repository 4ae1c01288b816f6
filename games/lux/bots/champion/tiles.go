package champion

import (
	"cmp"
	"slices"

	"github.com/scrim/scrim/games/lux"
)

// commandTiles makes workers on the tiles where they are of most use, and researches with the rest.
func (b *bot) commandTiles() {
	me := b.view.Me
	var ready []lux.CityTile
	for tile := range b.view.CityTiles(me.Team) {
		if tile.CanAct() {
			ready = append(ready, tile)
		}
	}
	wanted, points := min(me.CityTileCount-len(me.Units), b.vacancies()), me.ResearchPoints
	if missing := lux.Coal.ResearchNeeded() - points; missing > 0 && missing <= b.researchSprint {
		wanted = min(wanted, len(ready)-missing)
	}
	if wanted > 0 {
		slices.SortStableFunc(ready, func(x, y lux.CityTile) int { return cmp.Compare(b.birthplace(y), b.birthplace(x)) })
	}
	for _, tile := range ready {
		switch {
		case wanted > 0 && b.birthplace(tile) >= 0:
			b.commands, wanted = append(b.commands, tile.BuildWorker()), wanted-1
		case points < lux.Uranium.ResearchNeeded():
			b.commands, points = append(b.commands, tile.Research()), points+1
		}
	}
}

// vacancies returns how many more workers would find something to do.
func (b *bot) vacancies() int {
	// Workers break a tie.
	if b.turn >= lux.Turns-lux.CityActionCooldown {
		return b.view.Me.CityTileCount
	}
	idle := 0
	for _, w := range b.workers {
		if w.errand.task == resting && w.settled() && b.cells[w.at].post == 0 {
			idle++
		}
	}
	return b.spareWorkers - idle
}

// birthplace rates a tile for making a worker, below 0 if that would die there.
func (b *bot) birthplace(tile lux.CityTile) int {
	c := &b.cells[b.index(tile.Pos)]
	if c.town.dark <= b.turn+b.duskTurns && c.yield.items == 0 || c.town.dark == b.turn && c.yield.fuel < c.town.upkeep {
		return -1
	}
	return b.vacancy(c.cluster) + c.guard
}
