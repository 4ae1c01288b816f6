package lux

import (
	"math"
	"math/bits"
	"sync"
)

// A deposit feels those from five cells before it to four after, on both axes.
const behind, ahead = 5, 4

const window = behind + ahead + 1

// pushes holds what a deposit adds to the force on another: by whether they are
// of one kind, and by where it lies in the window. Columns past that hold zeros,
// since adding one is quicker than a branch that cannot be predicted.
var pushes = sync.OnceValue(func() *pushTable {
	var table pushTable
	for row := range window {
		for column := range window {
			away := Position{X: behind - column, Y: behind - row}
			distance := float64(max(1, away.DistanceTo(Position{})))
			x, y := float64(away.X)/distance, float64(away.Y)/distance
			x, y = x*math.Abs(x), y*math.Abs(y)
			table[0][row][column], table[1][row][column] = [2]float64{x, y}, [2]float64{-x, -y}
		}
	}
	return &table
})

type pushTable [2][window][window + 1][2]float64

// drifter is a deposit while it drifts.
type drifter struct {
	x, y int16
	lode
}

// drift moves each deposit, ten times over, one step towards its own kind and away from the others.
func (g *generator) drift() {
	const rounds = 10
	table := pushes()
	for range rounds {
		g.drifters = g.drifters[:0]
		for word, occupied := range g.occupied {
			for ; occupied != 0; occupied &= occupied - 1 {
				i := 64*word + bits.TrailingZeros64(occupied)
				g.drifters = append(g.drifters, drifter{x: int16(uint32(i) % uint32(g.size)), y: int16(uint32(i) / uint32(g.size)), lode: g.cells[i]})
				g.cells[i] = lode{}
			}
		}
		clear(g.occupied)
		nearby := g.drifters
		for _, d := range g.drifters {
			for nearby[0].y < d.y-behind {
				nearby = nearby[1:]
			}
			fx, fy := d.force(nearby, table)
			target := Position{X: g.nudge(int(d.x), fx), Y: g.nudge(int(d.y), fy)}
			if g.cell(target).amount > 0 {
				target = Position{X: int(d.x), Y: int(d.y)}
			}
			g.put(target, d.lode)
		}
	}
}

func (g *generator) put(p Position, deposit lode) {
	i := p.Y*g.size + p.X
	g.cells[i] = deposit
	g.occupied[i/64] |= 1 << (i % 64)
}

// force must add its terms in this order and round each sum: they often cancel, and then the residue decides.
func (d drifter) force(others []drifter, table *pushTable) (fx, fy float64) {
	for _, other := range others {
		row, column := uint(other.y-d.y+behind), uint(other.x-d.x+behind)
		if row >= window {
			break
		}
		outside := uint(oneIf(column >= window))
		push := &table[oneIf(other.resource == d.resource)&1][row][column&(outside-1)|window*outside]
		fx, fy = fx+push[0], fy+push[1]
	}
	return fx, fy
}

func (g *generator) nudge(coordinate int, force float64) int {
	return max(0, min(coordinate+int(oneIf(force > 0))-int(oneIf(force < 0)), g.size-1))
}
