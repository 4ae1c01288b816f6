package potential

import (
	"slices"

	"github.com/scrim/scrim/games/halite"
)

// router holds the memory of A*, which is reused from search to search.
type router struct {
	search int32
	visits []visit // by cell
	open   frontier
	route  []halite.Position
}

type visit struct {
	search int32 // the search that the rest belongs to
	cost   int32
	from   int32
}

func newRouter(grid halite.Grid) router { return router{visits: make([]visit, grid.Cells())} }

// routeHome returns the cheapest way to any own base, starting with the ship's own cell.
func (b *bot) routeHome(ship *halite.Ship) []halite.Position {
	r, view, home := &b.router, b.view, b.masks.homeDistance
	start, step := view.Index(ship.Position), int32(b.stepCost)
	r.search++
	r.visits[start] = visit{search: r.search}
	r.open = r.open[:0]
	cell := start
	for home[cell] > 0 {
		at := view.At(cell)
		leaving := r.visits[cell].cost + step + view.Map()[cell]/int32(view.Constants().MoveCostRatio)
		for _, d := range halite.Cardinals() {
			next := view.Index(view.Neighbour(at, d))
			cost := leaving
			// Ships farther off will have moved by the time this one gets there.
			if home[start]-home[next] <= int32(b.enemySight) {
				cost += b.obstruction(next)
			}
			if known := r.visits[next]; known.search != r.search || cost < known.cost {
				r.visits[next] = visit{search: r.search, cost: cost, from: int32(cell)}
				r.open.push(cost+step*home[next], next)
			}
		}
		cell = r.open.pop()
	}
	r.route = append(r.route[:0], view.At(cell))
	for cell != start {
		cell = int(r.visits[cell].from)
		r.route = append(r.route, view.At(cell))
	}
	slices.Reverse(r.route)
	return r.route
}

// obstruction is the cost of a cell that an enemy can reach, or where an own ship is mining.
func (b *bot) obstruction(cell int) int32 {
	if b.masks.threats[cell] > 0 {
		return int32(b.dangerCost)
	}
	if holder := b.holders[cell]; holder != 0 {
		if p := &b.pilots[holder-1]; p.errand == mining && p.target == p.ship.Position {
			return int32(b.stepCost)
		}
	}
	return 0
}

// frontier is a binary heap of cells by estimate, each packed into one integer.
// container/heap would allocate for every entry.
type frontier []uint64

func (f *frontier) push(estimate int32, cell int) {
	heap := append(*f, uint64(estimate)<<32|uint64(cell))
	for child := len(heap) - 1; child > 0 && heap[child] < heap[(child-1)/2]; child = (child - 1) / 2 {
		heap[child], heap[(child-1)/2] = heap[(child-1)/2], heap[child]
	}
	*f = heap
}

func (f *frontier) pop() (cell int) {
	heap, last := *f, len(*f)-1
	cell, heap[0] = int(uint32(heap[0])), heap[last]
	heap = heap[:last]
	for parent, child := 0, 1; child < last; parent, child = child, 2*child+1 {
		if child+1 < last && heap[child+1] < heap[child] {
			child++
		}
		if heap[parent] <= heap[child] {
			break
		}
		heap[parent], heap[child] = heap[child], heap[parent]
	}
	*f = heap
	return cell
}
