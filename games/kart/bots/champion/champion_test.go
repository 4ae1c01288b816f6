package champion

import (
	"math"
	"slices"
	"testing"

	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/kart"
)

func body(x, y, direction float64) kart.Body {
	return kart.Body{Pos: kart.Vec{X: x, Y: y}, Direction: direction, Heading: kart.Heading(direction)}
}

// duel sets up the bot in seat 0 and an enemy that stands still in seat 1, with all boxes far away.
func duel(me, enemy kart.Kart) *kart.State {
	me.ID, me.Balloons, enemy.ID, enemy.Balloons = 1, 3, 2, 3
	view := kart.View{Me: me, Target: me.Pos, Enemies: []kart.Kart{enemy}, SecondsLeft: 100}
	for i := range kart.Boxes {
		view.Boxes = append(view.Boxes, kart.Box{ID: 5 + i, Pos: kart.Vec{X: 100, Y: float64(90 + i)}})
	}
	return view.Model(0)
}

// underFire lets the enemy fire once, and the bot play until that shell is gone.
func underFire(s *kart.State, b kart.Bot) {
	me := s.Kart(0)
	s.Step([]kart.Order{kart.MoveTo(me.Pos.Add(me.Heading.Scale(20))), kart.Fire(1)})
	for range kart.ShellLife {
		s.Step([]kart.Order{b.Act(s.Observe(0))})
	}
}

func TestItDodgesShellsThatWouldHitAKartThatDroveOn(t *testing.T) {
	for name, me := range map[string]kart.Body{"oncoming": body(55, 50, math.Pi), "crossing": body(45, 50, math.Pi/2), "slanting": body(50, 50, 2.2)} {
		start := duel(kart.Kart{Body: me, Moving: true}, kart.Kart{Body: body(20, 50, 0), Shells: 1})
		idle := start.Clone()
		underFire(idle, game.BotFunc[*kart.View, kart.Order](func(*kart.View) kart.Order { return kart.Order{} }))
		if underFire(start, New(game.Setup{})); idle.Kart(0).Balloons != 2 || start.Kart(0).Balloons != 3 {
			t.Errorf("%s: %d balloons, and %d without dodging", name, start.Kart(0).Balloons, idle.Kart(0).Balloons)
		}
	}
}

func TestItShootsDownAShellThatItCannotDodge(t *testing.T) {
	s := duel(kart.Kart{Body: body(38, 50, math.Pi), Shells: 2}, kart.Kart{Body: body(20, 50, 0), Shells: 1})
	underFire(s, New(game.Setup{}))
	if own := s.Standings()[0]; own.Score != 3 || own.Stats["downed"] != 1 {
		t.Error(own)
	}
}

func TestItFiresOnlyWhenTheShellWillScore(t *testing.T) {
	for name, c := range map[string]struct {
		enemy kart.Kart
		want  int
	}{
		"ahead":                           {kart.Kart{Body: body(65, 50, 0)}, 2},
		"behind":                          {kart.Kart{Body: body(35, 50, 0)}, 2},
		"abeam":                           {kart.Kart{Body: body(50, 65, 0)}, 0},
		"fleeing out of range":            {kart.Kart{Body: body(72, 50, 0), Moving: true}, 0},
		"invulnerable":                    {kart.Kart{Body: body(65, 50, 0), Invulnerable: 10}, 0},
		"vulnerable when the shell lands": {kart.Kart{Body: body(65, 50, math.Pi), Invulnerable: 3}, 2},
	} {
		s := duel(kart.Kart{Body: body(50, 50, 0), Shells: 1}, c.enemy)
		if got := New(game.Setup{}).Act(s.Observe(0)).FireAt; got != c.want {
			t.Errorf("%s: fired at %d", name, got)
		}
	}
}

func TestItStopsGamblingOnAnEnemyThatDodges(t *testing.T) {
	b, gambles := New(game.Setup{}), 0
	for range 10 {
		s := duel(kart.Kart{Body: body(20, 50, 0), Shells: kart.MaxShells}, kart.Kart{Body: body(57, 50, math.Pi), Moving: true})
		if b.Act(s.Observe(0)).FireAt != 0 {
			// In the next view the shell is gone, and has not scored.
			gambles++
		}
	}
	if gambles < 1 || gambles > 3 {
		t.Errorf("%d shots that a halt escapes", gambles)
	}
}

func TestItFollowsTheRankingOfLevelKarts(t *testing.T) {
	r := newRace()
	for _, balloons := range [][2]int{{3, 3}, {2, 4}, {3, 3}} {
		r.follow(&kart.View{Me: kart.Kart{ID: 1, Balloons: balloons[0]}, Enemies: []kart.Kart{{ID: 2, Balloons: balloons[1]}}})
	}
	if r.ranking != [...]int{2, 1, 3, 4} {
		t.Error(r.ranking)
	}
}

func TestItDrawsItsLayers(t *testing.T) {
	var canvas draw.Canvas
	b := New(game.Setup{})
	b.(draw.Artist).SetCanvas(&canvas)
	b.Act(duel(kart.Kart{Body: body(50, 50, 0), Shells: 1}, kart.Kart{Body: body(65, 50, 0), Shells: 1}).Observe(0))
	shapes, err := canvas.Take()
	var layers []string
	for _, shape := range shapes {
		layers = append(layers, shape.Layer)
	}
	if err != nil || !slices.Equal(slices.Compact(layers), []string{"route", "forecast", "danger", "shot"}) {
		t.Error(layers, err)
	}
}
