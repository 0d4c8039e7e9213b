// The package's `Engine`: the job client on a worker of its own, for games that are given as a `Board`.

import { openOn } from "./channel.js";
import { Connection } from "./connection.js";
import { JobClient, checkOptions } from "./job-client.js";

/** @import { Platform } from "./channel.js" */
/** @import * as Api from "./index.js" */

/** @param {Platform} platform */
export const engineOn = (platform) =>
  /** @implements {Api.Engine} */
  class Engine {
    #client = new JobClient(new Connection(openOn(platform)));
    #isClosed = false;

    /** @param {Api.Options} options */
    constructor(options = {}) {
      checkOptions(options);
      this.#client.options = { ...options };
      // The worker starts now. If it fails, the first call meets the same fault and reports it.
      this.#client.configure({}).catch(() => {});
    }

    /** @type {Api.Engine["configure"]} */
    async configure(options) {
      return this.#open.configure(options);
    }

    /** @type {Api.Engine["search"]} */
    async search(board, { p1time, p2time, p1inc, p2inc, ...request } = {}) {
      const [clock, increment] = board.turn === "white" ? [p1time ?? p2time, p1inc] : [p2time ?? p1time, p2inc];
      return this.#open.run("search", lineOf(board), { clock, increment, infinite: !!request.signal, ...request });
    }

    /** @type {Api.Engine["solve"]} */
    async solve(board, request = {}) {
      return this.#open.run("solve", lineOf(board), request);
    }

    /** @type {Api.Engine["review"]} */
    async review(board, request = {}) {
      return this.#open.run("review", lineOf(board), request);
    }

    /** @type {Api.Engine["puzzles"]} */
    async puzzles(board, request = {}) {
      return this.#open.run("puzzles", lineOf(board), request);
    }

    /** @type {Api.Engine["assess"]} */
    async assess(board, request = {}) {
      return this.#open.run("assess", lineOf(board), request);
    }

    close() {
      this.#isClosed = true;
      this.#client.close();
    }

    get #open() {
      if (this.#isClosed) throw new Error("the engine is closed");
      return this.#client;
    }
  };

/** @param {Api.Board} board */
const lineOf = (board) => ({
  variant: board.variant,
  definition: board.definition ?? null,
  fen: board.startFen(),
  turns: board.moves,
});
