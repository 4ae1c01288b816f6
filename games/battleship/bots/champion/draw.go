package champion

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/scrim/scrim/draw"
)

func (b *bot) draw(shot int) {
	point := func(cell int) draw.Point { return draw.At(b.cell(cell).X, b.cell(cell).Y) }
	chances := make([]float32, len(b.chance))
	for cell, chance := range b.chance {
		chances[cell] = float32(math.Round(1000*min(chance, 1)) / 1000)
	}
	b.canvas.Layer("probability").Heat(b.size, chances)

	sweep := b.canvas.Layer("sweep")
	for i, cell := range b.sweep {
		sweep.Text(point(cell), strconv.Itoa(i+1))
	}
	sweep.Circle(point(shot), 0.45)

	pen, likeliest, layouts := b.canvas.Layer("story"), slices.MinFunc(b.stories, heavierFirst), totalWeight(b.stories)
	for _, id := range likeliest.ships {
		ship := b.berths[id]
		pen.Line(point(int(ship.first)), point(int(ship.end-ship.step)))
	}
	pen.Note(fmt.Sprintf("About %.3g layouts, %.0f%% of them in the likeliest story of %d", layouts, 100*likeliest.weight/layouts, len(b.stories)))
}
