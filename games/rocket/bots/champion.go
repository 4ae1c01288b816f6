package bots

import (
	"fmt"
	"math/rand/v2"

	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/rocket"
	"github.com/scrim/scrim/games/rocket/physics"
)

// horizon is how far ahead the ball is predicted, and farthest how far ahead a strike is rehearsed.
const horizon, farthest = 4 * second, 5 * second / 2

type tuning struct {
	rehearsals, burst                              int
	haste, late, margin                            float64
	ground, danger                                 float64
	slowShot, blockedShot, blockSpeed, givenAway   float64
	shadowGap, thirst, detour, least, wrongSideLag float64
}

type champion struct {
	tuning
	dice   *rand.Rand
	model  rocket.Model
	canvas *draw.Canvas

	plan    strike
	planned outcome
	// credit is the rehearsals saved up, in ticks' worth.
	credit int
}

// Champion returns a bot that rehearses ways to hit the ball on the engine, and plays the best that it has found.
func Champion(setup game.Setup) rocket.Bot {
	p := setup.Params
	return &champion{dice: rand.New(rand.NewPCG(setup.Seed, 0)), tuning: tuning{
		rehearsals:   p.Int("rehearsals", 45, 5, 300, "strikes tried in a second"),
		burst:        p.Int("burst", 40, 1, 200, "the most that are saved up for when there is no plan"),
		haste:        p.Float("haste", 0.45, 0, 1.5, "what a second's wait costs, in goals"),
		late:         p.Float("late", 0.5, 0, 4, "what it costs to be a second later than an opponent"),
		margin:       p.Float("margin", 0.8, -0.3, 2, "seconds by which it may be later than an opponent and still go"),
		ground:       p.Float("ground", 0.35, 0, 1, "the worth of the ball's being at the other goal"),
		danger:       p.Float("danger", 0.6, 0, 2, "the cost of its being at its own"),
		slowShot:     p.Float("slow_shot", 0.35, 0, 0.8, "how much less a slow shot is worth"),
		blockedShot:  p.Float("blocked_shot", 0.7, 0.2, 1, "the worth of a shot that an opponent can reach"),
		blockSpeed:   p.Float("block_speed", 500, 0, 1500, "how fast it expects an opponent to move across a shot"),
		givenAway:    p.Float("given_away", 0.08, 0, 0.5, "the cost of any other hit that an opponent can reach"),
		least:        p.Float("least", -0.7, -2, 0.5, "the least worth of a strike that it plays, unless that is a save"),
		shadowGap:    p.Float("shadow_gap", 2500, 500, 4000, "how far towards its goal from the ball it waits"),
		thirst:       p.Float("thirst", 60, 0, 100, "the boost below which it goes by way of pads"),
		detour:       p.Float("detour", 12, 0, 40, "how far out of its way it goes for a unit of boost"),
		wrongSideLag: p.Float("wrong_side", 1, 0, 3, "seconds added to a teammate who is beyond the ball, in choosing who goes"),
	}}
}

func (c *champion) SetCanvas(canvas *draw.Canvas) { c.canvas = canvas }

// race is who gets to the ball when, in ticks from now.
type race struct {
	mine, theirs int
	// ahead counts the teammates who have a better claim to it.
	ahead int
	// goal is when the ball goes into the bot's own goal if nobody touches it, or 0.
	goal int
}

func (c *champion) Act(view *rocket.View) physics.Input {
	expected := c.model.See(view)
	if view.Me().Demolished {
		c.planned = outcome{}
		return physics.Input{}
	}
	path := view.Predict(horizon)
	r := c.race(view, path)
	if c.plan.tick < view.Tick-second/8 || c.planned.tick <= view.Tick {
		c.planned = outcome{}
	} else if !expected {
		c.planned = c.rehearse(view, &c.plan, nil)
	}
	c.credit = min(c.credit+c.rehearsals*view.TurnTicks, c.burst*second)
	if view.Tick == 0 {
		c.credit = c.burst * second
	}
	goes := r.goal > 0 || r.ahead == 0 && float64(r.mine-r.theirs) < c.margin*second
	if goes && r.mine < farthest {
		c.search(view, path, r)
	}
	var input physics.Input
	switch airborne := !view.Me().OnWheels; {
	case c.planned.hits && (goes || airborne) && (c.planned.worth > c.least || r.goal > 0):
		input = c.plan.input(view.Me(), view.Tick, view.TurnTicks)
		c.drawStrike(view)
	case airborne:
		input = land(view.Me(), view.Me().Vel, view.Tick/view.TurnTicks)
	default:
		input = c.position(view, path, r, goes)
	}
	if c.canvas != nil {
		drawPath(c.canvas.Layer("prediction"), path[:farthest])
		c.canvas.Layer("race").Note(fmt.Sprintf("to the ball: %.1f s, the opponent %.1f s", float64(r.mine)/second, float64(r.theirs)/second))
	}
	return c.model.Answer(input, view.TurnTicks)
}

