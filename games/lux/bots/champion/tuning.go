package champion

import "github.com/scrim/scrim/game"

type tuning struct {
	// What a tile and a worker's time are worth.
	openingTile, middleTile, finalTile, openingTurns, openingResearch, openingWage int
	wage, idleWage, idleShare, workerWorth, harvestEnd, shortDelay, harvestTurns   int

	// What it costs to mine.
	thrift, sealedThrift, openingSealed, seedPrice, woodPrice, openingThrift  int
	plunderPrice, finalPrice, intruderWeight, exposedGrip, oreDenial, oreKeep int
	heldItem, heldFuel                                                        int

	// Where workers are wanted.
	forestLure, raidLure, coalLure, uraniumLure, oreRaid, settlersFrom           int
	crewCrowding, tileCrowding, researchLead, guardPost, looseGuard, threatRange int
	supplyPost, researchSprint, spareWorkers                                     int

	// What a building site is worth.
	wallBuild, neighbourWorth, rimWorth, lanesFrom, lanesUntil, flankCost        int
	seamWorth, cheapFuel, dearFuel, finalFuel, billedNights, dayFuel, lastMargin int
	doomedShare, openingDoomed                                                   int

	// What fuel is worth to a town.
	urgentFuel, nextFuel, laterFuel, oreFuel, oreShare, keepShare, openingKeep int
	nextShare, laterShare, wallKeep, optimism, uraniumSight, hopelessShare     int
	alarmTurns, alarmRamp, growthFuel                                          int

	// How errands are searched.
	persistence, loyalty, longestShift, homeTurns, detour, poorMine, stokeTurns int
	restTurns, duskTurns, enemyStays, stubbornness                              int

	// How much is searched. These set the processor time.
	patience, nearEffort, farEffort, lookEvery int
}

