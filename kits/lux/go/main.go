// A small Lux AI 2021 bot: cut wood, keep the cities fuelled, and build with what is left.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
)

const full = 100

var params = struct {
	SpareNights float64 `json:"spare_nights"`
}{SpareNights: 10}

type cell struct{ x, y int }

type worker struct {
	id string
	cell
	ready bool
	cargo float64
}

type board struct {
	size    int
	workers []worker
	// Of the own city tiles, ready can act, and hungry are short of fuel.
	tiles               int
	ready, hungry, wood []cell
	// occupied cells cannot be built on, and blocked ones not be entered.
	occupied, blocked map[cell]bool
}

func (c cell) distance(to cell) int { return max(c.x-to.x, to.x-c.x) + max(c.y-to.y, to.y-c.y) }

func (c cell) nearest(cells []cell) cell {
	best := c
	for i, other := range cells {
		if i == 0 || c.distance(other) < c.distance(best) {
			best = other
		}
	}
	return best
}

func readBoard(lines *bufio.Scanner, team string, size int) (b board, complete bool) {
	b = board{size: size, occupied: map[cell]bool{}, blocked: map[cell]bool{}}
	nights := map[string]float64{}
	for lines.Scan() {
		w := strings.Fields(lines.Text())
		number := func(i int) float64 { value, _ := strconv.ParseFloat(w[i], 64); return value }
		at := func(i int) cell { return cell{int(number(i)), int(number(i + 1))} }
		switch {
		case w[0] == "D_DONE":
			return b, true
		case w[0] == "r":
			if b.occupied[at(2)] = true; w[1] == "wood" {
				b.wood = append(b.wood, at(2))
			}
		case w[0] == "u" && w[2] == team:
			b.workers = append(b.workers, worker{id: w[3], cell: at(4), ready: number(6) < 1, cargo: number(7) + number(8) + number(9)})
			b.blocked[at(4)] = true
		case w[0] == "c":
			nights[w[2]] = number(3) / number(4)
		case w[0] == "ct" && w[1] == team:
			if b.occupied[at(3)], b.tiles = true, b.tiles+1; number(5) < 1 {
				b.ready = append(b.ready, at(3))
			}
			if nights[w[2]] < params.SpareNights {
				b.hungry = append(b.hungry, at(3))
			}
		case w[0] == "ct":
			b.occupied[at(3)], b.blocked[at(3)] = true, true
		}
	}
	return b, false
}

func (b *board) goals(w worker) (cells []cell) {
	if w.cargo < full {
		return b.wood
	}
	if len(b.hungry) > 0 {
		return b.hungry
	}
	for i := range b.size * b.size {
		if plot := (cell{i % b.size, i / b.size}); !b.occupied[plot] {
			cells = append(cells, plot)
		}
	}
	return cells
}

func (b *board) command(w worker) string {
	goal := w.nearest(b.goals(w))
	if os.Getenv("SCRIM_DRAW") == "1" {
		fmt.Fprintf(os.Stderr, `[DRAW] {"layer":"goals","kind":"line","points":[[%d,%d],[%d,%d]]}`+"\n", w.x, w.y, goal.x, goal.y)
	}
	if w.cell == goal && w.cargo >= full && !b.occupied[goal] {
		return "bcity " + w.id
	}
	for i, step := range []cell{{w.x, w.y - 1}, {w.x + 1, w.y}, {w.x, w.y + 1}, {w.x - 1, w.y}} {
		if !b.blocked[step] && step.distance(goal) < w.distance(goal) {
			b.blocked[step] = true
			return fmt.Sprintf("m %s %c", w.id, "nesw"[i])
		}
	}
	return "m " + w.id + " c"
}

func (b *board) decide() (commands []string) {
	for i, tile := range b.ready {
		verb := "r"
		if len(b.workers)+i < b.tiles {
			verb = "bw"
		}
		commands = append(commands, fmt.Sprint(verb, " ", tile.x, " ", tile.y))
	}
	for _, w := range b.workers {
		if w.ready {
			commands = append(commands, b.command(w))
		}
	}
	return commands
}

func main() {
	_ = json.Unmarshal([]byte(os.Getenv("SCRIM_PARAMS")), &params) // without any, the default stays
	in := bufio.NewReader(os.Stdin)
	var team string
	var width, height int
	if _, err := fmt.Fscanf(in, "%s\n%d %d\n", &team, &width, &height); err != nil {
		return
	}
	for lines := bufio.NewScanner(in); ; {
		b, complete := readBoard(lines, team, width)
		if !complete {
			return
		}
		fmt.Println(strings.Join(b.decide(), ",") + "\nD_FINISH")
	}
}
