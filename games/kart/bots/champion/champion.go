// Package champion is the strongest built-in bot of Open Kart. Each tick it tries routes against a forecast of its
// enemies, and asks the engine what shells will do. docs/champions/kart.md tells how.
package champion

import (
	"math/rand/v2"

	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/kart"
)

type bot struct {
	params
	dice    *rand.Rand
	view    *kart.View
	race    race
	gunnery gunnery
	rivals  []rival
	prizes  []prize
	route   route
	trail   trail
	chased  [horizon]kart.Body
	canvas  *draw.Canvas
}

// New returns the bot.
func New(setup game.Setup) kart.Bot {
	return &bot{params: newParams(setup.Params), dice: rand.New(rand.NewPCG(setup.Seed, 0)), race: newRace()}
}

func (b *bot) SetCanvas(canvas *draw.Canvas) { b.canvas = canvas }

func (b *bot) Act(view *kart.View) kart.Order {
	b.view = view
	b.race.follow(view)
	b.gunnery.follow(view)
	b.forecast()
	b.appraiseBoxes()
	best := b.search()
	order := kart.MoveTo(b.route.target(&view.Me, 0))
	if order.FireAt = best.parry; !best.mustParry {
		order.FireAt = b.chooseShot()
	}
	if b.canvas != nil {
		b.draw(order)
	}
	b.view = nil
	return order
}