func (c *champion) race(view *rocket.View, path []physics.Ball) race {
	me := view.Me()
	r := race{mine: earliest(me, path, highestReach), theirs: 2 * len(path)}
	claim := func(car *rocket.Car, ticks int) float64 {
		if (car.Pos.Y-view.Ball.Pos.Y)*me.Team.Attack() > 0 {
			return float64(ticks) + float64(c.wrongSideLag*second)
		}
		return float64(ticks)
	}
	for i := range view.Cars {
		if other := &view.Cars[i]; other.Team != me.Team {
			r.theirs = min(r.theirs, earliest(other, path, jumpingReach))
		} else if i != view.Index {
			if lead := claim(me, r.mine) - claim(other, earliest(other, path, highestReach)); lead > 0 || lead == 0 && i < view.Index {
				r.ahead++
			}
		}
	}
	for tick := 0; tick < len(path); tick += 4 {
		if scorer, scored := path[tick].Scorer(); scored {
			if scorer != me.Team {
				r.goal = max(tick, 1)
			}
			break
		}
	}
	return r
}

// search spends rehearsals on new strikes, and on variations of the plan, and keeps the best.
func (c *champion) search(view *rocket.View, path []physics.Ball, r race) {
	value := func(o outcome) float64 {
		wait := float64(o.tick - view.Tick)
		return o.worth - (float64(c.haste*wait)+float64(c.late*max(0, wait-float64(r.theirs))))/second
	}
	// With a plan that will do, it only spends what it earns.
	for spent := 0; c.credit >= second; spent += second {
		settled := c.planned.hits && c.planned.worth > c.least
		if settled && spent >= c.rehearsals*view.TurnTicks {
			return
		}
		c.credit -= second
		var candidate strike
		if c.planned.hits && c.dice.IntN(3) > 0 && settled {
			candidate = c.plan.varied(c.dice, path, view.Tick)
		} else if ticks, found := c.meeting(path, r); found {
			candidate = newStrike(c.dice, view.Me(), path[ticks].Pos, view.Tick+ticks)
		} else {
			continue
		}
		if o := c.rehearse(view, &candidate, nil); o.hits && (!c.planned.hits || value(o) > value(c.planned)) {
			c.plan, c.planned = candidate, o
		}
	}
}

// meeting picks a tick on which to meet the ball, most often soon after the earliest.
func (c *champion) meeting(path []physics.Ball, r race) (ticks int, found bool) {
	first, last := max(0, r.mine-second/12), farthest
	if r.goal > 0 {
		first, last = min(first, r.goal*2/3), min(last, r.goal)
	}
	window := min(last-first, second*3/2) + 1
	ticks = first + min(c.dice.IntN(window), c.dice.IntN(window))
	for ticks <= last && path[ticks].Pos.Z > highestReach {
		ticks++
	}
	return ticks, ticks <= last
}

func (c *champion) drawStrike(view *rocket.View) {
	if c.canvas == nil {
		return
	}
	pen, flight := c.canvas.Layer("strike"), []physics.Ball{{Body: physics.Body{Pos: c.plan.ball}}}
	c.rehearse(view, &c.plan, &flight)
	pen.Line(point(view.Me().Pos), point(c.plan.stand))
	pen.Circle(point(c.plan.ball), 2*physics.BallRadius)
	drawPath(pen.Color("crimson"), flight)
	pen.Note(fmt.Sprintf("%s in %.1f s, worth %.2f", [...]string{"roll", "jump", "dodge", "double jump"}[c.plan.finish], float64(c.planned.tick-view.Tick)/second, c.planned.worth))
}
