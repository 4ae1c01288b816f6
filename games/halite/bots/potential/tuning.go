package potential

import "github.com/scrim/scrim/game"

// tuning holds every constant of the strategy. Amounts are in halite under the contest's rules.
type tuning struct {
	dropoffScore, dropoffDistance, dropoffFleet, dropoffTurns int

	floor                        int
	richnessBlur, richnessWeight float32
	crowdingBlur, crowdingCost   float32
	homeCost                     float32
	inspirationBonus, enemyCost  float32
	enemySight                   int

	falloff                float64
	stayBonus, claimFactor float32
	leastValue             float32

	returnAt, returnMargin int
	stepCost, dangerCost   int
	cautionCargo, ramGain  int
	spawnTurns, spawnShare int
}

func declare(p *game.Params) tuning {
	weight := func(name string, value, low, high float64, doc string) float32 {
		return float32(p.Float(name, value, low, high, doc))
	}
	return tuning{
		dropoffScore:    p.Int("dropoff_score", 150, 50, 400, "least score of a site for a dropoff, roughly its mean halite"),
		dropoffDistance: p.Int("dropoff_distance", 13, 6, 24, "least distance from a new dropoff to an own base"),
		dropoffFleet:    p.Int("dropoff_fleet", 14, 5, 40, "ships needed for each base before another is built"),
		dropoffTurns:    p.Int("dropoff_turns", 100, 30, 300, "turns that must remain for a dropoff to pay"),

		floor:            p.Int("floor", 10, 0, 100, "cells with less count as empty"),
		richnessBlur:     weight("richness_blur", 3, 1, 5, "standard deviation of the blur over halite"),
		richnessWeight:   weight("richness_weight", 0.5, 0, 1, "how far a rich area raises its cells"),
		crowdingBlur:     weight("crowding_blur", 2.5, 1, 5, "standard deviation of the blur over own ships"),
		crowdingCost:     weight("crowding_cost", 0.1, 0, 1, "penalty for each own ship near a cell"),
		homeCost:         weight("home_cost", 0.02, 0, 0.2, "penalty for each step from a cell to an own base"),
		inspirationBonus: weight("inspiration_bonus", 1.5, 0, 4, "bonus where a ship would be inspired"),
		enemyCost:        weight("enemy_cost", 0.1, 0, 0.9, "penalty for each enemy ship that can reach a cell"),
		enemySight:       p.Int("enemy_sight", 6, 0, 16, "radius within which a ship heeds the enemy mask"),

		falloff:     p.Float("falloff", 1.1, 1, 2, "power of the distance that divides a cell's value"),
		stayBonus:   weight("stay_bonus", 1.5, 1, 4, "factor on the cell that a ship is on"),
		claimFactor: weight("claim_factor", 0.2, 0, 1, "factor on a cell that is another ship's target"),
		leastValue:  weight("least_value", 0.2, 0, 5, "value that a target must have to be worth a trip"),

		returnAt:     p.Int("return_at", 950, 300, 1000, "cargo at which a ship goes home"),
		returnMargin: p.Int("return_margin", 4, 0, 30, "spare turns on the last trip home"),
		stepCost:     p.Int("step_cost", 30, 5, 100, "what a turn on the way home costs, beside fuel"),
		dangerCost:   p.Int("danger_cost", 150, 0, 1000, "cost on the way home of a cell that an enemy can reach"),
		cautionCargo: p.Int("caution_cargo", 400, 0, 1000, "cargo above which a ship keeps out of an enemy's reach"),
		ramGain:      p.Int("ram_gain", 400, 0, 2000, "least expected gain from ramming"),
		spawnTurns:   p.Int("spawn_turns", 150, 50, 350, "turns that must remain for a ship to pay"),
		spawnShare:   p.Int("spawn_share", 1100, 300, 4000, "halite that must remain for each ship afloat"),
	}
}
