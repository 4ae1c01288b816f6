package potential

import (
	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/games/halite/bots/internal/kit"
)

// site is the search for a place to build.
type site struct {
	scores []float32 // by cell; valid if scored
	scored bool
}

// planDropoff binds a ship to the best site, if one is good enough, and returns the halite to keep in reserve for it.
func (b *bot) planDropoff() (reserve int) {
	builder := b.chooseBuilder()
	if builder == nil {
		return 0
	}
	ship := &builder.ship
	price := b.view.DropoffPrice(ship)
	if ship.Position == builder.target && price <= b.view.Me.Bank {
		b.commands = append(b.commands, halite.Construct(ship.ID))
		builder.settled = true
		b.holders[b.view.Index(ship.Position)] = 0
	}
	return price
}

func (b *bot) chooseBuilder() *pilot {
	// A site is given up only when it is clearly worse than it takes to choose one.
	const patience = 0.75
	best, threshold := b.scoreSites(), float32(b.dropoffScore)
	for i := range b.pilots {
		if p := &b.pilots[i]; p.errand == building {
			if b.site.scored && b.site.scores[b.view.Index(p.target)] >= patience*threshold {
				return p
			}
			p.errand = returning
		}
	}
	if !b.site.scored || b.site.scores[best] < threshold {
		return nil
	}
	at, nearest := b.view.At(best), &b.pilots[0]
	for i := range b.pilots {
		if p := &b.pilots[i]; b.view.Distance(p.ship.Position, at) < b.view.Distance(nearest.ship.Position, at) {
			nearest = p
		}
	}
	b.release(nearest)
	nearest.errand, nearest.target = building, at
	return nearest
}

// scoreSites rates every cell, if the time and fleet call for a dropoff, and returns the best.
func (b *bot) scoreSites() (best int) {
	s, m := &b.site, &b.masks
	if s.scored = b.view.TurnsLeft() >= b.dropoffTurns && len(b.pilots) >= m.bases*b.dropoffFleet; !s.scored {
		return 0
	}
	if s.scores == nil {
		s.scores = make([]float32, b.view.Cells())
	}
	// A site with no ship near counts for this share of its richness, and one with plenty for all of it.
	const lonely, plenty = 0.6, 2 * kit.BlurPeak
	nearest, perHalite := int32(b.dropoffDistance), 1/float32(m.haliteBlur.Total)
	for i, distance := range m.homeDistance {
		s.scores[i] = 0
		if distance >= nearest && distance <= 2*nearest {
			company := lonely + float32((1-lonely)/plenty*float32(min(m.blurredShips[i], plenty)))
			s.scores[i] = float32(m.blurredHalite[i]) * perHalite * company
		}
	}
	for _, player := range b.view.Players() {
		for base := range player.Bases() {
			s.scores[b.view.Index(base)] = 0
		}
	}
	for i, score := range s.scores {
		if score > s.scores[best] {
			best = i
		}
	}
	return best
}
