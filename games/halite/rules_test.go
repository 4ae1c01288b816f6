package halite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// arena is a 16x16 board with 100 halite in a far corner, so that it is never empty.
// Shipyards are at (2,2), (12,2), (2,12) and (12,12), and each bank holds 5000.
type arena struct {
	players int
	banks   map[int]int
	ships   []Ship
	cells   map[Position]int
	turns   int
	side    int
}

func at(x, y int) Position { return Position{X: x, Y: y} }

func ship(owner, id, x, y, cargo int) Ship {
	return Ship{Owner: owner, ID: id, Position: at(x, y), Cargo: cargo}
}

func (a arena) start(t *testing.T) *State {
	t.Helper()
	side := cmp.Or(a.side, 16)
	layout := Layout{Constants: DefaultConstants(), Grid: Grid{Width: side, Height: side}, Halite: make([]int, side*side)}
	if a.turns > 0 {
		layout.Constants = layout.Constants.WithTurns(a.turns)
	}
	layout.Halite[side*side-1] = 100
	for cell, amount := range a.cells {
		layout.Halite[layout.Grid.Index(cell)] = amount
	}
	for seat := range max(a.players, 2) {
		holdings := Holdings{Bank: 5000, Shipyard: at(2+(side-6)*(seat%2), 2+(side-6)*(seat/2))}
		if bank, given := a.banks[seat]; given {
			holdings.Bank = bank
		}
		holdings.Ships = slices.DeleteFunc(slices.Clone(a.ships), func(s Ship) bool { return s.Owner != seat })
		layout.Players = append(layout.Players, holdings)
	}
	state, err := layout.Start()
	if err != nil {
		t.Fatal(err)
	}
	return state
}

// play steps turns written as the players' lines joined by |, and returns the last expulsions.
func play(t *testing.T, s *State, turns ...string) (reasons string) {
	t.Helper()
	for _, turn := range turns {
		var actions []Commands
		for line := range strings.SplitSeq(turn, "|") {
			commands, err := ParseCommands(nil, []byte(line))
			if err != nil {
				t.Fatal(err)
			}
			actions = append(actions, commands)
		}
		reasons = fmt.Sprint(s.Step(actions))
	}
	return reasons
}

// describe gives banks, ships and the changed cells in one line.
func describe(s *State) string {
	var parts []string
	for _, p := range s.Players() {
		parts = append(parts, fmt.Sprint("$", p.Bank))
		for _, ship := range p.Ships {
			parts = append(parts, fmt.Sprintf("#%d@%d,%d:%d", ship.ID, ship.X, ship.Y, ship.Cargo))
		}
	}
	var cells []string
	for _, cell := range s.Changed() {
		cells = append(cells, fmt.Sprintf("[%d,%d]=%d", cell.X, cell.Y, s.Halite(cell)))
	}
	slices.Sort(cells)
	return strings.Join(append(parts, cells...), " ")
}

