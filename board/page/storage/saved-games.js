// The list of games that all tabs share. A game is written to it after each change, and never over another tab's work.

import { Game } from "../model/game.js";
import { tagOf } from "../model/notation.js";
import { playerOf, resultOf } from "../model/record.js";
import { VERSION, newId } from "./formats.js";

/** @import { RulesClient } from "../../../bindings/js/engine/rules-client.js" */
/** @import { Node } from "../model/tree.js" */
/** @import { Listed, Stored } from "./formats.js" */
/** @import { Store } from "./store.js" */
/**
 * @typedef {object} Snapshot a game as it is stored
 * @property {number} version
 * @property {Stored["saved"]} saved
 * @property {string} content the same as text
 * @property {Map<Node, number>} numbers
 */
/**
 * @typedef {object} Place a game's place in the list
 * @property {string} id
 * @property {string} seen the content that this tab last saw there
 * @property {Snapshot} snapshot
 * @property {boolean} unlisted the game has changes that the list lacks
 * @property {string} [mode] with which it was last listed
 * @property {boolean} [refused] by the browser, which the user has been told
 */

/** @param {Stored} stored */
const contentOf = ({ saved }) => JSON.stringify(saved);

export class SavedGames {
  /** Called when the browser first refuses a game. */
  onRefused = () => {};
  onListed = () => {};
  /** @type {WeakMap<Game, Place>} */
  #places = new WeakMap();
  #store;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
  }

  /**
   * @param {RulesClient} rules
   * @param {Stored & {unlisted?: boolean}} stored
   */
  async open(rules, stored) {
    const { id, saved, current, unlisted = false } = stored;
    const game = await Game.restore(rules, saved, current);
    await game.describe(game.root.end);
    this.#places.set(game, { id, seen: contentOf(stored), snapshot: snapshotOf(game), unlisted });
    return game;
  }

  /**
   * Lists the game if it has changed, and returns it for the tab's session.
   * @param {Game} game
   * @param {string} mode
   */
  keep(game, mode) {
    const place = this.#placeOf(game);
    if (place.unlisted || place.mode !== mode) this.#list(game, place, mode);
    const { saved, numbers } = place.snapshot;
    return { id: place.id, saved, current: numbers.get(game.current) ?? 0, unlisted: place.unlisted };
  }

  /**
   * Lists a game that is being left, even if another tab has removed it. Returns whether the list has it.
   * @param {Game} game
   * @param {string} mode
   */
  leave(game, mode) {
    const place = this.#placeOf(game);
    this.#list(game, place, mode);
    return !place.unlisted;
  }

  /**
   * Whether a listed game is this one, and no other tab has changed it since.
   * @param {Listed} listed
   * @param {Game} game
   */
  isSame(listed, game) {
    const place = this.#places.get(game);
    return listed.id === place?.id && contentOf(listed) === place.seen;
  }

  /**
   * Adds the games that the list lacks. Returns how many those were, and how many of them the browser refused.
   * @param {Listed[]} games
   */
  add(games) {
    const known = new Set(this.#store.games().map(contentOf));
    const fresh = games.filter((game) => !known.has(contentOf(game)) && known.add(contentOf(game)));
    const idFor = (/** @type {Listed} */ { id }) => (this.#store.game(id) ? newId() : id);
    const refused = fresh.filter((game) => !this.#store.saveGame({ ...game, id: idFor(game) }));
    return { fresh: fresh.length, refused: refused.length };
  }

  /** @param {Game} game */
  #placeOf(game) {
    const place = this.#places.get(game) ?? { id: newId(), seen: "", snapshot: snapshotOf(game), unlisted: true };
    this.#places.set(game, place);
    if (place.snapshot.version !== game.version) {
      const { content } = place.snapshot;
      place.snapshot = snapshotOf(game);
      place.unlisted ||= place.snapshot.content !== content;
    }
    return place;
  }

  /**
   * @param {Game} game
   * @param {Place} place
   * @param {string} mode
   */
  #list(game, place, mode) {
    const { saved, content, numbers } = place.snapshot;
    const listed = this.#store.game(place.id);
    if (game.isBlank && !listed) return;
    place.mode = mode;
    if (listed && contentOf(listed) !== place.seen) {
      // Another tab has gone on from this game. If this one has too, both versions are somebody's work.
      if (!place.unlisted) return;
      place.id = newId();
    } else if (!place.seen) {
      place.id = this.#store.games().find((twin) => contentOf(twin) === content)?.id ?? place.id;
    }
    const time = listed && !place.unlisted ? listed.time : Date.now();
    const current = numbers.get(game.current) ?? 0;
    place.unlisted = !this.#store.saveGame({ id: place.id, saved, current, mode, time, ...labelOf(game, mode) });
    if (!place.unlisted) place.seen = content;
    if (!place.unlisted) this.onListed();
    else if (!place.refused) this.onRefused();
    place.refused = place.unlisted;
  }
}

/**
 * @param {Game} game
 * @returns {Snapshot}
 */
function snapshotOf(game) {
  const { saved: plain, numbers } = game.save();
  const saved = { ...plain, version: VERSION };
  return { version: game.version, saved, content: JSON.stringify(saved), numbers };
}

/**
 * @param {Game} game
 * @param {string} mode
 */
function labelOf(game, mode) {
  const sides = /** @type {const} */ (["white", "black"]);
  const [white, black] = sides.map((side) => playerOf(game, side) || (mode === side ? "You" : ""));
  const { end } = game.root;
  return {
    title: game.variant.title,
    players: white || black ? `${white || "?"} – ${black || "?"}` : tagOf(game.tags, "event"),
    turns: end.depth,
    result: resultOf(game),
    position: end.state?.fen,
  };
}
