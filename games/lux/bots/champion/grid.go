package champion

import "github.com/scrim/scrim/games/lux"

// far is the distance of a cell that the opponent cannot reach.
const far = 99

// cell is what the bot knows of one cell in this turn.
type cell struct {
	// closed cells are the opponent's tiles, and the frame around the board. Its units stand on enemy cells.
	closed, enemy bool
	// entered says that a worker has been told to move here.
	entered bool
	// besideTown cells touch one of our tiles, and from nearWood cells wood can be mined.
	besideTown, nearWood bool
	// lane cells are kept free of tiles, and depth is the number of steps from here to open ground.
	lane    bool
	depth   int
	deposit lux.Resource
	town    *town
	// worker stands here outside a town. Beside the cell, on the one numbered supplier, stands one with cargo to hand over.
	worker   *worker
	supplier int
	// cluster has a deposit in reach.
	cluster *cluster
	yield   yield
	// threat is the number of steps that the opponent needs to get here.
	threat int
	// guard is the worth of keeping the opponent off the cell, and post the whole worth of standing on it.
	guard, post int
	// seam is the worth of having a tile here, beside coal or uranium.
	seam int
	// claim is on the cell, and porter on the cargo of the worker that stands here.
	claim, porter claim
}

// grid is the board within a frame of closed cells, so that every cell of the board has four neighbours.
type grid struct {
	cells  []cell
	stride int
	// sides holds the offsets to the neighbours, in the order of [lux.Cardinals], and reach those to the cells that a worker mines.
	sides [4]int
	reach [5]int
	// deposits lists the cells that began with a resource.
	deposits []int
	blank    []cell
	queue    []int
}

func newGrid(view lux.Observation) grid {
	stride := view.Size() + 2
	g := grid{stride: stride, sides: [...]int{-stride, 1, stride, -1}, reach: [...]int{0, -stride, 1, stride, -1}}
	g.cells, g.blank = make([]cell, stride*stride), make([]cell, stride*stride)
	for at := range g.blank {
		onBoard := view.Contains(g.position(at))
		g.blank[at] = cell{closed: !onBoard, threat: far, depth: far}
		if onBoard && view.Cell(g.position(at)).HasResource() {
			g.deposits = append(g.deposits, at)
		}
	}
	return g
}

func (g *grid) index(p lux.Position) int { return (p.Y+1)*g.stride + p.X + 1 }

func (g *grid) position(at int) lux.Position {
	return lux.Position{X: at%g.stride - 1, Y: at/g.stride - 1}
}

func (b *bot) readBoard() {
	copy(b.cells, b.blank)
	for _, at := range b.deposits {
		b.cells[at].deposit = b.view.Cell(b.position(at)).Resource
	}
	b.queue = b.queue[:0]
	for tile := range b.view.CityTiles(b.view.Opponent.Team) {
		b.addEnemy(tile.Pos).closed = true
	}
	for i := range b.view.Opponent.Units {
		b.addEnemy(b.view.Opponent.Units[i].Pos).enemy = true
	}
}

func (b *bot) addEnemy(p lux.Position) *cell {
	c := &b.cells[b.index(p)]
	if c.threat != 0 {
		c.threat, b.queue = 0, append(b.queue, b.index(p))
	}
	return c
}

// measureThreat spreads out from the opponent's units and tiles, and stops at our tiles.
func (b *bot) measureThreat() {
	for i := 0; i < len(b.queue); i++ {
		from := b.queue[i]
		for _, side := range b.sides {
			if c := &b.cells[from+side]; c.threat == far && !c.closed {
				c.threat = min(b.cells[from].threat+1, far-1)
				if c.town == nil {
					b.queue = append(b.queue, from+side)
				}
			}
		}
	}
}
