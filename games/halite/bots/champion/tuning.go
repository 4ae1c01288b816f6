package champion

import "github.com/scrim/scrim/game"

// tuning holds every constant of the strategy; [declare] says what each means. Amounts are in halite under the contest's rules.
type tuning struct {
	// style is the one of duel and melee that applies to this match.
	style
	duel, melee style

	// Targets.
	travelDrag, travelPower, travelTurns, richnessWeight             float32
	richnessDecay, occupiedWorth, inspirationCrowd, inspirationTrust float32
	riskAversion                                                     float32

	// Going home.
	returnAt, leastLoad, returnEagerness, earlyEagerness float32
	earlyWorth, homeHaste, topUp, basePull               float32
	returnMargin, queueMargin                            float32

	// Moves.
	outHaste, waitingYield, holdFast, axisBias             float32
	obstacleCost, impatience, baseClearance, spawnPriority float32

	// Collisions.
	presenceDecay, ladenAbsence, basePresence, salvage float32
	ramMargin, learningRate                            float32

	// Ships.
	dregs, miningPace, spawnLag float32

	// Dropoffs.
	dropoffFirstFleet, dropoffNearest, dropoffDistance, dropoffRemote float32
	dropoffLonely, dropoffHostile, dropoffLoyalty, savingTrust        float32
	dropoffTurns                                                      int
}

// style holds the constants that differ between two players and more.
type style struct {
	homeTurns, stayBonus, inspirationWeight, inspirationHope float32
	dangerCost, rivalry, shipCare, caution                   float32
	aggression, shipYield, dropoffScore, dropoffFleet        float32
	dropoffContest                                           float32
}

