package champion

import "github.com/scrim/scrim/game"

type tuning struct {
	// What a tile and a worker's time are worth.
	openingTile, middleTile, finalTile, openingTurns, openingWage, wage, idleWage int
	workerWorth, harvestEnd, harvestTurns                                         int

	// What it costs to mine.
	thrift, woodPrice, openingThrift, plunderPrice, finalPrice, intruderWeight int
	exposedGrip, oreDenial, oreKeep, heldItem, heldFuel                        int

	// Where workers are wanted.
	forestLure, raidLure, oreLure, crewCrowding, tileCrowding, researchLead int
	guardPost, looseGuard, threatRange, supplyPost, spareWorkers            int

	// What a building site is worth.
	wallBuild, rimWorth, lanesFrom, lanesUntil, seamWorth, cheapFuel, dearFuel int
	finalFuel, billedNights, dayFuel, lastMargin, doomedShare                  int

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
		openingTile:  p.Int("opening_tile", 633, 300, 1200, "worth of a tile at the start, in wood"),
		middleTile:   p.Int("middle_tile", 422, 120, 700, "worth of a tile after the opening, in wood"),
		finalTile:    p.Int("final_tile", 383, 150, 900, "worth of a tile at the end, in wood"),
		openingTurns: p.Int("opening_turns", 161, 30, 240, "turns over which the opening's prices fade"),
		openingWage:  p.Int("opening_wage", 4098, 1000, 8000, "worth of a worker's turn at the start, in cents"),
		wage:         p.Int("wage", 1079, 200, 2400, "worth of a worker's turn after the opening, in cents"),
		idleWage:     p.Int("idle_wage", 78, 20, 500, "worth of a turn to a worker with nothing better to do, in cents"),
		workerWorth:  p.Int("worker_worth", 157, 0, 500, "worth of a worker's life, in wood"),
		harvestEnd:   p.Int("harvest_end", 330, 315, 358, "turn from which wood is not spared at all"),
		harvestTurns: p.Int("harvest_turns", 33, 5, 80, "turns before that over which its price falls"),

		thrift:         p.Int("thrift", 29, 0, 300, "cents that wood costs more from a half-grown cell"),
		woodPrice:      p.Int("wood_price", 70, 0, 140, "cents that wood costs from a full-grown cell"),
		openingThrift:  p.Int("opening_thrift", 40, 0, 200, "the same as thrift, at the start"),
		plunderPrice:   p.Int("plunder_price", 17, -80, 100, "cents that wood costs from the opponent's forest"),
		finalPrice:     p.Int("final_price", 30, 0, 120, "cents that wood costs at the end"),
		intruderWeight: p.Int("intruder_weight", 119, 20, 500, "how much an opposing unit or tile loosens the grip on a cluster, in percent of one of ours"),
		exposedGrip:    p.Int("exposed_grip", 53, 0, 100, "percent of the grip that holds for a cell that the opponent reaches"),
		oreDenial:      p.Int("ore_denial", 6, 0, 30, "cents gained for each fuel of coal or uranium that the opponent cannot have"),
		oreKeep:        p.Int("ore_keep", 5, 0, 30, "cents that it costs from a field that is all ours"),
		heldItem:       p.Int("held_item", 80, 20, 130, "cents that an item in a hold is worth"),
		heldFuel:       p.Int("held_fuel", 7, 0, 25, "cents that each further fuel in a hold is worth"),

		forestLure:   p.Int("forest_lure", 19, 0, 50, "cents for each item in a free forest that the first worker there is worth"),
		raidLure:     p.Int("raid_lure", 4, 0, 50, "the same in the opponent's forest"),
		oreLure:      p.Int("ore_lure", 31, 0, 60, "the same at coal or uranium"),
		crewCrowding: p.Int("crew_crowding", 140, 20, 300, "percent by which each worker at a cluster thins its lure"),
		tileCrowding: p.Int("tile_crowding", 29, 0, 200, "the same for each tile"),
		researchLead: p.Int("research_lead", 30, 0, 50, "turns before its research from which coal or uranium lures"),
		guardPost:    p.Int("guard_post", 236, 0, 600, "worth of barring a cell of a forest's rim to an opponent beside it, in wood"),
		looseGuard:   p.Int("loose_guard", 12, 0, 100, "percent of that in the opponent's forest"),
		threatRange:  p.Int("threat_range", 27, 2, 60, "square of the distance at which an opponent is half the threat"),
		supplyPost:   p.Int("supply_post", 1, 0, 100, "worth of waiting inside a wall with wood to hand over, in wood"),
		spareWorkers: p.Int("spare_workers", 5, 1, 14, "idle workers at which no more are made"),

		wallBuild:    p.Int("wall_build", 4, 0, 200, "percent of a cell's guard that a tile there adds to a worker's"),
		rimWorth:     p.Int("rim_worth", 50, 0, 250, "worth of a site from which much can be mined, in wood"),
		lanesFrom:    p.Int("lanes_from", 40, 0, 160, "turn from which a lane is kept free from each forest to open ground"),
		lanesUntil:   p.Int("lanes_until", 344, 330, 350, "turn from which lanes are built on"),
		seamWorth:    p.Int("seam_worth", 4, 0, 100, "cents for each item of coal or uranium beside a tile"),
		cheapFuel:    p.Int("cheap_fuel", 3, 0, 60, "cents that later nights' fuel costs when there is plenty"),
		dearFuel:     p.Int("dear_fuel", 54, 10, 200, "the same when towns lack twice what is left"),
		finalFuel:    p.Int("final_fuel", 120, 20, 300, "the same in the last cycle"),
		billedNights: p.Int("billed_nights", 25, 10, 70, "night turns whose fuel counts against a tile"),
		dayFuel:      p.Int("day_fuel", 15, 0, 40, "fuel that a town can expect to be brought in each turn of the day"),
		lastMargin:   p.Int("last_margin", 9, 0, 25, "turns before the last night from which only stored fuel counts"),
		doomedShare:  p.Int("doomed_share", 46, 0, 90, "percent of its worth that a tile has if it will fall in the night"),

		urgentFuel: p.Int("urgent_fuel", 521, 150, 1200, "most cents for fuel that a town needs tonight"),
		nextFuel:   p.Int("next_fuel", 104, 20, 300, "most cents for fuel that it needs the night after"),
		laterFuel:  p.Int("later_fuel", 48, 10, 160, "most cents for fuel that it needs later"),
		keepShare:  p.Int("keep_share", 43, 10, 200, "percent of its tiles' worth that a town's life is worth"),
		nextShare:  p.Int("next_share", 54, 20, 300, "percent of a town's worth that is paid for two nights' fuel"),
		laterShare: p.Int("later_share", 36, 10, 200, "percent of a town's worth that is paid for all its fuel"),
		wallKeep:   p.Int("wall_keep", 149, 0, 500, "percent of its tiles' guard that a town is worth more"),
		alarmTurns: p.Int("alarm_turns", 8, 0, 24, "turns before a town falls from which fuel has its full price"),
		alarmRamp:  p.Int("alarm_ramp", 11, 1, 36, "turns before that over which the price rises"),
		growthFuel: p.Int("growth_fuel", 8, 0, 200, "fuel for each tile that a town stores to grow on"),

		persistence:  p.Int("persistence", 26, 0, 80, "worth of keeping to an errand, in wood"),
		longestShift: p.Int("longest_shift", 18, 5, 30, "most turns of mining that are planned at once"),
		stokeTurns:   p.Int("stoke_turns", 4, 2, 14, "most turns of mining from a tile that are planned at once"),
		restTurns:    p.Int("rest_turns", 5, 1, 8, "turns of mining that a place to rest is charged with"),
		duskTurns:    p.Int("dusk_turns", 3, 1, 12, "turns before night from which a worker needs fuel or shelter"),
		enemyStays:   p.Int("enemy_stays", 13, 1, 24, "turns for which an opposing unit is expected to stay"),
		stubbornness: p.Int("stubbornness", 3, 1, 6, "cancelled moves after which a worker goes another way"),

		patience:   p.Int("patience", 2, 1, 8, "turns between the searches of a worker that waits"),
		nearEffort: p.Int("near_effort", 18, 6, 40, "turns that a search usually looks ahead"),
		farEffort:  p.Int("far_effort", 37, 20, 96, "turns that a long search looks ahead"),
		lookEvery:  p.Int("look_every", 10, 1, 30, "turns between a worker's long searches"),
	}
}
