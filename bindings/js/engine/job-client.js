// An engine's jobs as promises: search, solve, review and the others. They run one at a time, in order.

import { errorsIn, positionCommand, responsesIn, toAscii } from "./connection.js";

/** @import { Connection, Line, Session } from "./connection.js" */
/** @import { Jobs, Options, Steering } from "./jobs.js" */

const PROGRESS = "info string progress ";
/** @type {Record<string, string>} */
const OPTIONS = { hash: "Hash", skillLevel: "Skill Level", seed: "Seed", useTables: "Use Tables" };

/** @param {Options} options */
export function checkOptions(options) {
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(OPTIONS, name));
  if (unknown) throw new TypeError(`unknown option '${unknown}'; try ${Object.keys(OPTIONS).join(", ")}`);
}

export class JobClient {
  /** Called with a fault that the engine has worked around, such as a damaged table. @type {(text: string) => void} */
  onWarning = () => {};
  /** An engine that is started again gets them too. @type {Options} */
  options = {};
  /** @type {Promise<unknown>} */
  #latest = Promise.resolve();
  #isNewGame = false;
  #closings = 0;

  /** @param {Connection} connection */
  constructor(connection) {
    this.connection = connection;
  }

  /**
   * Sets options, unless the engine refuses one.
   * @param {Options} changes
   */
  configure(changes) {
    checkOptions(changes);
    return this.#inTurn(async (session) => {
      const options = { ...this.options, ...changes };
      await obey(session, settings(session, options));
      this.options = options;
    });
  }

  /** Has the engine forget its searches before the next job. */
  newGame() {
    this.#isNewGame = true;
  }

  /** Ends the engine, and with it the jobs that have been asked for. A later job starts another. */
  close() {
    this.#closings++;
    this.connection.close();
  }

  /**
   * @template {keyof Jobs} Name
   * @param {Name} name
   * @param {Line} line
   * @param {Jobs[Name]["request"] & Steering<Jobs[Name]["progress"]>} request
   * @returns {Promise<Jobs[Name]["result"]>}
   */
  run(name, line, { signal, onProgress, ...request }) {
    return this.#inTurn(async (session) => {
      await this.#setUp(session, line);
      const job = new RunningJob(session, name, request, onProgress);
      const stop = () => (session.transport.canStop ? job.stop() : job.cut(this.connection));
      if (signal?.aborted) stop();
      signal?.addEventListener("abort", stop);
      const result = await job.result.finally(() => signal?.removeEventListener("abort", stop));
      for (const warning of result.warnings ?? []) this.onWarning(warning);
      return result;
    });
  }

  /**
   * @param {Session} session
   * @param {Line} line
   */
  async #setUp(session, line) {
    const lacking = (await session.transport.prepare?.(line)) ?? [];
    if (lacking.length) this.onWarning(`${lacking.join(" and ")} cannot be fetched, so it knows less of this game`);
    const fresh = this.#isNewGame ? ["uginewgame"] : [];
    this.#isNewGame = false;
    await obey(session, [
      ...settings(session, this.options),
      ...session.choosing(line),
      ...fresh,
      positionCommand(line),
    ]);
    // The engine now opens its tables, which may take a while.
    session.send(["isready"]);
    for (const warning of errorsIn(await session.read("readyok"))) this.onWarning(warning);
  }

  /**
   * @template T
   * @param {(session: Session) => Promise<T>} work
   */
  #inTurn(work) {
    const closings = this.#closings;
    const result = this.#latest.then(async () => {
      if (closings !== this.#closings) throw new Error("the engine is closed");
      return work(await this.connection.session());
    });
    this.#latest = result.catch(() => {});
    return result;
  }
}

/**
 * @param {Session} session
 * @param {Options} options
 */
const settings = (session, options) =>
  Object.entries(options).flatMap(([name, value]) => session.setting(OPTIONS[name], toAscii(value)));

/**
 * Sends commands that have no answer, and throws if one is refused.
 * @param {Session} session
 * @param {string[]} commands
 */
async function obey(session, commands) {
  const [cause] = errorsIn(await session.ask(commands, "query p1turn"));
  if (cause) throw new Error(cause);
}

class RunningJob {
  /** The latest progress. @type {any} */
  #progress = null;
  #isCut = false;
  /** What `onProgress` has thrown. @type {unknown} */
  #thrown;
  #session;
  #answer;

  /**
   * @param {Session} session
   * @param {keyof Jobs} name
   * @param {{movetime?: number, clock?: number}} request
   * @param {((progress: any) => void) | undefined} onProgress
   */
  constructor(session, name, request, onProgress) {
    this.#session = session;
    session.send([`job ${name} ${toAscii(request)}`]);
    this.#answer = session.read("response", (line) => {
      if (!line.startsWith(PROGRESS)) return true;
      this.#progress = JSON.parse(line.slice(PROGRESS.length));
      try {
        onProgress?.(this.#progress);
      } catch (error) {
        this.#thrown ??= error;
        this.stop();
      }
      return false;
    });
    const due = name === "search" ? (request.movetime ?? request.clock) : undefined;
    if (due !== undefined) session.expect(this.#answer, due);
    this.result = this.#finish(name === "search" || name === "solve");
  }

  stop() {
    this.#session.send(["stop"]);
    this.#session.expect(this.#answer);
  }

  /** Stops an engine that cannot hear `stop`, by ending it. @param {Connection} connection */
  cut(connection) {
    this.#isCut = true;
    connection.close();
  }

  /** @param {boolean} progressIsResult whether the job reports its result so far */
  async #finish(progressIsResult) {
    const lines = await this.#answer.catch((fault) => (this.#isCut ? null : Promise.reject(fault)));
    if (this.#thrown) throw this.#thrown;
    if (!lines && progressIsResult && this.#progress) return this.#progress;
    if (!lines) throw new Error("stopped before there was an answer");
    const [response] = responsesIn(lines);
    if (response === "none") throw new Error(errorsIn(lines).at(-1));
    return JSON.parse(response);
  }
}
