package logdiff

import (
	"math"
	"slices"

	"github.com/scrim/scrim/games/rocket/frame"
	"github.com/scrim/scrim/games/rocket/physics"
)

// setTicks gives each frame its tick, and drops those that repeat one.
func (l *Log) setTicks(times []float64) {
	l.Ticks = make([]int, len(times))
	for i, time := range times {
		l.Ticks[i] = frame.Tick(time)
	}
	between := slices.ContainsFunc(times, betweenTicks)
	otherRate := between && !betweenTicks(times[0]) && steady(times)
	if otherRate {
		l.Notes = append(l.Notes, "its step is not a whole number of ticks, so only the frames that fall on a tick are used")
	} else if between {
		l.retime(times)
		l.Notes = append(l.Notes, "its times are a computer's clock, so its ticks are checked against its motion")
	}
	keep, last := make([]bool, len(times)), math.MinInt
	for i, tick := range l.Ticks {
		if keep[i] = tick > last && (!otherRate || !betweenTicks(times[i])); keep[i] {
			last = tick
		}
	}
	if slices.Contains(keep[1:], true) && l.Ticks[1] > l.Ticks[0] && l.startsUnplaced() {
		keep[0] = false
		l.Notes = append(l.Notes, "its first frame is from before the objects were placed, and is left out")
	}
	l.Ticks = kept(l.Ticks, keep)
	for _, t := range l.Tracks() {
		t.Bodies, t.Boost, t.Demolished = kept(t.Bodies, keep), kept(t.Boost, keep), kept(t.Demolished, keep)
	}
}

func betweenTicks(time float64) bool {
	// Times written to three decimals are still this near to their ticks.
	const near = 0.07
	return math.Abs(math.Remainder(time*physics.TicksPerSecond, 1)) > near
}

// steady reports whether times have one step throughout, as a simulator's do.
func steady(times []float64) bool {
	const wobble = 2e-4
	for i := 2; i < len(times); i++ {
		if math.Abs(times[i]-times[i-1]-(times[1]-times[0])) > wobble {
			return false
		}
	}
	return len(times) > 2
}

func kept[T any](items []T, keep []bool) []T {
	rest := items[:0]
	for i, item := range items {
		if keep[i] {
			rest = append(rest, item)
		}
	}
	return rest
}

// retime finds the ticks of frames that were stamped as they arrived, up to several ticks late.
// Rounding such times would put every other frame on the wrong tick. Motion chains frames into
// runs whose steps are known, and each run is placed by the frame in it that was least late.
func (l *Log) retime(times []float64) {
	// early is how far a time that was merely rounded may be ahead of its tick.
	const early, soon = 0.65, 1
	origin := 0.0
	if math.Abs(times[0]) > soon {
		// A clock that did not start with the run is out of step with the ticks, too.
		origin = times[0] - frame.Seconds(l.Ticks[0])
	}
	tracks := l.Tracks()
	for end := len(times); end > 0; {
		// Within the run, ticks first count back from its last frame.
		start, last := end-1, math.Inf(1)
		for l.Ticks[start] = 0; ; start-- {
			last = min(last, float64((times[start]-origin)*physics.TicksPerSecond)+early-float64(l.Ticks[start]))
			steps, known := stepsMoved(tracks, start)
			if !known {
				break
			}
			l.Ticks[start-1] = l.Ticks[start] - steps
		}
		if end < len(times) {
			last = min(last, float64(l.Ticks[end]-1))
		}
		for ; end > start; end-- {
			l.Ticks[end-1] += int(math.Floor(last))
		}
	}
}

// stepsMoved returns how many ticks lie between a frame and the one before, if some object's travel shows it clearly.
func stepsMoved(tracks []*Track, index int) (int, bool) {
	const leastSpeed, doubt, mostSteps = 10, 0.45, 30
	for i := 0; i < len(tracks) && index > 0; i++ {
		// A tick moves a body by its new velocity, so under an even acceleration this is the mean velocity times the steps.
		from, to := &tracks[i].Bodies[index-1], &tracks[i].Bodies[index]
		travel, mean := to.Pos.Sub(from.Pos).Scale(physics.TicksPerSecond).Along(to.Vel.Sub(from.Vel), -0.5), from.Vel.Add(to.Vel).Scale(0.5)
		square := mean.Dot(mean)
		if square < leastSpeed*leastSpeed {
			continue
		}
		steps := math.Round(travel.Dot(mean) / square)
		// An uneven acceleration could change the travel by up to half the change of velocity in each step.
		unexplained := travel.Along(mean, -steps).Len() + float64(to.Vel.Sub(from.Vel).Len()*steps/2)
		if steps >= 0 && steps <= mostSteps && unexplained*unexplained < doubt*doubt*square {
			return int(steps), true
		}
	}
	return 0, false
}

// startsUnplaced reports whether something moves from the first frame to the second far faster than anything can.
func (l *Log) startsUnplaced() bool {
	const fastest = 3 * physics.BallTopSpeed / physics.TicksPerSecond
	return slices.ContainsFunc(l.Tracks(), func(t *Track) bool {
		return t.Bodies[1].Pos.Sub(t.Bodies[0].Pos).Len() > fastest*float64(l.Ticks[1]-l.Ticks[0])
	})
}
