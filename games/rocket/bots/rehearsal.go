package bots

import (
	"math"

	"github.com/scrim/scrim/games/rocket"
	"github.com/scrim/scrim/games/rocket/physics"
)

// outcome is how a strike went when it was played on the engine.
type outcome struct {
	hits bool
	tick int
	// worth is of the ball's flight afterwards: 1 for a goal that nobody can stop, and about 0 for nothing gained.
	worth float64
}

// rehearse plays a strike with the car and the ball alone. If trail is set, it gets the ball's flight after the hit.
func (c *champion) rehearse(view *rocket.View, s *strike, trail *[]physics.Ball) outcome {
	const followThrough, overdue, touching = 8, 10, 300
	w := c.model.World
	car, hit := &w.Cars()[0], 0
	for end := s.tick + overdue; w.Tick < end; {
		seen := rocket.CarOf(car)
		if away := s.ball.Sub(car.Pos).Len(); hit == 0 && away > touching+physics.CarTopSpeed*float64(end-w.Tick)/second {
			return outcome{}
		}
		car.Hold(s.input(&seen, w.Tick, view.TurnTicks))
		for range view.TurnTicks {
			if w.Step(); hit == 0 && car.LastHit() == w.Tick {
				hit, end = w.Tick, w.Tick+followThrough
			}
			if _, scored := w.Ball.Scorer(); scored && hit == 0 {
				return outcome{}
			}
		}
	}
	if hit == 0 {
		return outcome{}
	}
	return outcome{hits: true, tick: hit, worth: c.worthOf(view, w.Ball, w.Tick-view.Tick, trail)}
}

// worthOf follows a ball that is hit after some ticks.
func (c *champion) worthOf(view *rocket.View, ball physics.Ball, wait int, trail *[]physics.Ball) float64 {
	const flight, stride, ownGoal = 5 * second / 2, 6, -3
	team, ground, blocked := view.Me().Team, 0.0, false
	for tick := stride; tick <= flight; tick += stride {
		for range stride {
			if ball.Step(); trail != nil {
				*trail = append(*trail, ball)
			}
		}
		switch scorer, scored := ball.Scorer(); {
		case scored && scorer != team:
			return ownGoal + float64(tick)/flight
		case scored && blocked:
			return c.blockedShot - c.slowShot*float64(tick)/flight
		case scored:
			return 1 - c.slowShot*float64(tick)/flight
		}
		blocked = blocked || c.canBlock(view, ball.Pos, wait, tick)
		ground += float64(c.groundWorth(team, ball.Pos) * stride / flight)
	}
	if blocked {
		ground -= c.givenAway
	}
	return ground
}

// groundWorth is higher the nearer the ball is to the other goal, and the farther from its own.
func (c *champion) groundWorth(team physics.Team, ball vec) float64 {
	const mouth = 3000
	fromOwn, fromTheirs := ball.Sub(goalOf(team)).Flat().Len(), ball.Sub(goalOf(team.Other())).Flat().Len()
	return c.ground*(fromOwn-fromTheirs)/(2*physics.GoalLine) - c.danger*max(0, mouth-fromOwn)/mouth
}

// canBlock guesses whether an opponent gets to a ball that has flown for some ticks, after a wait for the hit.
func (c *champion) canBlock(view *rocket.View, ball vec, wait, flown int) bool {
	const body, foresight = 190, second / 2
	for i := range view.Cars {
		if other := &view.Cars[i]; other.Team != view.Me().Team && !other.Demolished && ball.Z < jumpingReach {
			there := other.Pos.Along(other.Vel, float64(min(wait+flown, foresight))/second)
			if ball.Sub(there).Flat().Len() < body+c.blockSpeed*float64(flown)/second {
				return true
			}
		}
	}
	return false
}

// earliest guesses the first tick of a path on which a car can reach the ball, if that is below a height.
func earliest(car *rocket.Car, path []physics.Ball, height float64) int {
	const stride, touching, turnTicks, cruising, pickUp = 4, 160, 0.55 * second, 1400, 1100
	top, speed := float64(cruising), car.Vel.Len()
	if car.Boost > 0 {
		top = min(max(cruising, speed)+float64(car.Boost*physics.BoostAcceleration/physics.BoostPerSecond), physics.CarTopSpeed)
	}
	for tick := 0; tick < len(path) && !car.Demolished; tick += stride {
		way := path[tick].Pos.Sub(car.Pos).Flat()
		distance := way.Len()
		if path[tick].Pos.Z > height || distance-touching > physics.CarTopSpeed*float64(tick)/second {
			continue
		}
		// The time goes first on turning, and then on speeding up evenly.
		along := way.Dot(car.Forward) / (distance + 1)
		time := max(0, float64(tick)-float64(turnTicks*(1-along))) / second
		from := math.Max(0, way.Dot(car.Vel)/(distance+1))
		rising := max(0, min(time, (top-from)/pickUp))
		if distance-touching <= float64(from*time)+float64(pickUp*rising*(time-float64(rising/2))) {
			return tick
		}
	}
	return len(path)
}
