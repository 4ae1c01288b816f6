// Package potential is the Halite bot @potential. It follows the method that
// bogdandm described for the bot that came 72nd in the contest.
//
// Every ship heads for the peak of a field, which is the halite map multiplied
// by several masks. Products that feed a sum are wrapped in float32(), which
// forbids fused multiply-add and so keeps play the same on every processor.
package potential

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
	ramming
	building
)

// pilot is the bot's mind about one ship. All but the wishes lasts from turn to turn.
type pilot struct {
	ship   halite.Ship
	errand errand
	target halite.Position
	// blocked counts the turns that the ship has wanted to move and could not.
	blocked int

	wishes  []halite.Direction // acceptable moves, best first
	settled bool
	heading halite.Direction
}

type bot struct {
	tuning
	view   halite.Observation
	canvas *draw.Canvas

	pilots   []pilot // one for each ship, in the same order
	masks    masks
	seeker   seeker
	router   router
	site     site
	holders  []int32 // by cell: 1 + the pilot that is there, or will be once it has settled
	commands halite.Commands
}

// New returns the bot.
func New(setup game.Setup) halite.Bot { return &bot{tuning: declare(setup.Params)} }

func (b *bot) SetCanvas(canvas *draw.Canvas) { b.canvas = canvas }

func (b *bot) Act(view halite.Observation) halite.Commands {
	b.view, b.commands = view, b.commands[:0]
	if b.holders == nil {
		b.holders = make([]int32, view.Cells())
		b.masks, b.seeker, b.router = newMasks(view, &b.tuning), newSeeker(view.Grid, b.falloff), newRouter(view.Grid)
	}
	b.muster()
	b.masks.update(view, &b.tuning)
	reserve := b.planDropoff()
	for i := range b.pilots {
		b.chooseErrand(&b.pilots[i])
	}
	b.directTraffic()
	if b.shipWouldPay(view.Me.Bank - reserve) {
		b.commands = append(b.commands, halite.Spawn())
	}
	if b.canvas != nil {
		b.drawThinking()
	}
	return b.commands
}

func (b *bot) muster() {
	ships := b.view.Me.Ships
	b.pilots = kit.Muster(b.pilots, ships, func(p *pilot) int { return p.ship.ID })
	clear(b.holders)
	clear(b.seeker.claims)
	for i, ship := range ships {
		if i == len(b.pilots) {
			b.pilots = append(b.pilots, pilot{target: ship.Position})
		}
		p := &b.pilots[i]
		p.ship, p.wishes, p.settled, p.heading = ship, p.wishes[:0], false, halite.Still
		b.holders[b.view.Index(ship.Position)] = int32(i + 1)
		if p.errand == mining {
			b.seeker.claims[b.view.Index(p.target)]++
		}
	}
}

func (b *bot) shipWouldPay(budget int) bool {
	afloat := 1
	for _, p := range b.view.Players() {
		afloat += len(p.Ships)
	}
	return budget >= b.view.Constants().ShipCost &&
		b.holders[b.view.Index(b.view.Me.Shipyard)] == 0 &&
		b.view.TurnsLeft() >= min(b.spawnTurns, b.view.Constants().Turns*2/3) &&
		b.view.TotalHalite() >= afloat*b.spawnShare
}
