package champion

import (
	"math"

	"github.com/scrim/scrim/games/kart"
)

// horizon is how many ticks a route looks ahead: long enough for a U-turn and a shell's flight.
const horizon = 32

// rival is the forecast for one enemy. Either it comes for the bot, which depends on the route, or it goes its own way.
type rival struct {
	kart.Kart
	// focus is the chance of the first, and ownWay is where the second takes it, by tick.
	focus  float64
	ownWay [horizon]kart.Body
	// armedAt is the first tick in which it could fire, and menace is how likely it is to have a shell by then.
	armedAt int
	menace  float64
	// worth is that of a sure shot at it, and dodging is how often it gets out of one that is not sure.
	worth, dodging float64
}

// prize is a box with its worth against a free one.
type prize struct {
	at    kart.Vec
	worth float64
}

func (b *bot) forecast() {
	view := b.view
	b.rivals = b.rivals[:0]
	for _, enemy := range view.Enemies {
		// A shell that it cannot escape is as good as landed.
		flight := b.gunnery.doomedIn(enemy.ID)
		if flight > 0 {
			enemy.Invulnerable = flight + kart.InvulnerableTicks
		}
		r := rival{Kart: enemy, armedAt: max(enemy.Stunned, enemy.Cooldown), menace: 1, focus: 1, worth: b.aggression * b.appetite(enemy.ID), dodging: b.gunnery.dodging(enemy.ID)}
		if flight > 0 && r.armedAt >= flight {
			r.armedAt = flight + kart.StunTicks
		}
		target := straightOn(&enemy)
		if enemy.Shells == 0 {
			box := nearestBox(view, enemy.Pos)
			r.focus, r.menace = 0, b.unarmed
			r.armedAt = max(r.armedAt, enemy.Stunned+int(distance(box, enemy.Pos)-kart.PickupRadius))
		} else if b.isDistracted(&enemy) {
			r.focus = b.distraction
		}
		for tick := range r.ownWay {
			r.ownWay[tick] = enemy.Body
			advance(&enemy, target)
		}
		b.rivals = append(b.rivals, r)
	}
}

// isDistracted reports whether an enemy has a nearer kart to fire at.
func (b *bot) isDistracted(enemy *kart.Kart) bool {
	for i := range b.view.Enemies {
		other := &b.view.Enemies[i]
		if other.ID != enemy.ID && other.Invulnerable <= kart.ShellLife && distance(other.Pos, enemy.Pos) < distance(b.view.Me.Pos, enemy.Pos) {
			return true
		}
	}
	return false
}

func (b *bot) appraiseBoxes() {
	b.prizes = b.prizes[:0]
	for _, box := range b.view.Boxes {
		p := prize{at: box.Pos, worth: 1}
		for i := range b.view.Enemies {
			if enemy := &b.view.Enemies[i]; ticksTo(enemy, box.Pos) < ticksTo(&b.view.Me, box.Pos) {
				p.worth = b.contested
			}
		}
		b.prizes = append(b.prizes, p)
	}
}

func nearestBox(view *kart.View, to kart.Vec) (nearest kart.Vec) {
	least := math.Inf(1)
	for _, box := range view.Boxes {
		if d := distance(box.Pos, to); d < least {
			nearest, least = box.Pos, d
		}
	}
	return nearest
}
