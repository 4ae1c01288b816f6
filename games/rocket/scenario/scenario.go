// Package scenario reads and runs tests of the physics: a start state and timed
// inputs, in the JSON that TU Dortmund's project group 642 used with the real game.
package scenario

import (
	"bufio"
	_ "embed"
	"io"
	"sort"

	"github.com/scrim/scrim/games/rocket/frame"
	"github.com/scrim/scrim/games/rocket/physics"
)

// Limits on what a file may ask for.
const (
	MaxSeconds   = 1200
	MaxFileBytes = 64 << 20
)

// Schema is the JSON Schema of scenario files.
//
//go:embed scenario.schema.json
var Schema string

// LogStart is how every log that [Scenario.Run] writes begins.
const LogStart = `{"simulator":"scrim","frames":[`

// Scenario is one checked test, in the game's units.
type Scenario struct {
	Name  string
	Ticks int
	// Ball is nil if there is none.
	Ball *physics.Body
	Cars []Car
	// Notes tell of what was not taken as written.
	Notes []string
}

// Car is a car's start and what its driver does.
type Car struct {
	ID   string
	Team physics.Team
	Body physics.Body
	// Boost is negative for a tank that never empties.
	Boost   float64
	Actions []Action
}

// Action is an input that is held from the end of the action before, up to but not including a tick.
type Action struct {
	End   int
	Input physics.Input
}

// InputAt returns what drives the car from one tick to the next.
func (c *Car) InputAt(tick int) physics.Input {
	if i := sort.Search(len(c.Actions), func(i int) bool { return c.Actions[i].End > tick }); i < len(c.Actions) {
		return c.Actions[i].Input
	}
	return physics.Input{}
}

// AddTo puts the car in a world.
func (c *Car) AddTo(w *physics.World) {
	if added := w.AddCar(c.Team, c.Body, c.Boost); c.Boost < 0 {
		added.Boost, added.Unlimited = physics.FullTank, true
	}
}

// Run plays the scenario, and writes a log with a line for the start and for each tick.
func (s *Scenario) Run(log io.Writer) error {
	// Without a ball, one sleeps out of reach under the floor.
	w := physics.World{Ball: physics.NewBall(physics.Body{Pos: physics.Vec{Z: -physics.Ceiling}})}
	for i := range s.Cars {
		s.Cars[i].AddTo(&w)
	}
	f := frame.New(&w)
	for i := range s.Cars {
		f.Cars[i].ID = s.Cars[i].ID
	}
	if s.Ball == nil {
		f.Ball = nil
	} else {
		w.Ball = physics.NewBall(*s.Ball)
	}
	out := bufio.NewWriterSize(log, 64<<10)
	text := []byte(LogStart + "\n")
	for ; w.Tick < s.Ticks; w.Step() {
		f.Take(&w)
		text = append(f.AppendOpen(text), "},\n"...)
		if _, err := out.Write(text); err != nil {
			return err
		}
		text = text[:0]
		for i := range s.Cars {
			w.Cars()[i].Hold(s.Cars[i].InputAt(w.Tick))
		}
	}
	f.Take(&w)
	_, _ = out.Write(append(f.AppendOpen(text), "}\n]}\n"...)) // Flush reports a failure
	return out.Flush()
}
