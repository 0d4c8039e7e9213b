// Stores the game after each change: in this tab's session, and among the recent games that all tabs share.

import { Game } from "./game.js";
import { notify } from "./notice.js";
import { playerOf, resultOf, tagOf } from "./record.js";
import { loadRecent, newId, saveRecent, saveSession } from "./storage.js";

/** @import { Referee } from "./referee.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Recent, Stored } from "./storage.js" */

/**
 * @typedef {object} Place a game's place among the recent ones
 * @property {string} id
 * @property {string} content what this tab last saw there
 * @property {ReturnType<Game["save"]> & {version: number, mode: string}} [latest] the game when it was last stored
 * @property {boolean} [refused] by the browser, which the user has been told
 */

const REFUSED = "The browser’s storage is full or forbidden, so this game is not kept. Save it, or remove old games.";
/** @type {WeakMap<Game, Place>} */
const places = new WeakMap();

/**
 * @param {Referee} referee
 * @param {Stored} stored
 */
export async function reopen(referee, { id, saved, current }) {
  const game = await Game.restore(referee, saved, current);
  await game.describe(game.root.end);
  places.set(game, { id, content: JSON.stringify(saved) });
  return game;
}

/** @param {Game} game */
export const idOf = (game) => places.get(game)?.id;

/**
 * @param {Game} game
 * @param {Settings} settings
 */
export function keep(game, settings) {
  const place = places.get(game) ?? { id: newId(), content: "" };
  places.set(game, place);
  const [{ version }, { mode }] = [game, settings];
  const latest = place.latest?.version === version && place.latest.mode === mode ? place.latest : null;
  const { saved, numbers } = (place.latest = latest ?? { ...game.save(), version, mode });
  const current = numbers.get(game.current) ?? 0;
  if ((!latest || place.refused) && !game.isBlank) list(place, { saved, current, mode, ...labelOf(game) });
  saveSession({ id: place.id, saved, current, settings });
}

/**
 * @param {Place} place
 * @param {Omit<Recent, "id">} game
 */
function list(place, game) {
  const [content, listed] = [JSON.stringify(game.saved), loadRecent(place.id)];
  const isAsLeft = !listed || JSON.stringify(listed.saved) === place.content;
  if (listed && content === place.content && (!isAsLeft || listed.mode === game.mode)) return;
  // Another tab has changed the same game, and both versions are somebody's work.
  if (!isAsLeft) place.id = newId();
  const taken = saveRecent({ id: place.id, ...game });
  if (taken) place.content = content;
  else if (!place.refused) notify("error", REFUSED);
  place.refused = !taken;
}

/** @param {Game} game */
function labelOf(game) {
  const [white, black] = [playerOf(game, "white"), playerOf(game, "black")];
  return {
    time: Date.now(),
    title: game.variant.title,
    players: white || black ? `${white || "?"} – ${black || "?"}` : tagOf(game.tags, "event"),
    turns: game.root.end.depth,
    result: resultOf(game),
  };
}
