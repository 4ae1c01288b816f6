package logdiff

import (
	"math"
	"slices"

	"github.com/scrim/scrim/games/rocket/frame"
	"github.com/scrim/scrim/games/rocket/physics"
)

// setTicks gives each frame its tick, and drops those that repeat one.
func (l *Log) setTicks(times []float64) {
	// Times written to three decimals are still this near to their ticks.
	const near = 0.07
	l.Ticks = make([]int, len(times))
	for i, time := range times {
		l.Ticks[i] = frame.Tick(time)
	}
	if slices.ContainsFunc(times, func(time float64) bool { return math.Abs(math.Remainder(time*physics.TicksPerSecond, 1)) > near }) {
		l.retime(times)
		l.Notes = append(l.Notes, "its times are a computer's clock, so ticks are counted from its first frame and checked against its motion")
	}
	keep := make([]bool, len(times))
	for i := range keep {
		keep[i] = i == 0 || l.Ticks[i] != l.Ticks[i-1]
	}
	if len(times) > 2 && l.Ticks[1] > l.Ticks[0] && l.startsUnplaced() {
		keep[0] = false
		l.Notes = append(l.Notes, "its first frame is from before the objects were placed, and is left out")
	}
	l.Ticks = kept(l.Ticks, keep)
	for _, t := range l.Tracks() {
		t.Bodies, t.Boost, t.Demolished = kept(t.Bodies, keep), kept(t.Boost, keep), kept(t.Demolished, keep)
	}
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

// retime finds the ticks of frames that were stamped as they arrived, up to several
// ticks late. Rounding such times would put every other frame on the wrong tick.
func (l *Log) retime(times []float64) {
	// Nothing arrives before it happens, or before the frame before it. The first frame was itself a little late.
	const firstDelay = 0.4
	tracks := l.Tracks()
	for i := len(times) - 1; i > 0; i-- {
		if l.Ticks[i] = int(float64((times[i]-times[0])*physics.TicksPerSecond) + firstDelay); i+1 < len(times) {
			l.Ticks[i] = min(l.Ticks[i], l.Ticks[i+1]-1)
		}
	}
	l.Ticks[0] = 0
	for i := 1; i < len(times); i++ {
		if steps, known := stepsMoved(tracks, i); known {
			l.Ticks[i] = l.Ticks[i-1] + steps
		}
		l.Ticks[i] = max(l.Ticks[i], l.Ticks[i-1])
	}
}

// stepsMoved returns how many ticks lie between a frame and the one before, if some object's travel shows it clearly.
func stepsMoved(tracks []*Track, index int) (int, bool) {
	const leastSpeed, doubt, mostSteps = 30, 0.1, 30
	for _, t := range tracks {
		from, to := &t.Bodies[index-1], &t.Bodies[index]
		travel, square := to.Pos.Sub(from.Pos).Scale(physics.TicksPerSecond), to.Vel.Dot(to.Vel)
		if square < leastSpeed*leastSpeed {
			continue
		}
		steps := math.Round(travel.Dot(to.Vel) / square)
		if off := travel.Along(to.Vel, -steps); steps >= 0 && steps <= mostSteps && off.Dot(off) < doubt*doubt*square {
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
