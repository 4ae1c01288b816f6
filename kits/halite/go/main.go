// A small Halite III bot: mine, and go home when full.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
)

const stayBonus = 3

var params = struct {
	ReturnAt int `json:"return_at"`
}{ReturnAt: 700}

type cell struct{ x, y int }

type ship struct {
	id, cargo int
	cell
}

type bot struct {
	lines     *bufio.Scanner
	constants struct {
		Turns     int `json:"MAX_TURNS"`
		ShipCost  int `json:"NEW_ENTITY_ENERGY_COST"`
		MoveRatio int `json:"MOVE_COST_RATIO"`
	}
	players, me, width, height int
	home                       cell
	halite                     map[cell]int
	returning                  map[int]bool
}

// read returns the numbers of the next line, and exits once the match is over.
func (b *bot) read() (numbers []int) {
	if !b.lines.Scan() {
		os.Exit(0)
	}
	for word := range strings.FieldsSeq(b.lines.Text()) {
		n, _ := strconv.Atoi(word)
		numbers = append(numbers, n)
	}
	return numbers
}

func (b *bot) readStart() {
	b.read()
	_ = json.Unmarshal(b.lines.Bytes(), &b.constants) // the engine wrote it
	row := b.read()
	b.players, b.me = row[0], row[1]
	for range b.players {
		if row = b.read(); row[0] == b.me {
			b.home = cell{row[1], row[2]}
		}
	}
	row = b.read()
	b.width, b.height = row[0], row[1]
	for y := range b.height {
		for x, amount := range b.read() {
			b.halite[cell{x, y}] = amount
		}
	}
}

func (b *bot) readTurn() (turn, bank int, ships []ship) {
	turn = b.read()[0]
	for range b.players {
		player := b.read()
		for i := range player[1] + player[2] {
			if row := b.read(); player[0] == b.me && i < player[1] {
				ships = append(ships, ship{id: row[0], cell: cell{row[1], row[2]}, cargo: row[3]})
			}
		}
		if player[0] == b.me {
			bank = player[3]
		}
	}
	for range b.read()[0] {
		row := b.read()
		b.halite[cell{row[0], row[1]}] = row[2]
	}
	return turn, bank, ships
}

func (b *bot) appeal(s ship, c cell) int {
	dx, dy := (c.x-b.home.x+b.width)%b.width, (c.y-b.home.y+b.height)%b.height
	fromHome := min(dx, b.width-dx) + min(dy, b.height-dy)
	switch {
	case b.returning[s.id]:
		return -fromHome
	case c == s.cell:
		return b.halite[c]*stayBonus + fromHome
	}
	return b.halite[c] + fromHome
}

func (b *bot) decide(turn, bank int, ships []ship) (commands []string) {
	taken := map[cell]bool{}
	for _, s := range ships {
		taken[s.cell] = true
	}
	for _, s := range ships {
		b.returning[s.id] = s.cell != b.home && (b.returning[s.id] || s.cargo >= params.ReturnAt)
		if b.returning[s.id] && os.Getenv("SCRIM_DRAW") == "1" {
			fmt.Fprintf(os.Stderr, `[DRAW] {"layer":"returning","kind":"cell","points":[[%d,%d]]}`+"\n", s.x, s.y)
		}
		if s.cargo < b.halite[s.cell]/b.constants.MoveRatio {
			continue
		}
		taken[s.cell] = false
		best, direction, to := math.MinInt, 0, s.cell
		for i, step := range []cell{{0, 0}, {0, -1}, {1, 0}, {0, 1}, {-1, 0}} {
			c := cell{(s.x + step.x + b.width) % b.width, (s.y + step.y + b.height) % b.height}
			if !taken[c] && b.appeal(s, c) > best {
				best, direction, to = b.appeal(s, c), i, c
			}
		}
		taken[to], commands = true, append(commands, fmt.Sprintf("m %d %c", s.id, "onesw"[direction]))
	}
	if turn < b.constants.Turns/3 && bank >= b.constants.ShipCost && !taken[b.home] {
		commands = append(commands, "g")
	}
	return commands
}

func main() {
	_ = json.Unmarshal([]byte(os.Getenv("SCRIM_PARAMS")), &params) // without any, the default stays
	b := bot{lines: bufio.NewScanner(os.Stdin), halite: map[cell]int{}, returning: map[int]bool{}}
	b.readStart()
	fmt.Println("MyBot")
	for {
		fmt.Println(strings.Join(b.decide(b.readTurn()), " "))
	}
}
