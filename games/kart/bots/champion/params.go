package champion

import "github.com/scrim/scrim/game"

// params gives worths and costs on one scale, on which a sure shot is about 1.
type params struct {
	tries    int
	patience float64

	caution, margin, fade, cone, distraction, unarmed float64
	hit, crowdFear, wall, wallRange                   float64

	aggression, pursuit, standoff float64
	shell, satiety, contested     float64

	nerve, plenty         float64
	leadCaution, lateRush float64
}

func newParams(p *game.Params) params {
	return params{
		tries:    p.Int("tries", 10, 1, 40, "new routes that it tries each tick"),
		patience: p.Float("patience", 0.94, 0.9, 0.995, "what a gain or a risk keeps of its weight for each tick that it is away"),

		hit:         p.Float("hit", 3, 0, 8, "cost of a route on which a shell in flight hits it"),
		caution:     p.Float("caution", 0.9, 0, 3, "cost of standing in an enemy's sure shot"),
		margin:      p.Float("margin", -3, -10, 6, "distance that it adds to an enemy's reach"),
		fade:        p.Float("fade", 2, 0.5, 12, "distance over which a shot goes from sure to hopeless"),
		cone:        p.Float("cone", 0.43, 0, 0.75, "cosine of the aiming error from which it fears no shot"),
		distraction: p.Float("distraction", 0.4, 0, 1, "chance that an enemy comes for it although another kart is nearer"),
		unarmed:     p.Float("unarmed", 0.6, 0, 1, "weight of an enemy that must first fetch a shell"),
		crowdFear:   p.Float("crowd_fear", 0.9, 0, 3, "how much each further enemy shifts its fear from walls to shots"),
		wall:        p.Float("wall", 0.75, 0, 3, "cost of ending a route against a wall with an armed enemy near"),
		wallRange:   p.Float("wall_range", 23, 5, 50, "distance from a wall at which that cost begins"),

		aggression: p.Float("aggression", 0.9, 0, 3, "worth of a sure shot"),
		pursuit:    p.Float("pursuit", 0.14, 0, 0.5, "worth of closing in on an enemy by a shell's range, with a full load"),
		standoff:   p.Float("standoff", 28, 0, 50, "distance from which it closes in no further"),
		shell:      p.Float("shell", 0.73, 0, 2, "worth of the first shell"),
		satiety:    p.Float("satiety", 0.72, 0.3, 1, "worth of each further shell, against the one before"),
		contested:  p.Float("contested", 0.32, 0, 1, "worth of a box that an enemy can reach first, against a free one"),

		nerve:       p.Float("nerve", 0.95, 0, 1, "least chance of a hit for which it fires its last shell"),
		plenty:      p.Float("plenty", 0.1, 0, 0.25, "how much less will do for each further shell"),
		leadCaution: p.Float("lead_caution", 1, 0, 4, "how much less it attacks when it leads at the end"),
		lateRush:    p.Float("late_rush", 3.6, 0, 8, "how much more it attacks when it trails at the end"),
	}
}
