// Three dimensions, and the three ways of seeing them. The game's frame is left-handed, with z up and the goals along y.
/** @import { Point } from "scrim/player/types.js" */

/**
 * @typedef {[number, number, number]} Vec
 * @typedef {[number, number, number, number]} Turn a quaternion, w first
 */

/** Returns v + k w. @type {(v: Vec, w: Vec, k?: number) => Vec} */
export const along = (v, w, k = 1) => [v[0] + k * w[0], v[1] + k * w[1], v[2] + k * w[2]];

/** @type {(v: Vec, w: Vec) => number} */
export const dot = (v, w) => v[0] * w[0] + v[1] * w[1] + v[2] * w[2];

/** @type {(v: Vec, w: Vec) => number} */
export const distance = (v, w) => Math.hypot(...along(v, w, -1));

/** @type {(v: Vec, w: Vec, part: number) => Vec} */
export const between = (v, w, part) => along(v, along(w, v, -1), part);

/** @type {(v: Vec, w: Vec) => Vec} */
const cross = (v, w) => [v[1] * w[2] - v[2] * w[1], v[2] * w[0] - v[0] * w[2], v[0] * w[1] - v[1] * w[0]];

/**
 * Returns a body's own direction, given as forward, right and up, in the world. The turn may have any length.
 * @param {Turn} turn
 * @param {Vec} v
 */
export function turned([w, ...axis], v) {
  const once = cross(axis, v);
  return along(v, along(cross(axis, once), once, w), 2 / (w * w + dot(axis, axis)));
}

/**
 * Returns a turn on the shorter way between two.
 * @param {Turn} from
 * @param {Turn} to
 * @param {number} part
 */
export function blend(from, to, part) {
  const sign = from.reduce((sum, each, i) => sum + each * to[i], 0) < 0 ? -1 : 1;
  return /** @type {Turn} */ (from.map((each, i) => each * (1 - part) + sign * to[i] * part));
}

/** Nothing nearer to the eye is drawn. */
const NEAREST = 100;

/** A view from the side at -x, so that blue's goal is on the left. */
export class Lens {
  /**
   * @param {number} tilt how far it looks down, in radians
   * @param {Vec} [focus] with range, makes it a perspective; things at the focus keep their size
   * @param {number} [range]
   */
  constructor(tilt, focus = [0, 0, 0], range = Infinity) {
    /** @type {Vec} */ this.ahead = [Math.cos(tilt), 0, -Math.sin(tilt)];
    /** @type {Vec} */ this.down = [-Math.sin(tilt), 0, -Math.cos(tilt)];
    this.focus = focus;
    this.range = range;
  }

  /** How far a point lies beyond the focus. @param {Vec} v */
  depth(v) {
    return dot(along(v, this.focus, -1), this.ahead);
  }

  /** @param {Vec} v */
  sees(v) {
    return this.depth(v) >= NEAREST - this.range;
  }

  /** The size of a unit at a point. @param {Vec} v */
  scale(v) {
    return 1 / Math.max(1 + this.depth(v) / this.range, NEAREST / this.range);
  }

  /**
   * @param {Vec} v
   * @returns {Point}
   */
  point(v) {
    const [offset, scale] = [along(v, this.focus, -1), this.scale(v)];
    return [offset[1] * scale, dot(offset, this.down) * scale];
  }

  /**
   * Whether a surface shows its outside.
   * @param {Vec} v
   * @param {Vec} normal
   */
  faces(v, normal) {
    return dot(along(this.ahead, along(v, this.focus, -1), 1 / this.range), normal) < 0;
  }

  /**
   * Returns a polygon, cut off where it passes behind the eye.
   * @param {Vec[]} corners
   */
  polygon(corners) {
    return corners.flatMap((from, i) => {
      const to = corners[(i + 1) % corners.length];
      const kept = this.sees(from) ? [from] : [];
      if (this.sees(from) !== this.sees(to)) kept.push(between(from, to, (NEAREST - this.range - this.depth(from)) / (this.depth(to) - this.depth(from))));
      return kept.map((corner) => this.point(corner));
    });
  }
}
