package champion

import (
	"math"

	"github.com/scrim/scrim/games/kart"
)

// route is two legs. The second begins at a tick, or sooner if the kart gets to the end of the first.
type route struct {
	legs   [2]leg
	turnAt int
}

// leg is a drive to a point, or a halt.
type leg struct {
	to   kart.Vec
	halt bool
}

// target returns where a kart on the route is to drive in a tick, and moves on to the second leg if that is due.
func (r *route) target(k *kart.Kart, tick int) kart.Vec {
	if way := r.legs[0].to.Sub(k.Pos); tick >= r.turnAt || !r.legs[0].halt && way.Dot(way) <= kart.PickupRadius*kart.PickupRadius {
		r.legs[0] = r.legs[1]
	}
	if r.legs[0].halt {
		return k.Pos
	}
	return r.legs[0].to
}

// search goes on with the route of the last tick, unless a new one is better.
func (b *bot) search() outlook {
	b.route.turnAt--
	best := b.judge(b.route)
	try := func(r route) {
		if o := b.judge(r); o.value > best.value {
			b.route, best = r, o
		}
	}
	for range b.tries {
		try(b.vary(b.route))
	}
	// With a shell on its way there is no time for luck: it tries each turn, with a halt after every tick of it.
	if me := &b.view.Me; best.struck || best.mustParry {
		for _, to := range [...]kart.Vec{swerving(me, 1), swerving(me, -1), me.Pos.Add(me.Heading.Scale(kart.ShellRange)).Clamped()} {
			for turnAt := range kart.ShellLife + 1 {
				try(route{legs: [2]leg{{to: to}, {halt: true}}, turnAt: turnAt})
			}
		}
	}
	return best
}

// vary replaces one leg of a route, or both.
func (b *bot) vary(r route) route {
	me := b.view.Me.Pos
	switch b.dice.IntN(3) {
	case 0:
		r.legs[0], r.turnAt = b.newLeg(me), 1+b.dice.IntN(2*horizon)
		r.legs[1] = b.newLeg(r.legs[0].to)
	case 1:
		r.legs[0], r.turnAt = b.newLeg(me), 1+b.dice.IntN(horizon)
	default:
		r.legs[1], r.turnAt = b.newLeg(r.legs[0].to), 1+b.dice.IntN(2*horizon)
	}
	return r
}

// newLeg mostly leads to a box near a point, or in any direction.
func (b *bot) newLeg(from kart.Vec) leg {
	switch kind := b.dice.IntN(16); {
	case kind == 0:
		return leg{to: from, halt: true}
	case kind < 7 && len(b.prizes) > 0:
		nearest := b.prizes[b.dice.IntN(len(b.prizes))].at
		for range 3 {
			if box := b.prizes[b.dice.IntN(len(b.prizes))].at; box != from && distance(box, from) < distance(nearest, from) {
				nearest = box
			}
		}
		return leg{to: nearest}
	}
	return leg{to: b.view.Me.Pos.Add(kart.Heading(2 * math.Pi * b.dice.Float64()).Scale(1.5 * horizon)).Clamped()}
}
