// A position or a game as the page's address: `?variant=NAME&fen=FEN&moves=TURN+TURN`, each part optional.

/** @import { Line } from "./engine.js" */
/**
 * @typedef {object} Link
 * @property {string | null} variant
 * @property {string | null} definition that of a variant which is not built in
 * @property {string | null} fen
 * @property {string | null} moves
 * @property {string | null} at after how many of the turns the board is shown; by default all
 */

/**
 * @param {Line} line
 * @param {number} at
 */
export function linkTo({ variant, definition, fen, turns }, at) {
  const parts = { variant, definition, fen, moves: turns.join(" "), at: at < turns.length ? String(at) : "" };
  const query = new URLSearchParams(Object.entries(parts).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  // Both may stand in a query as they are, and keep it readable.
  return new URL(`?${query}`.replaceAll("%2C", ",").replaceAll("%2F", "/"), location.href).href;
}

/**
 * Takes the link out of the address, so that a reload keeps what is then done with the game.
 * @returns {Link | null}
 */
export function takeLink() {
  const query = new URLSearchParams(location.search);
  const read = (/** @type {string} */ name) => query.get(name)?.trim() || null;
  const [variant, definition, fen, moves, at] = ["variant", "definition", "fen", "moves", "at"].map(read);
  if (!variant && !definition && !fen && !moves) return null;
  history.replaceState(null, "", location.pathname);
  return { variant, definition, fen, moves, at };
}
