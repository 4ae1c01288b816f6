package champion

import "github.com/scrim/scrim/games/lux"

// cluster is a forest, or a field of coal or of uranium.
type cluster struct {
	resource lux.ResourceType
	// deposits lists its cells, and area those from which it can be mined.
	deposits, area []int

	// amount is the items left, and tiles the number of ours in the area.
	amount, tiles int
	// grip is how far the cluster is ours and not the opponent's, in cents.
	grip int
	// seal is the share of its rim that our tiles take, in cents.
	seal int
	// lure is the worth of a first worker there, and crew the number whose errands lead there.
	lure, crew int
	// locked says that it will not be researched by dusk.
	locked bool
}

// findClusters groups deposits of a kind that one worker could mine together.
func (b *bot) findClusters() {
	grouped := make([]bool, len(b.cells))
	for _, first := range b.deposits {
		if grouped[first] {
			continue
		}
		grouped[first] = true
		c := cluster{resource: b.view.Cell(b.position(first)).Resource.Type, deposits: []int{first}}
		for i := 0; i < len(c.deposits); i++ {
			for _, at := range b.deposits {
				if p := b.position(at); !grouped[at] && p.DistanceTo(b.position(c.deposits[i])) <= 2 && b.view.Cell(p).Resource.Type == c.resource {
					grouped[at], c.deposits = true, append(c.deposits, at)
				}
			}
		}
		b.clusters = append(b.clusters, c)
	}
}

func (b *bot) weighClusters() {
	for i := range b.clusters {
		c := &b.clusters[i]
		c.amount, c.tiles, c.crew, c.area = 0, 0, 0, c.area[:0]
		ours, theirs, rim := 1, 0, 0
		for _, at := range c.deposits {
			if b.cells[at].deposit.Amount == 0 {
				continue
			}
			c.amount += b.cells[at].deposit.Amount
			for _, offset := range b.reach {
				near := &b.cells[at+offset]
				if near.cluster == c {
					continue
				}
				near.cluster, c.area = c, append(c.area, at+offset)
				near.nearWood = near.nearWood || c.resource == lux.Wood
				if near.deposit.Amount == 0 && (!near.closed || near.threat == 0) {
					rim++
				}
				switch {
				case near.town != nil:
					c.tiles, ours = c.tiles+1, ours+1
				case near.worker != nil:
					ours++
				case near.threat == 0:
					theirs++
				}
			}
		}
		c.grip = cents * cents * ours / (cents*ours + b.intruderWeight*theirs)
		c.locked = b.turnsToResearch(c.resource) > daylight(b.turn)
		c.seal, c.lure = cents*c.tiles/max(rim, 1), b.lureOf(c)
	}
	// Where areas overlap, the cell counts for the cluster that lures most.
	for i := range b.clusters {
		c := &b.clusters[i]
		for _, at := range c.area {
			if near := &b.cells[at]; near.cluster.lure < c.lure {
				near.cluster = c
			}
		}
	}
}

func (b *bot) lureOf(c *cluster) int {
	if b.turnsToResearch(c.resource) > b.researchLead {
		return 0
	}
	if c.resource == lux.Wood {
		// The first workers do better to multiply where they are.
		return blend(0, c.amount*blend(b.raidLure, b.forestLure, c.grip, cents), len(b.workers), b.settlersFrom)
	}
	lure := b.coalLure
	if c.resource == lux.Uranium {
		lure = b.uraniumLure
	}
	return c.amount * lure * blend(b.oreRaid, cents, c.grip, cents) / cents
}

// turnsToResearch returns how long it takes until a resource can be mined, if all our tiles research.
func (b *bot) turnsToResearch(r lux.ResourceType) int {
	me := b.view.Me
	return ceilDiv(max(0, r.ResearchNeeded()-me.ResearchPoints)*lux.CityActionCooldown, max(1, me.CityTileCount))
}

// pull is a cluster's vacancy to the worker that is searching: nothing if it has
// coal or uranium to deliver, or would starve while it waits for the research.
func (b *bot) pull(c *cluster, brings load) int {
	if c == nil || b.search.worker.load.rich() || c.locked && brings.burn(lux.NightLength).fuel < 0 {
		return 0
	}
	return b.vacancy(c)
}

// vacancy is the worth of one more worker at a cluster, which may be nil.
func (b *bot) vacancy(c *cluster) int {
	if c == nil {
		return 0
	}
	return c.lure * cents / (cents + b.crewCrowding*c.crew + b.tileCrowding*c.tiles)
}
