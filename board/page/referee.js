// Everything the page knows about a game's rules, it asks here.

import { EngineFault, errorIn, positionCommand } from "./engine.js";

/** @import { Engine, Line, Naming } from "./engine.js" */
/** @import { Side } from "./sides.js" */
/** @import { Variant } from "./variants.js" */
/**
 * @typedef {object} State
 * @property {string} fen
 * @property {Side} side who is to move
 * @property {string[]} turns the legal ones
 * @property {Side | "draw" | null} result the winner
 * @property {string} reason why the game ended
 * @property {boolean} check
 */

/** Every engine must answer these. The other queries only add detail, and an engine may refuse or ignore them. */
const REQUIRED = ["fen", "p1turn", "moves", "result"].map((what) => `query ${what}`);
const DETAILS = ["reason", "check"].map((what) => `query ${what}`);
const ABOUT = ["variant", "title", "rules", "goal", "definition"].map((what) => `query ${what}`);
const NO_FEN = "the engine does not answer “query fen”";
/** @type {Record<string, State["result"]>} */
const RESULTS = { p1win: "white", p2win: "black", draw: "draw" };

export class Referee {
  #engine;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /**
   * What the engine says to each batch of commands about a variant. A crash gets a second try, on a new process.
   * @param {Naming} naming
   * @param {...string[]} batches
   */
  async ask(naming, ...batches) {
    const once = async () => {
      const process = await this.#engine.process();
      // The rules need no game to be solved first. Whatever the engine says to that is no answer to a batch.
      if (process.set("Use Tables", "false")) process.ask([]).catch(() => {});
      process.choose(naming);
      return Promise.all(batches.map((commands) => process.ask(commands)));
    };
    return once().catch((error) => (error instanceof EngineFault ? once() : Promise.reject(error)));
  }

  /** The engine's name and the variants that it plays. */
  async introduce() {
    const process = await this.#engine.process();
    const names = [...(process.declaration("Variant") ?? "").matchAll(/ var (\S+)/g)].map((match) => match[1]);
    if (!names.length) throw new EngineFault("the engine lists no variants");
    const name = process.greeting.find((line) => line.startsWith("id name "))?.slice("id name ".length);
    const variants = await Promise.all(names.map((variant) => this.variant({ variant, definition: null })));
    return { name: name ?? "Engine", variants };
  }

  /**
   * What the engine says of a variant.
   * @param {Naming} naming which may come from a link, and so be anything
   * @returns {Promise<Variant>}
   */
  async variant(naming) {
    if (!/^[\w-]{1,40}$/.test(naming.variant)) throw new Error(`there is no variant “${naming.variant.slice(0, 40)}”`);
    if (!/^[ -~]{0,2000}$/.test(naming.definition ?? "")) {
      throw new Error("a variant’s definition is one line of at most 2000 plain characters");
    }
    // A batch for each query, so that one without an answer does not shift the others.
    const [lines, ...about] = await this.ask(
      naming,
      ["position startpos", "query fen"],
      ...ABOUT.map((query) => [query]),
    );
    const refusal = lines.map(errorIn).find(Boolean);
    if (refusal) {
      (await this.#engine.process()).forget(naming.variant);
      throw new Error(refusal);
    }
    const [start] = responsesIn(lines);
    if (!start) throw new EngineFault(NO_FEN);
    const [name, title, rules, goal, definition] = about.map((answer) => responsesIn(answer)[0]);
    return {
      name: name || naming.variant,
      start,
      title: title || name || naming.variant,
      rules: rules ? rules.split(/(?<=\.) /) : [],
      goal: goal === "home" || goal === "far" ? goal : null,
      definition: definition || null,
    };
  }

  /**
   * @param {Line} line
   * @returns {Promise<State>}
   */
  async describe(line) {
    const [lines] = await this.ask(line, [positionCommand(line), ...REQUIRED, ...DETAILS]);
    const refusal = errorBefore(lines, REQUIRED.length);
    if (refusal) throw new Error(refusal);
    // Either detail may be missing, so they are told apart by their form.
    const [fen, p1turn, turns = "", result, ...details] = responsesIn(lines);
    if (!fen) throw new EngineFault(NO_FEN);
    return {
      fen,
      side: p1turn === "true" ? "white" : "black",
      turns: turns.split(" ").filter((turn) => /^[a-z]\d/.test(turn)),
      result: RESULTS[result] ?? null,
      reason: details.find((answer) => answer !== "true" && answer !== "false") ?? "",
      check: details.includes("true"),
    };
  }
}

/**
 * The first error that comes before so many queries have been answered.
 * @param {string[]} lines
 * @param {number} count
 */
function errorBefore(lines, count) {
  const ends = lines.flatMap((line, index) => (line.startsWith("response") ? index : []));
  return lines
    .slice(0, ends[count - 1])
    .map(errorIn)
    .find(Boolean);
}

/**
 * The answers to queries, with "" for `none`.
 * @param {string[]} lines
 */
function responsesIn(lines) {
  const answers = lines.flatMap((line) => line.match(/^response ?(.*)/)?.[1] ?? []);
  return answers.map((answer) => (answer === "none" ? "" : answer));
}
