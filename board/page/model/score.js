// Scores in words and signs.

import { opponent, sideName } from "./sides.js";
import { counted } from "./words.js";

/** @import { Side } from "./sides.js" */
/** @typedef {{mate: boolean, value: number}} Score for the side to move: turns to the end, or hundredths */

/**
 * Greater is better for the side to move: quick wins first, quick losses last.
 * @param {Score} score
 */
export const merit = ({ mate, value }) => (mate ? (value > 0 ? 1e6 : -1e6) - value : value);

/**
 * @param {Score} score
 * @param {Side} mover
 */
const forWhite = (score, mover) => (mover === "white" ? score.value : -score.value);

/**
 * @param {{cp?: number, mate?: number}} score as the engine reports it
 * @returns {Score}
 */
export const toScore = ({ cp = 0, mate }) => ({ mate: mate !== undefined, value: mate ?? cp });

/** @param {Score} score */
export const isWin = ({ mate, value }) => mate && value > 0;

/**
 * An estimate from White's side, such as "+0.35".
 * @param {Score} score
 * @param {Side} mover
 */
export function figure(score, mover) {
  const value = forWhite(score, mover);
  return `${value > 0 ? "+" : value < 0 ? "−" : ""}${(Math.abs(value) / 100).toFixed(2)}`;
}

/**
 * White's part of the evaluation bar. Only a proven win fills it.
 * @param {Score} score
 * @param {Side} mover
 */
export function whiteShare(score, mover) {
  const value = forWhite(score, mover);
  return score.mate ? Number(value > 0) : 0.5 + 0.45 * Math.tanh(value / 500);
}

/**
 * A proved score, for the side to move.
 * @param {Score} score
 * @param {boolean} exact whether the distance is the true one, and not just a bound
 */
export function provedValue({ mate, value }, exact) {
  if (!mate) return { kind: "drawn", long: "Draw", short: "=" };
  const turns = `${exact || Math.abs(value) <= 1 ? "" : "≤"}${Math.abs(value)}`;
  if (value > 0) return { kind: "won", long: `Win in ${turns}`, short: `W${turns}` };
  return { kind: "lost", long: `Loss in ${turns}`, short: `L${turns}` };
}

/**
 * A distance counts the turns of both sides.
 * @param {number} turns
 * @param {boolean} exact
 */
export const distance = (turns, exact) => `in ${exact || turns <= 1 ? "" : "at most "}${counted(turns, "turn")}`;

/**
 * @param {Score} score
 * @param {Side} mover
 * @param {boolean} exact a search may have missed a shorter win; a table has not
 */
export function summary(score, mover, exact) {
  const leader = sideName(score.value > 0 ? mover : opponent(mover));
  const size = Math.abs(score.value);
  if (score.mate) return `${leader} wins ${distance(size, exact)}`;
  if (exact) return "Drawn with best play";
  return size < 40 ? "About level" : `${leader} is ${size < 150 ? "a little " : ""}better`;
}
