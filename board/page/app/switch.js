// Changes to another game, and says what has become of the last one.

import { notify } from "../panels/notice.js";
import { askQuestion } from "../study/question.js";

/** @import { Game } from "../model/game.js" */
/** @import { Settings } from "../model/settings.js" */
/** @import { App } from "./app.js" */

/** The settings for a game that is opened to be studied. */
export const STUDY = { mode: "both" };

/**
 * Call it within an action.
 * @param {App} app
 * @param {Game} game
 * @param {string} news
 * @param {Partial<Settings>} changes
 */
export function switchTo(app, game, news, changes) {
  const [old, { mode, paused, flipped }] = [app.game, app.settings];
  const isKept = old.isBlank || app.savedGames.leave(old, mode);
  const isWorthReturning = !old.isBlank && !(old.puzzle && game.puzzle && isKept);
  const stopped = /** @type {const} */ (["review", "proof"]).filter((kind) => app.jobs.running(kind));
  const sentences = [
    news,
    isWorthReturning && isKept && "The last game is kept under Games.",
    !isKept && "The browser would not keep the last game: go back to it and save it.",
    ...stopped.map((kind) => `The ${kind} has been stopped.`),
    app.editor && app.editor.fen !== old.state.fen && "Your position waits under Set up.",
    hasOtherRules(app, game) && OTHER_RULES,
  ].filter(Boolean);

  const run = () => app.act(() => switchTo(app, old, "Game restored.", { mode, paused, flipped }));
  const remedy = isWorthReturning ? { label: "Back to the last game", run } : undefined;
  app.replace(game, changes);
  const holds = () => app.game === game;
  if (sentences.length) notify(isKept ? "news" : "warning", sentences.join(" "), { remedy, holds });
  askQuestion(app);
}

export const OTHER_RULES = "This game keeps the rules that it began with. A new game has those of the variants file.";

/**
 * Whether the engine lists the game's variant with other rules.
 * @param {App} app
 * @param {Game} game
 */
export const hasOtherRules = ({ about }, { variant }) =>
  about.variants.some(({ name, definition }) => name === variant.name && definition !== variant.definition);
