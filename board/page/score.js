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
 * From White's side: "+0.35", or "#−4" when Black wins within four turns.
 * @param {Score} score
 * @param {Side} mover
 */
export function figure(score, mover) {
  const value = forWhite(score, mover);
  const minus = value < 0 ? "−" : "";
  if (score.mate) return `#${minus}${Math.abs(value)}`;
  return `${value > 0 ? "+" : minus}${(Math.abs(value) / 100).toFixed(2)}`;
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
 * An exact score, for the side to move.
 * @param {Score} score
 */
export function exactValue({ mate, value }) {
  if (!mate) return { kind: "drawn", long: "Draw", short: "=" };
  if (value > 0) return { kind: "won", long: `Win ${value}`, short: `W${value}` };
  return { kind: "lost", long: `Loss ${-value}`, short: `L${-value}` };
}

/**
 * @param {Score} score
 * @param {Side} mover
 * @param {boolean} exact a search may have missed a shorter win; a table has not
 */
export function summary(score, mover, exact) {
  const leader = sideName(score.value > 0 ? mover : opponent(mover));
  const size = Math.abs(score.value);
  if (score.mate) return `${leader} wins ${exact ? "in" : "within"} ${counted(size, "turn")}`;
  if (exact) return "Drawn with best play";
  return size < 40 ? "About level" : `${leader} is ${size < 150 ? "a little " : ""}better`;
}
