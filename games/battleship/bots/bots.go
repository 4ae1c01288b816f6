// Package bots holds the built-in bots of Battleship. All place their fleets uniformly.
package bots

import (
	"math/rand/v2"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/battleship"
	"github.com/scrim/scrim/games/battleship/bots/champion"
)

// All lists the bots, weakest first.
func All() []game.Builtin[*battleship.View, battleship.Action] {
	return []game.Builtin[*battleship.View, battleship.Action]{
		{Name: "random", Doc: "fires at random, never twice at a cell", New: Random},
		{Name: "diagonal", Doc: "searches diagonals and floods round hits, like the tournament's winner", New: Diagonal},
		{Name: "density", Doc: "fires where most positions of ships overlap", New: Density},
		{Name: "champion", Doc: "weighs whole layouts, and plans its search to the last ship", New: champion.New},
	}
}

// spot is a cell in two bytes.
type spot struct{ x, y int8 }

func (s spot) cell() battleship.Cell { return battleship.Cell{X: int(s.x), Y: int(s.y)} }

// deck deals cells in random order. It shuffles only as far as it deals.
type deck []spot

func (d *deck) deal(dice *rand.PCG) battleship.Cell {
	cards := *d
	i := battleship.Below(uint32(dice.Uint64()), len(cards))
	card := cards[i]
	cards[i], *d = cards[len(cards)-1], cards[:len(cards)-1]
	return card.cell()
}

type random struct {
	dice  rand.PCG
	cells deck
}

// Random returns a bot that fires at the cells in random order.
func Random(setup game.Setup) battleship.Bot { return &random{dice: *rand.NewPCG(setup.Seed, 0)} }

func (r *random) Act(view *battleship.View) battleship.Action {
	if view.Planning {
		return battleship.Action{Fleet: view.Rules.RandomFleet(&r.dice)}
	}
	// In a match that continues a replay, the shots fired are not those that it dealt.
	for size := view.Rules.Size; ; {
		if len(r.cells) == 0 {
			r.cells = make(deck, size*size)
			for i := range r.cells {
				r.cells[i] = spot{x: int8(i % size), y: int8(i / size)}
			}
		}
		if cell := r.cells.deal(&r.dice); !view.Fired.Has(cell) {
			return battleship.Action{Shot: cell}
		}
	}
}
