package champion

import "github.com/scrim/scrim/game"

type tuning struct {
	// What a tile and a worker's time are worth.
	openingTile, middleTile, finalTile, openingTurns, openingWage, wage, idleWage int
	workerWorth, harvestEnd, harvestTurns                                         int

	// What it costs to mine.
	thrift, woodPrice, openingThrift, plunderPrice, intruderWeight, exposedGrip int
	oreDenial, oreKeep, heldItem, heldFuel                                      int

	// Where workers are wanted.
	forestLure, raidLure, oreLure, crewCrowding, tileCrowding, researchLead int
	guardPost, looseGuard, threatRange, supplyPost, spareWorkers            int

	// What a building site is worth.
	wallBuild, rimWorth, laneWorth, seamWorth, cheapFuel, dearFuel, finalFuel int
	billedNights, dayFuel, lastMargin, doomedShare                            int

	// What fuel is worth to a town.
	urgentFuel, nextFuel, laterFuel, keepShare, nextShare, laterShare, wallKeep int
	alarmTurns, alarmRamp, growthFuel                                           int

	// How errands are searched.
	persistence, longestShift, stokeTurns, restTurns, duskTurns, enemyStays int
	stubbornness                                                            int

	// How much is searched. More is stronger and slower.
	patience, nearEffort, farEffort, lookEvery int
}

