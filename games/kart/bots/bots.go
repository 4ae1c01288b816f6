// Package bots holds the built-in bots of Open Kart.
package bots

import (
	"math"
	"math/rand/v2"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/kart"
	"github.com/scrim/scrim/games/kart/bots/champion"
)

// All lists the bots, weakest first.
func All() []game.Builtin[*kart.View, kart.Order] {
	return []game.Builtin[*kart.View, kart.Order]{
		{Name: "random", Doc: "drives and fires at random", New: Random},
		{Name: "collector", Doc: "drives to the nearest box and never fires, like the contest's starter", New: Collector},
		{Name: "hunter", Doc: "collects, lines up and takes sure shots, like the contest's Construction", New: Hunter},
		{Name: "champion", Doc: "searches for routes on which it can fire and not be hit, and dodges", New: champion.New},
	}
}

// Random returns a bot that picks a new point, and a kart or shell to fire at, about once a second.
func Random(setup game.Setup) kart.Bot {
	dice := rand.New(rand.NewPCG(setup.Seed, 0))
	return game.BotFunc[*kart.View, kart.Order](func(view *kart.View) (order kart.Order) {
		if dice.IntN(2*kart.TicksPerSecond) == 0 {
			order = kart.MoveTo(kart.Vec{X: dice.Float64(), Y: dice.Float64()}.Scale(kart.ArenaSize))
		}
		if targets := len(view.Enemies) + len(view.Shells); targets > 0 && dice.IntN(kart.TicksPerSecond) == 0 {
			if i := dice.IntN(targets); i < len(view.Enemies) {
				order.FireAt = view.Enemies[i].ID
			} else {
				order.FireAt = view.Shells[i-len(view.Enemies)].ID
			}
		}
		return order
	})
}

// Collector returns a bot that drives to the nearest box.
func Collector(game.Setup) kart.Bot {
	return game.BotFunc[*kart.View, kart.Order](func(view *kart.View) kart.Order {
		box, _ := nearestBox(view, math.Inf(1), false)
		return kart.MoveTo(box)
	})
}

// nearestBox returns the nearest box within a distance; with onlyFree, of those that no enemy can reach sooner.
func nearestBox(view *kart.View, within float64, onlyFree bool) (nearest kart.Vec, found bool) {
	least := within * within
	for i := range view.Boxes {
		box := view.Boxes[i].Pos
		if way := box.Sub(view.Me.Pos); way.Dot(way) < least && (!onlyFree || isFree(view, box)) {
			nearest, least, found = box, way.Dot(way), true
		}
	}
	return nearest, found
}

func isFree(view *kart.View, box kart.Vec) bool {
	ticksTo := func(k *kart.Kart) float64 { return box.Sub(k.Pos).Len()/kart.KartSpeed + float64(k.Stunned) }
	own := ticksTo(&view.Me)
	for i := range view.Enemies {
		if ticksTo(&view.Enemies[i]) < own {
			return false
		}
	}
	return true
}
