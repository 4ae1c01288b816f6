// Package bots holds the built-in bots of Halite III.
package bots

import (
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/games/halite/bots/champion"
	"github.com/scrim/scrim/games/halite/bots/potential"
)

// All lists the bots, weakest first.
func All() []game.Builtin[halite.Observation, halite.Commands] {
	return []game.Builtin[halite.Observation, halite.Commands]{
		{Name: "random", Doc: "makes random legal moves", New: Random},
		{Name: "potential", Doc: "sends each ship to the peak of a potential field", New: potential.New},
		{Name: "champion", Doc: "prices every move in halite, and assigns the whole fleet at once", New: champion.New},
	}
}
