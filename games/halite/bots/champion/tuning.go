package champion

import "github.com/scrim/scrim/game"

// tuning holds the tunable constants; [declare] says what each means. Amounts are in halite under the contest's rules.
type tuning struct {
	// style is the one of duel and melee that applies to this match.
	style
	duel, melee style

	// Targets.
	travelDrag, travelPower, travelTurns, richnessWeight        float32
	richnessDecay, occupiedWorth, pileHeight, pilePull          float32
	pileReach, inspirationCrowd, inspirationTrust, riskAversion float32

	// Going home.
	leastLoad, returnEagerness, homeHaste, topUp float32
	returnMargin, queueMargin                    float32

	// Moves.
	outHaste, holdFast, axisBias, obstacleCost float32
	impatience, baseClearance, spawnPriority   float32

	// Collisions.
	presenceDecay, ladenAbsence, basePresence, salvageBonus float32
	salvageCrowd, ramMargin, cellStake, learningRate        float32

	// Ships.
	inspiredYield, miningPace, dregs float32

	// Dropoffs.
	dropoffFirstFleet, dropoffCrowding, dropoffRebate, dropoffNearest float32
	dropoffDistance, dropoffRemote, dropoffLonely, dropoffHostile     float32
	dropoffLoyalty, savingTrust                                       float32
	dropoffTurns                                                      int
}

// style holds the constants that differ between two players and more.
type style struct {
	homeTurns, stayBonus, inspirationWeight, inspirationHope float32
	peril, hunting, grudge, returnAt                         float32
	dangerCost, salvage, rivalry, shipCare                   float32
	scarcityCare, caution, aggression, catchUp               float32
	shipYield, spawnLag, dropoffScore, dropoffFleet          float32
	dropoffContest                                           float32
}

