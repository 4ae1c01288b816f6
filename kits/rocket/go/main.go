// A small car soccer bot: drive at the ball, on a curve that ends up facing the goal.
package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/cmplx"
	"os"
)

const goalX = 51.2

var params = struct {
	// Swing is how wide it swings when it is not lined up.
	Swing float64 `json:"swing"`
}{Swing: 0.25}

type body struct {
	Physics struct {
		Location, Velocity struct{ X, Y, Z float64 }
		Rotation           struct{ Pitch, Yaw, Roll float64 }
	}
	Team  int
	Boost float64
}

type frame struct {
	Index int    `json:"index"`
	Cars  []body `json:"game_cars"`
	Ball  body   `json:"game_ball"`
}

type inputs struct {
	Throttle  float64 `json:"throttle"`
	Steer     float64 `json:"steer"`
	Jump      bool    `json:"jump"`
	Boost     bool    `json:"boost"`
	Handbrake bool    `json:"handbrake"`
}

// place returns a point on the floor, with the axes in the order that yaw turns through them.
func (b body) place() complex128 { return complex(b.Physics.Location.Z, b.Physics.Location.X) }

func decide(f frame) inputs {
	me := f.Cars[f.Index]
	car, ball, goal := me.place(), f.Ball.place(), complex(0, goalX)
	if me.Team == 1 {
		goal = -goal
	}
	askew := math.Remainder(cmplx.Phase(ball-car)-cmplx.Phase(goal-ball), 2*math.Pi)
	bearing := cmplx.Phase(ball-car) + params.Swing*max(-1.5, min(askew, 1.5))
	aim := car + cmplx.Rect(cmplx.Abs(ball-car), bearing)
	if os.Getenv("SCRIM_DRAW") == "1" {
		from, to := 100*car, 100*aim // drawings are in centimetres
		fmt.Fprintf(os.Stderr, `[DRAW] {"layer":"aim","kind":"line","points":[[%g,%g],[%g,%g]]}`+"\n", real(from), imag(from), real(to), imag(to))
	}
	turn := math.Remainder(bearing-me.Physics.Rotation.Yaw*math.Pi/180, 2*math.Pi)
	return inputs{Throttle: 1, Steer: max(-1, min(3*turn, 1)), Boost: math.Abs(turn) < 0.3, Handbrake: math.Abs(turn) > 1.8}
}

func main() {
	_ = json.Unmarshal([]byte(os.Getenv("SCRIM_PARAMS")), &params) // without any, the default stays
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var f frame
		if in.Decode(&f) != nil || out.Encode(decide(f)) != nil {
			return
		}
	}
}
