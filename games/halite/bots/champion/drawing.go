package champion

import (
	"fmt"

	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/games/halite/bots/internal/kit"
)

func (b *bot) drawThinking() {
	sketch := kit.Sketch{Canvas: b.canvas, Grid: b.view.Grid}
	b.drawFields(sketch)
	for i := range b.pilots {
		b.drawPlan(sketch, &b.pilots[i])
	}
	for i := range b.forecast.guesses {
		b.drawGuess(sketch, &b.forecast.guesses[i].ship)
	}
	b.canvas.Layer("economy").Note(fmt.Sprintf("A turn is worth %.0f, and a ship %.0f", b.income, b.shipWorth))
}

func (b *bot) drawFields(sketch kit.Sketch) {
	const amountSteps, shareSteps = 0.1, 8
	worth, share := make([]float32, b.view.Cells()), make([]float32, b.view.Cells())
	for i, l := range b.appraisal.lodes {
		worth[i], share[i] = max(0, l.now), control(b.survey.friends[i], b.survey.foes[i])
	}
	sketch.Heat("worth", worth, amountSteps)
	sketch.Heat("control", share, shareSteps)
	if b.site.cell != nowhere {
		sketch.Heat("sites", b.site.scores, amountSteps)
		b.canvas.Layer("dropoff").Color("gold").Circle(kit.Point(b.atlas.places[b.site.cell]), 1)
	}
}

func (b *bot) drawPlan(sketch kit.Sketch, p *pilot) {
	route := []halite.Position{p.ship.Position}
	switch {
	case p.errand == returning || p.errand == finishing:
		for cell := p.cell; b.homeward.cost[cell] > 0; {
			for _, to := range b.atlas.next[cell] {
				if b.homeward.cost[to] < b.homeward.cost[cell] {
					cell = to
				}
			}
			route = append(route, b.atlas.places[cell])
		}
		sketch.Route("paths", route)
	case p.errand == mining && p.target != p.cell:
		sketch.Route("targets", append(route, b.atlas.places[p.target]))
	}
}

// drawGuess rings the cells that an enemy may be on next, larger the likelier.
func (b *bot) drawGuess(sketch kit.Sketch, enemy *halite.Ship) {
	const worthShowing = 0.1
	cell := b.atlas.cell(enemy.Position)
	for d, chance := range b.forecast.odds[cell] {
		if chance >= worthShowing {
			sketch.Canvas.Layer("forecast").Color("red").Circle(kit.Point(b.atlas.places[b.atlas.next[cell][d]]), float64(chance)/2)
		}
	}
}
