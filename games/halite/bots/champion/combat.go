package champion

import "github.com/scrim/scrim/games/halite"

// bystanders returns the presence of each side at a cell, less the two ships that would sink there.
func (b *bot) bystanders(own, enemy *halite.Ship, cell int32) (friends, foes float32) {
	without := func(ship *halite.Ship, presence []float32) float32 {
		gone := b.presence(ship)
		if ship.Position != b.atlas.places[cell] {
			gone *= b.presenceDecay
		}
		return max(0, presence[cell]-float32(gone))
	}
	return without(own, b.survey.friends), without(enemy, b.survey.foes)
}

// control is the share of an area that goes to the friends. It rises faster than their numbers do.
func control(friends, foes float32) float32 {
	const doubt = 0.05
	ours, theirs := float32(friends*friends)+doubt, float32(foes*foes)+doubt
	return ours / (ours + theirs)
}

// collisionValue is what this player gains on its rivals if two ships meet on a cell.
func (b *bot) collisionValue(own, enemy *halite.Ship, cell int32) float32 {
	ours, theirs := b.salvaged(own, enemy, cell)
	ours -= float32(own.Cargo) + float32(b.shipWorth*(b.shipCare+float32(b.scarcityCare*b.scarcity)))
	theirs -= float32(enemy.Cargo) + b.shipWorth + float32(b.cellStake*min(b.halite(cell), b.room(enemy)))
	return ours - float32(b.rivalry*theirs)
}

// salvaged estimates what each side would get out of the wreck. Under inspiration that is more than went down.
func (b *bot) salvaged(own, enemy *halite.Ship, cell int32) (ours, theirs float32) {
	wreck := float32(own.Cargo + enemy.Cargo)
	if owner, onBase := b.view.BaseOwner(b.atlas.places[cell]); owner == own.Owner {
		return wreck, 0
	} else if onBase {
		return 0, wreck
	}
	// A wreck is worth less when there is hardly time to bring it home.
	const salvageTurns = 10
	wreck *= min(1, max(0, float32(b.view.TurnsLeft()-int(b.homeward.distance[cell]))/salvageTurns))
	friends, foes := b.bystanders(own, enemy, cell)
	share, bonus := control(friends, foes), b.survey.bonus*b.salvageBonus
	worth := func(inspirers float32) float32 {
		return wreck * (b.salvage + float32(bonus*crowded(inspirers, b.salvageCrowd)))
	}
	return float32(share * worth(foes)), float32((1 - share) * worth(friends))
}

// crowded turns a presence into a chance of inspiration, which is a half at the presence even.
func crowded(presence, even float32) float32 {
	squared := float32(presence * presence)
	return squared / (squared + float32(even*even))
}

// risk is what a ship expects to lose by ending the turn on a cell. It is negative where ramming pays.
func (b *bot) risk(ship *halite.Ship, cell int32) (loss float32) {
	for d, from := range b.atlas.next[cell] {
		enemy := b.enemyAt(from)
		if enemy == nil {
			continue
		}
		chance, value := b.forecast.odds[from][opposite[d]], b.collisionValue(ship, enemy, cell)
		if value > 0 {
			loss -= float32(chance * b.aggression * max(0, value-b.ramMargin))
		} else {
			loss -= float32(chance * b.caution * value)
		}
	}
	return loss
}