func newTuning(p *game.Params) tuning {
	return tuning{
		openingTile:     p.Int("opening_tile", 541, 300, 1200, "worth of a tile at the start, in wood"),
		middleTile:      p.Int("middle_tile", 440, 120, 700, "worth of a tile after the opening, in wood"),
		finalTile:       p.Int("final_tile", 522, 250, 1000, "worth of a tile at the end, in wood"),
		openingTurns:    p.Int("opening_turns", 178, 30, 240, "turns over which a tile's worth goes from the opening's to the middle's"),
		openingResearch: p.Int("opening_research", 69, 30, 200, "research points over which the other opening_ values fade"),
		openingWage:     p.Int("opening_wage", 5423, 1000, 8000, "worth of a worker's turn at the start, in cents"),
		wage:            p.Int("wage", 997, 200, 2400, "worth of a worker's turn after the opening, in cents"),
		idleWage:        p.Int("idle_wage", 146, 20, 500, "worth of a turn to a worker with nothing better to do, in cents"),
		idleShare:       p.Int("idle_share", 6, 2, 50, "percent of its gain that an errand counts for if it does not pay the wage"),
		workerWorth:     p.Int("worker_worth", 142, 0, 500, "worth of a worker's life, in wood"),
		harvestEnd:      p.Int("harvest_end", 316, 300, 350, "turn from which wood is not spared at all"),
		shortDelay:      p.Int("short_delay", 19, 0, 36, "turns by which felling is put off if fuel is short"),
		harvestTurns:    p.Int("harvest_turns", 20, 5, 80, "turns before harvest_end over which the prices go to the final ones"),

		thrift:         p.Int("thrift", 92, 0, 250, "cents that wood costs more from a half-grown cell"),
		sealedThrift:   p.Int("sealed_thrift", 470, 100, 700, "cents on top of thrift in a forest that is walled in"),
		openingSealed:  p.Int("opening_sealed", 145, 0, 400, "sealed_thrift at the start"),
		seedPrice:      p.Int("seed_price", 528, 0, 1500, "cents that the last wood of a cell costs more"),
		woodPrice:      p.Int("wood_price", 82, 0, 140, "cents that wood costs from a full-grown cell"),
		openingThrift:  p.Int("opening_thrift", 7, 0, 100, "thrift at the start"),
		plunderPrice:   p.Int("plunder_price", 14, -80, 100, "cents that wood costs from the opponent's forest"),
		finalPrice:     p.Int("final_price", 14, 0, 120, "cents that wood costs at the end"),
		intruderWeight: p.Int("intruder_weight", 53, 0, 150, "how much an opposing unit or tile loosens the grip on a cluster, in percent of one of ours"),
		exposedGrip:    p.Int("exposed_grip", 10, 0, 60, "percent of the grip that holds for a cell that the opponent reaches"),
		oreDenial:      p.Int("ore_denial", 0, 0, 15, "cents gained for each fuel of coal or uranium that the opponent cannot have"),
		oreKeep:        p.Int("ore_keep", 1, 0, 15, "cents that each fuel costs from a field that is all ours"),
		heldItem:       p.Int("held_item", 98, 20, 130, "cents that an item in a hold is worth"),
		heldFuel:       p.Int("held_fuel", 9, 0, 25, "cents that each further fuel in a hold is worth"),

		forestLure:     p.Int("forest_lure", 43, 5, 80, "cents for each item in a free forest that the first worker there is worth"),
		raidLure:       p.Int("raid_lure", 13, 0, 30, "forest_lure in the opponent's forest"),
		coalLure:       p.Int("coal_lure", 75, 10, 120, "cents for each item of coal that the first worker there is worth"),
		uraniumLure:    p.Int("uranium_lure", 100, 10, 200, "coal_lure for uranium"),
		oreRaid:        p.Int("ore_raid", 56, 0, 130, "percent of its lure that the opponent's coal or uranium has"),
		settlersFrom:   p.Int("settlers_from", 3, 1, 7, "workers from which forests have their full lure"),
		crewCrowding:   p.Int("crew_crowding", 223, 50, 400, "percent by which each worker at a cluster thins its lure"),
		tileCrowding:   p.Int("tile_crowding", 20, 0, 60, "percent by which each tile at a cluster thins its lure"),
		researchLead:   p.Int("research_lead", 33, 0, 60, "turns before its research from which coal or uranium lures"),
		guardPost:      p.Int("guard_post", 328, 100, 700, "worth of barring a cell of a forest's rim to an opponent beside it, in wood"),
		looseGuard:     p.Int("loose_guard", 42, 0, 100, "percent of guard_post in the opponent's forest"),
		threatRange:    p.Int("threat_range", 32, 2, 60, "square of the distance at which an opponent is half the threat"),
		supplyPost:     p.Int("supply_post", 50, 0, 150, "worth of waiting inside a wall with wood to hand over, in wood"),
		researchSprint: p.Int("research_sprint", 4, 0, 40, "points short of coal from which tiles research rather than make workers"),
		spareWorkers:   p.Int("spare_workers", 6, 1, 14, "idle workers at which no more are made"),

		wallBuild:      p.Int("wall_build", 20, -50, 100, "percent of a cell's guard that a tile there adds to a worker's"),
		neighbourWorth: p.Int("neighbour_worth", 31, 0, 120, "worth of each of our tiles beside a site, in wood"),
		rimWorth:       p.Int("rim_worth", 170, 40, 400, "worth of a site from which much can be mined, in wood"),
		lanesFrom:      p.Int("lanes_from", 79, 0, 160, "turn from which a lane is kept free from each forest to open ground"),
		lanesUntil:     p.Int("lanes_until", 344, 330, 350, "turn from which lanes are built on"),
		flankCost:      p.Int("flank_cost", 150, 0, 400, "cost of a tile that hems a lane in, in wood"),
		seamWorth:      p.Int("seam_worth", 49, 0, 100, "cents for each item of coal or uranium beside a tile"),
		cheapFuel:      p.Int("cheap_fuel", 3, 0, 30, "cents that later nights' fuel costs when there is plenty"),
		dearFuel:       p.Int("dear_fuel", 76, 10, 200, "cents that later nights' fuel costs when towns lack twice what is in sight"),
		finalFuel:      p.Int("final_fuel", 122, 20, 300, "cents that fuel costs at the end"),
		billedNights:   p.Int("billed_nights", 14, 10, 70, "night turns whose fuel counts against a tile"),
		dayFuel:        p.Int("day_fuel", 16, 0, 40, "fuel that a town can expect to be brought in each turn of the day"),
		lastMargin:     p.Int("last_margin", 9, 0, 25, "turns before the last night from which only stored fuel counts"),
		doomedShare:    p.Int("doomed_share", 27, 0, 90, "percent of its worth that a tile has if it will fall in the night"),
		openingDoomed:  p.Int("opening_doomed", 81, 20, 100, "doomed_share at the start"),

		urgentFuel:    p.Int("urgent_fuel", 794, 150, 1200, "most cents for fuel that a town needs tonight"),
		nextFuel:      p.Int("next_fuel", 97, 20, 300, "most cents for fuel that a town needs the night after"),
		laterFuel:     p.Int("later_fuel", 22, 10, 160, "most cents for fuel that a town needs later"),
		oreFuel:       p.Int("ore_fuel", 43, 20, 200, "most cents for later fuel from coal or uranium"),
		oreShare:      p.Int("ore_share", 111, 30, 300, "percent of a town's worth that is paid for all its fuel in coal or uranium"),
		keepShare:     p.Int("keep_share", 94, 10, 200, "percent of its tiles' worth that a town's life is worth"),
		openingKeep:   p.Int("opening_keep", 45, 0, 100, "keep_share at the start"),
		nextShare:     p.Int("next_share", 48, 10, 200, "percent of a town's life that is paid for two nights' fuel"),
		laterShare:    p.Int("later_share", 27, 0, 100, "percent of a town's worth that is paid for all its fuel"),
		wallKeep:      p.Int("wall_keep", 298, 0, 500, "percent of its tiles' guard that a town is worth more"),
		optimism:      p.Int("optimism", 150, 50, 400, "percent of the fuel in sight that towns are kept on"),
		uraniumSight:  p.Int("uranium_sight", 120, 30, 300, "turns of research beyond which uranium is out of sight"),
		hopelessShare: p.Int("hopeless_share", 20, 0, 100, "percent of its tiles' worth that a town beyond that fuel has"),
		alarmTurns:    p.Int("alarm_turns", 4, 0, 24, "turns before a town falls from which fuel has its full price"),
		alarmRamp:     p.Int("alarm_ramp", 19, 1, 36, "turns before alarm_turns over which the price rises"),
		growthFuel:    p.Int("growth_fuel", 5, 0, 200, "fuel for each tile that a town stores to grow on"),

		persistence:  p.Int("persistence", 5, 0, 80, "worth of keeping to an errand, in wood"),
		loyalty:      p.Int("loyalty", 44, 0, 120, "worth of keeping on towards a cluster, in wood"),
		longestShift: p.Int("longest_shift", 22, 5, 30, "most turns of mining that are planned at once"),
		homeTurns:    p.Int("home_turns", 6, 2, 12, "turns before dusk at which a shift at coal or uranium ends"),
		detour:       p.Int("detour", 40, 5, 120, "percent of the extra cost of dear wood that counts as a longer way"),
		poorMine:     p.Int("poor_mine", 234, 50, 800, "turns of detour that a mine which yields one fuel would be worth avoiding"),
		stokeTurns:   p.Int("stoke_turns", 4, 2, 14, "most turns of mining from a tile that are planned at once"),
		restTurns:    p.Int("rest_turns", 5, 1, 8, "turns of mining that a place to rest is charged with"),
		duskTurns:    p.Int("dusk_turns", 4, 1, 12, "turns before night from which a worker needs fuel or shelter"),
		enemyStays:   p.Int("enemy_stays", 23, 4, 40, "turns for which an opposing unit is expected to stay"),
		stubbornness: p.Int("stubbornness", 9, 2, 20, "cancelled moves after which a worker goes another way"),

		patience:   p.Int("patience", 2, 1, 8, "turns between the searches of a worker that waits"),
		nearEffort: p.Int("near_effort", 24, 6, 40, "turns that a search usually looks ahead"),
		farEffort:  p.Int("far_effort", 250, 100, 400, "turns that a long search looks ahead, in percent of the map's side"),
		lookEvery:  p.Int("look_every", 7, 1, 30, "turns between a worker's long searches"),
	}
}
