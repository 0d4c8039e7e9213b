// Everything the page knows about a game's rules, it asks here.

import { EngineFault, errorIn, positionCommand } from "./engine.js";

/** @import { Engine, Line } from "./engine.js" */
/** @typedef {"white" | "black"} Side */
/**
 * @typedef {object} State
 * @property {string} fen
 * @property {Side} side who is to move
 * @property {string[]} turns the legal ones
 * @property {Side | "draw" | null} result the winner
 * @property {string} reason why the game ended
 * @property {boolean} check
 */

/** Every engine must answer the first four; the others only add detail. */
const QUERIES = ["fen", "p1turn", "moves", "result", "reason", "check"];
const REQUIRED = 4;
/** @type {Record<string, State["result"]>} */
const RESULTS = { p1win: "white", p2win: "black", draw: "draw" };

export class Referee {
  #engine;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /** The engine's name and the variants that it plays. */
  async introduce() {
    const process = await this.#engine.process();
    const variants = [...(process.declaration("Variant") ?? "").matchAll(/ var (\S+)/g)].map((match) => match[1]);
    if (!variants.length) throw new EngineFault("the engine lists no variants");
    const name = process.greeting.find((line) => line.startsWith("id name "))?.slice("id name ".length);
    return { name: name ?? "Engine", variants };
  }

  /**
   * @param {Line} line
   * @returns {Promise<State>}
   */
  async describe(line) {
    try {
      return await this.#describe(line);
    } catch (error) {
      if (error instanceof EngineFault) return this.#describe(line);
      throw error;
    }
  }

  /**
   * @param {Line} line
   * @returns {Promise<State>}
   */
  async #describe(line) {
    const process = await this.#engine.process();
    process.set("Variant", line.variant);
    process.send(positionCommand(line));
    for (const query of QUERIES) process.send(`query ${query}`);
    process.send("isready");
    // Each query gets one line, a response or an error; a rejected position adds an error before them.
    const answers = (await process.untilReady()).filter((text) => text.startsWith("response") || errorIn(text));
    const cause = answers.slice(0, REQUIRED).map(errorIn).find(Boolean);
    if (cause) throw new Error(cause);

    const [fen, p1turn, turns = "", result, reason = "", check] = answers.map(
      (text) => text.match(/^response (.*)/)?.[1] ?? "",
    );
    if (!fen) throw new EngineFault("the engine does not answer `query fen`");
    return {
      fen,
      side: p1turn === "true" ? "white" : "black",
      turns: turns.split(" ").filter((turn) => /^[a-z]\d/.test(turn)),
      result: RESULTS[result] ?? null,
      reason: reason === "none" ? "" : reason,
      check: check === "true",
    };
  }
}
