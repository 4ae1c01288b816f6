// Package bots holds the built-in bots of Lux AI 2021.
package bots

import (
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/lux"
	"github.com/scrim/scrim/games/lux/bots/champion"
	"github.com/scrim/scrim/games/lux/bots/simple"
)

// All lists the bots, weakest first.
func All() []game.Builtin[lux.Observation, lux.Commands] {
	return []game.Builtin[lux.Observation, lux.Commands]{
		{Name: "random", Doc: "uses every command at random", New: Random},
		{Name: "simple", Doc: "gathers, fuels its cities, expands and researches", New: simple.New},
		{Name: "champion", Doc: "walls in forests, farms them, and builds out at the end", New: champion.New},
	}
}
