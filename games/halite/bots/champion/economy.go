package champion

import (
	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/internal/portable"
)

// valueShips estimates what a ship will still deliver: all ships mine the map down at
// a rate that falls with what is left, and each gets an equal share.
func (b *bot) valueShips() {
	view, afloat := b.view, float32(1)
	for _, player := range view.Players() {
		afloat += float32(len(player.Ships))
	}
	cells := float32(view.Cells())
	pool := max(0, float32(view.TotalHalite())-float32(b.dregs*cells))
	turns := max(0, float32(view.TurnsLeft())-b.spawnLag)
	mined := 1 - float32(portable.Exp(float64(-b.miningPace*afloat*turns/cells)))
	b.shipWorth = b.shipYield * pool * mined / afloat
}

func (b *bot) shipWouldPay() bool { return b.shipWorth > float32(b.view.Constants().ShipCost) }

// site is the plan for the next dropoff.
type site struct {
	cell int32
	// funded means that the bank should hold its price by the time a ship gets there.
	funded bool
	scores []float32 // by cell, from the last review
}

// planDropoff keeps a site in view, builds there when it can, and returns the halite to keep in reserve.
func (b *bot) planDropoff() (reserve int) {
	s, view := &b.site, b.view
	const reviewEvery = 4
	if s.cell != nowhere {
		if _, taken := view.BaseOwner(b.atlas.places[s.cell]); taken {
			s.cell = nowhere
		}
	}
	b.measureWayHome()
	if view.Turn()%reviewEvery == 0 {
		b.chooseSite()
	}
	if s.funded = false; s.cell == nowhere {
		return 0
	}
	price := view.Constants().DropoffCost - int(b.halite(s.cell))
	inbound, soonest := 0, float32(never)
	for i := range b.pilots {
		p := &b.pilots[i]
		distance := b.atlas.distance(p.cell, s.cell)
		if price := view.DropoffPrice(&p.ship); distance == 0 && price <= view.Me.Bank {
			b.commands = append(b.commands, halite.Construct(p.ship.ID))
			p.errand, s.funded = building, true
			return price
		}
		if distance < int(b.homeward.distance[p.cell]) {
			soonest = min(soonest, float32(distance)+(b.survey.hold-float32(p.ship.Cargo))/(b.income+b.income))
		} else if p.errand == returning {
			inbound += p.ship.Cargo
		}
	}
	price -= int(b.returnAt * b.survey.hold)
	s.funded = view.Me.Bank+inbound >= price
	// What the fleet will bring in before the first ship is there need not be saved now.
	return max(0, price-int(b.savingTrust*soonest*b.income*float32(len(b.pilots))))
}

// chooseSite looks for a rich place, far enough from the bases and near enough to the fleet.
func (b *bot) chooseSite() {
	s, view, last := &b.site, b.view, b.site.cell
	s.cell = nowhere
	clear(s.scores)
	if view.TurnsLeft() < b.dropoffTurns || float32(len(b.pilots)) < b.dropoffFirstFleet+float32(b.dropoffFleet*float32(len(view.Me.Dropoffs))) {
		return
	}
	best := b.dropoffScore
	for i, distance := range b.homeward.distance {
		if float32(distance) < b.dropoffNearest {
			continue
		}
		if _, taken := view.BaseOwner(b.atlas.places[i]); taken {
			continue
		}
		friends, foes := b.survey.friends[i], b.survey.foes[i]
		saving := min(1, float32(distance)/b.dropoffDistance) - float32(b.dropoffRemote*max(0, float32(distance)-b.dropoffDistance))
		company := 1 - b.dropoffLonely/(1+friends+friends)
		contest := 1 + b.dropoffContest*foes/(foes+1) - b.dropoffHostile*foes/(foes+friends+1)
		score := b.survey.richness[i] * saving * company * contest
		if int32(i) == last {
			score *= b.dropoffLoyalty
		}
		if s.scores[i] = max(0, score); score > best {
			s.cell, best = int32(i), score
		}
	}
}
