package physics

// The pace and pull of the world.
const (
	TicksPerSecond = 120
	Gravity        = 650.0

	dt = 1.0 / TicksPerSecond
)

// Body is where a car or the ball is, and how it moves.
type Body struct {
	Pos Vec
	Vel Vec
	// Spin is the angular velocity about the world's axes.
	Spin Vec
	Rot  Rotation
}

// move lets a tick pass.
func (b *Body) move() {
	b.Pos = b.Pos.Along(b.Vel, dt)
	if b.Spin != (Vec{}) {
		b.Rot = b.Rot.turned(b.Spin.Scale(dt))
	}
}

// finish caps the speeds, and rounds the state as the game does. The game
// feeds the rounded values to the next tick, so a car's course depends on them.
func (b *Body) finish(topSpeed, topSpin float64) {
	b.Vel.limit(topSpeed)
	b.Spin.limit(topSpin)
	b.Pos = Vec{hundredths(b.Pos.X), hundredths(b.Pos.Y), hundredths(b.Pos.Z)}
	b.Vel = Vec{cut(b.Vel.X * 1e2), cut(b.Vel.Y * 1e2), cut(b.Vel.Z * 1e2)}.Scale(VelStep)
	b.Spin = Vec{cut(b.Spin.X * 1e4), cut(b.Spin.Y * 1e4), cut(b.Spin.Z * 1e4)}.Scale(SpinStep)
}

// After a tick, each component of a body is a whole number times its step.
const (
	PosStep  = 0.01
	VelStep  = 0.001
	SpinStep = 0.00001
)

func hundredths(x float64) float64 {
	// A sum of this size has no bits left for a fraction.
	const whole = 3 << 51
	return float64((float64(x*100) + whole - whole) * PosStep)
}

// cut drops the fraction of x, and returns it in tenths, one further from zero unless it is zero.
func cut(x float64) float64 {
	n := int64(x)
	return float64(10*n + n>>63 - (-n)>>63)
}
