// A game's two clocks. They belong to its main line, whose turns each hold the time that was left after them.

import { sideAt } from "./notation.js";
import { opponent } from "./sides.js";

/** @import { Game } from "./game.js" */
/** @import { Side } from "./sides.js" */
/** @typedef {{base: number, increment: number}} TimeControl in milliseconds */

/**
 * @param {string} text seconds, as "300+3"
 * @returns {TimeControl | undefined}
 */
export function timeControlOf(text) {
  const [base, increment] = text.split("+").map((seconds) => 1000 * Number(seconds));
  return base ? { base, increment } : undefined;
}

/** "4:07", and "0:07.3" in the last ten seconds. @param {number} milliseconds */
export function clockFace(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const tenths = seconds < 10 ? `.${Math.floor(milliseconds / 100) % 10}` : "";
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${tenths}`;
}

export class Clock {
  /** The time spent on the next turn, up to `#since`. Null until a turn starts the clock. @type {number | null} */
  #spent;
  /** @type {number | null} */
  #since = null;
  /** The position whose turn is being timed. */
  #end;
  #game;
  #now;

  /**
   * @param {Game} game
   * @param {number | null} spent as it was before a reload
   * @param {() => number} now
   */
  constructor(game, spent = null, now = () => Date.now()) {
    this.#game = game;
    this.#end = game.root.end;
    this.#spent = spent;
    this.#now = now;
  }

  get spent() {
    return this.#spent === null || this.#since === null ? this.#spent : this.#spent + this.#now() - this.#since;
  }

  get isRunning() {
    return this.#since !== null;
  }

  /** Who is to move at the end of the main line. */
  get mover() {
    return sideAt(this.#game.plyOf(this.#end) + 1);
  }

  /** @param {Side} side */
  left(side) {
    const game = this.#game;
    const last = this.#end.path().findLast((node) => node.notes.clock && sideAt(game.plyOf(node)) === side);
    const before = last?.notes.clock ?? game.timeControl?.base ?? 0;
    if (side !== this.mover) return before;
    return this.#end.outcome?.reason === "time forfeit" ? 0 : Math.max(before - (this.spent ?? 0), 0);
  }

  /** Ends the game if the mover's time is up. */
  enforce() {
    if (!this.isRunning || this.left(this.mover)) return;
    this.#game.annotate(this.#end, { ending: { result: opponent(this.mover), reason: "time forfeit" } });
    this.#spent = this.#since = null;
  }

  /**
   * Call after each change of the game. A new turn starts the other clock, and any other change stops both.
   * @param {(mover: Side) => boolean} mayRun
   */
  follow(mayRun) {
    const { timeControl, root } = this.#game;
    const { end } = root;
    if (end !== this.#end) {
      const isNew = timeControl && end.parent === this.#end && !end.notes.clock;
      if (isNew) this.#game.annotate(end, { clock: Math.max(this.left(this.mover), 1) + timeControl.increment });
      [this.#end, this.#spent, this.#since] = [end, isNew ? 0 : null, null];
    }
    this.#spent = this.spent;
    this.#since = timeControl && mayRun(this.mover) && this.#spent !== null && !end.outcome ? this.#now() : null;
  }
}
