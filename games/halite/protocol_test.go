package halite

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/scrim/scrim/game"
)

func TestParseCommands(t *testing.T) {
	for line, want := range map[string]string{
		"":                         "",
		"g m 12 n c 7":             "g m 12 n c 7",
		"gm0nc1":                   "g m 0 n c 1",
		" \tm  +3\tw \r":           "m 3 w",
		"m 123456 s m 1 e m 007 o": "m 123456 s m 1 e m 7 o",
		"m -4 e":                   "m -4 e",
		"g c x m 1 n":              "g; " + ErrCutShort.Error(),
		"G":                        `; expected a command (g, m or c) at column 1, found "G"`,
		"m 1 x m 2 n":              `; expected a direction (n, s, e, w or o) at column 5, found "x"`,
		"m 1":                      "; expected a direction (n, s, e, w or o), but the line ends",
		"m n":                      `; expected a ship id after m at column 3, found "n"`,
		"g\x00":                    `; expected a command (g, m or c) at column 2, found "\x00"`,
		strings.Repeat("g", 70000): "; more than 65537 commands",
	} {
		commands, err := ParseCommands(nil, []byte(line))
		got := commands.String()
		if err != nil {
			got += "; " + err.Error()
		}
		if got != want {
			t.Errorf("%.40q gave %q, want %q", line, got, want)
		}
	}
}

func FuzzParseCommands(f *testing.F) {
	f.Add("g m 12 n c 7 m 99999 w m+1e")
	f.Fuzz(func(t *testing.T, line string) {
		commands, err := ParseCommands(nil, []byte(line))
		// Tabs keep the line off the quick path, and must not change its meaning.
		slowly, slowErr := ParseCommands(nil, []byte(strings.ReplaceAll(line, " ", "\t")))
		again, _ := ParseCommands(nil, AppendCommands(nil, commands))
		if (err == nil) != (slowErr == nil) || !slices.Equal(commands, slowly) || !slices.Equal(commands, again) {
			t.Errorf("%v (%v), with tabs %v (%v), printed and read %v", commands, err, slowly, slowErr, again)
		}
	})
}

const (
	sampleConstants = `{"CAPTURE_ENABLED":false,"CAPTURE_RADIUS":3,"DEFAULT_MAP_HEIGHT":40,"DEFAULT_MAP_WIDTH":40,"DROPOFF_COST":4000,` +
		`"DROPOFF_PENALTY_RATIO":4,"EXTRACT_RATIO":4,"FACTOR_EXP_1":2.0,"FACTOR_EXP_2":2.0,"INITIAL_ENERGY":5000,` +
		`"INSPIRATION_ENABLED":true,"INSPIRATION_RADIUS":4,"INSPIRATION_SHIP_COUNT":2,"INSPIRED_BONUS_MULTIPLIER":2.0,` +
		`"INSPIRED_EXTRACT_RATIO":4,"INSPIRED_MOVE_COST_RATIO":10,"MAX_CELL_PRODUCTION":1000,"MAX_ENERGY":1000,"MAX_PLAYERS":16,` +
		`"MAX_TURNS":400,"MAX_TURN_THRESHOLD":64,"MIN_CELL_PRODUCTION":900,"MIN_TURNS":400,"MIN_TURN_THRESHOLD":32,` +
		`"MOVE_COST_RATIO":10,"NEW_ENTITY_ENERGY_COST":1000,"PERSISTENCE":0.7,"SHIPS_ABOVE_FOR_CAPTURE":3,"STRICT_ERRORS":false,` +
		`"game_seed":5,"map_height":8,"map_width":8}` + "\n"
	sampleGreeting = sampleConstants + "2 1\n0 2 4\n1 5 4\n8 8\n" +
		"0 167 18 309 309 18 167 0 \n53 69 38 94 94 38 69 53 \n976 462 180 476 476 180 462 976 \n68 264 28 47 47 28 264 68 \n" +
		"0 238 0 39 39 0 238 0 \n208 48 78 350 350 78 48 208 \n489 650 853 295 295 853 650 489 \n27 552 134 209 209 134 552 27 \n"
	sampleFrame = "4\n0 0 1 28\n0 2 3\n1 2 0 3000\n0 5 3 7\n2 5 4 0\n2\n5 3 21\n2 3 0\n"
)

func TestHostSpeaksTheOfficialText(t *testing.T) {
	state, _ := NewState(5, 8, 2)
	host := newHost(state, nil)
	greeter := host.(game.Greeter)
	if got := string(greeter.Greeting(1)); got != sampleGreeting {
		t.Errorf("greeting:\n%s", got)
	}
	play(t, state, "g|g", "m1n|m0n", "c1|g")
	if got := string(host.Prompt(0)); got != sampleFrame {
		t.Errorf("frame:\n%s", got)
	}
	if got := greeter.Name([]byte("a\r" + strings.Repeat("é", 14) + "xé")); got != "a"+strings.Repeat("é", 14) {
		t.Errorf("name %q", got)
	}
	if got := greeter.Name([]byte(strings.Repeat("x", 29) + "é")); got != strings.Repeat("x", 29) {
		t.Errorf("a cut character is left in %q", got)
	}
}

func TestClientSortsShipsAndSeesTheEnd(t *testing.T) {
	shuffled := strings.Replace(sampleFrame, "0 5 3 7\n2 5 4 0\n", "2 5 4 0\r\n0 5 3 7\r\n", 1)
	var out bytes.Buffer
	c := newClient(strings.NewReader(sampleGreeting+shuffled), &out)
	if seat, options, err := c.Join("me"); seat != 1 || options["size"] != "8" || options["players"] != "2" || err != nil || out.String() != "me\n" {
		t.Fatal(seat, options, err, out.String())
	}
	view, err := c.Observe()
	if err != nil {
		t.Fatal(err)
	}
	if got := describe(view.Clone()); got != "$28 $3000 #0@5,3:7 #2@5,4:0 [2,3]=0 [5,3]=21" || view.Turn() != 3 {
		t.Errorf("turn %d: %s", view.Turn(), got)
	}
	if _, err := c.Observe(); !errors.Is(err, io.EOF) {
		t.Errorf("the end of input gives %v", err)
	}
}

func FuzzClient(f *testing.F) {
	f.Add(sampleGreeting + sampleFrame)
	f.Add("{}\n0 0\n")
	f.Add("{}\n1 0\n0 0 0\n1 1\n0\n1\n0 1 0 5\n9 0 0 0\n0\n")
	f.Fuzz(func(t *testing.T, input string) {
		c := newClient(strings.NewReader(input), io.Discard)
		for _, _, err := c.Join("fuzz"); err == nil; {
			var view Observation
			if view, err = c.Observe(); err == nil {
				ahead := view.Clone()
				if ahead.Step([]Commands{{Spawn()}}); ahead.Turn() != view.Turn()+1 {
					t.Fatal("an accepted frame cannot be stepped")
				}
			}
		}
	})
}
