// The engine's reader and writer of records. The page has neither of its own.

import { errorIn, lacking, positionCommand } from "./engine.js";

/** @import { Line, Naming } from "./engine.js" */
/** @import { Referee } from "./referee.js" */
/**
 * @typedef {object} Turn
 * @property {string} move
 * @property {number[]} [glyphs]
 * @property {string} [comment]
 * @property {{comment: string, turns: Turn[]}[]} [variations] the lines that may replace it
 */
/**
 * @typedef {object} GameRecord
 * @property {string} variant
 * @property {string | null} definition
 * @property {string | null} fen
 * @property {[string, string][]} tags
 * @property {string} comment
 * @property {Turn[]} turns
 * @property {string} result
 * @property {string[]} [warnings] what the reader had to assume
 */

export const MAX_TEXT = 1 << 20;
/** How an engine says that it lacks a command or a query. */
const UNKNOWN = /^(unknown command|expected 'query) /;

export class Scribe {
  #referee;

  /** @param {Referee} referee whose process does the work */
  constructor(referee) {
    this.#referee = referee;
  }

  /**
   * The first hundred games of a text.
   * @param {Naming} assumed the variant of a game that names none
   * @param {string} text
   * @returns {Promise<{games: (GameRecord | {error: string})[], more: boolean}>}
   */
  async readGames(assumed, text) {
    return this.#ask({ ...assumed, fen: null, turns: [] }, withinLimit(text), "read-games");
  }

  /**
   * The turns that a text plays after a line, and the first step of one more if it ends with that.
   * @param {Line} line
   * @param {string} text
   * @returns {Promise<{turns: string[], step: string | null}>}
   */
  async readTurns(line, text) {
    return this.#ask(line, withinLimit(text), "read-turns");
  }

  /**
   * @param {GameRecord} record
   * @returns {Promise<string>}
   */
  writePgn(record) {
    const json = JSON.stringify(record, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
    return this.#ask({ ...record, turns: [] }, json, "write-pgn");
  }

  /**
   * @param {Line} line
   * @param {string} text
   * @param {"read-games" | "read-turns" | "write-pgn"} query
   */
  async #ask(line, text, query) {
    // In pieces of printable ASCII, which is all that the server passes.
    const escape = (/** @type {string} */ unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    const pieces = text.toWellFormed().match(/[^]{1,4000}/gu) ?? [];
    const commands = pieces.map((piece) => `text ${JSON.stringify(piece).replace(/[^ -~]/g, escape)}`);
    const [lines] = await this.#referee.ask(line, [positionCommand(line), ...commands, `query ${query}`]);
    const answer = lines.find((text) => /^response [{"]/.test(text));
    if (answer) return JSON.parse(answer.slice("response ".length));
    const cause = lines.map(errorIn).findLast(Boolean);
    throw cause && !UNKNOWN.test(cause) ? new Error(cause) : lacking(`query ${query}`);
  }
}

/** @param {string} text */
function withinLimit(text) {
  if (text.length > MAX_TEXT) throw new Error("the text is over 1 MiB");
  return text;
}
