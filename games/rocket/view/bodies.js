// Cars and the ball.
import { ring } from "scrim/games/rocket/view/pitch.js";
import { along, dot, turned } from "scrim/games/rocket/view/space.js";
/** @import { Pen } from "scrim/player/pen.js" */
/** @import { Lens, Turn, Vec } from "scrim/games/rocket/view/space.js" */

/**
 * @typedef {{at: Vec, turn: Turn, speed: number}} Pose
 * @typedef {Pose & {team: number, boost: number, boosting?: boolean, demolished?: boolean}} Car
 */

export const BALL_RADIUS = 91.25;

/** A car from the side, as forward and up: the hitbox, with its nose cut down to show which way it points. */
const PROFILE = [[-46, 1], [-46, 40], [14, 40], [74, 18], [74, 1]];
const HALF_WIDTH = 43;
const WINDSCREEN = 2;

/** @type {{corners: Vec[], normal: Vec, glass?: boolean}[]} */
const FACES = [
  ...[-1, 1].map((side) => ({ corners: PROFILE.map(([x, z]) => /** @type {Vec} */ ([x, side * HALF_WIDTH, z])), normal: /** @type {Vec} */ ([0, side, 0]) })),
  ...PROFILE.map(([x, z], i) => {
    const [nextX, nextZ] = PROFILE[(i + 1) % PROFILE.length];
    const length = Math.hypot(nextX - x, nextZ - z);
    /** @type {Vec[]} */
    const corners = [[x, -HALF_WIDTH, z], [x, HALF_WIDTH, z], [nextX, HALF_WIDTH, nextZ], [nextX, -HALF_WIDTH, nextZ]];
    return { corners, normal: /** @type {Vec} */ ([(z - nextZ) / length, 0, (nextX - x) / length]), glass: i === WINDSCREEN };
  }),
];

/** @type {Vec[][]} */
const WHEELS = [[51, -4.5, 12.5], [-34, -2, 15]].flatMap(([x, z, radius]) =>
  [-1, 1].map((side) => ring(x, z, radius).map(([forward, up]) => /** @type {Vec} */ ([forward, side * (HALF_WIDTH + 1), up]))));

/** @type {Vec} */
const LIGHT = [-0.45, -0.3, 0.84];

/**
 * Ties a body to the floor, so that its height can be seen.
 * @param {Pen} pen
 * @param {Lens} lens
 * @param {Vec} at
 * @param {number} radius
 */
export function paintShadow(pen, lens, at, radius) {
  pen.faded(0.25, () => {
    pen.path(lens.polygon(ring(at[0], at[1], radius)), true).fill("#000");
    pen.path(lens.polygon([at, [at[0], at[1], 0]])).stroke(pen.colors.text);
  });
}

/**
 * @param {Pen} pen
 * @param {Lens} lens
 * @param {Car} car
 * @param {string} color
 * @param {boolean} ghost only an outline, for a car that mostly lies on another
 */
export function paintCar(pen, lens, car, color, ghost) {
  const place = (/** @type {Vec} */ local) => along(car.at, turned(car.turn, local));
  const shape = (/** @type {Vec[]} */ corners) => pen.path(lens.polygon(corners.map(place)), true);
  const paintWheels = (/** @type {boolean} */ near) => {
    for (const wheel of WHEELS) {
      if (lens.faces(car.at, turned(car.turn, [0, wheel[0][1], 0])) === near) shape(wheel).fill("#22262e").stroke(pen.colors.muted);
    }
  };
  if (ghost) {
    for (const { corners } of FACES) shape(corners).stroke(color, 1.5 * pen.pixel);
    return;
  }
  if (car.boosting) {
    for (const [y, z] of [[22, 0], [0, 14]]) shape([[-46, y, 18 + z], [-190, 0, 18], [-46, -y, 18 - z]]).fill(pen.themed("#f2b705", "#ffe066"));
  }
  paintWheels(false);
  for (const { corners, normal, glass } of FACES) {
    const outwards = turned(car.turn, normal);
    if (!lens.faces(place(corners[0]), outwards)) continue;
    shape(corners).fill(color).stroke(color);
    pen.faded(glass ? 0.55 : 0.25 * (1 - dot(outwards, LIGHT)), () => pen.fill(glass ? "#fff" : "#000"));
  }
  paintWheels(true);
}

/**
 * Spots on the ball show its spin.
 * @param {Pen} pen
 * @param {Lens} lens
 * @param {Pose} ball
 * @param {string} color of its rim and spots
 * @param {boolean} ghost
 */
export function paintBall(pen, lens, { at, turn }, color, ghost) {
  const radius = BALL_RADIUS * lens.scale(at);
  pen.circle(...lens.point(at), radius);
  if (!ghost) pen.fill("#f4f6f9");
  pen.stroke(color, 1.5 * pen.pixel);
  pen.ctx.save();
  pen.ctx.clip();
  for (const axis of /** @type {Vec[]} */ ([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]])) {
    const outwards = turned(turn, axis);
    if (!lens.faces(at, outwards)) continue;
    pen.circle(...lens.point(along(at, outwards, BALL_RADIUS)), radius / 4).stroke(color);
    if (!ghost) pen.fill(color);
  }
  pen.ctx.restore();
}
