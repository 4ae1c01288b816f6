// Package champion is the Lux bot @champion. It puts a price on wood, fuel,
// tiles and time, and each worker searches for the errand that pays best.
//
// A town is one of the bot's own cities. All worth is counted in cents, a hundred to one item of wood from a full
// forest, and all arithmetic is in whole numbers.
package champion

import (
	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/lux"
)

// cents is the worth of one item of wood, and also the whole of which shares are given.
const cents = 100

type bot struct {
	tuning
	view   lux.Observation
	turn   int
	canvas *draw.Canvas

	grid
	clusters []cluster
	towns    []town
	ranking  []*town
	market   market
	workers  []*worker
	search   search
	commands lux.Commands
}

// New returns the bot.
func New(setup game.Setup) lux.Bot { return &bot{tuning: newTuning(setup.Params)} }

func (b *bot) SetCanvas(canvas *draw.Canvas) { b.canvas = canvas }

func (b *bot) Act(view lux.Observation) lux.Commands {
	b.view, b.turn, b.commands = view, view.Turn(), b.commands[:0]
	b.survey()
	b.commandWorkers()
	b.commandTiles()
	if b.canvas != nil {
		b.drawLayers()
	}
	return b.commands
}

// survey works out all that the workers' searches look up. Each stage uses those before it.
func (b *bot) survey() {
	if b.cells == nil {
		b.grid = newGrid(b.view)
		b.findClusters()
	}
	b.readBoard()
	b.readTowns()
	b.readWorkers()
	b.measureThreat()
	b.weighClusters()
	b.markLanes()
	b.setPrices()
	b.rateCells()
	b.rateTowns()
	b.bookErrands()
}

// nextDawn returns the first turn of the cycle after a turn's.
func nextDawn(turn int) int { return turn - turn%lux.CycleLength + lux.CycleLength }

// daylight returns the turns from a turn to the next night, or 0 at night.
func daylight(turn int) int { return max(0, lux.DayLength-turn%lux.CycleLength) }

func nightsLeft(turn int) int { return lux.NightsWithin(turn, lux.Turns) }

// blend goes from one value to another as part goes from 0 to whole, and no further.
func blend(from, to, part, whole int) int { return from + (to-from)*min(max(part, 0), whole)/whole }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
