// Package hlt writes and checks the replays of the official Halite III engine.
package hlt

import (
	"github.com/scrim/scrim/games/halite"
)

const (
	// EngineVersion is the official engine whose rules and output scrim reproduces.
	EngineVersion = "1.2.2.finals"
	fileVersion   = 3
)

// summary is what a replay holds after its frames, in the official order of keys.
type summary struct {
	Statistics gameStatistics `json:"game_statistics"`
	Seed       uint32         `json:"map_generator_seed"`
	// MapPlayers is the number that the map was made for, which may exceed those who played.
	MapPlayers int           `json:"number_of_players"`
	Players    []player      `json:"players"`
	Map        productionMap `json:"production_map"`
}

type player struct {
	Bank int `json:"energy"`
	// Ships holds pairs of id and position, and is empty unless the match began from a snapshot.
	Ships    [][2]any        `json:"entities"`
	Shipyard halite.Position `json:"factory_location"`
	Name     string          `json:"name"`
	Seat     int             `json:"player_id"`
}

type productionMap struct {
	Grid   [][]productionCell `json:"grid"`
	Height int                `json:"height"`
	Width  int                `json:"width"`
}

type productionCell struct {
	Halite int `json:"energy"`
}

// summarise describes the board before the first turn.
func summarise(b *halite.Board, mapPlayers int) summary {
	s := summary{Seed: b.Seed(), MapPlayers: mapPlayers, Map: productionMap{Width: b.Width, Height: b.Height}}
	s.Statistics.TotalHalite = b.TotalHalite()
	cells := make([]productionCell, b.Cells())
	for i, amount := range b.Map() {
		cells[i].Halite = int(amount)
	}
	for y := range b.Height {
		s.Map.Grid = append(s.Map.Grid, cells[y*b.Width:][:b.Width])
	}
	for _, p := range b.Players() {
		entry := player{Bank: p.Bank, Shipyard: p.Shipyard, Seat: p.Seat}
		for _, ship := range p.Ships {
			entry.Ships = append(entry.Ships, [2]any{ship.ID, ship.Position})
		}
		s.Players = append(s.Players, entry)
	}
	return s
}
