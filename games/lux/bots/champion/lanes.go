package champion

import "github.com/scrim/scrim/games/lux"

// markLanes keeps a way free from each walled forest to open ground. Wood can
// be handed across one tile, but a town that grew all round would lock it in.
func (b *bot) markLanes() {
	measured := false
	for i := range b.clusters {
		forest := &b.clusters[i]
		if forest.resource != lux.Wood || forest.tiles == 0 {
			continue
		}
		if !measured {
			b.measureDepth()
			measured = true
		}
		at := 0
		for _, wall := range forest.area {
			if b.cells[wall].town != nil {
				at = b.shallowest(at, wall)
			}
		}
		for ; b.cells[at].depth != far; at = b.shallowest(0, at) {
			if b.cells[at].lane = true; b.cells[at].depth == 0 {
				break
			}
		}
	}
}

// keepsLanes reports whether lanes are not to be built on in a turn.
func (b *bot) keepsLanes(turn int) bool { return turn >= b.lanesFrom && turn < b.lanesUntil }

// shallowest returns the cell nearest to open ground, of one cell and the neighbours of another.
func (b *bot) shallowest(best, around int) int {
	for _, side := range b.sides {
		if b.cells[around+side].depth < b.cells[best].depth {
			best = around + side
		}
	}
	return best
}

// measureDepth spreads out from open ground, which is well clear of our towns, over the cells that are outside every wall.
func (b *bot) measureDepth() {
	b.queue = b.queue[:0]
	for at := range b.cells {
		if b.cells[at].outside() && b.isClear(at) {
			b.cells[at].depth, b.queue = 0, append(b.queue, at)
		}
	}
	for i := 0; i < len(b.queue); i++ {
		from := b.queue[i]
		for _, side := range b.sides {
			if c := &b.cells[from+side]; c.depth == far && c.outside() {
				c.depth, b.queue = min(b.cells[from].depth+1, far-1), append(b.queue, from+side)
			}
		}
	}
}

// isClear reports whether none of our tiles is within two steps of a cell.
func (b *bot) isClear(at int) bool {
	for _, offset := range b.reach {
		if b.cells[at+offset].besideTown {
			return false
		}
	}
	return true
}

// flanksLane reports whether a tile on a cell would hem a lane in, and so make it longer.
func (b *bot) flanksLane(at int) bool {
	for _, side := range b.sides {
		if b.cells[at+side].lane {
			return true
		}
	}
	return false
}

func (c *cell) outside() bool { return !c.closed && c.town == nil && !c.nearWood }

// hasOutlet reports whether wood could be handed from a cell across a tile to the outside.
func (b *bot) hasOutlet(at int) bool {
	for _, side := range b.sides {
		if b.cells[at+side].town != nil && b.shallowest(0, at+side) != 0 {
			return true
		}
	}
	return false
}
