package champion

import (
	"slices"

	"github.com/scrim/scrim/games/kart"
)

// race follows the ranking, which the view does not show: karts that are level keep the order that they had.
type race struct {
	ranking  [kart.MaxKarts]int // ids, best first
	balloons [kart.MaxKarts + 1]int
}

func newRace() race { return race{ranking: [...]int{1, 2, 3, 4}} }

func (r *race) follow(view *kart.View) {
	clear(r.balloons[:])
	r.balloons[view.Me.ID] = view.Me.Balloons
	for _, enemy := range view.Enemies {
		r.balloons[enemy.ID] = enemy.Balloons
	}
	slices.SortStableFunc(r.ranking[:], func(a, b int) int { return r.balloons[b] - r.balloons[a] })
}

// appetite scales the worth of hitting an enemy. As time runs out, only the karts ahead are worth a risk.
func (b *bot) appetite(enemy int) float64 {
	elapsed := 1 - float64(b.view.SecondsLeft)/(kart.MatchTicks/kart.TicksPerSecond)
	switch ranking := b.race.ranking[:]; {
	case ranking[0] == b.view.Me.ID:
		return 1 / (1 + float64(b.leadCaution*elapsed))
	case slices.Index(ranking, enemy) < slices.Index(ranking, b.view.Me.ID):
		return 1 + float64(b.lateRush*elapsed*elapsed)
	}
	return 1
}
