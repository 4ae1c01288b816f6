package champion

import (
	"fmt"
	"math"

	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/games/kart"
)

func point(v kart.Vec) draw.Point {
	return draw.Point{math.Round(v.X*10) / 10, math.Round(v.Y*10) / 10}
}

func drawPath(pen draw.Pen, at func(tick int) kart.Vec) {
	var points []draw.Point
	for tick := 0; tick < horizon; tick += 2 {
		points = append(points, point(at(tick)))
	}
	pen.Path(points...)
}

func (b *bot) draw(order kart.Order) {
	// Judging the route again leaves its trail.
	outlook, me := b.judge(b.route), &b.view.Me
	pen := b.canvas.Layer("route")
	drawPath(pen, func(tick int) kart.Vec { return b.trail[tick].Pos })
	pen.Note(fmt.Sprintf("The route scores %+.2f", outlook.value))
	for i := range b.rivals {
		r := &b.rivals[i]
		path := &r.ownWay
		if r.focus > 0.5 {
			b.chase(r)
			path = &b.chased
		}
		drawPath(b.canvas.Layer("forecast").Color("gray"), func(tick int) kart.Vec { return path[tick].Pos })
		if r.Shells > 0 {
			b.drawDanger(r)
		}
		if r.ID == order.FireAt {
			b.canvas.Layer("shot").Line(point(me.Pos), point(r.Pos))
		}
	}
	for _, shell := range b.view.Shells {
		if shell.ID == order.FireAt {
			b.canvas.Layer("shot").Line(point(me.Pos), point(shell.Pos))
		}
	}
}

// drawDanger outlines, ahead of an enemy and behind it, where the own kart expects not to escape its shell.
func (b *bot) drawDanger(r *rival) {
	const segments = 6
	way := b.view.Me.Pos.Sub(r.Pos)
	reach := b.margin + sureReach(b.view.Me.Heading.Dot(way)/max(way.Len(), 1))
	opening := kart.Vec{X: sureAim, Y: math.Sqrt(1 - sureAim*sureAim)}.Angle()
	for _, facing := range [...]float64{r.Direction, r.Direction + math.Pi} {
		outline := []draw.Point{point(r.Pos)}
		for i := -segments / 2; i <= segments/2; i++ {
			outline = append(outline, point(r.Pos.Add(kart.Heading(facing+2*opening*float64(i)/segments).Scale(reach))))
		}
		b.canvas.Layer("danger").Color("red").Path(append(outline, point(r.Pos))...)
	}
}
