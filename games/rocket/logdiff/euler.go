package logdiff

import (
	"iter"

	"github.com/scrim/scrim/games/rocket/frame"
	"github.com/scrim/scrim/games/rocket/physics"
)

// Euler says what a rotation with the keys x, y and z holds, on which loggers disagree.
type Euler string

// The readings. All are in degrees.
const (
	// EulerAuto finds the reading from the log.
	EulerAuto Euler = "auto"
	// EulerGame is the game's pitch, yaw and roll.
	EulerGame Euler = "game"
	// EulerNegated is each of those negated, from 0 to 360.
	EulerNegated Euler = "negated"
	// EulerUnity is as in scenarios.
	EulerUnity Euler = "unity"
)

func (o *logObject) degrees(euler Euler) frame.Degrees {
	rotation := orZero(o.Physics.Rotation)
	switch r := rotation.XYZ; {
	case r == frame.XYZ{}:
		return rotation.Degrees
	case euler == EulerUnity:
		return r.Unity()
	case euler == EulerNegated:
		return frame.Degrees{Pitch: -r.X, Yaw: -r.Y, Roll: -r.Z}
	default:
		return frame.Degrees{Pitch: r.X, Yaw: r.Y, Roll: r.Z}
	}
}

// objects yields every car and ball of every frame, with a number that is the same for it in each frame.
func (f *logFile) objects() iter.Seq2[int, *logObject] {
	return func(yield func(int, *logObject) bool) {
		for _, each := range f.Frames {
			for i := range each.Cars {
				if !yield(i, &each.Cars[i]) {
					return
				}
			}
			if each.Ball != nil && !yield(-1, each.Ball) {
				return
			}
		}
	}
}

func (f *logFile) hasEuler() bool {
	for _, o := range f.objects() {
		if orZero(o.Physics.Rotation).XYZ != (frame.XYZ{}) {
			return true
		}
	}
	return false
}

// guessEuler goes by the marks of each logger, unless with another reading things clearly turn more as their angular velocities say.
func (f *logFile) guessEuler() Euler {
	const halfTurn, clearly, noise = 180.01, 1.25, 0.01
	best := EulerGame
	for _, o := range f.objects() {
		if r := orZero(o.Physics.Rotation); max(r.X, r.Y, r.Z) > halfTurn {
			best = EulerNegated
		}
	}
	if f.Name != nil {
		best = EulerUnity
	}
	most := f.agreement(best)
	for _, euler := range []Euler{EulerGame, EulerNegated, EulerUnity} {
		if agreement := f.agreement(euler); agreement > max(clearly*most, noise) {
			best, most = euler, agreement
		}
	}
	return best
}

// agreement adds up how far things turn, from frame to frame, the way that they spin.
func (f *logFile) agreement(euler Euler) (sum float64) {
	previous := map[int]physics.Axes{}
	for number, o := range f.objects() {
		body := (&frame.Physics{Rotation: o.degrees(euler), Spin: orZero(o.Physics.Spin)}).Body()
		from, to := previous[number], body.Rot.Axes()
		sum += from.Forward.Cross(to.Forward).Add(from.Right.Cross(to.Right)).Add(from.Up.Cross(to.Up)).Dot(body.Spin)
		previous[number] = to
	}
	return sum
}
