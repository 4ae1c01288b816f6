package bots

import (
	"math"

	"github.com/scrim/scrim/games/rocket"
	"github.com/scrim/scrim/games/rocket/physics"
)

var pads = physics.Pads()

// position drives a car that has no strike: behind the ball if that will be its to hit, and else between ball and goal.
func (c *champion) position(view *rocket.View, path []physics.Ball, r race, goes bool) physics.Input {
	const behind, passing, arrived, keeperOut, braking = 900, 450, 250, 250, 2.2
	me := view.Me()
	home := goalOf(me.Team).Along(vec{Y: me.Team.Attack()}, keeperOut)
	ticks, gap := min(r.theirs, r.mine), c.shadowGap*float64(1+r.ahead)
	if goes {
		ticks, gap = r.mine, behind
	}
	if r.goal > 0 {
		ticks, gap = min(r.mine, r.goal), behind/4
	}
	ball := path[min(ticks, len(path)-1)].Pos.Flat()
	back := home.Sub(ball)
	target := ball.Along(back.Unit(), min(gap, back.Len()))
	// On the way home it must not run the ball into its own goal.
	if way, toBall := target.Sub(me.Pos).Flat(), view.Ball.Pos.Sub(me.Pos).Flat(); way.Y*me.Team.Attack() < 0 && toBall.Dot(way) > 0 && toBall.Len() < way.Len() {
		if aside := way.Unit().Cross(toBall).Z; math.Abs(aside) < passing {
			target = view.Ball.Pos.Flat().Along(vec{X: -way.Y, Y: way.X}.Unit(), -math.Copysign(passing, aside))
		}
	}
	speed := float64(braking * target.Sub(me.Pos).Flat().Len())
	if pad, found := c.padOnTheWay(view, target); found && r.goal == 0 {
		target, speed = pad, physics.CarTopSpeed
	} else if speed < braking*arrived {
		// It creeps round to face the ball.
		target, speed = ball, arrived
	}
	c.canvas.Layer("position").Line(point(me.Pos), point(target))
	return driveTo(me, target, speed)
}

// padOnTheWay returns the pad whose boost is most worth the detour, if any is.
func (c *champion) padOnTheWay(view *rocket.View, target vec) (best vec, found bool) {
	const smallRefill, turning, cruising = 12, 500, 1400
	me := view.Me()
	if me.Boost >= c.thirst {
		return vec{}, false
	}
	most, direct := 0.0, target.Sub(me.Pos).Flat().Len()
	for i := range pads {
		way, refill := pads[i].Pos.Sub(me.Pos).Flat(), float64(smallRefill)
		if pads[i].Large {
			refill = physics.FullTank - me.Boost
		}
		distance := way.Len()
		detour := distance + target.Sub(pads[i].Pos).Flat().Len() - direct + float64(turning*(1-way.Dot(me.Forward)/(distance+1)))
		if gain := float64(c.detour*refill) - detour; gain > most && float64(view.PadWaits[i]) <= distance*second/cruising {
			best, most, found = pads[i].Pos.Flat(), gain, true
		}
	}
	return best, found
}
