// Keeps an engine on the one search that is wanted, and holds what it has found.

import { FULL_STRENGTH } from "../model/settings.js";

/** @import { JobClient } from "../../../bindings/js/engine/job-client.js" */
/** @import { Report, SearchRequest } from "../../../bindings/js/engine/jobs.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Node } from "../model/tree.js" */
/**
 * @typedef {object} Task
 * @property {"play" | "hint" | "analyse"} kind
 * @property {Node} node
 * @property {number} level
 * @property {SearchRequest} limits
 */

const LINES = 3;
const MAX_LINES = 1024;

export class SearchSlot {
  /** The latest analysis of the position. @type {Report | null} */
  report = null;
  onReport = () => {};
  /** @type {(task: Task, turn: string) => void} */
  onTurn = () => {};
  /** @type {(error: unknown) => void} */
  onError = () => {};
  /** @type {Task | null} */
  #task = null;
  /** @type {Game | null} */
  #game = null;
  #abort = new AbortController();
  #idle = Promise.resolve();

  /** @param {JobClient} client */
  constructor(client) {
    this.client = client;
  }

  /**
   * Goes on if this is the task in hand, whatever a clock has lost since; otherwise drops that one for this.
   * @param {Game} game
   * @param {Task | null} task
   */
  assign(game, task) {
    const essence = (/** @type {Task | null} */ task) => [task?.kind, task?.node, task?.level, task?.limits.movetime];
    if (essence(this.#task).every((value, index) => value === essence(task)[index])) return;
    this.rest();
    this.#task = task;
    const { signal } = (this.#abort = new AbortController());
    // A task that is dropped while it waits never reaches the engine.
    const run = () => (task && !signal.aborted ? this.#run(game, task, signal) : undefined);
    this.#idle = this.#idle.then(run).catch((error) => (signal.aborted ? undefined : this.onError(error)));
  }

  rest() {
    this.#abort.abort();
    this.#task = this.report = null;
  }

  /**
   * @param {Game} game
   * @param {Task} task
   * @param {AbortSignal} signal
   */
  async #run(game, task, signal) {
    if (game !== this.#game) this.client.newGame();
    this.#game = game;
    this.client.options = { skillLevel: task.level };
    if (task.kind === "analyse") return this.#analyse(game, task.node, signal);
    const { bestmove } = await this.client.run("search", game.lineTo(task.node), { ...task.limits, signal });
    if (signal.aborted) return;
    if (!bestmove || !task.node.state?.turns.includes(bestmove)) {
      throw new Error(`the engine chose “${bestmove}”, which is not legal`);
    }
    this.onTurn(task, bestmove);
  }

  /**
   * Exact values cost nothing, so those of all turns are then asked for. After a repetition only the best may be
   * exact, and those stay.
   * @param {Game} game
   * @param {Node} node
   * @param {AbortSignal} signal
   */
  async #analyse(game, node, signal) {
    const line = game.lineTo(node);
    const show = (/** @type {Report} */ report) => {
      if (signal.aborted) return;
      this.report = report;
      this.onReport();
    };
    const best = await this.client.run("search", line, { infinite: true, multipv: LINES, signal, onProgress: show });
    show(best);
    const multipv = Math.min(node.state?.turns.length ?? 0, MAX_LINES);
    if (!best.exact || multipv <= LINES || signal.aborted) return;
    const all = await this.client.run("search", line, { depth: 1, multipv, signal });
    if (all.exact) show(all);
  }
}

/**
 * @param {Node} node
 * @returns {Task}
 */
export const analysisOf = (node) => ({ kind: "analyse", node, level: FULL_STRENGTH, limits: {} });
