package simple

import "github.com/scrim/scrim/games/lux"

// spot is what the bot knows of one cell in this turn.
type spot struct {
	// yield is the fuel that a worker here would mine in a turn.
	yield int
	// city is the own city that stands here, and beside the number of own tiles next to the cell.
	city   lux.CityID
	beside int
	empty  bool
	// closed cells cannot be entered in this turn; claimed ones are another worker's target.
	closed, claimed bool
}

// survey is the bot's picture of the board.
type survey struct {
	spots []spot
	// wants is the fuel that each own city lacks, less what is on its way.
	wants map[lux.CityID]int
}

func (s *survey) update(view lux.Observation, horizon int) {
	if s.spots == nil {
		s.spots, s.wants = make([]spot, view.Size()*view.Size()), map[lux.CityID]int{}
	}
	clear(s.spots)
	clear(s.wants)
	for cell := range view.Cells() {
		here := &s.spots[view.Index(cell.Pos)]
		switch r := cell.Resource; {
		case cell.HasCityTile() && cell.CityTile.Team == view.Me.Team:
			here.city = cell.CityTile.City
			s.around(view, cell.Pos, func(near *spot) { near.beside++ })
		case cell.HasCityTile():
			here.closed = true
		case !cell.HasResource():
			here.empty = true
		case view.Me.Researched(r.Type):
			yield := min(r.Amount, r.Type.CollectionRate()) * r.Type.Fuel()
			here.yield += yield
			s.around(view, cell.Pos, func(near *spot) { near.yield += yield })
		}
	}
	for _, p := range []*lux.Player{view.Me, view.Opponent} {
		for _, u := range p.Units {
			if here := &s.spots[view.Index(u.Pos)]; here.city == 0 {
				here.closed = true
			}
		}
	}
	nights := lux.NightsWithin(view.Turn(), horizon)
	for city := range view.Cities(view.Me.Team) {
		s.wants[city.ID] = nights*city.Upkeep - city.Fuel
	}
}

func (s *survey) around(view lux.Observation, centre lux.Position, visit func(*spot)) {
	for _, d := range lux.Cardinals() {
		if near := centre.Translate(d, 1); view.Contains(near) {
			visit(&s.spots[view.Index(near)])
		}
	}
}

func (s *survey) heat() []float32 {
	values := make([]float32, len(s.spots))
	for i, spot := range s.spots {
		values[i] = float32(spot.yield)
	}
	return values
}
