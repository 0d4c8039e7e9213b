// Searches and jobs on one process, one at a time, and what the engine reports during them.

import { PATIENCE, errorIn, lacking, positionCommand } from "./engine.js";

/** @import { Engine, Line, Process } from "./engine.js" */
/** @import { Score } from "./score.js" */
/** @typedef {{multipv: number, depth: number, speed: number, score: Score, turns: string[]}} Info */
/**
 * @typedef {object} Task
 * @property {object} game identifies the game that the line belongs to
 * @property {Line} line
 * @property {number} level
 * @property {number} width how many lines to report
 * @property {AbortSignal} signal
 */
/** @typedef {Task & Listening} Search */
/**
 * @typedef {object} Listening
 * @property {number | null} milliseconds null to go on until aborted
 * @property {(info: Info) => void} onInfo
 * @property {() => void} onExact the position is in a table, so the scores to come are the truth
 */

export const FULL_STRENGTH = 20;
const PROGRESS = "info string progress ";
const RESPONSE = "response ";

export class Searcher {
  /** Called with an error that the engine searched on from, such as a damaged table. @type {(cause: string) => void} */
  onComplaint = () => {};
  #lastComplaint = "";
  /** @type {Promise<unknown>} */
  #latest = Promise.resolve();
  /** @type {object | null} */
  #game = null;
  #engine;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /**
   * Resolves to the chosen turn, or to null if the search was aborted.
   * @param {Search} search
   */
  async search({ milliseconds, onInfo, onExact, ...task }) {
    const command = milliseconds === null ? "go infinite" : `go movetime ${milliseconds}`;
    const answer = await this.#enqueue(task, [command], /^bestmove/, milliseconds, (text) => {
      if (task.signal.aborted) return;
      const cause = errorIn(text);
      if (cause && cause !== this.#lastComplaint) this.onComplaint((this.#lastComplaint = cause));
      if (text === "info string exact") onExact();
      const info = parseInfo(text);
      if (info) onInfo(info);
    });
    return task.signal.aborted ? null : (answer?.split(" ")[1] ?? "");
  }

  /**
   * Runs `review`, `solve` or `puzzle`, and resolves to its response, or to null if it was stopped before it had one.
   * @param {Task} task
   * @param {string} command
   * @param {(progress: any) => void} onProgress
   */
  async job(task, command, onProgress) {
    let [answer, cause] = ["", ""];
    // An engine that lacks the job never responds to it, so the end is marked by a query that waits behind it.
    await this.#enqueue(task, [command, "query p1turn"], /^response (true|false)$/, null, (text) => {
      if (text.startsWith(RESPONSE)) answer = text.slice(RESPONSE.length);
      if (task.signal.aborted) return;
      cause = errorIn(text) ?? cause;
      if (text.startsWith(PROGRESS)) onProgress(JSON.parse(text.slice(PROGRESS.length)));
    });
    if (answer && answer !== "none") return JSON.parse(answer);
    if (task.signal.aborted) return null;
    throw answer ? new Error(cause || "the engine gives no answer") : lacking(command.split(" ")[0]);
  }

  /**
   * Resolves to the line that matches `last`, or to null if the task was aborted before it began.
   * @param {Task} task
   * @param {string[]} commands
   * @param {RegExp} last
   * @param {number | null} milliseconds how long it should take
   * @param {(line: string) => void} onLine
   */
  #enqueue(task, commands, last, milliseconds, onLine) {
    const { signal } = task;
    const result = this.#latest.then(async () => {
      const process = await this.#engine.process();
      if (signal.aborted) return null;
      this.#prepare(process, task);
      for (const command of commands) process.send(command);
      const answer = process.read(last, onLine);
      const stop = () => {
        process.send("stop");
        process.expect(answer, PATIENCE);
      };
      if (milliseconds !== null) process.expect(answer, milliseconds + PATIENCE);
      signal.addEventListener("abort", stop);
      return answer.finally(() => signal.removeEventListener("abort", stop));
    });
    this.#latest = result.catch(() => {});
    return result;
  }

  /**
   * @param {Process} process
   * @param {Task} task
   */
  #prepare(process, { game, line, level, width }) {
    const widest = Number(process.declaration("MultiPV")?.match(/ max (\d+)/)?.[1] ?? 1);
    process.choose(line);
    process.set("Skill Level", level);
    process.set("MultiPV", Math.min(width, widest));
    if (game !== this.#game) process.send("uginewgame");
    this.#game = game;
    process.send(positionCommand(line));
  }
}

/**
 * @param {string} text
 * @returns {Info | null} null unless the text holds a line with a settled score
 */
function parseInfo(text) {
  const score = text.match(/^info (?!string).*?\bscore (cp|mate) (-?\d+)/);
  const turns = text.split(" pv ")[1]?.split(" ");
  if (!score || !turns || / (lower|upper)bound/.test(text)) return null;
  const field = (/** @type {string} */ name) => Number(text.match(new RegExp(` ${name} (\\d+)`))?.[1] ?? 0);
  return {
    multipv: field("multipv") || 1,
    depth: field("depth"),
    speed: field("nps"),
    score: { mate: score[1] === "mate", value: Number(score[2]) },
    turns,
  };
}
