// Chooses the next puzzle. The engine has a stock for each built-in game, and looks for more by playing itself.

import { STUDY, switchTo } from "../app/switch.js";
import { Game } from "../model/game.js";
import { toDrawing } from "../model/judgement.js";
import { freshTags } from "../model/record.js";
import { notify } from "../panels/notice.js";

/** @import { Puzzle, PuzzlesRequest } from "../../../bindings/js/engine/jobs.js" */
/** @import { App } from "../app/app.js" */

/** More than any stock holds. */
const ALL = 10_000;
/** The games that are looked through for a new puzzle. */
const GAMES = 200;

/** Each variant's stock, once a puzzle has been asked for. @type {Map<string, Puzzle[]>} */
const stocks = new Map();

/**
 * The stock's puzzles of the theme and the difficulty that are chosen, if it has been fetched.
 * @param {App} app
 */
export function chosenStock({ game, settings: { theme, grade } }) {
  const stock = stocks.get(JSON.stringify(game.naming));
  return stock?.filter((puzzle) => (!theme || puzzle.theme === theme) && (!grade || puzzle.difficulty === grade));
}

/**
 * Opens a puzzle in the variant on the board: one that has not been tried, else one that was missed, else a new one.
 * @param {App} app
 */
export async function newPuzzle(app) {
  const { game: old, settings } = app;
  const seed = 1 + Math.floor(Math.random() * 2 ** 31);
  const ask = async (/** @type {PuzzlesRequest} */ request) =>
    (await app.jobs.run("puzzle", "puzzles", { ...old.naming, fen: null, turns: [] }, { seed, ...request }))?.puzzles;

  if (!chosenStock(app)) {
    const stock = await ask({ count: ALL, games: 0 });
    if (!stock) return;
    stocks.set(JSON.stringify(old.naming), stock);
  }
  const [stock, progress] = [chosenStock(app) ?? [], app.store.puzzles(old.variant.name)];
  const left = stock.filter(({ fen }) => progress[fen] !== "solved" && fen !== old.fen);
  const untried = left.filter(({ fen }) => !progress[fen]);
  const choice = untried.length ? untried : left;
  if (choice.length) return open(app, old, choice[seed % choice.length]);

  const kind = /** @type {PuzzlesRequest} */ ({
    theme: settings.theme || undefined,
    difficulty: settings.grade || undefined,
  });
  const found = await ask({ ...kind, count: stock.length + 1, games: GAMES });
  if (found?.[stock.length]) await open(app, old, found[stock.length]);
  else if (found) notify("news", "No new puzzle of that theme and difficulty was found.");
}

/**
 * @param {App} app
 * @param {Game} old
 * @param {Puzzle} found
 */
function open(app, old, found) {
  const { fen, bestmove, turns, task, why } = found;
  const puzzle = { solution: bestmove, turns, task, why, drawing: toDrawing(found) };
  return app.act(async () => {
    const game = await Game.start(app.rules, { ...old.naming, fen, tags: freshTags("Puzzle"), puzzle });
    switchTo(app, game, "", { ...STUDY, flipped: game.state.side === "black" });
  });
}
