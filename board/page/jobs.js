// The long job that the study engine has in hand: a review, a proof or the search for a puzzle.

import { FULL_STRENGTH } from "./searcher.js";

/** @import { Line } from "./engine.js" */
/** @import { Searcher } from "./searcher.js" */
/** @typedef {"review" | "judgement" | "proof" | "walk" | "puzzle"} Kind */

export class Jobs {
  /** A job has begun or ended. */
  onChange = () => {};
  onProgress = () => {};
  /** @type {(error: unknown, context: string) => void} */
  onError = () => {};
  /** @type {{kind: Kind, progress: any, abort: AbortController} | null} */
  current = null;
  #searcher;

  /** @param {Searcher} searcher */
  constructor(searcher) {
    this.#searcher = searcher;
  }

  /**
   * Takes the place of the job in hand. Resolves to the response, or to null if the job has failed, which is
   * reported, or has been stopped without one or dropped.
   * @param {Kind} kind
   * @param {object} game
   * @param {Line} line
   * @param {string} command
   */
  async run(kind, game, line, command) {
    this.stop();
    const job = (this.current = { kind, progress: null, abort: new AbortController() });
    this.onChange();
    const task = { game, line, level: FULL_STRENGTH, width: 1, signal: job.abort.signal };
    try {
      const response = await this.#searcher.job(task, command, (progress) => {
        job.progress = progress;
        this.onProgress();
      });
      if (this.current === job) return response;
    } catch (error) {
      if (this.current === job) this.onError(error, `No ${kind === "walk" ? "proof" : kind}: `);
    } finally {
      if (this.current === job) this.current = null;
      this.onChange();
    }
    return null;
  }

  /** @param {Kind} kind */
  running(kind) {
    return this.current?.kind === kind ? this.current : null;
  }

  /** Asks for whatever answer the engine has by now. */
  stop() {
    this.current?.abort.abort();
  }

  /** Stops the job, and has its answer ignored. */
  drop() {
    this.stop();
    this.current = null;
  }
}
