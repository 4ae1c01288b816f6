package champion

import (
	"cmp"
	"slices"

	"github.com/scrim/scrim/games/halite"
)

// moveFleet prices every ship's moves, and makes the cheapest set in which no two ships meet.
func (b *bot) moveFleet(spawning bool) {
	b.traffic.reset()
	shipyard := b.atlas.cell(b.view.Me.Shipyard)
	for i := range b.pilots {
		p := &b.pilots[i]
		b.priceMoves(p)
		options := b.atlas.next[p.cell]
		costs := p.costs
		for d, to := range options {
			costs[d] += b.risk(&p.ship, to)
			switch {
			case p.errand == building, p.errand == finishing && b.homeward.isBase(to):
				// The ship is not needed after this move, so it takes up no room.
				options[d] = nowhere
			case spawning && to == shipyard:
				costs[d] += float32(b.spawnPriority * b.income)
			}
		}
		b.traffic.add(options, costs)
	}
	for i := range b.pilots {
		p, d := &b.pilots[i], b.traffic.choice(i)
		const slight = 0.25 // of a turn's income
		if p.waited++; p.costs[d] <= slices.Min(p.costs[:])+float32(slight*b.income) {
			p.waited = 0
		}
		if d != halite.Still {
			b.commands = append(b.commands, halite.Move(p.ship.ID, d))
		}
	}
}

// priceMoves sets what each move would cost a ship if it were alone.
func (b *bot) priceMoves(p *pilot) {
	switch {
	case p.errand == building || p.ship.Cargo < b.view.Fuel(&p.ship):
		p.costs = [moves]float32{0, never, never, never, never}
		return
	case p.errand != mining:
		b.priceWayHome(p)
	case p.target == p.cell:
		b.priceLeaving(p)
	default:
		b.priceWayOut(p)
	}
	least, urgency := slices.Min(p.costs[:]), 1+float32(b.impatience*float32(p.waited))
	for d, cost := range p.costs {
		p.costs[d] = (cost - least) * urgency
	}
	if b.homeward.isBase(p.cell) {
		// A ship that lingers on a base holds up the others.
		p.costs[halite.Still] += float32(b.baseClearance * b.income)
	}
}

func (b *bot) priceWayHome(p *pilot) {
	h, next := &b.homeward, &b.atlas.next[p.cell]
	for d, to := range next {
		p.costs[d] = h.cost[to]
	}
	p.costs[halite.Still] = slices.Min(p.costs[1:]) + b.homeStep() - float32(b.topUp*b.yield(p))
	if p.cell == b.site.cell {
		p.costs[halite.Still] = h.cost[p.cell]
	}
	if p.errand != finishing {
		return
	}
	for d, to := range next {
		// Each turn that is spent makes it likelier that the cargo will be too late.
		spare := b.view.TurnsLeft() - 1 - int(h.distance[to])
		p.costs[d] += float32(p.ship.Cargo) / float32(max(1, spare+2))
	}
}

// priceLeaving is for a ship that is on its target.
func (b *bot) priceLeaving(p *pilot) {
	loss := float32(b.holdFast*b.yield(p)) + b.fuel(p.cell)
	for d, to := range b.atlas.next[p.cell] {
		here, there := b.halite(p.cell), b.halite(to)
		p.costs[d] = loss + b.income*here/(here+there+1)
	}
	p.costs[halite.Still] = 0
}

// priceWayOut is for a ship that is heading for its target.
func (b *bot) priceWayOut(p *pilot) {
	step, next := float32(b.income*b.outHaste), &b.atlas.next[p.cell]
	for d, to := range next {
		p.costs[d] = step + step + b.fuel(to)
	}
	p.costs[halite.Still] = step
	across, down := b.view.Towards(p.ship.Position, b.atlas.places[p.target])
	if across == halite.Still || down == halite.Still {
		p.costs[max(across, down)] = 0
		return
	}
	offset := b.view.Offset(p.ship.Position, b.atlas.places[p.target])
	width, height := max(offset.X, -offset.X), max(offset.Y, -offset.Y)
	// Going along the longer axis keeps more ways open.
	lean := float32(b.axisBias * float32(cmp.Compare(height, width)))
	lean += b.fuelAcrossLessDown(p.target, opposite[across], opposite[down], width, height)
	p.costs[across], p.costs[down] = min(step, max(0, lean)), min(step, max(0, -lean))
}

// fuelAcrossLessDown compares the cheapest direct ways to a target that begin along each axis.
// It works back from the target, row by row, and counts ships in the way as fuel.
func (b *bot) fuelAcrossLessDown(target int32, backAcross, backDown halite.Direction, width, height int) float32 {
	var memory [halite.MaxSide/2 + 1]float32
	row, viaDown := memory[:width+1], float32(0)
	for y, first := 0, target; y <= height; y, first = y+1, b.atlas.next[first][backDown] {
		viaDown = row[width]
		for x, cell := 0, first; x <= width; x, cell = x+1, b.atlas.next[cell][backAcross] {
			if x > 0 && (y == 0 || row[x-1] < row[x]) {
				row[x] = row[x-1]
			}
			row[x] += b.fuel(cell)
			if l := &b.appraisal.lodes[cell]; l.claimDistance == 0 || b.enemyAt(cell) != nil {
				row[x] += float32(b.obstacleCost * b.income)
			}
		}
	}
	return row[width-1] - viaDown
}
