package champion

import (
	"cmp"
	"strconv"

	"github.com/scrim/scrim/draw"
)

var taskColors = [...]string{resting: "silver", building: "white", delivering: "orange", stoking: "tomato"}

func (b *bot) drawLayers() {
	b.drawHeat("price", func(c *cell) int { return c.yield.cost / max(c.yield.items, 1) })
	b.drawHeat("guard", func(c *cell) int { return c.guard })
	for at := range b.cells {
		if b.cells[at].lane && b.keepsLanes(b.turn) {
			b.canvas.Layer("lanes").Color("aqua").Cell(b.point(at))
		}
	}
	for i := range b.towns {
		if t := &b.towns[i]; t.needs[0].fuel > 0 {
			b.canvas.Layer("needs").Color("yellow").Text(b.point(t.tiles[0]), strconv.Itoa(t.needs[0].fuel))
		}
	}
	for _, w := range b.workers {
		b.drawErrand(w)
	}
}

// drawHeat draws a worth for each cell, in wood.
func (b *bot) drawHeat(layer string, worth func(*cell) int) {
	size := b.view.Size()
	values := make([]float32, size*size)
	for i := range values {
		values[i] = float32(worth(&b.cells[b.index(b.view.At(i))])) / cents
	}
	b.canvas.Layer(layer).Heat(size, values)
}

// drawErrand draws a line to where a worker loads and on to its task, which gets a ring.
func (b *bot) drawErrand(w *worker) {
	e := &w.errand
	if e.at == 0 || e.task == resting && e.at == w.at {
		return
	}
	pen, points := b.canvas.Layer("errands").Color(taskColors[e.task]), []draw.Point{b.point(w.at)}
	if loading := cmp.Or(e.mine, e.supplier); loading != 0 {
		points = append(points, b.point(loading))
	}
	const radius = 0.4
	pen.Path(append(points, b.point(e.at))...)
	pen.Circle(b.point(e.at), radius)
}

func (b *bot) point(at int) draw.Point {
	p := b.position(at)
	return draw.At(p.X, p.Y)
}
