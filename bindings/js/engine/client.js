// The engine as promises.

import { Channel } from "./channel.js";

/** @import { Platform } from "./channel.js" */
/** @import * as Api from "./index.js" */

const ERROR = "info string error: ";
const PROGRESS = "info string progress ";
/** @type {Record<string, string>} */
const OPTIONS = { hash: "Hash", skillLevel: "Skill Level", seed: "Seed", useTables: "Use Tables" };
const LIMITS = ["movetime", "nodes", "depth", "mate", "p1time", "p2time", "p1inc", "p2inc", "movestogo"];
const DEFAULT_MOVETIME = 500;

/**
 * Limits as the protocol's words. Nothing but numbers gets into a command.
 * @param {Record<string, unknown>} limits
 * @param {string[]} known
 */
function words(limits, known) {
  const given = Object.entries(limits).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!known.includes(name)) throw new TypeError(`unknown limit '${name}'; try ${known.join(", ")}`);
    if (!Number.isSafeInteger(value) || Number(value) < 0) throw new RangeError(`${name} must be a whole number`);
  }
  return given.flat().join(" ");
}

/**
 * Adds what a line of a search says to its report, and returns whether that was a scored line.
 * @param {Api.Report} report
 * @param {string} text
 */
function absorb(report, text) {
  report.exact ||= text === "info string exact";
  const [, unit, value, bound] = text.match(/^info depth .*?score (cp|mate) (-?\d+)( lowerbound)?/) ?? [];
  if (!unit) return false;
  const number = (/** @type {string} */ name) => Number(text.match(` ${name} (\\d+)`)?.[1] ?? 0);
  const score = unit === "cp" ? { cp: Number(value) } : { mate: Number(value) };
  report.lines[Math.max(number("multipv"), 1) - 1] = {
    score,
    pv: text.split(" pv ")[1]?.split(" ") ?? [],
    lowerBound: !!bound,
  };
  const [best] = report.lines;
  Object.assign(report, { bestmove: best.pv[0] ?? null, score: best.score, pv: best.pv });
  Object.assign(report, { depth: number("depth"), nodes: number("nodes"), time: number("time") });
  return true;
}

/**
 * @param {Platform} platform
 * @returns {typeof Api.Engine}
 */