func newTuning(p *game.Params) tuning {
	return tuning{
		openingTile:  p.Int("opening_tile", 500, 200, 1000, "worth of a tile at the start, in wood"),
		middleTile:   p.Int("middle_tile", 300, 120, 700, "worth of a tile after the opening, in wood"),
		finalTile:    p.Int("final_tile", 400, 150, 900, "worth of a tile at the end, in wood"),
		openingTurns: p.Int("opening_turns", 100, 30, 240, "turns over which the opening's prices fade"),
		openingWage:  p.Int("opening_wage", 2000, 600, 5000, "worth of a worker's turn at the start, in cents"),
		wage:         p.Int("wage", 900, 200, 2400, "worth of a worker's turn after the opening, in cents"),
		idleWage:     p.Int("idle_wage", 150, 20, 500, "worth of a turn to a worker with nothing better to do, in cents"),
		workerWorth:  p.Int("worker_worth", 150, 0, 500, "worth of a worker's life, in wood"),
		harvestEnd:   p.Int("harvest_end", 338, 315, 358, "turn from which wood is not spared at all"),
		harvestTurns: p.Int("harvest_turns", 30, 5, 80, "turns before that over which its price falls"),

		thrift:         p.Int("thrift", 150, 0, 500, "cents that wood costs more from a half-grown cell"),
		woodPrice:      p.Int("wood_price", 70, 0, 140, "cents that wood costs from a full-grown cell"),
		openingThrift:  p.Int("opening_thrift", 100, 0, 400, "the same as thrift, at the start"),
		plunderPrice:   p.Int("plunder_price", 20, -80, 100, "cents that wood costs from the opponent's forest"),
		intruderWeight: p.Int("intruder_weight", 150, 20, 500, "how much an opposing unit or tile loosens the grip on a cluster, in percent of one of ours"),
		exposedGrip:    p.Int("exposed_grip", 70, 0, 100, "percent of the grip that holds for a cell that the opponent reaches"),
		oreDenial:      p.Int("ore_denial", 5, 0, 30, "cents gained for each fuel of coal or uranium that the opponent cannot have"),
		oreKeep:        p.Int("ore_keep", 5, 0, 30, "cents that it costs from a field that is all ours"),
		heldItem:       p.Int("held_item", 80, 20, 130, "cents that an item in a hold is worth"),
		heldFuel:       p.Int("held_fuel", 5, 0, 25, "cents that each further fuel in a hold is worth"),

		forestLure:   p.Int("forest_lure", 15, 0, 50, "cents for each item in a free forest that the first worker there is worth"),
		raidLure:     p.Int("raid_lure", 10, 0, 50, "the same in the opponent's forest"),
		oreLure:      p.Int("ore_lure", 15, 0, 60, "the same at coal or uranium"),
		crewCrowding: p.Int("crew_crowding", 100, 20, 300, "percent by which each worker at a cluster thins its lure"),
		tileCrowding: p.Int("tile_crowding", 50, 0, 200, "the same for each tile"),
		researchLead: p.Int("research_lead", 15, 0, 50, "turns before its research from which coal or uranium lures"),
		guardPost:    p.Int("guard_post", 200, 0, 600, "worth of barring a cell of a forest's rim to an opponent beside it, in wood"),
		looseGuard:   p.Int("loose_guard", 30, 0, 100, "percent of that in the opponent's forest"),
		threatRange:  p.Int("threat_range", 16, 2, 60, "square of the distance at which an opponent is half the threat"),
		supplyPost:   p.Int("supply_post", 20, 0, 100, "worth of waiting inside a wall with wood to hand over, in wood"),
		spareWorkers: p.Int("spare_workers", 4, 1, 14, "idle workers at which no more are made"),

		wallBuild:    p.Int("wall_build", 50, 0, 200, "percent of a cell's guard that a tile there adds to a worker's"),
		rimWorth:     p.Int("rim_worth", 60, 0, 250, "worth of a site from which much can be mined, in wood"),
		laneWorth:    p.Int("lane_worth", 200, 0, 500, "worth of keeping a way free from a forest to open ground, in wood"),
		seamWorth:    p.Int("seam_worth", 30, 0, 100, "cents for each item of coal or uranium beside a tile"),
		cheapFuel:    p.Int("cheap_fuel", 15, 0, 60, "cents that later nights' fuel costs when there is plenty"),
		dearFuel:     p.Int("dear_fuel", 60, 10, 200, "the same when towns lack twice what is left"),
		finalFuel:    p.Int("final_fuel", 120, 20, 300, "the same in the last cycle"),
		billedNights: p.Int("billed_nights", 30, 10, 70, "night turns whose fuel counts against a tile"),
		dayFuel:      p.Int("day_fuel", 12, 0, 40, "fuel that a town can expect to be brought in each turn of the day"),
		lastMargin:   p.Int("last_margin", 8, 0, 25, "turns before the last night from which only stored fuel counts"),
		doomedShare:  p.Int("doomed_share", 30, 0, 90, "percent of its worth that a tile has if it will fall in the night"),

		urgentFuel: p.Int("urgent_fuel", 500, 150, 1200, "most cents for fuel that a town needs tonight"),
		nextFuel:   p.Int("next_fuel", 110, 20, 300, "most cents for fuel that it needs the night after"),
		laterFuel:  p.Int("later_fuel", 60, 10, 160, "most cents for fuel that it needs later"),
		keepShare:  p.Int("keep_share", 120, 40, 300, "percent of its tiles' worth that a town's life is worth"),
		nextShare:  p.Int("next_share", 100, 20, 300, "percent of a town's worth that is paid for two nights' fuel"),
		laterShare: p.Int("later_share", 120, 20, 400, "percent of a town's worth that is paid for all its fuel"),
		wallKeep:   p.Int("wall_keep", 150, 0, 500, "percent of its tiles' guard that a town is worth more"),
		alarmTurns: p.Int("alarm_turns", 8, 0, 24, "turns before a town falls from which fuel has its full price"),
		alarmRamp:  p.Int("alarm_ramp", 12, 1, 36, "turns before that over which the price rises"),
		growthFuel: p.Int("growth_fuel", 30, 0, 200, "fuel for each tile that a town stores to grow on"),

		persistence:  p.Int("persistence", 15, 0, 80, "worth of keeping to an errand, in wood"),
		longestShift: p.Int("longest_shift", 12, 5, 30, "most turns of mining that are planned at once"),
		stokeTurns:   p.Int("stoke_turns", 6, 2, 14, "most turns of mining from a tile that are planned at once"),
		restTurns:    p.Int("rest_turns", 3, 1, 8, "turns of mining that a place to rest is charged with"),
		duskTurns:    p.Int("dusk_turns", 5, 1, 12, "turns before night from which a worker needs fuel or shelter"),
		enemyStays:   p.Int("enemy_stays", 6, 1, 24, "turns for which an opposing unit is expected to stay"),
		stubbornness: p.Int("stubbornness", 2, 1, 6, "cancelled moves after which a worker goes another way"),

		patience:   p.Int("patience", 3, 1, 8, "turns between the searches of a worker that waits"),
		nearEffort: p.Int("near_effort", 14, 6, 40, "turns that a search usually looks ahead"),
		farEffort:  p.Int("far_effort", 50, 20, 96, "turns that a long search looks ahead"),
		lookEvery:  p.Int("look_every", 8, 1, 30, "turns between a worker's long searches"),
	}
}
