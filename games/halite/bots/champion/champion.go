// Package champion is the Halite bot @champion.
//
// Each ship picks the cell that lets it deliver a full hold soonest. Each of its
// five moves is then priced in halite, collisions included, and the fleet takes
// the cheapest set of moves in which no two ships meet.
//
// Products that feed a sum are wrapped in float32(), which forbids fused
// multiply-add and so keeps play the same on every processor.
package champion

import (
	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/games/halite/bots/internal/kit"
)

// errand is what a ship is doing.
type errand uint8

const (
	mining errand = iota
	returning
	// finishing is the last trip home, which may end in a crash on the base.
	finishing
	building
)

// pilot is the bot's mind about one ship.
type pilot struct {
	ship halite.Ship
	cell int32
	// mined is what the ship gained in the last turn.
	mined  int
	errand errand
	target int32
	// trip is the estimate of the turns until a mining ship delivers a full hold.
	trip float32
	// waited counts the turns for which the ship has been kept from getting on.
	waited int
	// costs holds what each move would lose against the best, in halite.
	costs [moves]float32
}

type bot struct {
	tuning
	economy
	view   halite.Observation
	canvas *draw.Canvas

	atlas     atlas
	survey    survey
	homeward  homeward
	appraisal appraisal
	seeker    seeker
	forecast  forecast
	site      site
	traffic   matching

	pilots   []pilot // one for each ship, in the same order
	commands halite.Commands
}

// New returns the bot.
func New(setup game.Setup) halite.Bot { return &bot{tuning: declare(setup.Params)} }

func (b *bot) SetCanvas(canvas *draw.Canvas) { b.canvas = canvas }

func (b *bot) Act(view halite.Observation) halite.Commands {
	b.view, b.commands = view, b.commands[:0]
	if b.atlas.next == nil {
		b.prepare()
	}

	// What is there, and what will the enemies do?
	b.muster()
	b.surveyShips()
	b.forecastEnemies()

	// What are time and ships worth, and what shall the bank buy?
	b.keepAccounts()
	b.valueShips()
	b.measureWayHome()
	const reviewEvery = 4 // the map changes slowly
	if view.Turn()%reviewEvery == 0 {
		b.surveyHalite()
		b.reviewSite()
	}
	spawning := view.Me.Bank-b.fundSite() >= view.Constants().ShipCost && b.shipWouldPay()

	// Where shall each ship go, and by which move?
	b.chartWayHome()
	b.appraiseCells()
	b.assignTargets()
	b.moveFleet(spawning)
	if spawning && b.traffic.free(b.atlas.cell(view.Me.Shipyard)) {
		b.commands = append(b.commands, halite.Spawn())
	}
	if b.canvas != nil {
		b.drawThinking()
	}
	return b.commands
}

func (b *bot) prepare() {
	view := b.view
	b.style = b.duel
	if len(view.Players()) > 2 {
		b.style = b.melee
	}
	b.atlas = newAtlas(view.Grid)
	b.survey = newSurvey(view)
	b.homeward = newHomeward(view.Cells())
	b.appraisal = newAppraisal(view.Grid)
	b.seeker = newSeeker(view.Grid, b.survey.extracted, &b.tuning)
	b.forecast = newForecast(view)
	b.site = site{cell: nowhere, scores: make([]float32, view.Cells())}
	b.traffic = newMatching(view.Cells())
	const firstIncome = 0.15 // of the mean cell
	b.income = firstIncome * float32(view.TotalHalite()) / float32(view.Cells())
}

// muster matches the pilots to the ships that are afloat.
func (b *bot) muster() {
	ships := b.view.Me.Ships
	b.pilots = kit.Muster(b.pilots, ships, func(p *pilot) int { return p.ship.ID })
	for i, ship := range ships {
		cell := b.atlas.cell(ship.Position)
		if i == len(b.pilots) {
			b.pilots = append(b.pilots, pilot{target: cell})
		}
		p := &b.pilots[i]
		p.ship, p.cell, p.mined = ship, cell, max(0, ship.Cargo-p.ship.Cargo)
		// A builder is still afloat if its command was not played, as when a replay is resumed.
		if ship.Cargo == 0 || p.errand == building {
			p.errand = mining
		}
	}
}
