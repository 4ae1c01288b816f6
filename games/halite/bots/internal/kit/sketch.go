package kit

import (
	"math"

	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/games/halite"
)

// Sketch draws on a torus.
type Sketch struct {
	Canvas *draw.Canvas
	Grid   halite.Grid
}

// Point returns the centre of a cell.
func Point(p halite.Position) draw.Point { return draw.At(p.X, p.Y) }

// Heat draws a value for each cell. Rounding keeps most cells the same from
// turn to turn, which makes a replay many times smaller.
func (s Sketch) Heat(layer string, values []float32, stepsPerUnit float64) {
	rounded := make([]float32, len(values))
	for i, value := range values {
		rounded[i] = float32(math.RoundToEven(float64(value)*stepsPerUnit) / stepsPerUnit)
	}
	s.Canvas.Layer(layer).Heat(s.Grid.Width, rounded)
}

// Beside returns the image of a cell that is nearest to from, even if that is off the map.
func (s Sketch) Beside(from, cell halite.Position) halite.Position {
	offset := s.Grid.Offset(s.Grid.Wrap(from), cell)
	return halite.Position{X: from.X + offset.X, Y: from.Y + offset.Y}
}

// Route joins cells, if there are two or more.
func (s Sketch) Route(layer string, route []halite.Position) {
	if len(route) < 2 {
		return
	}
	at, points := route[0], make([]draw.Point, len(route))
	for i, cell := range route {
		at = s.Beside(at, cell)
		points[i] = Point(at)
	}
	s.Canvas.Layer(layer).Path(points...)
}
