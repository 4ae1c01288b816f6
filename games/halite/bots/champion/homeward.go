package champion

import (
	"cmp"
	"slices"

	"github.com/scrim/scrim/games/halite/bots/internal/kit"
)

// homeward is the way home from every cell.
type homeward struct {
	// distance is to the nearest base, and plannedDistance counts the planned dropoff as one.
	distance, plannedDistance []int32
	// cost is that of the cheapest way, in halite, and toll a cell's own part of it.
	cost, toll []float32

	order       []int32 // cells, nearest to a base first
	bases, site int32   // what the distances reflect
}

func newHomeward(cells int) homeward {
	h := homeward{
		distance: make([]int32, cells), plannedDistance: make([]int32, cells),
		cost: make([]float32, cells), toll: make([]float32, cells), order: make([]int32, cells),
	}
	for i := range h.order {
		h.order[i] = int32(i)
	}
	return h
}

func (h *homeward) isBase(cell int32) bool { return h.distance[cell] == 0 }

// measureWayHome brings the distances up to date with the bases and the planned dropoff.
func (b *bot) measureWayHome() {
	h, count := &b.homeward, int32(1+len(b.view.Me.Dropoffs))
	if h.bases == count && h.site == b.site.cell {
		return
	}
	h.bases, h.site = count, b.site.cell
	bases := slices.Collect(b.view.Me.Bases())
	kit.MeasureDistances(h.distance, b.view.Grid, bases)
	if h.site != nowhere {
		bases = append(bases, b.atlas.places[h.site])
	}
	kit.MeasureDistances(h.plannedDistance, b.view.Grid, bases)
	slices.SortStableFunc(h.order, func(i, j int32) int { return cmp.Compare(h.plannedDistance[i], h.plannedDistance[j]) })
}

// homeStep is the price of a turn on the way home.
func (b *bot) homeStep() float32 { return float32(b.income * b.homeHaste) }

// chartWayHome prices the way home by time, fuel and the enemies beside it.
func (b *bot) chartWayHome() {
	// The site may have moved in this turn.
	b.measureWayHome()
	h, s, step := &b.homeward, &b.survey, b.homeStep()
	for i, amount := range b.view.Map() {
		h.cost[i], h.toll[i] = never, step+float32(float32(amount)*s.burnt)
	}
	for _, enemy := range s.enemies {
		cell := b.atlas.cell(enemy.Position)
		danger := float32(b.dangerCost * b.presence(enemy) * (1 - control(s.friends[cell], s.foes[cell])))
		for _, near := range b.atlas.next[cell] {
			h.toll[near] += danger
		}
	}
	for base := range b.view.Me.Bases() {
		h.cost[b.view.Index(base)] = 0
	}
	if b.site.funded {
		h.cost[b.site.cell] = 0
	}
	// Sweeps out, in and out again find all but the most winding ways, at a fraction of the cost of Dijkstra's method.
	for _, cell := range h.order {
		b.relax(cell)
	}
	for _, cell := range slices.Backward(h.order) {
		b.relax(cell)
	}
	for _, cell := range h.order {
		b.relax(cell)
	}
}

func (b *bot) relax(cell int32) {
	cost, toll := b.homeward.cost, b.homeward.toll[cell]
	cheapest := cost[cell]
	for _, to := range b.atlas.next[cell][1:] {
		cheapest = min(cheapest, toll+cost[to])
	}
	cost[cell] = cheapest
}
