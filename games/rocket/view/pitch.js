// The arena, as far as it helps to place things.
import { TURN } from "scrim/player/pen.js";
/** @import { Pen } from "scrim/player/pen.js" */
/** @import { Lens, Vec } from "scrim/games/rocket/view/space.js" */

/** @typedef {{x: number, y: number, large: boolean}} Pad */

export const [SIDE, BACK, NET, CEILING] = [4096, 5120, 6000, 2048];
const [CORNER, POST, BAR] = [8064, 896, 640];

/** The foot of the walls. @type {Vec[]} */
const OUTLINE = [[1, 1], [-1, 1], [-1, -1], [1, -1]].flatMap(([x, y]) => {
  /** @type {Vec[]} */
  const corner = [[x * SIDE, y * (CORNER - SIDE), 0], [x * (CORNER - BACK), y * BACK, 0]];
  return x === y ? corner : corner.reverse();
});

/**
 * Returns a circle on the floor.
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @returns {Vec[]}
 */
export function ring(x, y, radius) {
  const corners = radius > 500 ? 64 : 20;
  return Array.from({ length: corners }, (_, i) => [x + radius * Math.cos((i * TURN) / corners), y + radius * Math.sin((i * TURN) / corners), 0]);
}

/**
 * @param {Pen} pen
 * @param {Lens} lens
 */
export function paintPitch(pen, lens) {
  const STRIPE = 1024;
  const shape = (/** @type {Vec[]} */ corners) => pen.path(lens.polygon(corners), true);
  const [marking, edge] = [pen.themed("#ffffff", "#31473f"), pen.colors.muted];
  OUTLINE.forEach((from, i) => {
    const to = OUTLINE[(i + 1) % OUTLINE.length];
    // Only the walls beyond the pitch are shown, as the others would hide it.
    if (!lens.faces(from, [from[1] - to[1], to[0] - from[0], 0])) return;
    shape([from, to, [to[0], to[1], CEILING], [from[0], from[1], CEILING]]).fill(pen.colors.panel).stroke(pen.colors.line);
  });
  shape(OUTLINE).fill(pen.themed("#d9e9dc", "#14241f"));
  pen.ctx.save();
  pen.ctx.clip();
  for (let y = -BACK; y < BACK; y += 2 * STRIPE) shape([[-SIDE, y, 0], [SIDE, y, 0], [SIDE, y + STRIPE, 0], [-SIDE, y + STRIPE, 0]]).fill(pen.themed("#d1e3d5", "#172923"));
  pen.ctx.restore();
  shape([[-SIDE, 0, 0], [SIDE, 0, 0]]).stroke(marking, 2 * pen.pixel);
  shape(ring(0, 0, 1024)).stroke(marking, 2 * pen.pixel);
  shape(OUTLINE).stroke(edge, 1.5 * pen.pixel);
  [-1, 1].forEach((end, team) => paintGoal(pen, lens, end, pen.colors.seats[team]));
}

/**
 * @param {Pen} pen
 * @param {Lens} lens
 * @param {number} end the sign of its y
 * @param {string} color
 */
function paintGoal(pen, lens, end, color) {
  const shape = (/** @type {Vec[]} */ corners) => pen.path(lens.polygon(corners.map(([x, y, z]) => [x, end * y, z])), true);
  const profile = [[BACK, 0], [5760, 0], [5930, 86], [NET, 256], [5950, 402], [5853, 477], [5344, BAR], [BACK, BAR]];
  pen.faded(0.2, () => {
    shape([[-POST, BACK, 0], [POST, BACK, 0], [POST, NET, 0], [-POST, NET, 0]]).fill(color);
    for (const x of [POST, -POST]) shape(profile.map(([y, z]) => [x, y, z])).fill(color).stroke(color);
  });
  shape([[-POST, BACK, 0], [-POST, BACK, BAR], [POST, BACK, BAR], [POST, BACK, 0]]).stroke(color, 2.5 * pen.pixel);
}

/**
 * @param {Pen} pen
 * @param {Lens} lens
 * @param {Pad[]} pads
 * @param {number[]} taken
 */
export function paintPads(pen, lens, pads, taken) {
  const gold = pen.themed("#c9a227", "#c7a53a");
  pads.forEach(({ x, y, large }, i) => pen.faded(0.55, () => {
    pen.path(lens.polygon(ring(x, y, large ? 130 : 55)), true).stroke(gold);
    if (!taken.includes(i)) pen.fill(gold);
  }));
}
