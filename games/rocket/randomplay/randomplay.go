// Package randomplay drives the physics with random inputs, for benchmarks and property tests.
package randomplay

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/scrim/scrim/games/rocket/physics"
)

// Each input is held for a random time, and play starts afresh after each round.
const (
	leastHold, mostHold = 2, 60
	RoundTicks          = 1200
)

// Ball stands for the ball in place of a car's index.
const Ball = -1

// Event places the ball or a car or, if Body is nil, changes a car's input.
type Event struct {
	Tick, Car int
	Body      *physics.Body
	Input     physics.Input
}

// Script is play for some cars, of which those with even indexes are blue.
type Script struct {
	Cars, Ticks int
	// Events is in order of ticks.
	Events []Event
}

// New returns rounds that each start from a kickoff, with the ball thrown at random.
func New(seed uint64, cars, rounds int) Script {
	dice := rand.New(rand.NewPCG(seed, 0))
	within := func(x, y, z float64) physics.Vec {
		return physics.Vec{X: axis(dice), Y: axis(dice), Z: axis(dice)}.Times(physics.Vec{X: x, Y: y, Z: z})
	}
	s := Script{Cars: cars, Ticks: rounds * RoundTicks}
	for tick := 0; tick < s.Ticks; tick += RoundTicks {
		thrown := physics.Body{Pos: within(3000, 4000, 600).Add(physics.Vec{Z: 800}), Vel: within(2000, 2000, 1000), Spin: within(3, 3, 3), Rot: physics.Rotation{W: 1}}
		s.Events = append(s.Events, Event{Tick: tick, Car: Ball, Body: &thrown})
		places := dice.Perm(physics.KickoffPlaces)
		for car := range cars {
			s.Events = append(s.Events, Event{Tick: tick, Car: car, Body: new(physics.Team(car % 2).Kickoff(places[car/2]))})
		}
	}
	for car := range cars {
		for tick := 0; tick < s.Ticks; tick += leastHold + dice.IntN(mostHold-leastHold+1) {
			s.Events = append(s.Events, Event{Tick: tick, Car: car, Input: Input(dice)})
		}
	}
	slices.SortStableFunc(s.Events, func(a, b Event) int { return cmp.Compare(a.Tick, b.Tick) })
	return s
}

// axis returns a number from -1 to 1.
func axis(dice *rand.Rand) float64 { return float64(float64(dice.Int64()-1<<62) / (1 << 62)) }

// Input returns a random input: each axis is uniform, and each button is down half of the time.
func Input(dice *rand.Rand) physics.Input {
	buttons := dice.Uint32()
	return physics.Input{
		Throttle: axis(dice), Steer: axis(dice), Pitch: axis(dice), Yaw: axis(dice), Roll: axis(dice),
		Jump: buttons&1 != 0, Boost: buttons&2 != 0, Handbrake: buttons&4 != 0,
	}
}

// Play plays the script, and calls watch, if it is set, after each tick.
func (s Script) Play(watch func(*physics.World)) {
	var w physics.World
	for car := range s.Cars {
		team := physics.Team(car % 2)
		w.AddCar(team, team.Kickoff(car/2), physics.KickoffBoost)
	}
	for events := s.Events; w.Tick < s.Ticks; {
		for ; len(events) > 0 && events[0].Tick == w.Tick; events = events[1:] {
			switch e := &events[0]; {
			case e.Car == Ball:
				w.Ball = physics.NewBall(*e.Body)
			case e.Body != nil:
				w.Cars()[e.Car].Restart(*e.Body)
			default:
				w.Cars()[e.Car].Hold(e.Input)
			}
		}
		if w.Step(); watch != nil {
			watch(&w)
		}
	}
}
