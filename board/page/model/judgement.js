// What a review has found about each turn, kept with the turns.

import { toScore } from "./score.js";

/** @import { Review, ReviewedTurn } from "../../../bindings/js/engine/jobs.js" */
/** @import { Game } from "./game.js" */
/** @import { Score } from "./score.js" */
/** @import { Side } from "./sides.js" */
/** @import { Node } from "./tree.js" */
/**
 * @typedef {object} Drawing what a proof rests on
 * @property {string[]} line the turns that lead to its position, from the one that is explained
 * @property {string[][]} lanes
 * @property {string[]} squares
 */
/**
 * @typedef {object} Judgement
 * @property {Side} side
 * @property {Score} score of the turn that was played
 * @property {string} best
 * @property {Score} bestScore
 * @property {boolean} exact
 * @property {string | null} mark
 * @property {string} fault the mark in words
 * @property {number} effort the milliseconds of each search
 * @property {string | null} [why]
 * @property {Drawing | null} [drawing]
 * @property {number | null} [turnedAt] on a reviewed line's last turn: the index of the one that decided the line
 */
/** @typedef {{node: Node, judgement: Judgement}} Judged */

/**
 * @param {Pick<ReviewedTurn, "drawing">} explained
 * @returns {Drawing | null}
 */
export const toDrawing = ({ drawing }) =>
  drawing && { line: drawing.moves, lanes: drawing.lanes, squares: drawing.squares };

/**
 * @param {ReviewedTurn} turn
 * @param {number} effort
 * @returns {Judgement}
 */
function toJudgement(turn, effort) {
  const { side, score, bestmove, bestscore, exact, mark, fault, why } = turn;
  const scores = { score: toScore(score), best: bestmove, bestScore: toScore(bestscore), exact };
  return { side, ...scores, mark, fault: fault ?? "", effort, why, drawing: toDrawing(turn) };
}

/**
 * Keeps the review of the line that leads to `end`. Turns that it shares with another line keep the judgements that
 * they have, unless this review has looked deeper.
 * @param {Game} game
 * @param {Node} end
 * @param {Pick<Review, "turns" | "turning_point">} review
 * @param {number} effort
 */
export function keepReview(game, end, { turns, turning_point }, effort) {
  const isRepeated = Boolean(end.notes.judgement);
  for (const [index, node] of end.path().slice(0, turns.length).entries()) {
    const old = node.notes.judgement;
    if (old && !isRepeated && old.effort >= effort) continue;
    const turnedAt = index === turns.length - 1 ? turning_point : old?.turnedAt;
    game.annotate(node, { judgement: { ...toJudgement(turns[index], effort), turnedAt } });
  }
}

/**
 * The reviewed line that follows the position on show furthest.
 * @param {Game} game
 */
export function reviewedLine(game) {
  const shown = new Set(game.current.path());
  /** @type {Judged[]} */
  const line = [];
  for (let node = game.root; ;) {
    const judged = node.children.filter(({ notes }) => notes.judgement);
    node = judged.find((child) => shown.has(child)) ?? judged[0];
    if (!node?.notes.judgement) return line;
    line.push({ node, judgement: node.notes.judgement });
  }
}

/**
 * The marked turn that did most to decide a reviewed line.
 * @param {Judged[]} line
 */
export function turningPoint(line) {
  const index = line.findLast(({ judgement }) => judgement.turnedAt !== undefined)?.judgement.turnedAt ?? -1;
  return line[index]?.judgement.mark ? line[index] : null;
}

/**
 * What a review or a puzzle has to draw on the position on show.
 * @param {Game} game
 */
export function drawingOnShow({ root, current, puzzle }) {
  const drawings = [
    { start: root, drawing: puzzle?.drawing },
    ...[...current.path(), ...current.children].flatMap(({ parent, siblings }) =>
      siblings.map(({ notes }) => ({ start: parent, drawing: notes.judgement?.drawing })),
    ),
  ];
  const shown = drawings.findLast(({ start, drawing }) => drawing && start?.after(drawing.line) === current);
  return shown?.drawing ?? null;
}
