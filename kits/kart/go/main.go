// A small Open Kart bot: fetch a shell, chase the nearest kart, and fire when it is close.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
)

var params = struct {
	FireRange float64 `json:"fire_range"`
}{FireRange: 20}

type thing struct {
	ID int     `json:"id"`
	X  float64 `json:"xPos"`
	Y  float64 `json:"yPos"`
}

type kart struct {
	thing
	Direction    float64 `json:"direction"`
	Balloons     int     `json:"baloons"`
	Shells       int     `json:"shells"`
	Invulnerable float64 `json:"invulnerableTimeLeft"`
}

type state struct {
	InGame  bool    `json:"inGame"`
	Me      kart    `json:"yourKart"`
	Enemies []kart  `json:"enemyKarts"`
	Boxes   []thing `json:"itemBoxes"`
}

type order struct {
	MoveX  float64 `json:"moveX"`
	MoveY  float64 `json:"moveY"`
	FireAt int     `json:"fireAt,omitempty"`
}

func (t thing) distance(other thing) float64 { return math.Hypot(t.X-other.X, t.Y-other.Y) }

func (t thing) nearest(others []thing) thing {
	return slices.MinFunc(others, func(a, b thing) int { return cmp.Compare(t.distance(a), t.distance(b)) })
}

func decide(s state) order {
	var prey []thing
	for _, enemy := range s.Enemies {
		if enemy.Invulnerable == 0 {
			prey = append(prey, enemy.thing)
		}
	}
	goal, fireAt := s.Me.nearest(s.Boxes), 0
	if s.Me.Shells > 0 && len(prey) > 0 {
		if goal = s.Me.nearest(prey); s.Me.distance(goal) < params.FireRange {
			fireAt = goal.ID
		}
	}
	if os.Getenv("SCRIM_DRAW") == "1" {
		fmt.Fprintf(os.Stderr, `[DRAW] {"layer":"goal","kind":"line","points":[[%g,%g],[%g,%g]]}`+"\n", s.Me.X, s.Me.Y, goal.X, goal.Y)
	}
	return order{MoveX: goal.X, MoveY: goal.Y, FireAt: fireAt}
}

func main() {
	_ = json.Unmarshal([]byte(os.Getenv("SCRIM_PARAMS")), &params) // without any, the default stays
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var s state
		if in.Decode(&s) != nil || !s.InGame || out.Encode(map[string]order{"order": decide(s)}) != nil {
			return
		}
	}
}
