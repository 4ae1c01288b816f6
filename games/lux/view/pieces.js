// How Lux's land, cities and units look.
import { TURN, mix } from "scrim/player/pen.js";
/** @import { Pen } from "scrim/player/pen.js" */
/** @import { Point } from "scrim/player/types.js" */

/**
 * @typedef {{x: number, y: number}} Cell
 * @typedef {Cell & {id: number, type: "worker" | "cart", cooldown: number, wood: number, coal: number, uranium: number}} Unit
 * @typedef {{id: number, fuel: number, upkeep: number, tiles: (Cell & {cooldown: number})[]}} City
 * @typedef {{score: number, research: number, units: Unit[], cities: City[]}} Team
 * @typedef {Cell & {wood?: number, coal?: number, uranium?: number}} Deposit
 * @typedef {{size: number, night: boolean, players: Team[], resources: Deposit[], roads: (Cell & {level: number})[]}} Scene
 */

export const RESOURCES = /** @type {const} */ (["wood", "coal", "uranium"]);
export const CAPACITY = { worker: 100, cart: 2000 };
/** The amount at which a deposit fills its cell. */
const RICH = 500;
const BEST_ROAD = 6;
const COLORS = { wood: "#3f9b57", coal: "#22262d", uranium: "#c6f03c" };

/** @param {Unit} unit */
export const loadOf = (unit) => unit.wood + unit.coal + unit.uranium;

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {number} darkness from 0 by day to 1 at night
 */
export function paintLand(pen, { size, roads, resources }, darkness) {
  const { ctx } = pen;
  const cover = (/** @type {string} */ color) => pen.box((size - 1) / 2, (size - 1) / 2, size + 1, size + 1).fill(color);
  cover(pen.themed("#eef0dc", "#39453c"));
  pen.faded(darkness, () => cover(pen.themed("#707ba6", "#121630")));
  ctx.fillStyle = pen.themed("#b08a52", "#b69a6c");
  for (const { x, y, level } of roads) pen.faded(mix(0.15, 0.75, level / BEST_ROAD), () => ctx.fillRect(x - 0.5, y - 0.5, 1, 1));
  ctx.fillStyle = pen.themed("#00000014", "#00000040");
  for (let i = 1; i < size; i++) {
    ctx.fillRect(i - 0.5, -0.5, pen.pixel, size);
    ctx.fillRect(-0.5, i - 0.5, size, pen.pixel);
  }
  for (const deposit of resources) if (pen.sees(deposit.x, deposit.y, 1)) paintDeposit(pen, deposit);
}

/**
 * @param {Pen} pen
 * @param {Deposit} deposit
 */
function paintDeposit(pen, { x, y, wood = 0, coal = 0, uranium = 0 }) {
  const size = mix(0.14, 0.44, Math.sqrt(Math.min((wood + coal + uranium) / RICH, 1)));
  const outline = (/** @type {Point[]} */ corners) => pen.path(corners.map(([dx, dy]) => [x + dx * size, y + dy * size]), true);
  if (wood) {
    outline([[0, -1], [0.6, -0.1], [0.3, -0.1], [0.85, 0.7], [0.14, 0.7], [0.14, 1], [-0.14, 1], [-0.14, 0.7], [-0.85, 0.7], [-0.3, -0.1], [-0.6, -0.1]])
      .fill(pen.themed("#2f8046", "#58b874"));
  } else if (coal) {
    outline([[-0.95, 0.7], [-0.75, -0.2], [-0.15, -0.8], [0.6, -0.5], [0.98, 0.25], [0.75, 0.7]]).fill(COLORS.coal).stroke("#9aa3b0", 0.03);
  } else {
    outline([[0, -1], [0.6, -0.45], [0.6, 0.45], [0, 1], [-0.6, 0.45], [-0.6, -0.45]]).fill(COLORS.uranium).stroke("#4d6400", 0.03);
  }
  if (1 / pen.pixel > 44) pen.label(String(wood + coal + uranium), x, y + 0.34, { size: 0.2, halo: true });
}

/**
 * Each tile has a bar of the fuel that the city holds for the night ahead. One that will go dark is hollow.
 * @param {Pen} pen
 * @param {number} seat
 * @param {City} city
 * @param {number} covered the share of that night that is paid for
 * @param {boolean} night
 */
export function paintCity(pen, seat, { tiles }, covered, night) {
  const color = pen.seat(seat);
  for (const { x, y } of tiles.filter((tile) => pen.sees(tile.x, tile.y, 1))) {
    pen.box(x, y, 0.88, 0.88, seat === 0 ? 0.24 : 0.03);
    if (covered < 1) pen.fill(pen.colors.panel);
    pen.faded(covered < 1 ? 0.35 : 1, () => pen.fill(color));
    pen.stroke(color, 0.06);
    pen.ctx.fillStyle = "#0009";
    pen.ctx.fillRect(x - 0.3, y + 0.27, 0.6, 0.1);
    pen.ctx.fillStyle = covered < 1 && night ? "#ff5a36" : "#fff3b8";
    pen.ctx.fillRect(x - 0.3, y + 0.27, 0.6 * Math.min(covered, 1), 0.1);
  }
}

/**
 * A worker has its team's shape and a cart is wide. The pie in the middle is the cargo.
 * @param {Pen} pen
 * @param {number} seat
 * @param {Unit} unit
 * @param {Point} at
 * @param {number} stacked how many are here, with this one
 */
export function paintUnit(pen, seat, unit, [x, y], stacked) {
  const { ctx } = pen;
  if (unit.type === "cart") pen.box(x, y, 0.76, 0.48, 0.1);
  else pen.mark(seat, x, y, 0.28);
  pen.fill(pen.seat(seat)).stroke(pen.themed("#10151c", "#f4f7fb"), 0.04);
  pen.circle(x, y, 0.17).fill("#f4f7fb");
  let angle = -TURN / 4;
  for (const name of RESOURCES.filter((each) => unit[each] > 0)) {
    ctx.beginPath();
    ctx.moveTo(x, y);
    ctx.arc(x, y, 0.16, angle, (angle += (TURN * unit[name]) / CAPACITY[unit.type]));
    pen.fill(COLORS[name]);
  }
  if (stacked > 1) {
    pen.circle(x + 0.3, y - 0.3, 0.19).fill(pen.colors.panel);
    pen.label(String(stacked), x + 0.3, y - 0.29, { size: 0.3 });
  }
}
