// The engine's review of a line, which is kept with its turns, and the search for a better turn at each mistake.

import { toJudgement } from "./judgement.js";
import { numbering } from "./notation.js";
import { notify } from "./notice.js";
import { Quiz } from "./quiz.js";
import { figure, merit, summary } from "./score.js";
import { sideName } from "./sides.js";

/** @import { App } from "./app.js" */
/** @import { Game } from "./game.js" */
/** @import { Judgement } from "./judgement.js" */
/** @import { Score } from "./score.js" */
/** @import { Side } from "./sides.js" */
/** @import { Node } from "./tree.js" */
/** @typedef {{node: Node, judgement: Judgement}} Judged */

/** The engine's time for each search of a review, in milliseconds: at first, and when asked again. */
const [QUICK, DEEP] = [150, 1000];
/** By how much another turn may fall short of the best and still be right: in hundredths, and in turns. */
const [NEAR_ESTIMATE, NEAR_DISTANCE] = [50, 3];

/**
 * The line that was reviewed last, as far as the game still has it.
 * @param {Game} game
 */
export function reviewedLine(game) {
  /** @type {Judged[]} */
  const line = [];
  for (let node = game.root; ;) {
    const next = node.children.find(({ notes }) => notes.judgement);
    if (!next?.notes.judgement) return line;
    line.push({ node: (node = next), judgement: next.notes.judgement });
  }
}

/**
 * The end of the line to review: the one on show, or the main line if that has only been left to answer a question.
 * @param {App} app
 */
const endToReview = ({ game, guide }) => (guide ? game.root : game.current).end;

/** @param {App} app */
export const isReviewed = (app) => Boolean(endToReview(app).notes.judgement);

/** @param {App} app */
export async function review(app) {
  const [{ game }, end] = [app, endToReview(app)];
  if (!end.parent) return notify("news", "There is no turn to review yet.");
  const command = `review movetime ${isReviewed(app) ? DEEP : QUICK}`;
  if (app.guide) app.lead(null);
  const report = await app.jobs.run("review", game, game.lineTo(end), command);
  if (!report) return;
  for (const { node } of reviewedLine(game)) game.annotate(node, { judgement: undefined });
  end.path().forEach((node, index) => {
    const turn = report.turns[index];
    game.annotate(node, { judgement: turn && toJudgement(turn, index === report.turning_point) });
  });
  app.refresh();
}

/**
 * Asks for a better turn than a marked one.
 * @param {App} app
 * @param {Judged} mistake
 */
export async function findBetter(app, { node: played, judgement }) {
  const { game } = app;
  const { side, best, bestScore, exact, mark, fault } = judgement;
  const node = played.parent ?? game.root;
  const mistakes = reviewedLine(game).filter(({ judgement }) => judgement.mark);
  const number = mistakes.findIndex(({ node }) => node === played) + 1;
  const next = mistakes.at(number);
  const back = { label: "Back to the game", run: () => (app.lead(null), app.go(() => played)) };
  if (!(await app.go(() => node))) return;
  app.lead(
    new Quiz(app, {
      node,
      heading: `Find the better turn (${number} of ${mistakes.length})`,
      task: `${numbering(game.plyOf(played))} ${played.turn}${mark} ${fault.toLowerCase()}. What should ${sideName(side)} play?`,
      solution: best,
      explanation: `${best} is best. ${outlook(bestScore, side, exact)}`,
      judge: async (turn) =>
        turn === played.turn ? { right: false, text: "That is the game’s turn." } : judge(app, node, turn, judgement),
      afterwards: next ? [{ label: "Next mistake", run: () => findBetter(app, next) }, back] : [back],
    }),
  );
}

/**
 * @param {Score} score
 * @param {Side} side
 * @param {boolean} exact
 */
function outlook(score, side, exact) {
  return `${summary(score, side, exact)}${score.mate || exact ? "" : ` (${figure(score, side)})`}.`;
}

/**
 * Another turn than the review's best may be as good, so the engine reviews it alone.
 * @param {App} app
 * @param {Node} node
 * @param {string} turn
 * @param {Judgement} judgement
 */
async function judge({ game, jobs }, node, turn, { side, score: played, bestScore }) {
  const line = { ...game.naming, fen: node.state?.fen ?? null, turns: [turn] };
  const report = await jobs.run("judgement", game, line, `review movetime ${2 * QUICK}`);
  if (!report) return { right: false, text: `${turn} could not be checked.` };
  const { score, exact } = toJudgement(report.turns[0], false);
  const isNear = merit(score) >= merit(bestScore) - (bestScore.mate ? NEAR_DISTANCE : NEAR_ESTIMATE);
  const stillWins = score.mate && score.value > 0 && !(played.mate && played.value > 0);
  const right = isNear || stillWins;
  return { right, text: `${turn} is ${right ? "good too" : "not the one"}. ${outlook(score, side, exact)}` };
}
