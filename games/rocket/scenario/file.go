package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/rocket/frame"
)

// file is one scenario or a list of them, as written.
type file struct {
	written
	Schema    string     `json:"$schema"`
	Scenarios *[]written `json:"scenarios"`
}

type written struct {
	Time        *float64 `json:"time"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	tank
	// A scenario has either StartValues and Actions, for one car, or GameObjects.
	StartValues []start  `json:"startValues"`
	Actions     []action `json:"actions"`
	GameObjects []object `json:"gameObjects"`
}

// tank is the boost at the start, under either of its keys.
type tank struct {
	BoostAmount *float64 `json:"boostAmount"`
	Boost       *float64 `json:"boost"`
}

type object struct {
	Kind string `json:"gameObject"`
	// ID and Team are strings, or numbers that stand for their digits.
	ID   any `json:"id"`
	Team any `json:"team"`
	// Lead chose the bot that wrote the log in the real game, and means nothing here.
	Lead any `json:"lead"`
	tank
	Start   *start   `json:"startValues"`
	Actions []action `json:"actions"`
}

type start struct {
	Kind     string     `json:"gameObject"`
	Position *frame.XYZ `json:"position"`
	Velocity frame.XYZ  `json:"velocity"`
	Spin     frame.XYZ  `json:"angularVelocity"`
	Rotation frame.XYZ  `json:"rotation"`
}

type action struct {
	Duration *float64 `json:"duration"`
	Inputs   []input  `json:"inputs"`
}

type input struct {
	Name  string   `json:"name"`
	Value *float64 `json:"value"`
}

// Limits on lists. Those that the checks word better are only kept from filling the memory here.
const mostScenarios, mostActions, mostOthers = 10_000, 1_000_000, 100

var reading = json.JoinOptions(json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true), json.WithUnmarshalers(json.JoinUnmarshalers(
	frame.AtMost[written](mostScenarios, "scenarios"), frame.AtMost[action](mostActions, "actions"),
	frame.AtMost[object](mostOthers, "objects"), frame.AtMost[start](mostOthers, "objects"), frame.AtMost[input](mostOthers, "inputs"),
)))

// advice says what was probably meant by a text that could not be read.
func advice(text []byte, fault error) string {
	if jsontext.Value(text).Kind() == '[' {
		return `; a list is written {"scenarios": [...]}`
	}
	if !errors.Is(fault, json.ErrUnknownName) {
		return ""
	}
	unknown, found := errors.AsType[*json.SemanticError](json.Unmarshal(text, new(file), reading))
	if !found {
		return ""
	}
	switch key := unknown.JSONPointer.LastToken(); key {
	case "frames", "simulator":
		return "; this is a log, not a scenario"
	case "name":
		return "; an object's kind is its gameObject, and an action's names go in its inputs"
	case "pitch", "yaw", "roll":
		return "; a rotation is Unity's x, y and z, and an action's inputs are a list of names and values"
	default:
		return game.Suggest(key, "scenarios", "time", "name", "description", "boostAmount", "boost", "startValues", "actions", "gameObjects", "gameObject",
			"id", "team", "position", "velocity", "angularVelocity", "rotation", "duration", "inputs", "value")
	}
}

// place is a JSON pointer into the file.
type place string

func (p place) at(steps ...any) place {
	for _, step := range steps {
		p += place(fmt.Sprint("/", step))
	}
	return p
}

// fault is something wrong at a place.
type fault struct {
	place   place
	message string
}

func (p place) fault(format string, values ...any) *fault {
	return &fault{place: p, message: fmt.Sprintf(format, values...)}
}

// in words the fault with its line, which is that of the nearest enclosing value if the place is missing.
func (f *fault) in(text []byte) error {
	fold := strings.NewReplacer("_", "", "-", "")
	wanted, offset, longest := strings.ToLower(string(f.place))+"/", int64(0), 0
	for decoder := jsontext.NewDecoder(bytes.NewReader(text), jsontext.AllowInvalidUTF8(true)); longest < len(wanted); {
		if _, err := decoder.ReadToken(); err != nil {
			break
		}
		if here := strings.ToLower(fold.Replace(string(decoder.StackPointer()))) + "/"; len(here) > longest && strings.HasPrefix(wanted, here) {
			offset, longest = decoder.InputOffset(), len(here)
		}
	}
	line := 1 + bytes.Count(text[:offset], []byte("\n"))
	if f.place == "" {
		return fmt.Errorf("line %d: %s", line, f.message)
	}
	return fmt.Errorf("line %d, at %q: %s", line, f.place, f.message)
}
