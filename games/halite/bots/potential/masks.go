package potential

import (
	"math"
	"slices"

	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/games/halite/bots/internal/kit"
)

// masks holds the maps that all ships share, by cell.
type masks struct {
	// field is the product of all but the enemy mask, which each ship applies only near itself.
	field, floored, richness, crowding, enemies []float32
	peak                                        float32

	// threats counts the enemy ships that can be on a cell next turn.
	threats []int32
	// homeDistance is the distance to the nearest own base.
	homeDistance []int32

	blurredHalite, blurredShips, inspirers []int32
	stampedHalite                          []int32 // the map that blurredHalite reflects
	bases                                  int     // how many homeDistance reflects
	haliteBlur, shipBlur, reach, inspiring kit.Stamp
}

func newMasks(view halite.Observation, t *tuning) masks {
	m := masks{
		haliteBlur: kit.Gaussian(t.richnessBlur), shipBlur: kit.Gaussian(t.crowdingBlur),
		reach: kit.Diamond(1), inspiring: kit.Diamond(view.Constants().InspirationRadius),
	}
	for _, values := range []*[]float32{&m.field, &m.floored, &m.richness, &m.crowding, &m.enemies} {
		*values = make([]float32, view.Cells())
	}
	for _, sums := range []*[]int32{&m.threats, &m.homeDistance, &m.blurredHalite, &m.blurredShips, &m.inspirers, &m.stampedHalite} {
		*sums = make([]int32, view.Cells())
	}
	return m
}

func (m *masks) update(view halite.Observation, t *tuning) {
	m.blurHalite(view)
	m.stampShips(view)
	m.measureWayHome(view)

	enough := int32(math.MaxInt32)
	if c := view.Constants(); c.InspirationEnabled {
		enough = int32(c.InspirationShipCount)
	}
	// A cell in an area of average richness keeps its value.
	mean := float32(view.TotalHalite()+1) / float32(view.Cells())
	perRichness := t.richnessWeight / (mean * float32(m.haliteBlur.Total))
	perCrowding := t.crowdingCost / kit.BlurPeak
	const leastEnemyMask = 0.1
	m.peak = 0
	for i, amount := range view.Map() {
		floored, enemies := float32(amount), 1-float32(t.enemyCost*float32(m.threats[i]))
		if int(amount) < t.floor {
			floored = 0
		}
		if enemies < leastEnemyMask {
			enemies = leastEnemyMask
		}
		if m.inspirers[i] >= enough {
			enemies *= 1 + t.inspirationBonus
		}
		richness := 1 - t.richnessWeight + float32(perRichness*float32(m.blurredHalite[i]))
		crowding := 1 / (1 + float32(perCrowding*float32(m.blurredShips[i])))
		value := floored * richness * crowding / (1 + float32(t.homeCost*float32(m.homeDistance[i])))
		m.floored[i], m.enemies[i], m.richness[i], m.crowding[i], m.field[i] = floored, enemies, richness, crowding, value
		if value > m.peak {
			m.peak = value
		}
	}
}

// blurHalite stamps only what has changed, since a blur is linear.
func (m *masks) blurHalite(view halite.Observation) {
	// Counting no cell for more keeps the sums within 32 bits under any constants.
	const most = 30_000
	for i, amount := range view.Map() {
		if change := min(amount, most) - m.stampedHalite[i]; change != 0 {
			m.haliteBlur.Press(m.blurredHalite, view.Grid, view.At(i), change)
			m.stampedHalite[i] += change
		}
	}
}

func (m *masks) stampShips(view halite.Observation) {
	clear(m.blurredShips)
	clear(m.threats)
	clear(m.inspirers)
	for _, player := range view.Players() {
		for _, ship := range player.Ships {
			if player.Seat == view.Me.Seat {
				m.shipBlur.Press(m.blurredShips, view.Grid, ship.Position, 1)
				continue
			}
			m.reach.Press(m.threats, view.Grid, ship.Position, 1)
			m.inspiring.Press(m.inspirers, view.Grid, ship.Position, 1)
		}
	}
	// Whatever sinks on an own base is banked, so an enemy there is no threat.
	for base := range view.Me.Bases() {
		m.threats[view.Index(base)] = 0
	}
}

func (m *masks) measureWayHome(view halite.Observation) {
	if m.bases == 1+len(view.Me.Dropoffs) {
		return
	}
	m.bases = 1 + len(view.Me.Dropoffs)
	kit.MeasureDistances(m.homeDistance, view.Grid, slices.Collect(view.Me.Bases()))
}
