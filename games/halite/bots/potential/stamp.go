package potential

import (
	"math"

	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/internal/portable"
)

// blurPeak is the centre of a blur. Stamps are integers, so that what one adds another can take away exactly.
const blurPeak = 256

// stamp is a square of weights, to be added to a map around a cell.
type stamp struct {
	radius  int
	weights []int32
	total   int32
}

func newStamp(radius int, weight func(dx, dy int) int32) stamp {
	s := stamp{radius: radius}
	for dy := -radius; dy <= radius; dy++ {
		for dx := -radius; dx <= radius; dx++ {
			s.weights = append(s.weights, weight(dx, dy))
			s.total += weight(dx, dy)
		}
	}
	return s
}

func diamond(radius int) stamp {
	return newStamp(radius, func(dx, dy int) int32 {
		if max(dx, -dx)+max(dy, -dy) <= radius {
			return 1
		}
		return 0
	})
}

func gaussian(deviation float32) stamp {
	variance := float64(deviation) * float64(deviation)
	return newStamp(int(math.Ceil(2*float64(deviation))), func(dx, dy int) int32 {
		return int32(math.Round(blurPeak * portable.Exp(-float64(dx*dx+dy*dy)/(2*variance))))
	})
}

// press adds the stamp, times factor, around a cell.
func (s *stamp) press(sums []int32, grid halite.Grid, at halite.Position, factor int32) {
	side := 2*s.radius + 1
	corner := grid.Wrap(halite.Position{X: at.X - s.radius, Y: at.Y - s.radius})
	for dy, y := 0, corner.Y; dy < side; dy, y = dy+1, y+1 {
		if y == grid.Height {
			y = 0
		}
		row := sums[y*grid.Width:][:grid.Width]
		// Each pass ends at the edge of the map, and the next starts from the other side.
		for weights, cells := s.weights[dy*side:][:side], row[corner.X:]; len(weights) > 0; cells = row {
			cells = cells[:min(len(cells), len(weights))]
			for i, weight := range weights[:len(cells)] {
				cells[i] += factor * weight
			}
			weights = weights[len(cells):]
		}
	}
}
