package champion

import (
	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/games/halite/bots/internal/kit"
)

// survey holds what is known of each cell at the start of a turn.
type survey struct {
	ships   []*halite.Ship // by cell
	enemies []*halite.Ship
	// richness is the mean halite nearby.
	richness []float32
	// friends and foes are the presence of ships and bases, which fades with distance.
	friends, foes []float32
	// friendsInRange and foesInRange count the ships within the radius of inspiration.
	friendsInRange, foesInRange []int32
	inspiring                   kit.Stamp

	// The rules, as the arithmetic needs them.
	hold, extracted, burnt, bonus float32
	enough                        int32
}

func newSurvey(view halite.Observation) survey {
	c, cells := view.Constants(), view.Cells()
	s := survey{
		ships: make([]*halite.Ship, cells), richness: make([]float32, cells),
		friends: make([]float32, cells), foes: make([]float32, cells),
		friendsInRange: make([]int32, cells), foesInRange: make([]int32, cells), inspiring: kit.Diamond(c.InspirationRadius),
		hold: float32(c.MaxCargo), extracted: 1 / float32(c.ExtractRatio), burnt: 1 / float32(c.MoveCostRatio),
		enough: int32(c.InspirationShipCount),
	}
	if c.InspirationEnabled {
		s.bonus = float32(c.InspiredBonus)
	}
	return s
}

func (s *survey) inspired(cell int32) bool { return s.foesInRange[cell] >= s.enough }

func (b *bot) surveyShips() {
	s, view := &b.survey, b.view
	s.enemies = s.enemies[:0]
	clear(s.ships)
	clear(s.friends)
	clear(s.foes)
	clear(s.friendsInRange)
	clear(s.foesInRange)
	for seat := range view.Players() {
		player, presence, inRange := &view.Players()[seat], s.foes, s.foesInRange
		if seat == view.Me.Seat {
			presence, inRange = s.friends, s.friendsInRange
		}
		for i := range player.Ships {
			ship := &player.Ships[i]
			cell := view.Index(ship.Position)
			s.ships[cell] = ship
			presence[cell] += b.presence(ship)
			s.inspiring.Press(inRange, view.Grid, ship.Position, 1)
			if seat != view.Me.Seat {
				s.enemies = append(s.enemies, ship)
			}
		}
		for base := range player.Bases() {
			presence[view.Index(base)] += b.basePresence
		}
	}
	b.atlas.blur(s.friends, b.presenceDecay)
	b.atlas.blur(s.foes, b.presenceDecay)
}

func (b *bot) surveyHalite() {
	spread := (1 - b.richnessDecay) / (1 + b.richnessDecay)
	for i, amount := range b.view.Map() {
		b.survey.richness[i] = float32(amount) * spread * spread
	}
	b.atlas.blur(b.survey.richness, b.richnessDecay)
}

// load is the share of a ship's hold that is full.
func (b *bot) load(ship *halite.Ship) float32 { return float32(ship.Cargo) / b.survey.hold }

func (b *bot) room(ship *halite.Ship) float32 { return b.survey.hold - float32(ship.Cargo) }

// presence is how much a ship counts in a fight for a wreck: less, the less room it has.
func (b *bot) presence(ship *halite.Ship) float32 { return 1 - float32(b.ladenAbsence*b.load(ship)) }

func (b *bot) enemyAt(cell int32) *halite.Ship {
	if ship := b.survey.ships[cell]; ship != nil && ship.Owner != b.view.Me.Seat {
		return ship
	}
	return nil
}

func (b *bot) halite(cell int32) float32 { return float32(b.view.Map()[cell]) }

// fuel is what it costs to leave a cell.
func (b *bot) fuel(cell int32) float32 { return float32(b.halite(cell) * b.survey.burnt) }

// yield is what a ship gains by staying where it is for this turn, counting the fuel that this saves.
func (b *bot) yield(p *pilot) float32 {
	s := &b.survey
	taken := float32(b.halite(p.cell) * s.extracted)
	gained := taken
	if s.inspired(p.cell) {
		gained += float32(taken * s.bonus)
	}
	room := b.room(&p.ship)
	return min(gained, room) + float32(min(taken, room)*s.burnt)
}