func declare(p *game.Params) tuning {
	number := func(name string, value, low, high float64, doc string) float32 {
		return float32(p.Float(name, value, low, high, doc))
	}
	t := tuning{
		travelDrag:       number("travel_drag", 1.1, 0.3, 3, "factor on the turns of going to a target, in the rate at which it pays"),
		travelPower:      number("travel_power", 0.85, 0.3, 1.2, "power of the distance in those turns"),
		travelTurns:      number("travel_turns", 0.4, 0, 2, "turns that each step to a target adds to a trip besides"),
		richnessWeight:   number("richness_weight", 0.2, 0, 0.9, "how far a cell's worth leans towards that of its area"),
		richnessDecay:    number("richness_decay", 0.72, 0.5, 0.9, "weight that halite keeps, for each step, in the richness of an area"),
		occupiedWorth:    number("occupied_worth", 0.5, 0, 1.5, "factor on a cell that an enemy is mining"),
		inspirationCrowd: number("inspiration_crowd", 1.2, 0.3, 4, "enemy presence at which that is an even chance"),
		inspirationTrust: number("inspiration_trust", 0.85, 0.4, 1, "weight that today's inspiration keeps for each step to a target"),
		riskAversion:     number("risk_aversion", 0.3, 0, 1.5, "weight of the risk of a collision in the choice of a target next door"),

		returnAt:        number("return_at", 0.95, 0.7, 1, "share of a hold at which a ship goes home"),
		leastLoad:       number("least_load", 0.4, 0.1, 0.9, "share of a hold below which it never does"),
		returnEagerness: number("return_eagerness", 0.6, 0, 2, "factor on the price of the turns that filling up would take"),
		earlyEagerness:  number("early_eagerness", 0.9, 0, 2.5, "the same while ships are a good investment"),
		earlyWorth:      number("early_worth", 2000, 1000, 5000, "worth of a ship above which they are"),
		homeHaste:       number("home_haste", 1.2, 0.4, 3, "price of a turn on the way home, in turns of income"),
		topUp:           number("top_up", 1, 0, 2, "weight of what a ship could mine on the way home"),
		basePull:        number("base_pull", 0.5, 0, 3, "what a base's richness takes off the cost of the way there"),
		returnMargin:    number("return_margin", 2, 0, 8, "spare turns on the last trip home"),
		queueMargin:     number("queue_margin", 0.12, 0, 0.4, "more of them for each ship that a base serves"),

		outHaste:      number("out_haste", 1.2, 0.4, 3, "price of a turn on the way out, in turns of income"),
		waitingYield:  number("waiting_yield", 0.7, 0, 2, "weight of what a ship mines while it waits"),
		holdFast:      number("hold_fast", 0.7, 0, 2, "weight of what a ship would miss by leaving its target"),
		axisBias:      number("axis_bias", 2, 0, 10, "fuel that a ship will pay to go along the longer axis first"),
		obstacleCost:  number("obstacle_cost", 0.3, 0, 1.5, "price of a ship in the way, in turns of income"),
		impatience:    number("impatience", 0.25, 0, 1, "how fast a ship that is held up grows bolder"),
		baseClearance: number("base_clearance", 2, 0, 6, "price of lingering on a base, in turns of income"),
		spawnPriority: number("spawn_priority", 2, 0, 8, "price of blocking a spawn, in turns of income"),

		presenceDecay: number("presence_decay", 0.72, 0.5, 0.9, "weight that a ship's presence keeps for each step"),
		ladenAbsence:  number("laden_absence", 0.6, 0, 1, "presence that a full ship lacks"),
		basePresence:  number("base_presence", 1, 0, 4, "presence of a base"),
		salvage:       number("salvage", 0.9, 0.3, 2, "what a wreck is worth, for each halite in it"),
		ramMargin:     number("ram_margin", 100, 0, 600, "what a collision must gain to be sought"),
		learningRate:  number("learning_rate", 0.04, 0, 0.2, "how fast the forecast adapts to an opponent"),

		dregs:      number("dregs", 15, 0, 60, "halite on each cell that will never be mined"),
		miningPace: number("mining_pace", 0.14, 0.05, 0.3, "share of a mean cell that a ship mines in a turn"),
		spawnLag:   number("spawn_lag", 40, 0, 150, "turns of a ship's life that earn nothing"),

		dropoffFirstFleet: number("dropoff_first_fleet", 14, 5, 30, "ships needed for the first dropoff"),
		dropoffTurns:      p.Int("dropoff_turns", 90, 30, 200, "turns that must remain for a dropoff to pay"),
		dropoffNearest:    number("dropoff_nearest", 9, 4, 16, "least distance from a site to an own base"),
		dropoffDistance:   number("dropoff_distance", 14, 8, 24, "distance at which a site scores in full"),
		dropoffRemote:     number("dropoff_remote", 0.02, 0, 0.08, "share of its score that a site loses for each step beyond that"),
		dropoffLonely:     number("dropoff_lonely", 0.4, 0, 0.9, "share of its score that a site loses with no own ship near"),
		dropoffHostile:    number("dropoff_hostile", 0.4, 0, 1, "penalty for a site where they outnumber the fleet"),
		dropoffLoyalty:    number("dropoff_loyalty", 1.2, 1, 1.6, "factor on the site that is already planned"),
		savingTrust:       number("saving_trust", 0.4, 0, 1.2, "share of the expected income that is counted towards a dropoff's price"),
	}
	both := func(name string, duel, melee, low, high float64, doc string) (float32, float32) {
		return number(name, duel, low, high, doc), number(name+"_4p", melee, low, high, "the same with four players")
	}
	two, four := &t.duel, &t.melee
	two.homeTurns, four.homeTurns = both("home_turns", 0.8, 0.8, 0, 2, "turns that each step from a target to a base adds to a trip")
	two.stayBonus, four.stayBonus = both("stay_bonus", 1.3, 1.3, 0.8, 2.5, "factor on the cell that a ship is on")
	two.inspirationWeight, four.inspirationWeight = both("inspiration_weight", 1, 1, 0.3, 2, "factor on the bonus of a cell that is inspired now")
	two.inspirationHope, four.inspirationHope = both("inspiration_hope", 0.8, 0.8, 0, 2, "factor on the bonus of a cell that may be inspired later")
	two.dangerCost, four.dangerCost = both("danger_cost", 80, 40, 0, 300, "cost on the way home of a cell beside an enemy")
	two.rivalry, four.rivalry = both("rivalry", 1, 0.25, 0, 1.5, "weight of an opponent's loss against an own one")
	two.shipCare, four.shipCare = both("ship_care", 1, 1.2, 0.5, 2.5, "factor on the worth of an own ship")
	two.caution, four.caution = both("caution", 1, 1.5, 0, 4, "weight of a collision that loses")
	two.aggression, four.aggression = both("aggression", 0.6, 0.5, 0, 2, "weight of a collision that pays")
	two.shipYield, four.shipYield = both("ship_yield", 1.2, 1.4, 0.5, 3, "what reaches the bank, for each halite that a new ship mines")
	two.dropoffScore, four.dropoffScore = both("dropoff_score", 110, 120, 40, 300, "least score of a site, roughly its mean halite")
	two.dropoffFleet, four.dropoffFleet = both("dropoff_fleet", 12, 14, 3, 30, "more ships needed for each further one")
	two.dropoffContest, four.dropoffContest = both("dropoff_contest", 0.3, 0.5, 0, 1.5, "bonus for a site with enemies near, who inspire")
	return t
}
