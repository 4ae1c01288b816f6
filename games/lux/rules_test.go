package lux

import (
	"slices"
	"strings"
	"testing"
)

// board rebuilds a 12x12 state from lines joined by semicolons. Team 1 also has a city far away, so that the match goes on.
func board(t *testing.T, turn int, lines string) *State {
	t.Helper()
	state, err := Rebuild(12, turn, strings.ReplaceAll("c 1 c_1 9999 23;ct 1 c_1 11 11 0;"+lines, ";", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func step(s *State, commands string) {
	first, second, _ := strings.Cut(commands, "|")
	s.Step([]Commands{ParseCommands(nil, first), ParseCommands(nil, second)})
}

func TestOneTurn(t *testing.T) {
	const (
		day, night = 0, 30
		home       = "c 0 c_2 100 23;ct 0 c_2 2 2 0;"
	)
	for _, rule := range []struct {
		name            string
		turn            int
		start, commands string
		// want lists lines of the next observation; one that starts with ! is the start of none.
		want string
	}{
		{"a move tires, and the turn's end rests", day, "u 0 0 u_1 5 5 0 0 0 0", "m u_1 n", "u 0 0 u_1 5 4 1 0 0 0"},
		{"twice as much at night, when a worker burns four", night, "u 0 0 u_1 5 5 0 9 0 0", "m u_1 n", "u 0 0 u_1 5 4 3 5 0 0"},
		{"staying is free", day, "u 0 0 u_1 5 5 0 0 0 0", "m u_1 c", "u 0 0 u_1 5 5 0 0 0 0"},
		{"the first valid command wins", day, "u 0 0 u_1 0 5 0 0 0 0", "m u_1 w,m u_1 e,m u_1 n", "u 0 0 u_1 1 5 1 0 0 0"},
		{"a cart lays road and profits at once", day, "u 1 0 u_1 5 5 0 0 0 0", "m u_1 e", "u 1 0 u_1 6 5 1.25 0 0 0;ccd 6 5 0.75"},
		{"pillage takes half a level", day, "u 0 0 u_1 5 5 0 0 0 0;ccd 5 5 0.75", "p u_1", "u 0 0 u_1 5 5 0.75 0 0 0;ccd 5 5 0.25"},
		{"but not from a city", day, home + "u 0 0 u_1 2 2 0 0 0 0", "p u_1", "ccd 2 2 6"},

		{"moves to one cell are cancelled, and so are those behind them", day, "u 0 0 u_1 3 5 0 0 0 0;u 0 0 u_2 4 5 0 0 0 0;u 0 1 u_3 6 5 0 0 0 0",
			"m u_1 e,m u_2 e|m u_3 w", "u 0 0 u_1 3 5 0 0 0 0;u 0 0 u_2 4 5 0 0 0 0;u 0 1 u_3 6 5 0 0 0 0"},
		{"a unit that stays blocks", day, "u 0 0 u_1 4 5 0 0 0 0;u 0 1 u_2 5 5 0 0 0 0", "m u_1 e", "u 0 0 u_1 4 5 0 0 0 0"},
		{"enemies may swap", day, "u 0 0 u_1 4 5 0 0 0 0;u 0 1 u_2 5 5 0 0 0 0", "m u_1 e|m u_2 w", "u 0 0 u_1 5 5 1 0 0 0;u 0 1 u_2 4 5 1 0 0 0"},
		{"any number enter a city, and deposit", day, home + "u 0 0 u_1 1 2 0 5 1 0;u 1 0 u_2 3 2 0 0 0 2", "m u_1 e,m u_2 w",
			"u 0 0 u_1 2 2 0 0 0 0;u 1 0 u_2 2 2 0 0 0 0;c 0 c_2 195 23"},

		{"a tile acts every tenth turn", day, home, "r 2 2,r 2 2", "rp 0 1;ct 0 c_2 2 2 9"},
		{"units are capped by tiles, and numbered in tile order", day, "c 0 c_2 0 49;ct 0 c_2 2 2 0;ct 0 c_2 3 2 0;ct 0 c_2 4 2 0;u 0 0 u_1 9 9 0 0 0 0",
			"bc 4 2,bw 2 2,bw 3 2", "u 0 0 u_2 2 2 0 0 0 0;u 1 0 u_3 4 2 0 0 0 0;ct 0 c_2 3 2 0"},
		{"a tile takes the whole cargo", day, "u 0 0 u_1 5 5 0 90 9 1", "bcity u_1", "c 0 c_2 0 23;ct 0 c_2 5 5 0;u 0 0 u_1 5 5 0 0 0 0"},
		{"a cart cannot build", day, "u 1 0 u_1 5 5 0 100 0 0", "bcity u_1", "!c 0;u 1 0 u_1 5 5 0 100 0 0"},
		{"the first city from the north survives a merge", day, home + "c 0 c_3 7 23;ct 0 c_3 4 2 0;u 0 0 u_1 3 2 0 100 0 0", "bcity u_1",
			"c 0 c_3 107 49;!c 0 c_2;ct 0 c_3 2 2 0"},
		{"a transfer stops at a full hold", day, "u 1 0 u_1 5 5 0 0 500 0;u 0 0 u_2 5 6 3 70 0 0", "t u_1 u_2 coal 0x100",
			"u 1 0 u_1 5 5 1.25 0 470 0;u 0 0 u_2 5 6 2 70 30 0"},

		{"a worker mines five cells, and wood regrows", day, "r wood 5 5 100;r wood 5 4 600;r coal 5 6 99;u 0 0 u_1 5 5 0 0 0 0", "",
			"u 0 0 u_1 5 5 0 40 0 0;r wood 5 5 82;r wood 5 4 580;r coal 5 6 99"},
		{"new research counts at once, and the best resource comes first", day, home + "rp 0 49;r wood 5 4 600;r coal 5 6 99;u 0 0 u_1 5 5 0 92 0 0", "r 2 2",
			"u 0 0 u_1 5 5 0 95 5 0;r wood 5 4 597"},
		{"what a hold cannot take vanishes", day, "r wood 5 4 600;r wood 5 6 600;u 0 0 u_1 5 5 0 99 0 0", "",
			"u 0 0 u_1 5 5 0 100 0 0;r wood 5 4 599;r wood 5 6 599"},
		{"what cannot be split evenly is lost", day, "r wood 5 5 25;u 0 0 u_1 5 4 0 0 0 0;u 0 1 u_2 5 6 0 0 0 0", "",
			"u 0 0 u_1 5 4 0 12 0 0;u 0 1 u_2 5 6 0 12 0 0;!r "},
		{"a small request leaves more for a large one", day, "r wood 5 5 20;u 0 0 u_1 5 4 0 97 0 0;u 0 1 u_2 5 6 0 0 0 0", "",
			"u 0 0 u_1 5 4 0 100 0 0;u 0 1 u_2 5 6 0 17 0 0;!r "},
		{"a full worker's request still counts", day, "r wood 5 5 1;u 0 0 u_1 5 4 0 100 0 0;u 0 1 u_2 5 6 0 0 0 0", "", "u 0 1 u_2 5 6 0 0 0 0;!r "},
		{"equal requests from one tile count once", day, home + "r wood 2 3 600;u 0 0 u_1 2 2 0 0 0 0;u 0 0 u_2 2 2 0 0 0 0;u 0 0 u_3 2 2 0 95 0 0", "",
			"r wood 2 3 575;c 0 c_2 220 23"},

		{"a city pays for the night", night, home + "u 0 0 u_1 2 2 0 0 0 0", "", "c 0 c_2 77 23;u 0 0 u_1 2 2 0 0 0 0"},
		{"or falls with its units and road", night, "c 0 c_2 10 23;ct 0 c_2 2 2 0;u 0 0 u_1 2 2 0 12 0 0", "", "!c 0;!u ;!ccd 2 2"},
		{"a unit burns whole items, the cheapest first", night, "u 1 0 u_1 5 5 0 3 0 2", "", "u 1 0 u_1 5 5 0 0 0 1"},
	} {
		t.Run(rule.name, func(t *testing.T) {
			state := board(t, rule.turn, rule.start)
			step(state, rule.commands)
			got := strings.Split(string(state.AppendObservation(nil)), "\n")
			for want := range strings.SplitSeq(rule.want, ";") {
				start, unwanted := strings.CutPrefix(want, "!")
				if slices.ContainsFunc(got, func(line string) bool { return line == want || unwanted && strings.HasPrefix(line, start) }) == unwanted {
					t.Errorf("want %q in %q", want, got)
				}
			}
		})
	}
}

func TestInvalidCommandsAreExplained(t *testing.T) {
	const start = "r wood 0 0 9;c 0 c_2 0 36;ct 0 c_2 2 2 0;ct 0 c_2 2 3 1;" +
		"u 0 0 u_1 0 0 0 0 0 0;u 0 0 u_2 11 10 0 0 0 0;u 0 0 u_3 0 1 1 0 0 0;u 0 1 u_4 1 0 0 0 0 0"
	for commands, want := range map[string]string{
		"dst 'hi',dc,m u_1 c,r 2 2.9": "",
		"hello":                       "not a command",
		" m u_1 s":                    "not a command",
		"m u_1 s ":                    "a move is `m UNIT DIRECTION`",
		"m u_1 up":                    "a move is",
		"m u_01 s":                    "no such unit",
		"m u_4 s":                     "no such unit",
		"m u_3 s":                     "unit is cooling down",
		"p u_1,p u_1":                 "unit already has a command",
		"m u_1 n":                     "off the board",
		"m u_2 s":                     "enemy city tile",
		"m u_1 s":                     "another unit",
		"bcity u_1":                   "has a resource",
		"bcity u_2":                   "fewer than 100",
		"t u_1 u_4 wood 1":            "not another unit of the team",
		"t u_1 u_2 wood 1":            "not adjacent",
		"t u_1 u_3 wood -1":           "negative",
		"t u_1 u_3 gold 1":            "wood, coal or uranium",
		"r 11 11":                     "no city tile there",
		"r 2 99":                      "no city tile there",
		"r 2 3":                       "tile is cooling down",
		"r 2 2,r 2 2":                 "tile already has a command",
		"bw 2 2":                      "only as many units as city tiles",
	} {
		state := board(t, 0, start)
		step(state, commands)
		if got := state.Warnings(); len(got) != min(len(want), 1) || want != "" && !strings.Contains(got[0].Text, want) {
			t.Errorf("%q gave %v, want %q", commands, got, want)
		}
	}
}

func TestEndAndRanking(t *testing.T) {
	for _, match := range []struct {
		turn  int
		start string
		over  bool
		ranks [2]int
	}{
		{5, "u 0 0 u_1 5 5 0 0 0 0", false, [2]int{2, 1}},
		{30, "u 0 0 u_1 5 5 0 0 0 0", true, [2]int{2, 1}},
		{359, "c 0 c_2 99 23;ct 0 c_2 2 2 0", true, [2]int{1, 1}},
		{359, "c 0 c_2 99 23;ct 0 c_2 2 2 0;u 0 0 u_1 2 2 0 0 0 0", true, [2]int{1, 2}},
	} {
		state := board(t, match.turn, match.start)
		if step(state, ""); state.Over() != match.over || [2]int{state.Rank(0), state.Rank(1)} != match.ranks {
			t.Errorf("%+v: over %t, %v", match, state.Over(), state.Standings())
		}
	}
}

func TestParseIntIsJavaScripts(t *testing.T) {
	const invalid = -999
	for text, want := range map[string]int{
		"15.9": 15, "12abc": 12, "1e2": 1, "0x10": 16, "0XfF": 255, "+7": 7, "-0.5": 0, "\t3": 3, "-0x2": -2, "99999999999999999999": 1 << 30,
		"": invalid, "x": invalid, "0x": invalid, "-": invalid, ".5": invalid, "+-1": invalid, "٣": invalid,
	} {
		if n, found := parseInt(text); found != (want != invalid) || found && n != want {
			t.Errorf("%q gave %d, %t", text, n, found)
		}
	}
}

func FuzzCommands(f *testing.F) {
	f.Add("m u_1 n,t u_1 u_2 wood 0x1,bw 2 2,dt 1 2 'a' 16,,bcity u_2,p u_1,r -1 +3")
	f.Fuzz(func(t *testing.T, line string) {
		commands := ParseCommands(nil, line)
		for _, c := range commands {
			if c.text = ""; c.wellFormed() {
				if again := ParseCommand(c.String()); again.String() != c.String() || again.Verb != c.Verb || again.Amount != c.Amount {
					t.Errorf("%+v is printed and read as %+v", c, again)
				}
			}
		}
		board(t, 0, "c 0 c_2 0 23;ct 0 c_2 2 2 0;u 0 0 u_1 0 0 0 100 0 0;u 1 0 u_2 0 1 0 0 0 0").Step([]Commands{commands, commands})
	})
}

func FuzzRebuild(f *testing.F) {
	f.Add("rp 0 200\nr wood 0 1 9\nu 0 0 u_1 0 0 0.25 1 2 3\nu 1 1 u_2 5 5 0 0 0 0\nc 0 c_2 0 36\nct 0 c_2 2 2 0\nct 0 c_2 2 3 1\nccd 1 1 0.5\nD_DONE\n")
	f.Fuzz(func(t *testing.T, text string) {
		state, err := Rebuild(12, 29, text)
		if err != nil {
			return
		}
		if _, err := Rebuild(12, 29, string(state.AppendObservation(nil))); err != nil {
			t.Errorf("its own observation is refused: %v", err)
		}
		step(state, "m u_1 e,bcity u_2,bw 2 2|m u_2 n")
		step(state, "bcity u_1")
	})
}
