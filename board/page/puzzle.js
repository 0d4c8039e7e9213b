// Puzzles that the engine makes: positions in which only one turn wins, or only one saves the game.

import { Game } from "./game.js";
import { walkProof } from "./proof.js";
import { Quiz } from "./quiz.js";
import { freshTags } from "./record.js";
import { sideName } from "./sides.js";
import { counted } from "./words.js";

/** @import { App } from "./app.js" */

/** By the turns that the win takes. @type {Record<string, string>} */
const GRADES = { easy: "minturns 3 maxturns 6", medium: "minturns 7 maxturns 10", hard: "minturns 11" };

/**
 * Looks for a puzzle in the variant on the board, at the grade that is set.
 * @param {App} app
 */
export async function newPuzzle(app) {
  const { game: old, settings } = app;
  const seed = 1 + Math.floor(Math.random() * 2 ** 31);
  const command = `puzzle seed ${seed} ${GRADES[settings.grade]}`;
  const found = await app.jobs.run("puzzle", old, { ...old.naming, fen: null, turns: [] }, command);
  if (!found) return;
  await app.act(async () => {
    const puzzle = { solution: found.bestmove, turns: found.turns };
    const game = await Game.start(app.referee, { ...old.naming, fen: found.fen, tags: freshTags("Puzzle"), puzzle });
    app.replace(game, { flipped: game.state.side === "black" });
    resumePuzzle(app);
  });
}

/**
 * Asks the question, if the game on the board is a puzzle that has not been answered.
 * @param {App} app
 */
export function resumePuzzle(app) {
  const { puzzle, root, state } = app.game;
  if (!puzzle || root.children.length) return;
  const { solution, turns } = puzzle;
  const aim = turns === null ? "saves the game" : `wins, within ${counted(turns, "turn")} of both sides together`;
  const next = { label: "Next puzzle", run: () => newPuzzle(app) };
  const why = { label: "See why", run: () => walkProof(app, root, state.side) };
  const quiz = new Quiz(app, {
    node: root,
    heading: "Puzzle",
    task: `Only one of ${sideName(state.side)}’s turns ${aim}. Find it.`,
    solution,
    explanation: `${solution} is the only turn that ${aim}.`,
    judge: async (turn) => ({ right: false, text: `${turn} ${turns === null ? "loses" : "does not win"}.` }),
    afterwards: turns === null ? [next] : [next, why],
  });
  app.lead(quiz);
}
