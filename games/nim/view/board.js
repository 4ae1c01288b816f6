// Draws Nim: the sticks that are left, in the colour of who takes next.
/** @import { Pen } from "scrim/player/pen.js" */
/** @import { Board, Point, Report, Subject } from "scrim/player/types.js" */

/** @typedef {{heap: number, mover: number, winner: number}} Scene */

/** @implements {Board} */
export default class NimBoard {
  turnsPerSecond = 2;
  /** @type {Scene[]} */
  #scenes = [];

  /**
   * @param {Scene} scene
   * @returns {Report}
   */
  add(scene) {
    this.#scenes.push(scene);
    return { scores: [0, 1].map((seat) => Number(seat === scene.winner)), figures: {}, events: [] };
  }

  bounds() {
    return { x: -1, y: -3, width: this.#scenes[0].heap + 1, height: 6 };
  }

  paintGround() {}

  /**
   * @param {Pen} pen
   * @param {number} time
   */
  paintPieces(pen, time) {
    const { heap, mover } = this.#scenes[Math.floor(time)];
    for (let stick = 0; stick < heap; stick++) pen.box(stick, 0, 0.4, 4, 0.2).fill(pen.seat(mover));
  }

  /**
   * @param {Point} point
   * @param {number} turn
   * @returns {Subject[]}
   */
  inspect(point, turn) {
    return [{ title: "Heap", at: point, radius: 0, facts: [["sticks", this.#scenes[turn].heap]] }];
  }
}
