// The question that a game brings with it: a puzzle's, or that of an EPD's `bm` and `am`.

import { distance } from "../model/score.js";
import { sideName } from "../model/sides.js";
import { walkProof } from "./proof.js";
import { newPuzzle } from "./puzzle.js";
import { Quiz } from "./quiz.js";
import { showDrawing } from "./review.js";

/** @import { App } from "../app/app.js" */
/** @import { Puzzle } from "../model/game.js" */
/** @import { Question } from "./quiz.js" */

/**
 * Asks it, unless it has been answered.
 * @param {App} app
 */
export function askQuestion(app) {
  const { puzzle, test, root } = app.game;
  const question = puzzle ? ofPuzzle(app, puzzle) : test && ofTest(app, test);
  if (question && !root.children.length) app.setExercise(new Quiz(app, question));
}

/**
 * @param {App} app
 * @param {Puzzle} puzzle
 * @returns {Question}
 */
function ofPuzzle(app, { solution, turns, task, why, drawing }) {
  const { root, variant, state } = app.game;
  const aim = turns === null ? "saves the game" : `wins ${distance(turns, false)}`;
  const afterwards = [{ label: "Next puzzle", run: () => /** @type {unknown} */ (newPuzzle(app)) }];
  if (drawing) afterwards.push({ label: "Show why", run: () => showDrawing(app, root, drawing) });
  if (turns !== null) afterwards.push({ label: "Play it out", run: () => walkProof(app, root, state.side) });
  return {
    node: root,
    heading: "Puzzle",
    task: task ? `${task}. Find the turn.` : `One of ${sideName(state.side)}’s turns ${aim}. Find it.`,
    solution,
    explanation: why ?? `${solution} ${aim}.`,
    judge: async (turn) => ({ right: false, text: `${turn} is not the solution.` }),
    afterwards,
    onFirstTry: (right) => app.store.savePuzzle(variant.name, state.fen, right ? "solved" : "missed"),
  };
}

/**
 * @param {App} app
 * @param {{best: string[], avoid: string[]}} test
 * @returns {Question | undefined}
 */
function ofTest({ game: { root, state } }, { best, avoid }) {
  const good = (best.length ? best : state.turns).filter((turn) => !avoid.includes(turn));
  const explanation = best.length
    ? `The file gives ${best.join(" or ")}.`
    : `The file warns of ${avoid.join(" and ")}.`;
  if (!good.length) return undefined;
  return {
    node: root,
    heading: "Test position",
    task: `${best.length ? "Find the best turn" : "Avoid the bad turn"} for ${sideName(state.side)}.`,
    solution: good[0],
    explanation,
    async judge(turn) {
      const right = good.includes(turn);
      return { right, text: right ? explanation : `${turn} is not what the file asks for.` };
    },
    afterwards: [],
  };
}
