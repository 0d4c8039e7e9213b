// The list of the games that this browser keeps.

import { offerChoice } from "./chooser.js";
import { makeButton } from "./dom.js";
import { idOf } from "./keeper.js";
import { openRecent } from "./loader.js";
import { notify } from "./notice.js";
import { listRecent, loadRecent, removeRecent, saveRecent } from "./storage.js";
import { counted } from "./words.js";

/** @import { App } from "./app.js" */
/** @import { Recent } from "./storage.js" */

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {App} app */
export function showRecent(app) {
  const options = listRecent().map((game) => {
    const isOpen = game.id === idOf(app.game);
    const facts = [game.title, counted(game.turns, "turn"), game.result === "*" ? "" : game.result];
    return {
      label: game.players || game.title,
      detail: [...facts, isOpen ? "on the board" : when.format(game.time)].filter(Boolean).join(" · "),
      run: () => isOpen || openRecent(app, loadRecent(game.id) ?? game),
      aside: isOpen ? undefined : removeButton(game),
    };
  });
  const text = options.length
    ? "Kept in this browser, the latest first."
    : "Each game that you play or load is kept here.";
  offerChoice("Games", text, options);
}

/**
 * The row stays while the list is open, so that a slip can be put right.
 * @param {Recent} game
 */
function removeButton(game) {
  const button = makeButton("button", "Remove", () => {
    const stored = loadRecent(game.id);
    if (stored) removeRecent((game = stored).id);
    else if (!saveRecent(game)) return notify("error", "The browser has no room for it; open the game and save it.");
    button.classList.toggle("removed", Boolean(stored));
    button.textContent = stored ? "Put back" : "Remove";
  });
  return button;
}
