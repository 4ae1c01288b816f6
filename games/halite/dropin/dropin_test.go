package dropin

import (
	"strings"
	"testing"

	"github.com/scrim/scrim/games/halite"
)

const sampleSnapshot = "1.2.2.finals;fractal,4,2,2,5;0,1,2,0,4,0,6,7,;0;28;0-0,0-1-1,;;1;3000;3-0,;0-2-1-0,1-2-0-7,;"

// restate starts a snapshot and takes it again.
func restate(snapshot string) (string, error) {
	layout, origin, err := parseSnapshot(snapshot)
	if err != nil {
		return "", err
	}
	layout.Constants = halite.DefaultConstants()
	state, err := layout.Start()
	if err != nil {
		return "", err
	}
	return formatSnapshot(&state.Board, origin), nil
}

func TestSnapshots(t *testing.T) {
	for _, change := range []struct{ from, to, want string }{
		{"", "", sampleSnapshot},
		{"0-2-1-0,1-2-0-7,;", "9-2-1-0,4-2-0-7,;\r\n", sampleSnapshot},
		{"6,7,", "6,", "has 8 cells, not 7"},
		{"1-2-0-7", "1-2-1-7", "on another ship"},
		{"1-2-0-7", "1-2-9-7", "off the map"},
		{"1-2-0-7", "1-2-0-1001", "cannot carry"},
		{"1-2-0-7", "1-2-0", "should be 4 numbers"},
		{";1;3000", ";0;3000", "listed twice"},
		{";28;", ";x;", `"x" is not a whole number`},
		{";1;3000;3-0,;", ";", "parts"},
	} {
		got, err := restate(strings.Replace(sampleSnapshot, change.from, change.to, 1))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, change.want) {
			t.Errorf("with %q: got %q, want %q", change.to, got, change.want)
		}
	}
}

func FuzzSnapshot(f *testing.F) {
	f.Add(sampleSnapshot)
	f.Fuzz(func(t *testing.T, snapshot string) {
		if first, err := restate(snapshot); err == nil {
			if _, err := restate(first); err != nil {
				t.Errorf("%q cannot be read back: %v", first, err)
			}
		}
	})
}

func TestConstantsFiles(t *testing.T) {
	complete := string(halite.DefaultConstants().AppendJSON(nil))
	for text, want := range map[string]string{
		complete: complete,
		strings.Replace(complete, "{", `{"game_seed":1,`, 1): complete,
		`{"PERSISTENCE": null}`:                              `"PERSISTENCE" is null`,
		"{\n\"MAX_TURNS\": 5,}":                              "line 2 is not valid JSON",
		`{"max_energy": 500}`:                                `"MAX_ENERGY":500`,
		`{"MAX_TURNS": 50}`:                                  `"MIN_TURNS":50`,
		`{"MAX_ENERGI": 500}`:                                `"MAX_ENERGI" is not a constant`,
		`{"MOVE_COST_RATIO": 0}`:                             "MOVE_COST_RATIO must be from 1",
		`{"CAPTURE_ENABLED": true}`:                          "CAPTURE_ENABLED is not supported",
		`{"DROPOFF_COST": "plenty"}`:                         "/DROPOFF_COST",
	} {
		constants, err := parseConstants([]byte(text))
		got := string(constants.AppendJSON(nil))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%.60s gave %s, want %s", text, got, want)
		}
	}
}
