package champion

import "github.com/scrim/scrim/games/halite"

// salvageShare estimates the share of the wreck that this player would collect if two ships met on a cell.
func (b *bot) salvageShare(own, enemy *halite.Ship, cell int32) float32 {
	at := b.atlas.places[cell]
	if owner, onBase := b.view.BaseOwner(at); onBase {
		if owner == own.Owner {
			return 1
		}
		return 0
	}
	// Neither of the two will be there to collect.
	without := func(ship *halite.Ship, presence []float32) float32 {
		gone := b.presence(ship)
		if ship.Position != at {
			gone *= b.presenceDecay
		}
		return max(0, presence[cell]-float32(gone))
	}
	return control(without(own, b.survey.friends), without(enemy, b.survey.foes))
}

// control is the share of an area that goes to the friends. It rises faster than their numbers do.
func control(friends, foes float32) float32 {
	const doubt = 0.05
	ours, theirs := float32(friends*friends)+doubt, float32(foes*foes)+doubt
	return ours / (ours + theirs)
}

// collisionValue is what this player gains on its rivals if two ships meet on a cell.
func (b *bot) collisionValue(own, enemy *halite.Ship, cell int32) float32 {
	share := b.salvageShare(own, enemy, cell)
	// A wreck is worth less when there is hardly time to bring it home.
	const salvageTurns = 10
	spare := float32(b.view.TurnsLeft()-int(b.homeward.distance[cell])) / salvageTurns
	wreck := float32(own.Cargo+enemy.Cargo) * b.salvage * min(1, max(0, spare))
	if b.homeward.isBase(cell) {
		wreck = float32(own.Cargo + enemy.Cargo)
	}
	ours := float32(share*wreck) - float32(own.Cargo) - float32(b.shipWorth*b.shipCare)
	theirs := float32((1-share)*wreck) - float32(enemy.Cargo) - b.shipWorth
	return ours - float32(b.rivalry*theirs)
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
