// Lux AI 2021 for the viewer: what each turn means, and what is in a cell.
import { mix } from "scrim/player/pen.js";
import { CAPACITY, RESOURCES, loadOf, paintCity, paintLand, paintUnit } from "scrim/games/lux/view/pieces.js";
/** @import { Pen } from "scrim/player/pen.js" */
/** @import { Board, Header, Incident, Point, Report, Subject } from "scrim/player/types.js" */
/** @import { Cell, City, Scene, Team, Unit } from "scrim/games/lux/view/pieces.js" */

const [DAY, CYCLE, TURNS] = [30, 40, 360];
/** @type {[string, number][]} */
const RESEARCH = [["coal", 50], ["uranium", 200]];

/** The night turns to be paid for before the next dawn.
 * @param {number} turn */
const nightAhead = (turn) => (turn >= TURNS ? 0 : Math.min(CYCLE - (turn % CYCLE), CYCLE - DAY));

/** @type {(a: Cell, b: Cell) => boolean} */
const same = (a, b) => a.x === b.x && a.y === b.y;

/** @implements {Board} */
export default class LuxBoard {
  turnsPerSecond = 6;
  /** @type {Scene[]} */
  #scenes = [];

  /** @param {Header} header */
  constructor(header) {
    this.names = header.players.map((player) => player.name);
  }

  /**
   * @param {Scene} scene
   * @param {number} turn
   * @returns {Report}
   */
  add(scene, turn) {
    const { players } = scene;
    const before = this.#scenes[turn - 1] ?? scene;
    this.#scenes.push(scene);
    return {
      scores: players.map((team) => team.score),
      figures: {
        units: players.map((team) => team.units.length),
        fuel: players.map((team) => team.cities.reduce((sum, city) => sum + city.fuel, 0)),
        research: players.map((team) => team.research),
        cities: players.map((team) => team.cities.length),
      },
      events: players.flatMap((team, seat) => this.#incidents(before.players[seat], team, seat)),
      shaded: scene.night,
    };
  }

  /**
   * @param {Team} before
   * @param {Team} team
   * @param {number} seat
   * @returns {Incident[]}
   */
  #incidents(before, team, seat) {
    const name = this.names[seat];
    // A city that is gone may have joined another, and then its tiles still stand.
    const fallen = before.cities.filter(({ id, tiles }) => !team.cities.some((city) => city.id === id || city.tiles.some((tile) => same(tile, tiles[0]))));
    return [
      ...fallen.map(({ tiles }) => ({ text: `${name} lost a city of ${tiles.length} at ${tiles[0].x}, ${tiles[0].y}`, seat, major: tiles.length > 2 })),
      ...RESEARCH.filter(([, points]) => before.research < points && team.research >= points).map(([resource]) => ({ text: `${name} researched ${resource}`, seat })),
    ];
  }

  bounds() {
    const { size } = this.#scenes[0];
    return { x: -0.5, y: -0.5, width: size, height: size };
  }

  /** @param {number} turn */
  caption(turn) {
    const [cycle, hour] = [Math.floor(turn / CYCLE) + 1, turn % CYCLE];
    if (turn >= TURNS) return "";
    return hour < DAY ? `Day ${cycle}, dusk in ${DAY - hour}` : `Night ${cycle}, dawn in ${CYCLE - hour}`;
  }

  /**
   * @param {Pen} pen
   * @param {number} time
   */
  paintGround(pen, time) {
    const [scene, next] = [this.#scenes[Math.floor(time)], this.#scenes[Math.ceil(time)]];
    paintLand(pen, scene, mix(Number(scene.night), Number(next.night), time % 1));
  }

  /**
   * @param {Pen} pen
   * @param {number} time
   */
  paintPieces(pen, time) {
    const turn = Math.floor(time);
    const { players, night } = this.#scenes[turn];
    players.forEach((team, seat) => team.cities.forEach((city) => paintCity(pen, seat, city, city.fuel / (city.upkeep * nightAhead(turn) || 1e-9), night)));
    players.forEach((team, seat) => {
      /** @type {Map<string, number>} */
      const stacks = new Map();
      for (const unit of team.units) {
        const at = this.#placeOf(unit, seat, time);
        const stacked = (stacks.get(String(at)) ?? 0) + 1;
        stacks.set(String(at), stacked);
        paintUnit(pen, seat, unit, at, stacked);
      }
    });
  }

  /**
   * @param {Unit} unit
   * @param {number} seat
   * @param {number} time
   * @returns {Point}
   */
  #placeOf(unit, seat, time) {
    const next = (time % 1 > 0 && this.#scenes[Math.ceil(time)].players[seat].units.find(({ id }) => id === unit.id)) || unit;
    return [mix(unit.x, next.x, time % 1), mix(unit.y, next.y, time % 1)];
  }

  /**
   * @param {Point} point
   * @param {number} turn
   * @returns {Subject[]}
   */
  inspect(point, turn) {
    const [x, y] = point.map((value) => Math.floor(value + 0.5));
    const here = (/** @type {Cell} */ cell) => same(cell, { x, y });
    const { players, resources, roads } = this.#scenes[turn];
    /** @type {Subject} */
    const cell = { title: `Cell ${x}, ${y}`, at: [x, y], radius: 0.6, facts: [] };
    for (const deposit of resources.filter(here)) for (const name of RESOURCES) if (deposit[name]) cell.facts.push([name, deposit[name]]);
    for (const { level } of roads.filter(here)) cell.facts.push(["road", level]);
    const cities = players.flatMap((team, seat) => team.cities.flatMap((city) => city.tiles.filter(here).map((tile) => describeCity(city, tile, seat))));
    const units = players.flatMap((team, seat) => team.units.filter(here).map((unit) => this.#describe(unit, seat, turn)));
    return [...units.slice(0, 1), ...cities, ...units.slice(1), cell];
  }

  /**
   * @param {string} id
   * @param {number} time
   */
  find(id, time) {
    return this.#scenes[Math.floor(time)].players
      .flatMap((team, seat) => team.units.filter((unit) => `u_${unit.id}` === id).map((unit) => this.#describe(unit, seat, time)))[0];
  }

  /**
   * @param {Unit} unit
   * @param {number} seat
   * @param {number} time
   * @returns {Subject}
   */
  #describe(unit, seat, time) {
    /** @type {Subject["facts"]} */
    const facts = [["at", `${unit.x}, ${unit.y}`], ["cooldown", unit.cooldown], ["room", CAPACITY[unit.type] - loadOf(unit)]];
    for (const name of RESOURCES) if (unit[name]) facts.push([name, unit[name]]);
    return { id: `u_${unit.id}`, title: `${unit.type === "cart" ? "Cart" : "Worker"} u_${unit.id}`, seat, at: this.#placeOf(unit, seat, time), radius: 0.45, facts };
  }
}

/**
 * @param {City} city
 * @param {City["tiles"][number]} tile
 * @param {number} seat
 * @returns {Subject}
 */
function describeCity({ id, fuel, upkeep, tiles }, { x, y, cooldown }, seat) {
  return {
    title: `City c_${id}`, seat, at: [x, y], radius: 0.6,
    facts: [["tiles", tiles.length], ["fuel", fuel], ["upkeep", upkeep], ["night turns paid for", Math.floor(fuel / upkeep)], ["this tile's cooldown", cooldown]],
  };
}
