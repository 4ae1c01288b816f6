package potential

import "github.com/scrim/scrim/games/halite"

// directTraffic turns wishes into moves, such that no two own ships meet except
// on a base at the very end. First choices get their chance before any second.
func (b *bot) directTraffic() {
	const mostWishes = 4
	for choices := 1; choices <= mostWishes; choices++ {
		for moved := true; moved; {
			moved = false
			for i := range b.pilots {
				moved = b.tryMoves(i, choices) || moved
			}
		}
	}
	for i := range b.pilots {
		p := &b.pilots[i]
		switch {
		case p.heading != halite.Still:
			p.blocked = 0
			b.commands = append(b.commands, halite.Move(p.ship.ID, p.heading))
		case p.target != p.ship.Position && p.ship.Cargo >= b.view.Fuel(&p.ship):
			p.blocked++
		default:
			p.blocked = 0
		}
	}
}

// tryMoves moves a ship into a free cell, or swaps it with one that wants its own.
func (b *bot) tryMoves(i, choices int) (moved bool) {
	p := &b.pilots[i]
	if p.settled {
		return false
	}
	here := b.view.Index(p.ship.Position)
	for _, d := range p.wishes[:min(choices, len(p.wishes))] {
		there := b.view.Index(b.view.Neighbour(p.ship.Position, d))
		holder := b.holders[there]
		crashHome := b.masks.homeDistance[there] == 0 && b.lastTrip(&p.ship)
		switch {
		case holder == 0 || crashHome:
			b.holders[here] = 0
		case b.giveWay(&b.pilots[holder-1], p.ship.Position, choices):
			b.holders[here] = holder
		default:
			continue
		}
		if holder == 0 || !crashHome {
			b.holders[there] = int32(i + 1)
		}
		p.heading, p.settled = d, true
		return true
	}
	return false
}

// giveWay moves a ship to a cell if that is among its first choices.
func (b *bot) giveWay(p *pilot, to halite.Position, choices int) bool {
	for _, d := range p.wishes[:min(choices, len(p.wishes))] {
		if !p.settled && b.view.Neighbour(p.ship.Position, d) == to {
			p.heading, p.settled = d, true
			return true
		}
	}
	return false
}