export const engineOn = (platform) =>
  class Engine {
    #channel;
    /** Calls are served in turn. @type {Promise<unknown>} */
    #last = Promise.resolve();
    /** @type {{take(line: string): void, fail(error: Error): void} | null} */
    #listener = null;
    /** @type {Error | null} */
    #fault = null;
    #variant = "";

    /** @param {Api.Options} options */
    constructor(options = {}) {
      const settings = Engine.#settings(options);
      const onEnd = (/** @type {string | undefined} */ fault) => this.#fail(fault ?? "the engine has quit");
      this.#channel = new Channel(platform, (line) => this.#listener?.take(line), onEnd);
      this.#inTurn(() => this.#exchange([...settings, "isready"], "readyok")).catch(({ message }) =>
        this.#fail(message),
      );
    }

    /** @param {Api.Options} options */
    static #settings(options) {
      return Object.entries(options).map(([name, value]) => {
        if (!Object.hasOwn(OPTIONS, name))
          throw new TypeError(`unknown option '${name}'; try ${Object.keys(OPTIONS).join(", ")}`);
        return `setoption name ${OPTIONS[name]} value ${JSON.stringify(value)}`;
      });
    }

    /** @type {Api.Engine["configure"]} */
    async configure(options) {
      await this.#inTurn(() => this.#exchange([...Engine.#settings(options), "isready"], "readyok"));
    }

    /** @type {Api.Engine["search"]} */
    async search(board, { signal, onProgress, multipv = 1, ...limits } = {}) {
      const go = `go ${words(limits, LIMITS) || (signal ? "" : `movetime ${DEFAULT_MOVETIME}`)}`;
      /** @type {Api.Report} */
      const report = { bestmove: null, score: { cp: 0 }, pv: [], lines: [], exact: false, depth: 0, nodes: 0, time: 0 };
      const lines = `setoption name MultiPV value ${JSON.stringify(multipv)}`;
      const onLine = (/** @type {string} */ line) => absorb(report, line) && onProgress?.(structuredClone(report));
      const last = await this.#job(board, [lines], go, "bestmove ", onLine, signal);
      return { ...report, bestmove: last.match(/^bestmove ([a-h]\S+)/)?.[1] ?? null };
    }

    /** @type {Api.Engine["solve"]} */
    async solve(board, { signal, onProgress, ...limits } = {}) {
      return this.#study(board, `solve ${words(limits, LIMITS.slice(0, 2))}`, onProgress, signal);
    }

    /** @type {Api.Engine["review"]} */
    async review(board, { signal, onProgress, ...limits } = {}) {
      return this.#study(board, `review ${words(limits, LIMITS.slice(0, 3))}`, onProgress, signal);
    }

    close() {
      this.#fail("the engine is closed");
    }

    /** @param {string} reason */
    #fail(reason) {
      this.#fault ??= new Error(reason);
      this.#channel.close();
      this.#listener?.fail(this.#fault);
    }

    /**
     * @param {Api.Board} board
     * @param {string} command
     * @param {((progress: any) => void) | undefined} onProgress
     * @param {AbortSignal | undefined} signal
     */
    async #study(board, command, onProgress, signal) {
      const onLine = (/** @type {string} */ line) =>
        line.startsWith(PROGRESS) && onProgress?.(JSON.parse(line.slice(PROGRESS.length)));
      return JSON.parse((await this.#job(board, [], command, "response ", onLine, signal)).slice("response ".length));
    }

    /**
     * Runs a command on the board as it is now.
     * @param {Api.Board} board
     * @param {string[]} settings
     * @param {string} command
     * @param {string} last
     * @param {(line: string) => void} onLine
     * @param {AbortSignal | undefined} signal
     */
    #job(board, settings, command, last, onLine, signal) {
      const define = board.definition ? [`define ${board.variant} = ${board.definition}`] : [];
      const choice = [...define, `setoption name Variant value ${board.variant}`];
      const position = `position fen ${board.startFen()} moves ${board.moves.join(" ")}`;
      return this.#inTurn(async () => {
        // Choosing a variant empties the hash table.
        const changes = this.#variant === choice.join() ? [] : choice;
        if (changes.length) this.#variant = "";
        await this.#exchange([...changes, ...settings, position, "isready"], "readyok");
        this.#variant = choice.join();
        const answer = this.#exchange([command], last, onLine);
        const stop = () => this.#channel.send("stop");
        if (signal?.aborted) stop();
        signal?.addEventListener("abort", stop);
        return answer.finally(() => signal?.removeEventListener("abort", stop));
      });
    }

    /**
     * @template T
     * @param {() => Promise<T>} work
     */
    #inTurn(work) {
      const result = this.#last.then(work);
      this.#last = result.catch(() => {});
      return result;
    }

    /**
     * Sends lines, and resolves to the answer's line that starts with `last`. An error on the way rejects it.
     * @param {string[]} lines
     * @param {string} last
     * @param {(line: string) => void} onLine
     * @returns {Promise<string>}
     */
    #exchange(lines, last, onLine = () => {}) {
      return new Promise((resolve, fail) => {
        if (this.#fault) return fail(this.#fault);
        /** @type {unknown} */
        let error;
        const take = (/** @type {string} */ line) => {
          if (line.startsWith(last)) return error ? fail(error) : resolve(line);
          if (line.startsWith(ERROR)) error ??= new Error(line.slice(ERROR.length));
          try {
            onLine(line);
          } catch (thrown) {
            error ??= thrown;
            this.#channel.send("stop");
          }
        };
        this.#listener = { take, fail };
        for (const line of lines) this.#channel.send(line);
      });
    }
  };
