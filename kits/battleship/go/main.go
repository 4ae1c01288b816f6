// A small Battleship bot: search along diagonals, and fire round every hit.
package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
)

var params = struct {
	Spacing int `json:"spacing"`
}{Spacing: 2}

type cell struct {
	X int `json:"x"`
	Y int `json:"y"`
}

type message struct {
	Class    string `json:"class"`
	Size     int    `json:"size"`
	Ships    []int  `json:"ships"`
	Touching bool   `json:"touching"`
	Hit      string `json:"hit"`
	Message  string `json:"message"`
}

type bot struct {
	random *rand.Rand
	unshot []cell // in the order of firing
	last   cell
}

func send(class, field string, value any) {
	_ = json.NewEncoder(os.Stdout).Encode(map[string]any{"class": "game.messages." + class, field: value})
}

// gaps returns how far apart two cells are, along x and along y.
func gaps(a, b cell) (int, int) { return max(a.X-b.X, b.X-a.X), max(a.Y-b.Y, b.Y-a.Y) }

func (b *bot) placeFleet(rules message) (fleet [][]cell) {
	for len(fleet) < len(rules.Ships) {
		ship := make([]cell, rules.Ships[len(fleet)])
		along, across, upright := b.random.IntN(rules.Size-len(ship)+1), b.random.IntN(rules.Size), b.random.IntN(2) == 0
		fits := true
		for i := range ship {
			if ship[i] = (cell{X: along + i, Y: across}); upright {
				ship[i] = cell{X: across, Y: along + i}
			}
			for _, taken := range slices.Concat(fleet...) {
				gap := max(gaps(taken, ship[i]))
				fits = fits && (gap > 1 || gap == 1 && rules.Touching)
			}
		}
		if fleet = append(fleet, ship); !fits {
			fleet = nil
		}
	}
	return fleet
}

// prefer moves some cells to the front.
func (b *bot) prefer(wanted func(cell) bool) {
	first := slices.DeleteFunc(slices.Clone(b.unshot), func(c cell) bool { return !wanted(c) })
	b.unshot = append(first, slices.DeleteFunc(b.unshot, wanted)...)
}

func (b *bot) hear(m message) {
	switch m.Class {
	case "game.broadcast.GameIsInPlanningMode":
		b.unshot = nil
		for _, i := range b.random.Perm(m.Size * m.Size) {
			b.unshot = append(b.unshot, cell{X: i % m.Size, Y: i / m.Size})
		}
		b.prefer(func(c cell) bool { return (c.X+c.Y)%params.Spacing == 0 })
		for _, ship := range b.placeFleet(m) {
			send("SetShipMessage", "ship", map[string][]cell{"coordinates": ship})
		}
	case "game.messages.ItsYourTurnMessage":
		if os.Getenv("SCRIM_DRAW") == "1" {
			for _, c := range b.unshot[:min(4, len(b.unshot))] {
				fmt.Fprintf(os.Stderr, `[DRAW] {"layer":"next","kind":"cell","points":[[%d,%d]]}`+"\n", c.X, c.Y)
			}
		}
		b.last, b.unshot = b.unshot[0], b.unshot[1:]
		send("ShootMessage", "coordinate", b.last)
	case "game.result.ShootResult":
		if m.Hit == "BANG" {
			b.prefer(func(c cell) bool { dx, dy := gaps(c, b.last); return dx+dy == 1 })
		}
	case "game.result.RuleBreakResult":
		fmt.Fprintln(os.Stderr, m.Message)
	}
}

func main() {
	_ = json.Unmarshal([]byte(os.Getenv("SCRIM_PARAMS")), &params) // without any, the default stays
	seed, _ := strconv.ParseUint(os.Getenv("SCRIM_SEED"), 10, 64)
	b := bot{random: rand.New(rand.NewPCG(seed, 0))}
	for in := json.NewDecoder(os.Stdin); ; {
		// The usual rules go unsaid.
		m := message{Size: 12, Ships: []int{5, 4, 4, 3, 3, 2}, Touching: true}
		if in.Decode(&m) != nil {
			return
		}
		b.hear(m)
	}
}
