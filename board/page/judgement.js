// What a review has found about one turn.

/** @import { Score } from "./score.js" */
/** @import { Side } from "./sides.js" */
/**
 * @typedef {object} Judgement
 * @property {Side} side
 * @property {Score} score of the turn that was played
 * @property {string} best
 * @property {Score} bestScore
 * @property {boolean} exact
 * @property {string | null} mark
 * @property {string} fault the mark in words
 * @property {boolean} turningPoint
 */

/**
 * @param {{cp?: number, mate?: number}} score
 * @returns {Score}
 */
const toScore = ({ cp = 0, mate }) => ({ mate: mate !== undefined, value: mate ?? cp });

/**
 * @param {any} turn as the engine reports it
 * @param {boolean} turningPoint
 * @returns {Judgement}
 */
export function toJudgement({ side, score, bestmove, bestscore, exact, mark, fault }, turningPoint) {
  return {
    side,
    score: toScore(score),
    best: bestmove,
    bestScore: toScore(bestscore),
    exact,
    mark,
    fault: fault ?? "",
    turningPoint,
  };
}
