package halite

import (
	"fmt"
	"math"
	"slices"

	"github.com/scrim/scrim/game"
)

// maxShipID bounds the table that finds a ship by its id.
const maxShipID = MaxPlayers * MaxTurns

// Layout is a position to start from: a generated map, or any other.
type Layout struct {
	Constants Constants
	Grid      Grid
	// Seed breaks exact ties in the ranking.
	Seed uint32
	// Halite holds the cells row by row.
	Halite  []int
	Players []Holdings
	// SpawnWrecksTakeNoID and EmptyMapEndsMatch bring back the rules of official
	// engines before 1.1.6 and 1.1.3, for their replays.
	SpawnWrecksTakeNoID, EmptyMapEndsMatch bool
}

// Holdings is what one player owns in a [Layout].
type Holdings struct {
	Bank     int
	Shipyard Position
	Dropoffs []Dropoff
	Ships    []Ship
}

// NewState starts a match on the contest's map for a seed. A size of 0 means the seed's own.
func NewState(seed uint32, size, players int) (*State, error) {
	if size == 0 {
		size = DefaultSide(seed)
	}
	layout, err := Generate(DefaultConstants(), Grid{Width: size, Height: size}, players, seed)
	if err != nil {
		return nil, err
	}
	return layout.Start()
}

// Start returns the state before the first turn, or why the layout is impossible.
func (l Layout) Start() (*State, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	s := &State{Board: Board{
		Grid:    l.Grid,
		rules:   &rules{Constants: l.Constants, seed: l.Seed, spawnWrecksTakeNoID: l.SpawnWrecksTakeNoID, emptyMapEndsMatch: l.EmptyMapEndsMatch},
		halite:  make([]int32, len(l.Halite)),
		bases:   make([]uint8, len(l.Halite)),
		players: make([]Player, len(l.Players)),
		radar:   newRadar(l.Grid, len(l.Players), l.Constants.InspirationRadius),
	}}
	for i, amount := range l.Halite {
		if amount < 0 || amount > math.MaxInt32/2 {
			return nil, fmt.Errorf("cell %v cannot hold %d halite", l.Grid.At(i), amount)
		}
		s.setHalite(i, amount)
	}
	s.reserve()
	if err := s.install(l.Players); err != nil {
		return nil, err
	}
	s.drawLots()
	return s, nil
}

func (l Layout) check() error {
	if err := l.Constants.Check(); err != nil {
		return err
	}
	if err := checkSize(l.Grid, len(l.Players)); err != nil {
		return err
	}
	if len(l.Halite) != l.Grid.Cells() {
		return fmt.Errorf("a %dx%d map has %d cells, not %d", l.Grid.Width, l.Grid.Height, l.Grid.Cells(), len(l.Halite))
	}
	return nil
}

func checkSize(grid Grid, players int) error {
	if players < 1 || players > MaxPlayers {
		return fmt.Errorf("a map holds 1 to %d players, not %d", MaxPlayers, players)
	}
	if min(grid.Width, grid.Height) < 1 || max(grid.Width, grid.Height) > MaxSide {
		return fmt.Errorf("a map's sides must be from 1 to %d, not %dx%d", MaxSide, grid.Width, grid.Height)
	}
	return nil
}

// reserve makes room for the fleets of an ordinary match, so that its steps do not allocate.
func (s *State) reserve() {
	const usualFleet, usualDropoffs = 192, 16
	ships := usualFleet * len(s.players)
	for seat := range s.players {
		s.players[seat].Ships = make([]Ship, 0, usualFleet)
		s.players[seat].Dropoffs = make([]Dropoff, 0, usualDropoffs)
	}
	s.slots = make([]int32, 0, 2*ships)
	s.changed = make([]Position, 0, ships)
	s.events = make([]Event, 0, ships/4)
	s.stayed, s.homecoming = make([]berth, 0, ships), make([]berth, 0, usualDropoffs*len(s.players))
	s.arrived.reset(s.Cells())
	s.contested.reset(s.Cells())
}

// install replaces what every player owns.
func (s *State) install(all []Holdings) error {
	for seat := range s.players {
		s.players[seat].Ships = s.players[seat].Ships[:0]
	}
	clear(s.bases)
	s.radar.clear()
	for seat, holdings := range all {
		p := &s.players[seat]
		p.Seat, p.Bank, p.Shipyard = seat, holdings.Bank, holdings.Shipyard
		if p.Bank < 0 {
			return fmt.Errorf("player %d cannot have a bank of %d", seat, p.Bank)
		}
		p.Dropoffs = append(p.Dropoffs[:0], holdings.Dropoffs...)
		for base := range p.Bases() {
			if !s.Contains(base) || s.bases[s.Index(base)] != 0 {
				return fmt.Errorf("player %d's base at %v is off the map or on another base", seat, base)
			}
			s.bases[s.Index(base)] = baseOf(seat)
		}
		for _, dropoff := range p.Dropoffs {
			s.nextDropoff = max(s.nextDropoff, dropoff.ID+1)
		}
		if err := s.installShips(p, holdings.Ships); err != nil {
			return err
		}
	}
	s.radar.fillMargins()
	return nil
}

func (s *State) installShips(p *Player, ships []Ship) error {
	p.Ships = append(p.Ships, ships...)
	// Engines list ships in different orders; bots play the same only if they see one.
	slices.SortFunc(p.Ships, func(a, b Ship) int { return a.ID - b.ID })
	for i := range p.Ships {
		ship := &p.Ships[i]
		if ship.ID < 0 || ship.ID > maxShipID || s.idTaken(p.Seat, i) {
			return fmt.Errorf("ship id %d is out of range or used twice", ship.ID)
		}
		if !s.Contains(ship.Position) || s.radar.occupied(ship.Position) {
			return fmt.Errorf("ship %d at %v is off the map or on another ship", ship.ID, ship.Position)
		}
		if ship.Cargo < 0 || ship.Cargo > s.rules.MaxCargo {
			return fmt.Errorf("ship %d cannot carry %d halite", ship.ID, ship.Cargo)
		}
		ship.Owner = p.Seat
		if missing := ship.ID + 1 - len(s.slots); missing > 0 {
			s.slots = append(s.slots, make([]int32, missing)...)
		}
		s.slots[ship.ID] = int32(i)
		s.radar.mark(p.Seat, p.Ships[i:i+1])
	}
	return nil
}

// idTaken reports whether a ship installed before seat's ship number i has the same id.
func (s *State) idTaken(seat, i int) bool {
	ships := s.players[seat].Ships
	for earlier := range seat {
		if s.ship(&s.players[earlier], ships[i].ID) != nil {
			return true
		}
	}
	return i > 0 && ships[i-1].ID == ships[i].ID
}

// drawLots sets the order that decides between players whose banks never differed.
func (s *State) drawLots() {
	random := newTwister(s.rules.seed)
	for seat := range s.players {
		s.players[seat].Lot = random.next()
	}
	for seat := range s.players {
		p := &s.players[seat]
		for other := range s.players {
			if lot := s.players[other].Lot; p.Lot > lot || p.Lot == lot && seat < other {
				p.ahead |= game.Seat(other)
			}
		}
		p.aheadWhenAlive = p.ahead
	}
}
