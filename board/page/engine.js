// An engine process at the far end of the transport: lines out, lines back, and a new process after a crash.

import { connect } from "./transport.js";

/** How long an engine may owe an answer before it counts as hung, in milliseconds. */
export const PATIENCE = 15_000;
const ERROR = "info string error: ";

/** The process or the server is gone. Any other error is about the input. */
export class EngineFault extends Error {}

/** The error for what an older engine cannot do. @param {string} command */
export const lacking = (command) => new Error(`this needs a newer engine, one that knows “${command}”`);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @typedef {object} Waiter
 * @property {(line: string) => boolean} take sees each line and says whether it was the last
 * @property {(fault: EngineFault) => void} fail
 */

/** One process, from its greeting to its end. */
export class Process {
  /** The `id` and `option` lines. @type {string[]} */
  greeting = [];
  /** @type {EngineFault | null} */
  fault = null;
  onEnd = () => {};
  /** Answers come in the order of their questions. @type {Waiter[]} */
  #waiters = [];
  /** @type {Map<string, string>} */
  #options = new Map();
  /** @type {Map<string, string>} */
  #definitions = new Map();
  #channel;

  /** @param {string} role */
  constructor(role) {
    const onLine = (/** @type {string} */ line) => this.#waiters[0]?.take(line) && this.#waiters.shift();
    this.#channel = connect(role, onLine, (reason) => this.end(reason));
    // A page left for another may be kept in memory, and must not keep a search running.
    addEventListener("pagehide", () => this.#channel.close());
  }

  /** @param {string} reason */
  end(reason) {
    if (this.fault) return;
    this.fault = new EngineFault(reason);
    this.#channel.close();
    this.onEnd();
    for (const waiter of this.#waiters.splice(0)) waiter.fail(this.fault);
  }

  /** @param {string} line */
  send(line) {
    if (!this.fault) this.#channel.send(line);
  }

  /**
   * Sets an option, unless it has that value or the engine lacks it. Returns whether it did.
   * @param {string} name
   * @param {string | number} value
   */
  set(name, value) {
    if (!this.declaration(name) || this.#options.get(name) === String(value)) return false;
    this.#options.set(name, String(value));
    this.send(`setoption name ${name} value ${value}`);
    return true;
  }

  /**
   * Sets the variant. A game brings its own definition, so that it does not depend on the server's file.
   * @param {Naming} naming
   */
  choose({ variant, definition }) {
    if (definition && this.#definitions.get(variant) !== definition) {
      this.#definitions.set(variant, definition);
      this.#options.delete("Variant");
      this.send(`define ${variant} = ${definition}`);
    }
    this.set("Variant", variant);
  }

  /** @param {string} variant one whose name or definition the engine has refused */
  forget(variant) {
    this.#definitions.delete(variant);
    this.#options.delete("Variant");
  }

  /** @param {string} name */
  declaration(name) {
    return this.greeting.find((line) => line.startsWith(`option name ${name} type `));
  }

  /**
   * Ends the process unless `answer` arrives in time.
   * @param {Promise<unknown>} answer
   * @param {number} milliseconds
   */
  expect(answer, milliseconds) {
    const timer = setTimeout(() => this.end("the engine stopped answering"), milliseconds);
    const cancel = () => clearTimeout(timer);
    answer.then(cancel, cancel);
  }

  /**
   * Reads up to the line that matches `last`, and resolves to it.
   * @param {RegExp} last
   * @param {(line: string) => void} onLine
   * @returns {Promise<string>}
   */
  read(last, onLine) {
    return new Promise((resolve, fail) => {
      if (this.fault) return fail(this.fault);
      const take = (/** @type {string} */ line) => {
        const done = last.test(line);
        (done ? resolve : onLine)(line);
        return done;
      };
      this.#waiters.push({ take, fail });
    });
  }

  /** All that the engine says before its next `readyok`. */
  async untilReady() {
    /** @type {string[]} */
    const lines = [];
    const answer = this.read(/^readyok/, (line) => lines.push(line));
    this.expect(answer, PATIENCE);
    await answer;
    return lines;
  }

  /**
   * All that the engine says to some commands, which may be nothing.
   * @param {string[]} commands
   */
  ask(commands) {
    for (const command of [...commands, "isready"]) this.send(command);
    return this.untilReady();
  }
}

/** A process that is started when needed, and again after it has ended. */
export class Engine {
  /** Called when a process that was working ends. @type {(fault: EngineFault) => void} */
  onCrash = () => {};
  /** @type {Promise<Process> | null} */
  #process = null;
  #role;

  /** @param {"rules" | "search"} role */
  constructor(role) {
    this.#role = role;
  }

  process() {
    return (this.#process ??= this.#start());
  }

  async #start() {
    const process = new Process(this.#role);
    process.onEnd = () => (this.#process = null);
    // The transport has sent `ugi` and `isready`.
    process.greeting = await process.untilReady();
    process.onEnd = () => {
      this.#process = null;
      if (process.fault) this.onCrash(process.fault);
    };
    return process;
  }
}

/**
 * The cause, if this line reports an error.
 * @param {string} line
 */
export const errorIn = (line) => (line.startsWith(ERROR) ? line.slice(ERROR.length) : undefined);

/** @typedef {{variant: string, definition: string | null}} Naming */
/** @typedef {Naming & {fen: string | null, turns: string[]}} Line a start (null for the usual one) and turns */

/** @param {Line} line */
export function positionCommand({ fen, turns }) {
  return `position ${fen ? `fen ${fen}` : "startpos"}${turns.length ? ` moves ${turns.join(" ")}` : ""}`;
}
