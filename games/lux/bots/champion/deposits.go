package champion

import "github.com/scrim/scrim/games/lux"

// rateCells adds up what each deposit means to the cells that reach it.
func (b *bot) rateCells() {
	for i := range b.clusters {
		c := &b.clusters[i]
		minable, soon := b.view.Me.Researched(c.resource), b.turnsToResearch(c.resource) <= b.researchLead
		for _, at := range c.deposits {
			amount := b.cells[at].deposit.Amount
			if amount == 0 || !soon {
				continue
			}
			items := min(amount, c.resource.CollectionRate())
			cost := items * b.price(c, at)
			for _, offset := range b.reach {
				near := &b.cells[at+offset]
				if minable {
					y := &near.yield
					y.items, y.fuel, y.cost, y.stock = y.items+items, y.fuel+items*c.resource.Fuel(), y.cost+cost, y.stock+amount*c.resource.Fuel()
				}
				if c.resource != lux.Wood {
					near.seam = max(near.seam, amount*b.seamWorth)
				} else if offset == 0 || near.deposit.Amount == 0 || near.deposit.Type != lux.Wood {
					near.guard = max(near.guard, b.guardWorth(c, near, offset == 0))
				}
			}
		}
	}
	for i := range b.clusters {
		for _, at := range b.clusters[i].area {
			b.cells[at].post = b.postWorth(at)
		}
	}
}

// price is what it costs to take one item from a deposit. Wood grows in proportion
// to its amount, so an item from a half-grown cell would have become two.
func (b *bot) price(c *cluster, at int) int {
	if c.resource != lux.Wood {
		return blend(-b.oreDenial, b.oreKeep*b.market.future/cents, c.grip*c.grip, cents*cents) * c.resource.Fuel()
	}
	amount, grip := b.cells[at].deposit.Amount, c.grip
	thrift := b.afterOpening(b.openingThrift, b.thrift) + b.afterOpening(b.openingSealed, b.sealedThrift)*c.seal*c.seal/(cents*cents)
	price := max(0, b.woodPrice+thrift*(lux.MaxWood-amount)/(amount+lux.Wood.CollectionRate()))
	price += blend(b.seedPrice, 0, amount, hold)
	if b.cells[at].threat <= 1 {
		grip = grip * b.exposedGrip / cents
	}
	return blend(b.finalPrice, blend(b.plunderPrice, price, grip*grip, cents*cents), b.market.growth, cents)
}

// guardWorth is the worth of barring a cell in or beside a forest.
func (b *bot) guardWorth(forest *cluster, c *cell, inside bool) int {
	if c.threat == far || inside && c.threat > 1 {
		return 0
	}
	const ampleForest = 3 * lux.MaxWood
	worth := blend(0, cents*b.guardPost, forest.amount, ampleForest) * blend(b.looseGuard, cents, forest.grip, cents) / cents
	return worth * b.threatRange / (b.threatRange + c.threat*c.threat) * b.market.future / cents
}

// postWorth adds to a cell's guard the worth of waiting in a forest beside a town, to hand wood over the wall.
func (b *bot) postWorth(at int) int {
	c := &b.cells[at]
	if c.town != nil {
		return 0
	}
	if c.nearWood && c.besideTown && b.hasOutlet(at) {
		return c.guard + cents*b.supplyPost
	}
	return c.guard
}
