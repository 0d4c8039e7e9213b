// An engine's answers about variants, positions and records. With them a front end needs no rules of its own.

import { EngineFault, errorsIn, positionCommand, responsesIn, toAscii } from "./connection.js";

/** @import { Connection, Line, Naming } from "./connection.js" */
/**
 * @typedef {object} Variant
 * @property {string} name
 * @property {string} title
 * @property {string} start the FEN of its usual start
 * @property {string[]} rules in sentences
 * @property {"home" | "far" | null} goal the rank on which a player wants the neutron
 * @property {string | null} definition null for a built-in one
 */
/**
 * @typedef {object} State
 * @property {string} fen
 * @property {"white" | "black"} side who is to move
 * @property {string[]} turns the legal ones
 * @property {"white" | "black" | "draw" | null} result the winner
 * @property {string} reason why the game ended
 * @property {boolean} check
 */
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
 * @property {string[]} [best] an EPD's best turns
 * @property {string[]} [avoid] an EPD's turns to avoid
 */

/** The longest text that the engine reads. */
export const MAX_TEXT = 1 << 20;
/** @type {Record<string, State["result"]>} */
const RESULTS = { p1win: "white", p2win: "black", draw: "draw" };

export class RulesClient {
  /** @param {Connection} connection */
  constructor(connection) {
    this.connection = connection;
  }

  /** The engine's name, the variants that it plays, and what it has found wrong with its variants file. */
  async about() {
    const { greeting } = await this.connection.session();
    const after = (/** @type {string} */ start) => greeting.find((line) => line.startsWith(start))?.slice(start.length);
    const names = [...(after("option name Variant ") ?? "").matchAll(/ var (\S+)/g)].map((match) => match[1]);
    if (!names.length) throw new EngineFault("the engine lists no variants");
    const variants = await Promise.all(names.map((variant) => this.variant({ variant, definition: null })));
    return { name: after("id name ") ?? "Engine", variants, errors: errorsIn(greeting) };
  }

  /**
   * @param {Naming} naming which may come from a link, and so be anything
   * @returns {Promise<Variant>}
   */
  async variant(naming) {
    if (!/^[\w-]{1,40}$/.test(naming.variant)) throw new Error(`there is no variant “${naming.variant.slice(0, 40)}”`);
    if ((naming.definition?.length ?? 0) > 2000) throw new Error("a variant’s definition has at most 2000 characters");
    const queries = ["fen", "variant", "title", "rules", "goal", "definition"];
    const [start, name, title, rules, goal, definition] = await this.#ask({ ...naming, fen: null, turns: [] }, queries);
    return {
      name,
      start,
      title,
      rules: rules.split(/(?<=\.) /),
      goal: goal === "home" || goal === "far" ? goal : null,
      definition: definition === "none" ? null : definition,
    };
  }

  /**
   * @param {Line} line
   * @returns {Promise<State>}
   */
  async describe(line) {
    const queries = ["fen", "p1turn", "moves", "result", "reason", "check"];
    const [fen, p1turn, turns, result, reason, check] = await this.#ask(line, queries);
    return {
      fen,
      side: p1turn === "true" ? "white" : "black",
      turns: turns ? turns.split(" ") : [],
      result: RESULTS[result] ?? null,
      reason: reason === "none" ? "" : reason,
      check: check === "true",
    };
  }

  /**
   * The first hundred games of a text.
   * @param {Naming} assumed the variant of a game that names none
   * @param {string} text
   * @returns {Promise<{games: (GameRecord | {error: string})[], more: boolean}>}
   */
  readGames(assumed, text) {
    return this.#read({ ...assumed, fen: null, turns: [] }, "read-games", text);
  }

  /**
   * The turns that a text plays after a line, and the first step of one more if it ends with that.
   * @param {Line} line
   * @param {string} text
   * @returns {Promise<{turns: string[], step: string | null}>}
   */
  readTurns(line, text) {
    return this.#read(line, "read-turns", text);
  }

  /**
   * @param {GameRecord} record
   * @returns {Promise<string>}
   */
  async writePgn(record) {
    const json = JSON.stringify(record, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
    const [pgn] = await this.#ask({ ...record, turns: [] }, ["write-pgn"], json);
    return JSON.parse(pgn);
  }

  /**
   * @param {Line} line
   * @param {string} query
   * @param {string} text
   */
  async #read(line, query, text) {
    if (text.length > MAX_TEXT) throw new Error("the text is over 1 MiB");
    const [answer] = await this.#ask(line, [query], text.toWellFormed());
    return JSON.parse(answer);
  }

  /**
   * The answer to each query. A crash gets a second try, on a new engine.
   * @param {Line} line
   * @param {string[]} queries
   * @param {string} text for a query about records
   */
  async #ask(line, queries, text = "") {
    const pieces = (text.match(/[^]{1,4000}/gu) ?? []).map((piece) => `text ${toAscii(piece)}`);
    const once = async () => {
      const session = await this.connection.session();
      // The rules need no game to be solved first.
      const setUp = [...session.setting("Use Tables", false), ...session.choosing(line), positionCommand(line)];
      return session.ask([...setUp, ...pieces, ...queries.map((query) => `query ${query}`)]);
    };
    const lines = await once().catch((error) => (error instanceof EngineFault ? once() : Promise.reject(error)));
    const [cause] = errorsIn(lines);
    if (cause) throw new Error(cause);
    return responsesIn(lines);
  }
}
