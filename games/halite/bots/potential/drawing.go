package potential

import (
	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/games/halite/bots/internal/kit"
)

func (b *bot) drawThinking() {
	const maskSteps, amountSteps = 32, 1
	sketch := kit.Sketch{Canvas: b.canvas, Grid: b.view.Grid}
	sketch.Heat("floor", b.masks.floored, amountSteps)
	sketch.Heat("richness", b.masks.richness, maskSteps)
	sketch.Heat("crowding", b.masks.crowding, maskSteps)
	sketch.Heat("enemies", b.masks.enemies, maskSteps)
	if b.site.scored {
		sketch.Heat("dropoff", b.site.scores, amountSteps)
	}
	for _, p := range b.pilots {
		pen := b.canvas.Layer("targets").Color([...]string{ramming: "red", building: "gold"}[p.errand])
		if p.errand == building {
			pen.Circle(kit.Point(p.target), 1)
		}
		if p.errand != returning && p.target != p.ship.Position {
			pen.Line(kit.Point(p.ship.Position), kit.Point(sketch.Beside(p.ship.Position, p.target)))
		}
	}
}

func (b *bot) drawRoute(route []halite.Position) {
	if b.canvas != nil {
		kit.Sketch{Canvas: b.canvas, Grid: b.view.Grid}.Route("paths", route)
	}
}
