// Package simple is the Lux bot @simple: it gathers, fuels its cities through
// the night, expands, researches, and keeps its units out of each other's way.
// It uses only the kit, and remembers nothing between turns.
package simple

import (
	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/lux"
)

type tuning struct {
	fuelHorizon, fuelRange, duskMargin, richFuel int
	yieldWeight, cityWeight                      int
}

type bot struct {
	tuning
	view   lux.Observation
	canvas *draw.Canvas

	survey   survey
	paths    paths
	commands lux.Commands
}

// New returns the bot.
func New(setup game.Setup) lux.Bot {
	p := setup.Params
	return &bot{tuning: tuning{
		fuelHorizon: p.Int("fuel_horizon", 25, 5, 120, "turns ahead for whose nights a city must have fuel"),
		fuelRange:   p.Int("fuel_range", 5, 1, 16, "farthest that a worker carries wood to a city"),
		duskMargin:  p.Int("dusk_margin", 3, 0, 12, "turns before night in which no tile is built that cannot feed itself"),
		richFuel:    p.Int("rich_fuel", 500, 100, 4000, "worth of a cargo that is better burnt than built with"),
		yieldWeight: p.Int("yield_weight", 3, 0, 20, "steps that a spot with a full yield is worth over a poor one"),
		cityWeight:  p.Int("city_weight", 1, 0, 6, "steps that each own tile beside a building site is worth"),
	}}
}

func (b *bot) SetCanvas(canvas *draw.Canvas) { b.canvas = canvas }

func (b *bot) Act(view lux.Observation) lux.Commands {
	b.view, b.commands = view, b.commands[:0]
	b.survey.update(view, b.fuelHorizon)
	b.commandCities()
	for i := range view.Me.Units {
		if u := &view.Me.Units[i]; u.CanAct() {
			b.commandWorker(u)
		}
	}
	if b.canvas != nil {
		b.canvas.Layer("yield").Heat(view.Size(), b.survey.heat())
	}
	return b.commands
}

func (b *bot) commandCities() {
	me := b.view.Me
	room, points := me.CityTileCount-len(me.Units), me.ResearchPoints
	for tile := range b.view.CityTiles(me.Team) {
		switch {
		case !tile.CanAct():
		case room > 0:
			b.commands, room = append(b.commands, tile.BuildWorker()), room-1
		case points < lux.Uranium.ResearchNeeded():
			b.commands, points = append(b.commands, tile.Research()), points+1
		}
	}
}
