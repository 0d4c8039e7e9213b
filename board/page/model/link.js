// A position or a game as the page's address: `?variant=NAME&fen=FEN&moves=TURN+TURN`, each part optional.

import { USUAL_MOVE_LIMIT } from "../../../bindings/js/engine/connection.js";

/** @import { Line } from "../../../bindings/js/engine/connection.js" */
/**
 * @typedef {object} Link
 * @property {string | null} variant
 * @property {string | null} definition that of a variant which is not built in
 * @property {string | null} fen
 * @property {string | null} moves
 * @property {string | null} limit the move limit
 * @property {string | null} at after how many of the turns the board is shown; by default all
 */

/**
 * @param {string} page its address
 * @param {Line} line
 * @param {number} at
 */
export function linkTo(page, { variant, definition, fen, turns, moveLimit = USUAL_MOVE_LIMIT }, at) {
  const limit = moveLimit === USUAL_MOVE_LIMIT ? "" : String(moveLimit);
  const parts = { variant, definition, fen, limit, moves: turns.join(" "), at: at < turns.length ? String(at) : "" };
  const query = new URLSearchParams(Object.entries(parts).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  // Both may stand in a query as they are, and keep it readable.
  return new URL(`?${query}`.replaceAll("%2C", ",").replaceAll("%2F", "/"), page).href;
}

/**
 * @param {string} search an address's query
 * @returns {Link | null}
 */
export function readLink(search) {
  const query = new URLSearchParams(search);
  const read = (/** @type {string} */ name) => query.get(name)?.trim() || null;
  const [variant, definition, fen, moves, at] = ["variant", "definition", "fen", "moves", "at"].map(read);
  return variant || definition || fen || moves ? { variant, definition, fen, moves, limit: read("limit"), at } : null;
}
