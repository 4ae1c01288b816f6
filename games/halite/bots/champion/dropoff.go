package champion

import "github.com/scrim/scrim/games/halite"

// site is the plan for the next dropoff. Miners treat it as built, and so gather round it beforehand.
type site struct {
	cell int32
	// funded means that the bank should hold its price by the time a ship gets there, so that ships may return to it.
	funded bool
	scores []float32 // by cell, from the last review
}

// reviewSite looks for a rich place, far enough from the bases and near enough to the fleet.
func (b *bot) reviewSite() {
	s, view, last := &b.site, b.view, b.site.cell
	s.cell = nowhere
	clear(s.scores)
	fleet, dropoffs := float32(len(b.pilots)), float32(len(view.Me.Dropoffs))
	if view.TurnsLeft() < b.dropoffTurns || fleet < b.dropoffFirstFleet+float32(b.dropoffFleet*dropoffs) {
		return
	}
	// The more ships share a base, the poorer a site may be.
	const usualFleet = 20
	best := b.dropoffScore / power(fleet/(usualFleet*(1+dropoffs)), b.dropoffCrowding)
	for i, distance := range b.homeward.distance {
		cell := int32(i)
		if float32(distance) < b.dropoffNearest || b.builtOn(cell) {
			continue
		}
		score := b.scoreSite(cell)
		if cell == last {
			score *= b.dropoffLoyalty
		}
		if s.scores[i] = score; score > best {
			s.cell, best = cell, score
		}
	}
}

func (b *bot) builtOn(cell int32) bool {
	_, isBase := b.view.BaseOwner(b.atlas.places[cell])
	return isBase
}

func (b *bot) scoreSite(cell int32) float32 {
	friends, foes, distance := b.survey.friends[cell], b.survey.foes[cell], float32(b.homeward.distance[cell])
	saving := min(1, distance/b.dropoffDistance) - float32(b.dropoffRemote*max(0, distance-b.dropoffDistance))
	company := 1 - b.dropoffLonely/(1+friends+friends)
	contest := 1 + b.dropoffContest*foes/(foes+1) - b.dropoffHostile*foes/(foes+friends+1)
	return (b.survey.richness[cell] + float32(b.dropoffRebate*b.halite(cell))) * max(0, saving) * company * contest
}

// fundSite builds on the site if a ship is there and the bank can pay, and returns the halite to keep from spawning.
func (b *bot) fundSite() (reserve int) {
	s, view := &b.site, b.view
	if s.cell != nowhere && b.builtOn(s.cell) {
		s.cell = nowhere
	}
	if s.funded = false; s.cell == nowhere {
		return 0
	}
	// The builder is the nearest ship that is on its way there or, failing that, one that has yet to fill up.
	inbound, soonest := 0, float32(view.TurnsLeft())
	builderCargo, builderDistance := int(b.returnAt*b.survey.hold), view.Cells()
	for i := range b.pilots {
		p := &b.pilots[i]
		distance := b.atlas.distance(p.cell, s.cell)
		switch price := view.DropoffPrice(&p.ship); {
		case distance == 0 && price <= view.Me.Bank:
			b.commands = append(b.commands, halite.Construct(p.ship.ID))
			p.errand, s.funded = building, true
			return price
		case distance < int(b.homeward.distance[p.cell]):
			// Income is a mean over travel too, so a ship that is mining fills at about twice that.
			soonest = min(soonest, float32(distance)+b.room(&p.ship)/(2*b.income))
			if p.errand == returning && distance < builderDistance {
				builderCargo, builderDistance = p.ship.Cargo, distance
			}
		case p.errand == returning:
			inbound += p.ship.Cargo
		}
	}
	price := view.Constants().DropoffCost - int(b.halite(s.cell)) - builderCargo
	s.funded = view.Me.Bank+inbound >= price
	// What the fleet will bring in before the first ship is there need not be saved now.
	return max(0, price-int(b.savingTrust*soonest*b.income*float32(len(b.pilots))))
}
