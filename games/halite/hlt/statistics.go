package hlt

import (
	"github.com/scrim/scrim/games/halite"
)

type gameStatistics struct {
	Milliseconds int64 `json:"execution_time"`
	TotalHalite  int   `json:"map_total_halite"`
	// Turns is one more than were played.
	Turns   int                `json:"number_turns"`
	Players []playerStatistics `json:"player_statistics"`
}

type playerStatistics struct {
	AllCollisions     int `json:"all_collisions"`
	AverageDistance   int `json:"average_entity_distance"`
	CarriedAtEnd      int `json:"carried_at_end"`
	DropoffCollisions int `json:"dropoff_collisions"`
	Score             int `json:"final_production"`
	// PerBase holds pairs of position and amount.
	PerBase         [][2]any    `json:"halite_per_dropoff"`
	Interactions    int         `json:"interaction_opportunities"`
	LastTurnAlive   int         `json:"last_turn_alive"`
	LastSpawn       int         `json:"last_turn_ship_spawn"`
	MaxDistance     int         `json:"max_entity_distance"`
	Efficiency      halite.Real `json:"mining_efficiency"`
	Dropoffs        int         `json:"number_dropoffs"`
	Seat            int         `json:"player_id"`
	Lot             uint32      `json:"random_id"`
	Rank            int         `json:"rank"`
	SelfCollisions  int         `json:"self_collisions"`
	PeakShips       int         `json:"ships_peak"`
	Spawned         int         `json:"ships_spawned"`
	Bonus           int         `json:"total_bonus"`
	Dropped         int         `json:"total_dropped"`
	Mined           int         `json:"total_mined"`
	TotalProduction int         `json:"total_production"`
}

// statistician gathers the official figures that the engine does not need.
type statistician struct {
	board   *halite.Board
	players []playerSamples
}

type playerSamples struct {
	playerStatistics
	ships, distance int
	wasBankrupt     bool
	dropoffs        []halite.Dropoff
}

func newStatistician(b *halite.Board) *statistician {
	s := &statistician{board: b, players: make([]playerSamples, len(b.Players()))}
	for seat := range s.players {
		s.sample(&b.Players()[seat])
	}
	return s
}

// turn takes in the turn just played.
func (s *statistician) turn() {
	for incident := range s.board.Incidents() {
		for i, event := range incident {
			owner := &s.players[event.Ship.Owner]
			if event.Kind == halite.Spawned {
				owner.LastSpawn = s.board.Turn()
			}
			if base, _ := s.board.BaseOwner(event.Ship.Position); event.Kind == halite.Sunk && base == event.Ship.Owner {
				owner.DropoffCollisions++
			}
			if halite.SankWithOwn(incident, i) {
				owner.SelfCollisions++
			}
		}
	}
	for seat := range s.players {
		// Samples are taken just before the turn's bankruptcies are declared.
		p := &s.board.Players()[seat]
		if !p.Terminated && !s.players[seat].wasBankrupt {
			s.sample(p)
		}
		s.players[seat].wasBankrupt = p.Bankrupt
	}
}

func (s *statistician) sample(p *halite.Player) {
	samples, carried := &s.players[p.Seat], 0
	for i := range p.Ships {
		ship := &p.Ships[i]
		distance := s.board.Distance(ship.Position, p.Shipyard)
		samples.distance += distance
		samples.MaxDistance = max(samples.MaxDistance, distance)
		carried += ship.Cargo
		if s.enemyNear(ship) {
			samples.Interactions++
		}
	}
	if s.board.CanPlay(p) {
		samples.CarriedAtEnd = carried
	}
	samples.ships += len(p.Ships)
	samples.PeakShips = max(samples.PeakShips, len(p.Ships))
	samples.TotalProduction, samples.dropoffs = p.Deposited, append(samples.dropoffs[:0], p.Dropoffs...)
}

func (s *statistician) enemyNear(ship *halite.Ship) bool {
	const radius = 2
	for dy := -radius; dy <= radius; dy++ {
		reach := radius - max(dy, -dy)
		for dx := -reach; dx <= reach; dx++ {
			cell := s.board.Wrap(halite.Position{X: ship.X + dx, Y: ship.Y + dy})
			if owner, occupied := s.board.ShipOwner(cell); occupied && owner != ship.Owner {
				return true
			}
			if owner, isBase := s.board.BaseOwner(cell); isBase && owner != ship.Owner {
				return true
			}
		}
	}
	return false
}

// finish takes the last sample, in which the final state counts a second time.
func (s *statistician) finish() []playerStatistics {
	all := make([]playerStatistics, len(s.players))
	for seat := range s.players {
		p, samples := &s.board.Players()[seat], &s.players[seat]
		if p.InGoodStanding() {
			s.sample(p)
		}
		out := samples.playerStatistics
		out.Seat, out.Lot, out.Rank, out.Score, out.LastTurnAlive = seat, p.Lot, s.board.Rank(seat), p.Score(), p.LastTurnAlive
		out.AllCollisions, out.Dropped, out.Spawned, out.Mined, out.Bonus = p.Sunk, p.Lost, p.Spawned, p.Mined, p.Bonus
		out.AverageDistance = samples.distance / max(1, samples.ships)
		if p.Mined > 0 {
			out.Efficiency = halite.Real(out.TotalProduction) / halite.Real(p.Mined)
		}
		out.Dropoffs = len(samples.dropoffs)
		atShipyard := out.TotalProduction
		for _, dropoff := range samples.dropoffs {
			out.PerBase = append(out.PerBase, [2]any{dropoff.Position, dropoff.Deposited})
			atShipyard -= dropoff.Deposited
		}
		out.PerBase = append(out.PerBase, [2]any{p.Shipyard, atShipyard})
		all[seat] = out
	}
	return all
}
