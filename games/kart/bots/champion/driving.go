package champion

import (
	"math"

	"github.com/scrim/scrim/games/kart"
)

func distance(a, b kart.Vec) float64 { return a.Sub(b).Len() }

// ramp goes from 0 at one value to 1 at another, and is flat outside them.
func ramp(value, zero, one float64) float64 {
	switch share := (value - zero) / (one - zero); {
	case share < 0:
		return 0
	case share < 1:
		return share
	}
	return 1
}

// advance plays one tick of a kart that nothing hits.
func advance(k *kart.Kart, target kart.Vec) {
	k.Drive(target)
	k.CountDown()
}

// ticksTo estimates a drive, with the time to turn round.
func ticksTo(k *kart.Kart, point kart.Vec) float64 {
	const uTurn = math.Pi / kart.TurnRate
	way := point.Sub(k.Pos)
	astern := (1 - way.Dot(k.Heading)/max(way.Len(), 1)) / 2
	return float64(k.Stunned) + way.Len()/kart.KartSpeed + float64(uTurn*astern*astern)
}

// straightOn returns the target of a kart that goes on as it is. One that is stunned is taken to drive off.
func straightOn(k *kart.Kart) kart.Vec {
	if !k.Moving && k.Stunned == 0 {
		return k.Pos
	}
	return k.Pos.Add(k.Heading.Scale(2 * kart.ArenaSize))
}

// attacking returns the target of a kart that comes for a point. Within range, it takes the shorter turn, since it can fire backwards.
func attacking(k *kart.Kart, prey kart.Vec) kart.Vec {
	if way := prey.Sub(k.Pos); way.Dot(k.Heading) < 0 && way.Dot(way) < kart.ShellRange*kart.ShellRange {
		return k.Pos.Sub(way).Clamped()
	}
	return prey
}

// swerving returns a target that makes a kart turn as hard as it can to a side, which is 1 or -1.
func swerving(k *kart.Kart, side float64) kart.Vec {
	aside := kart.Vec{X: -k.Heading.Y, Y: k.Heading.X}.Scale(side * kart.ShellRange)
	return k.Pos.Add(aside).Clamped()
}