func TestOneTurn(t *testing.T) {
	type cells = map[Position]int
	// These ships are full, so that they do not mine.
	twoEnemies := []Ship{ship(1, 8, 6, 10, 1000), ship(1, 9, 8, 8, 1000)}
	for _, rule := range []struct {
		name       string
		arena      arena
		turn, want string
	}{
		{"mining takes a quarter, rounded up", arena{ships: []Ship{ship(0, 0, 6, 6, 0)}, cells: cells{at(6, 6): 101}},
			"|", "$5000 #0@6,6:26 $5000 [6,6]=75"},
		{"mining stops at a full hold", arena{ships: []Ship{ship(0, 0, 6, 6, 990)}, cells: cells{at(6, 6): 400}},
			"m0o|", "$5000 #0@6,6:1000 $5000 [6,6]=390"},
		{"two enemies within four triple the gain", arena{ships: append(twoEnemies, ship(0, 0, 6, 6, 0)), cells: cells{at(6, 6): 100}},
			"|", "$5000 #0@6,6:75 $5000 #8@6,10:1000 #9@8,8:1000 [6,6]=75"},
		{"one at five does not", arena{ships: append(twoEnemies, ship(0, 0, 6, 5, 0)), cells: cells{at(6, 5): 100}},
			"|", "$5000 #0@6,5:25 $5000 #8@6,10:1000 #9@8,8:1000 [6,5]=75"},
		{"inspiration is fixed before the moves", arena{ships: append(twoEnemies, ship(0, 0, 6, 6, 0)), cells: cells{at(6, 6): 100}},
			"|m8s m9e", "$5000 #0@6,6:75 $5000 #8@6,11:1000 #9@9,8:1000 [6,6]=75"},
		{"and before terminations", arena{ships: append(twoEnemies, ship(0, 0, 6, 6, 0)), cells: cells{at(6, 6): 100}},
			"|gg", "$5000 #0@6,6:75 $0 [6,6]=75"},
		{"it reaches round the torus", arena{ships: []Ship{ship(0, 0, 0, 0, 0), ship(1, 1, 14, 14, 1000), ship(1, 2, 0, 12, 1000)}, cells: cells{at(0, 0): 4}},
			"|", "$5000 #0@0,0:3 $5000 #1@14,14:1000 #2@0,12:1000 [0,0]=3"},
		{"on a tiny map one enemy can count twice", arena{side: 8, ships: []Ship{ship(0, 0, 1, 5, 0), ship(1, 1, 5, 5, 1000)}, cells: cells{at(1, 5): 4}},
			"|", "$5000 #0@1,5:3 $5000 #1@5,5:1000 [1,5]=3"},
		{"a bonus that overflows costs the cell no less", arena{ships: append(twoEnemies, ship(0, 0, 6, 6, 950)), cells: cells{at(6, 6): 100}},
			"|", "$5000 #0@6,6:1000 $5000 #8@6,10:1000 #9@8,8:1000 [6,6]=75"},
		{"a move burns a tenth of its origin and wraps", arena{ships: []Ship{ship(0, 0, 0, 6, 50)}, cells: cells{at(0, 6): 199}},
			"m0w|", "$5000 #0@15,6:31 $5000"},
		{"a ship without the fuel stays and mines", arena{ships: []Ship{ship(0, 0, 6, 6, 9)}, cells: cells{at(6, 6): 100}},
			"m0n|", "$5000 #0@6,6:34 $5000 [6,6]=75"},
		{"ships may swap", arena{ships: []Ship{ship(0, 0, 6, 6, 1), ship(1, 1, 7, 6, 2)}},
			"m0e|m1w", "$5000 #0@7,6:1 $5000 #1@6,6:2"},
		{"ships that meet sink, and drop their cargo", arena{ships: []Ship{ship(0, 0, 6, 6, 10), ship(1, 1, 8, 6, 20), ship(1, 2, 7, 6, 30)}},
			"m0e|m1w", "$5000 $5000 [7,6]=60"},
		{"a wreck on a base goes to its owner", arena{ships: []Ship{ship(1, 0, 1, 2, 10), ship(1, 1, 3, 2, 20)}},
			"|m0e m1w", "$5030 $5000 [2,2]=0"},
		{"a ship unloads at its own base", arena{ships: []Ship{ship(0, 0, 2, 3, 700)}},
			"m0n|", "$5700 #0@2,2:0 $5000 [2,2]=0"},
		{"but not at another's", arena{ships: []Ship{ship(1, 0, 2, 3, 700)}},
			"|m0n", "$5000 $5000 #0@2,2:700"},
		{"later seats get their ids first", arena{}, "g|g", "$4000 #1@2,2:0 $4000 #0@12,2:0"},
		{"a spawn sinks with a ship on the shipyard", arena{ships: []Ship{ship(1, 0, 2, 3, 700)}},
			"g|m0n", "$4700 $5000"},
		{"but survives after a collision there", arena{ships: []Ship{ship(1, 0, 1, 2, 0), ship(1, 1, 3, 2, 0)}},
			"g|m0e m1w", "$4000 #2@2,2:0 $5000 [2,2]=0"},
		{"cargo and cell go towards a dropoff", arena{banks: map[int]int{0: 3000}, ships: []Ship{ship(0, 0, 6, 6, 600)}, cells: cells{at(6, 6): 400}},
			"c0|", "$0 $5000 [6,6]=0"},
		{"which may turn a profit", arena{ships: []Ship{ship(0, 0, 6, 6, 1000)}, cells: cells{at(6, 6): 3500}},
			"c0|", "$5500 $5000 [6,6]=0"},
		{"and takes deliveries at once", arena{ships: []Ship{ship(0, 0, 6, 6, 0), ship(0, 1, 6, 7, 300)}},
			"c0 m1n|", "$1300 #1@6,6:0 $5000 [6,6]=0"},
	} {
		t.Run(rule.name, func(t *testing.T) {
			state := rule.arena.start(t)
			if play(t, state, rule.turn); describe(state) != rule.want {
				t.Errorf("got  %s\nwant %s", describe(state), rule.want)
			}
		})
	}
}

