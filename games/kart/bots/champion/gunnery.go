package champion

import (
	"slices"

	"github.com/scrim/scrim/games/kart"
)

// gunnery settles every question about shells by stepping the engine, and learns which enemies dodge.
type gunnery struct {
	view         *kart.View
	now, scratch kart.State
	// By id: the shots at it that it could have escaped, and those of them that it did.
	gambles, escapes [kart.MaxKarts + 1]int
	gamble           gamble
}

// gamble is such a shot in flight.
type gamble struct{ victim, hitsBefore int }

// reaction is what a kart does about a shell, as its next target.
type reaction func(k *kart.Kart) kart.Vec

var dodges = [...]reaction{
	func(k *kart.Kart) kart.Vec { return k.Pos },
	func(k *kart.Kart) kart.Vec { return swerving(k, 1) },
	func(k *kart.Kart) kart.Vec { return swerving(k, -1) },
}

func (g *gunnery) follow(view *kart.View) {
	g.view, g.now = view, *view.Model(0)
	if victim := g.gamble.victim; victim != 0 && !slices.ContainsFunc(view.Shells, func(s kart.Shell) bool { return s.Owner == view.Me.ID }) {
		if g.gambles[victim]++; view.Me.Hits == g.gamble.hitsBefore {
			g.escapes[victim]++
		}
		g.gamble = gamble{}
	}
}

// dodging estimates how often an enemy escapes when it can, by the rule of succession.
func (g *gunnery) dodging(id int) float64 {
	return (float64(g.escapes[id]) + 0.25) / float64(g.gambles[id]+1)
}

// flight returns in how many ticks the own shell hits a victim, or 0. With fire it is fired now, and the victim sees it a tick later.
func (g *gunnery) flight(victim int, fire bool, react reaction) int {
	g.scratch = g.now
	s, seat := &g.scratch, g.view.Me.ID-1
	for tick := 1; tick <= kart.ShellLife; tick++ {
		var orders [kart.MaxKarts]kart.Order
		if fire && tick == 1 {
			orders[seat] = kart.Fire(victim)
		} else if react != nil {
			orders[victim-1] = kart.MoveTo(react(s.Kart(victim - 1)))
		}
		if s.Step(orders[:]); s.Kart(seat).Hits > g.view.Me.Hits {
			return tick
		}
	}
	return 0
}

func (g *gunnery) escapable(victim int, fire bool) bool {
	return slices.ContainsFunc(dodges[:], func(dodge reaction) bool { return g.flight(victim, fire, dodge) == 0 })
}

// doomedIn returns in how many ticks the own shell in flight will surely hit an enemy, or 0.
func (g *gunnery) doomedIn(id int) int {
	if !slices.ContainsFunc(g.view.Shells, func(s kart.Shell) bool { return s.Owner == g.view.Me.ID && s.Target == id }) || g.escapable(id, false) {
		return 0
	}
	return g.flight(id, false, nil)
}

// chooseShot returns the enemy that is most worth a shell, or 0.
func (b *bot) chooseShot() (victim int) {
	g, me := &b.gunnery, &b.view.Me
	if !me.CanFire() {
		return 0
	}
	best, least := 0.0, b.nerve-float64(b.plenty*float64(me.Shells-1))
	for i := range b.rivals {
		r := &b.rivals[i]
		if distance(r.Pos, me.Pos) > kart.ShellRange+kart.ShellLife*kart.KartSpeed || g.flight(r.ID, true, nil) == 0 {
			continue
		}
		chance, bet := 1.0, gamble{}
		if g.escapable(r.ID, true) {
			chance, bet = 1-r.dodging, gamble{victim: r.ID, hitsBefore: me.Hits}
		}
		if worth := chance * b.appetite(r.ID); chance >= least && worth > best {
			best, victim, g.gamble = worth, r.ID, bet
		}
	}
	return victim
}

// fate is what the shells in flight do to the own kart on a route.
type fate struct {
	struck bool
	// mustParry says that it escapes only by shooting a shell down, and parry is that shell's id if the time is now.
	mustParry bool
	parry     int
}

func (g *gunnery) fateOn(r route) fate {
	me := &g.view.Me
	incoming := func(s kart.Shell) bool { return s.Target == me.ID && s.Life > me.Invulnerable }
	if !slices.ContainsFunc(g.view.Shells, incoming) || g.survives(r, 0, 0) {
		return fate{}
	}
	for _, shell := range g.view.Shells {
		if !incoming(shell) || me.Shells < kart.ShotAtShellPrice {
			continue
		}
		for tick := me.Cooldown; tick < shell.Life; tick++ {
			if g.survives(r, shell.ID, tick) {
				return fate{mustParry: true, parry: shell.ID * (1 - min(tick, 1))}
			}
		}
	}
	return fate{struck: true}
}

// survives drives a route until the shells in flight are gone. Unless parry is 0, it fires at that shell in a tick.
func (g *gunnery) survives(r route, parry, parryAt int) bool {
	g.scratch = g.now
	s, seat := &g.scratch, g.view.Me.ID-1
	for tick := 0; tick < kart.ShellLife && len(s.Shells()) > 0; tick++ {
		var orders [kart.MaxKarts]kart.Order
		me := s.Kart(seat)
		if orders[seat] = kart.MoveTo(r.target(me, tick)); tick == parryAt {
			orders[seat].FireAt = parry
		}
		if s.Step(orders[:]); me.Invulnerable == kart.InvulnerableTicks {
			return false
		}
	}
	return true
}
