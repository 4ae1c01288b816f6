package potential

import (
	"math"

	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/games/halite"
)

func (b *bot) drawThinking() {
	// Rounding keeps most cells the same from turn to turn, which makes a replay many times smaller.
	const maskSteps, amountSteps = 32, 1
	rounded := make([]float32, b.view.Cells())
	heat := func(layer string, values []float32, stepsPerUnit float64) {
		for i, value := range values {
			rounded[i] = float32(math.RoundToEven(float64(value)*stepsPerUnit) / stepsPerUnit)
		}
		b.canvas.Layer(layer).Heat(b.view.Width, rounded)
	}
	heat("floor", b.masks.floored, amountSteps)
	heat("richness", b.masks.richness, maskSteps)
	heat("crowding", b.masks.crowding, maskSteps)
	heat("enemies", b.masks.enemies, maskSteps)
	if b.site.scored {
		heat("dropoff", b.site.scores, amountSteps)
	}
	for _, p := range b.pilots {
		pen := b.canvas.Layer("targets").Color([...]string{ramming: "red", building: "gold"}[p.errand])
		if p.errand == building {
			pen.Circle(point(p.target), 1)
		}
		if p.errand != returning && p.target != p.ship.Position {
			// The line takes the short way, even if that leaves the map.
			offset := b.view.Offset(p.ship.Position, p.target)
			pen.Line(point(p.ship.Position), draw.At(p.ship.X+offset.X, p.ship.Y+offset.Y))
		}
	}
}

func (b *bot) drawRoute(route []halite.Position) {
	if b.canvas == nil || len(route) < 2 {
		return
	}
	at := route[0]
	points := append(make([]draw.Point, 0, len(route)), point(at))
	for i, cell := range route[1:] {
		step := b.view.Offset(route[i], cell)
		at = halite.Position{X: at.X + step.X, Y: at.Y + step.Y}
		points = append(points, point(at))
	}
	b.canvas.Layer("paths").Path(points...)
}

func point(p halite.Position) draw.Point { return draw.At(p.X, p.Y) }