func TestIllegalCommandsTerminate(t *testing.T) {
	for line, reason := range map[string]string{
		"m 2 o":     "ship 2, which it does not own",
		"m 77 n":    "ship 77, which it does not own",
		"c -1":      "ship -1, which it does not own",
		"m0o m0o":   "two commands",
		"m0n c0":    "two commands",
		"g g":       "spawned twice",
		"c 1":       "already a base",
		"c0 g m1n ": "spent 4500 halite with 4400",
	} {
		state := arena{players: 4, banks: map[int]int{0: 4400}, ships: []Ship{ship(0, 0, 6, 6, 500), ship(0, 1, 12, 2, 0), ship(1, 2, 9, 9, 1000)}}.start(t)
		if got := play(t, state, line+"|m2n||"); !strings.Contains(got, reason) {
			t.Errorf("%q gave %s, want %q", line, got, reason)
		}
		if got, want := describe(state), "$0 $5000 #2@9,8:1000 $5000 $5000"; got != want || state.Acting().Has(0) {
			t.Errorf("%q left %s, want %s", line, got, want)
		}
	}
}

func TestEndAndRanking(t *testing.T) {
	for _, rule := range []struct {
		name  string
		arena arena
		turns []string
		want  string // rank:score by seat
	}{
		{"the fuller bank wins, and cargo is worthless", arena{turns: 1, banks: map[int]int{1: 5001}, ships: []Ship{ship(0, 0, 6, 6, 900)}},
			[]string{"|"}, "2:5000 1:5001"},
		{"equal banks go back to where they last differed", arena{turns: 3}, []string{"g|", "m0n|g", "|"}, "2:4000 1:4000"},
		{"and then to the lots of the seed", arena{turns: 1, players: 4}, []string{"|||"}, "4:5000 3:5000 2:5000 1:5000"},
		{"the last player standing ends the match", arena{}, []string{"|", "gg|"}, "2:0 1:5000"},
		{"who falls later ranks better", arena{players: 4}, []string{"|gg||", "|||gg", "gg|||"}, "2:0 4:0 1:5000 3:0"},
		{"a bankrupt scores nothing", arena{banks: map[int]int{0: 4999}, ships: []Ship{ship(0, 0, 6, 6, 0)}}, []string{"c0|"}, "2:0 1:5000"},
		{"but outlasts one terminated in that turn", arena{banks: map[int]int{0: 4999}, ships: []Ship{ship(0, 0, 6, 6, 0)}},
			[]string{"c0|gg"}, "1:0 2:0"},
		{"an empty map ends the match once the holds are empty",
			arena{cells: map[Position]int{at(15, 15): 0}, ships: []Ship{ship(0, 0, 2, 4, 5)}}, []string{"m0n|", "m0n|"}, "1:5005 2:5000"},
	} {
		t.Run(rule.name, func(t *testing.T) {
			state := rule.arena.start(t)
			play(t, state, rule.turns...)
			var got []string
			for _, standing := range state.Standings() {
				got = append(got, fmt.Sprint(standing.Rank, ":", standing.Score))
			}
			if strings.Join(got, " ") != rule.want || !state.Over() || state.Turn() != len(rule.turns) {
				t.Errorf("got %v after turn %d, over %t; want %s", got, state.Turn(), state.Over(), rule.want)
			}
		})
	}
}

func TestWarnings(t *testing.T) {
	state := arena{ships: []Ship{ship(0, 0, 6, 6, 0), ship(1, 1, 9, 9, 0), ship(1, 2, 9, 10, 0)}, cells: map[Position]int{at(6, 6): 10}}.start(t)
	state.Constants().Strict = true
	play(t, state, "m0n|m1s")
	var seats []int
	for _, warning := range state.Warnings() {
		seats = append(seats, warning.Seat)
	}
	if !slices.Equal(seats, []int{0, 1, 1}) || !state.Over() {
		t.Errorf("warnings %v, over %t", state.Warnings(), state.Over())
	}
}
