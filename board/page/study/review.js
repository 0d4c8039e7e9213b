// The engine's review of a line, and the search for a better turn at each mistake.

import { keepReview, reviewedLine } from "../model/judgement.js";
import { numbering } from "../model/notation.js";
import { resultOf } from "../model/record.js";
import { isWin, merit, summary, toScore } from "../model/score.js";
import { sideName } from "../model/sides.js";
import { notify } from "../panels/notice.js";
import { Quiz } from "./quiz.js";

/** @import { App } from "../app/app.js" */
/** @import { Drawing, Judged, Judgement } from "../model/judgement.js" */
/** @import { Node } from "../model/tree.js" */
/** @import { Verdict } from "./quiz.js" */

/** The engine's time for each search of a review, in milliseconds: at first, and when asked again. */
const [QUICK, DEEP] = [150, 1000];
/** By how much another turn may fall short of the best and still be right: in hundredths, and in turns. */
const [NEAR_ESTIMATE, NEAR_DISTANCE] = [50, 3];

/**
 * The end of the line to review: the one on show, or the main line if that has only been left to answer a question.
 * @param {App} app
 */
const endToReview = ({ game, exercise }) => (exercise ? game.root : game.current).end;

/** @param {App} app */
export const isReviewed = (app) => Boolean(endToReview(app).notes.judgement);

/** @param {App} app */
export async function review(app) {
  const [{ game }, end] = [app, endToReview(app)];
  if (!end.parent) return notify("news", "There is no turn to review yet.");
  const movetime = isReviewed(app) ? DEEP : QUICK;
  const result = end === game.root.end ? resultOf(game) : undefined;
  const firstChosen = end.path().findIndex(({ notes }) => !/^book(\s|$)/.test(notes.comment ?? ""));
  const opening = firstChosen < 0 ? end.path().length : firstChosen;
  if (app.exercise) app.setExercise(null);
  const report = await app.jobs.run("review", "review", game.lineTo(end), { movetime, result, opening });
  if (report) keepReview(game, end, report, movetime);
  app.refresh();
}

/**
 * Goes to the position in which a drawing shows why.
 * @param {App} app
 * @param {Node} start where its line begins
 * @param {Drawing} drawing
 */
export function showDrawing(app, start, { line }) {
  const { game } = app;
  return app.act(async () => {
    await game.show(start);
    await game.play(line);
    if (app.engineToMove) app.settings.paused = true;
  });
}

/**
 * Asks for a better turn than a marked one.
 * @param {App} app
 * @param {Judged} mistake
 */
export async function findBetter(app, { node: played, judgement }) {
  const { game } = app;
  const { side, best, bestScore, exact, fault } = judgement;
  const node = played.parent ?? game.root;
  if (!(await app.go(() => played))) return;
  const mistakes = reviewedLine(game).filter(({ judgement }) => judgement.mark);
  const number = mistakes.findIndex(({ node }) => node === played) + 1;
  const next = mistakes.at(number);
  const back = { label: "Back to the game", run: async () => (await app.go(() => played)) && app.setExercise(null) };
  const quiz = new Quiz(app, {
    node,
    heading: `Find the better turn (${number} of ${mistakes.length})`,
    task: `${numbering(game.plyOf(played))} ${played.turn} ${fault.toLowerCase()}. What should ${sideName(side)} play?`,
    solution: best,
    explanation: `${best} is ${exact ? "best" : "the engine’s choice"}. ${summary(bestScore, side, exact)}.`,
    judge: async (turn) =>
      turn === played.turn ? { right: false, text: "That is the game’s turn." } : judge(app, node, turn, judgement),
    afterwards: next ? [{ label: "Next mistake", run: () => findBetter(app, next) }, back] : [back],
  });
  await app.act(async () => {
    await game.show(node);
    app.setExercise(quiz);
  });
}

/**
 * Another turn than the review's best may be as good, so the engine searches it alone.
 * @param {App} app
 * @param {Node} node
 * @param {string} turn
 * @param {Judgement} judgement
 * @returns {Promise<Verdict>}
 */
async function judge({ game, jobs }, node, turn, { side, score: played, bestScore, effort }) {
  const report = await jobs.run("answer", "search", game.lineTo(node), { movetime: 2 * effort, searchmoves: [turn] });
  if (!report) return { right: false, text: `${turn} could not be checked.` };
  const score = toScore(report.score);
  const outlook = `${summary(score, side, report.exact)}.`;
  const isNear = merit(score) >= merit(bestScore) - (bestScore.mate ? NEAR_DISTANCE : NEAR_ESTIMATE);
  if (isNear || (isWin(score) && !isWin(played))) return { right: true, text: `${turn} is good too. ${outlook}` };
  // A win that has not been found may still be there.
  const isOpen = isWin(bestScore) && !score.mate && !report.exact;
  const text = isOpen
    ? `The engine has found no win after ${turn}, and has proved one after another turn.`
    : `After ${turn}: ${outlook} The engine prefers another turn.`;
  return { right: false, text };
}