func declare(p *game.Params) tuning {
	number := func(name string, value, low, high float64, doc string) float32 {
		return float32(p.Float(name, value, low, high, doc))
	}
	t := tuning{
		travelDrag:       number("travel_drag", 0.352, 0.1, 2, "factor on the turns of going to a target, in the rate at which it pays"),
		travelPower:      number("travel_power", 0.79, 0.3, 1.2, "power of the distance to a target, in the rate at which it pays"),
		travelTurns:      number("travel_turns", 0.917, 0, 2, "turns that each step to a target adds to a trip, apart from that rate"),
		richnessWeight:   number("richness_weight", 0.437, 0, 0.9, "how far a cell's worth leans towards that of its area"),
		richnessDecay:    number("richness_decay", 0.602, 0.5, 0.9, "weight that halite keeps, for each step, in the richness of an area"),
		occupiedWorth:    number("occupied_worth", 0.449, 0, 1.5, "factor on a cell that an enemy is mining"),
		pileHeight:       number("pile_height", 132, 0, 600, "halite beyond twice its area's mean that makes a cell a pile"),
		pilePull:         number("pile_pull", 0.153, 0, 0.5, "share of a pile that draws ships to the cells beside it"),
		pileReach:        number("pile_reach", 0.067, 0, 0.3, "share of a pile that draws ships to within two steps"),
		inspirationCrowd: number("inspiration_crowd", 1.16, 0.3, 4, "enemy presence at which later inspiration is an even chance"),
		inspirationTrust: number("inspiration_trust", 0.928, 0.4, 1, "weight that today's inspiration keeps for each step to a target"),
		riskAversion:     number("risk_aversion", 0.35, 0, 1.5, "weight of the risk of a collision in the choice of a target next door"),

		leastLoad:       number("least_load", 0.438, 0.1, 0.9, "share of a hold below which a ship goes home only at the end"),
		returnEagerness: number("return_eagerness", 1.15, 0, 2, "factor on the price of the turns that filling up would take"),
		homeHaste:       number("home_haste", 1.79, 0.4, 3, "price of a turn on the way home, in turns of income"),
		topUp:           number("top_up", 1.32, 0, 2, "weight of what a ship could mine on the way home"),
		returnMargin:    number("return_margin", 1.79, 0, 8, "spare turns on the last trip home"),
		queueMargin:     number("queue_margin", 0.068, 0, 0.4, "more spare turns for each ship that a base serves"),

		outHaste:      number("out_haste", 1.29, 0.4, 3, "price of a turn on the way out, in turns of income"),
		holdFast:      number("hold_fast", 0.509, 0, 2, "weight of what a ship would miss by leaving its target"),
		axisBias:      number("axis_bias", 4.42, 0, 10, "fuel that a ship will pay to go along the longer axis first"),
		obstacleCost:  number("obstacle_cost", 0.157, 0, 1.5, "price of a ship in the way, in turns of income"),
		impatience:    number("impatience", 0.08, 0, 1, "how fast a ship that is held up grows bolder"),
		baseClearance: number("base_clearance", 2.13, 0, 6, "price of lingering on a base, in turns of income"),
		spawnPriority: number("spawn_priority", 3.93, 0, 8, "price of blocking a spawn, in turns of income"),

		presenceDecay: number("presence_decay", 0.787, 0.5, 0.9, "weight that a ship's presence keeps for each step"),
		ladenAbsence:  number("laden_absence", 0.731, 0, 1, "presence that a full ship lacks"),
		basePresence:  number("base_presence", 1.62, 0, 4, "presence of a base"),
		salvageBonus:  number("salvage_bonus", 0.712, 0, 1.5, "factor on the bonus of a wreck that may be mined inspired"),
		salvageCrowd:  number("salvage_crowd", 1.38, 0.3, 4, "presence of the other side at which an inspired wreck is an even chance"),
		ramMargin:     number("ram_margin", 119, 0, 600, "what a collision must gain to be sought"),
		cellStake:     number("cell_stake", 0.55, 0, 1.5, "weight of the halite on a cell, which an enemy that sinks there will not mine"),
		learningRate:  number("learning_rate", 0.093, 0, 0.2, "how fast the forecast adapts to an opponent"),

		inspiredYield: number("inspired_yield", 1.04, 0, 2, "what inspiration adds to ship_yield, as a share of its full bonus"),
		miningPace:    number("mining_pace", 0.079, 0.05, 0.3, "share of a mean cell that a ship mines in a turn"),
		dregs:         number("dregs", 3.53, 0, 60, "halite on each cell that will never be mined"),

		dropoffFirstFleet: number("dropoff_first_fleet", 6.19, 3, 25, "ships needed for the first dropoff"),
		dropoffTurns:      p.Int("dropoff_turns", 128, 30, 200, "turns that must remain for a dropoff to pay"),
		dropoffCrowding:   number("dropoff_crowding", 0.294, 0, 1.5, "power of the ships for each base that divides dropoff_score"),
		dropoffRebate:     number("dropoff_rebate", 0.042, 0, 0.2, "what each halite on the site itself, which lowers the price, adds to its score"),
		dropoffNearest:    number("dropoff_nearest", 12.7, 4, 16, "least distance from a site to an own base"),
		dropoffDistance:   number("dropoff_distance", 16.9, 8, 24, "distance at which a site scores in full"),
		dropoffRemote:     number("dropoff_remote", 0.0076, 0, 0.08, "share of its score that a site loses for each step beyond dropoff_distance"),
		dropoffLonely:     number("dropoff_lonely", 0.231, 0, 0.9, "share of its score that a site loses with no own ship near"),
		dropoffHostile:    number("dropoff_hostile", 0.565, 0, 1, "penalty for a site where enemies outnumber the fleet"),
		dropoffLoyalty:    number("dropoff_loyalty", 1.05, 1, 1.6, "factor on the site that is already planned"),
		savingTrust:       number("saving_trust", 0.209, 0, 1.2, "share of the expected income that is counted towards a dropoff's price"),
	}
	both := func(name string, duel, melee, low, high float64, doc string) (float32, float32) {
		return number(name, duel, low, high, doc), number(name+"_4p", melee, low, high, "the same with four players")
	}
	two, four := &t.duel, &t.melee
	two.homeTurns, four.homeTurns = both("home_turns", 0.728, 0.908, 0, 2, "turns that each step from a target to a base adds to a trip")
	two.stayBonus, four.stayBonus = both("stay_bonus", 1.45, 1.29, 0.8, 2.5, "factor on the cell that a ship is on")
	two.inspirationWeight, four.inspirationWeight = both("inspiration_weight", 0.875, 1.26, 0.3, 3, "factor on the bonus of a cell that is inspired now")
	two.inspirationHope, four.inspirationHope = both("inspiration_hope", 0.93, 0.811, 0, 2, "factor on the bonus of a cell that may be inspired later")
	two.peril, four.peril = both("peril", 7.48, 3.31, 0, 20, "turns that a target among enemies adds to a laden ship's trip")
	two.hunting, four.hunting = both("hunting", 0.269, 0.466, 0, 2, "worth of an enemy's cell for each halite that it carries beyond the hunter")
	two.grudge, four.grudge = both("grudge", 0.43, 0.436, 0, 2, "weight of the inspiration that a ship would give to enemies")
	two.returnAt, four.returnAt = both("return_at", 0.856, 0.887, 0.6, 1, "share of a hold at which a ship goes home")
	two.dangerCost, four.dangerCost = both("danger_cost", 139, 44.5, 0, 300, "cost on the way home of a cell beside an enemy")
	two.salvage, four.salvage = both("salvage", 1.57, 1.29, 0.2, 2, "what a wreck is worth, for each halite in it")
	two.rivalry, four.rivalry = both("rivalry", 1.23, 0.417, 0, 1.5, "weight of an opponent's loss against an own one")
	two.shipCare, four.shipCare = both("ship_care", 1.08, 1.11, 0.5, 2.5, "factor on the worth of an own ship")
	two.scarcityCare, four.scarcityCare = both("scarcity_care", 2.72, 0.083, 0, 6, "how much ship_care rises as the fleet falls behind")
	two.caution, four.caution = both("caution", 1.75, 1.31, 0, 4, "weight of a collision that loses")
	two.aggression, four.aggression = both("aggression", 0.234, 0.812, 0, 2, "weight of a collision that pays")
	two.catchUp, four.catchUp = both("catch_up", 1.04, -0.065, -1, 4, "how much more a ship is worth buying as the fleet falls behind")
	two.shipYield, four.shipYield = both("ship_yield", 1.53, 1.81, 0.5, 4, "what reaches the bank, for each halite that a new ship mines")
	two.spawnLag, four.spawnLag = both("spawn_lag", 3.07, 55.7, 0, 150, "turns of a ship's life that earn nothing")
	two.dropoffScore, four.dropoffScore = both("dropoff_score", 173, 170, 40, 300, "least score of a site, roughly its mean halite")
	two.dropoffFleet, four.dropoffFleet = both("dropoff_fleet", 12.1, 8.93, 3, 30, "more ships needed for each further dropoff")
	two.dropoffContest, four.dropoffContest = both("dropoff_contest", 0.449, 0.339, 0, 1.5, "bonus for a site with enemies near, who inspire")
	return t
}
