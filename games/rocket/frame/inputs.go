package frame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/rocket/physics"
)

// InputNames lists the eight inputs: five axes, and then three buttons.
var InputNames = [...]string{"throttle", "steer", "pitch", "yaw", "roll", "jump", "boost", "handbrake"}

// FirstButton is the index of the first input that is 0 or 1.
const FirstButton = 5

// Inputs holds a value for each of [InputNames].
type Inputs [len(InputNames)]float64

// InputIndex returns the place of a name, in any letter case, among [InputNames].
func InputIndex(name string) (int, error) {
	index := slices.IndexFunc(InputNames[:], func(known string) bool { return strings.EqualFold(known, name) })
	if index < 0 {
		return 0, fmt.Errorf("there is no input %.40q; the inputs are %s%s", name, strings.Join(InputNames[:], ", "), game.Suggest(name, InputNames[:]...))
	}
	return index, nil
}

// Input presses each button whose value is above 0.
func (v *Inputs) Input() physics.Input {
	return physics.Input{Throttle: v[0], Steer: v[1], Pitch: v[2], Yaw: v[3], Roll: v[4], Jump: v[5] > 0, Boost: v[6] > 0, Handbrake: v[7] > 0}
}

// InputsOf is the inverse of [Inputs.Input].
func InputsOf(in physics.Input) Inputs {
	values := Inputs{in.Throttle, in.Steer, in.Pitch, in.Yaw, in.Roll}
	for i, pressed := range [...]bool{in.Jump, in.Boost, in.Handbrake} {
		if pressed {
			values[FirstButton+i] = 1
		}
	}
	return values
}
