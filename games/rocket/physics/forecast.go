package physics

// Forecast predicts the ball as if no car touched it. Until one does, it is
// exact. The zero value is ready to use.
type Forecast struct {
	// path[i] is the ball at tick first + i.
	path  []Ball
	first int
}

// Update returns the ball from a tick on: element 0 is the ball given, and
// element n the ball n ticks later. The slice is valid until the next call.
// While the ball keeps to the last prediction, only the new end is worked out.
func (f *Forecast) Update(ball Ball, tick, ticksAhead int) []Ball {
	passed := tick - f.first
	if passed < 0 || passed >= len(f.path) || !f.path[passed].movesAs(&ball) {
		f.path, f.first, passed = append(f.path[:0], ball), tick, 0
	} else if passed > ticksAhead {
		f.path, f.first, passed = append(f.path[:0], f.path[passed:]...), tick, 0
	}
	for next := f.path[len(f.path)-1]; len(f.path) <= passed+ticksAhead; f.path = append(f.path, next) {
		next.Step()
	}
	return f.path[passed : passed+ticksAhead+1]
}

func (b *Ball) movesAs(other *Ball) bool {
	return b.Pos == other.Pos && b.Vel == other.Vel && b.Spin == other.Spin
}

// Scorer returns the team for which the ball is over a goal line, if it is.
func (b *Ball) Scorer() (team Team, scored bool) {
	if b.Pos.Y < 0 {
		return Orange, b.Pos.Y < -GoalLine
	}
	return Blue, b.Pos.Y > GoalLine
}
