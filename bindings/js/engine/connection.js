// The way to one engine: commands out, lines back, and a new engine after a crash. Any transport can carry it.

/**
 * @typedef {object} Transport an engine that has been sent `ugi` and `isready`
 * @property {(line: string) => void} send
 * @property {() => void} close ends the engine, without a call of `onEnd`
 * @property {boolean} canStop whether `stop` reaches a search that is running
 * @property {(naming: Naming) => Promise<string[]>} [prepare] fetches a game's data, and names what could not be had
 */
/** @typedef {(onLine: (line: string) => void, onEnd: (reason: string) => void) => Transport} Open */
/** @typedef {{variant: string, definition: string | null}} Naming the definition is null for a built-in variant */
/** @typedef {Naming & {fen: string | null, turns: string[], moveLimit?: number}} Line with null for the usual start */
/** @typedef {{take: (line: string) => boolean, fail: (fault: EngineFault) => void}} Reader `take` is true at the end */

const ERROR = "info string error: ";
const RESPONSE = "response";
export const USUAL_MOVE_LIMIT = 250;

/** The engine is gone, or cannot be reached. Any other error is about the input. */
export class EngineFault extends Error {}

/** The causes of the errors among an engine's lines. @param {string[]} lines */
export const errorsIn = (lines) => lines.flatMap((line) => (line.startsWith(ERROR) ? line.slice(ERROR.length) : []));

/** The answers to queries and jobs among an engine's lines. @param {string[]} lines */
export const responsesIn = (lines) =>
  lines.flatMap((line) => (line.startsWith(RESPONSE) ? line.slice(RESPONSE.length + 1) : []));

/** JSON in printable ASCII, which is all that a command may hold. @param {unknown} value */
export const toAscii = (value) =>
  JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** @param {Line} line */
export const positionCommand = ({ fen, turns }) =>
  `position ${fen ? `fen ${fen}` : "startpos"}${turns.length ? ` moves ${turns.join(" ")}` : ""}`;

/** One engine, from its greeting to its end. */
export class Session {
  /** The `id` and `option` lines. @type {string[]} */
  greeting = [];
  /** @type {EngineFault | null} */
  fault = null;
  onEnd = () => {};
  /** Answers come in the order of their questions. @type {Reader[]} */
  #readers = [];
  /** What the engine has been told already: each command, by what it sets. @type {Map<string, string>} */
  #told = new Map();
  /** The engine keeps the move limit that it was started with until a line has one of its own. */
  #setsLimit = false;
  #patience;

  /**
   * @param {Open} open
   * @param {number} patience
   */
  constructor(open, patience) {
    this.#patience = patience;
    this.transport = open(
      (line) => this.#readers[0]?.take(line) && this.#readers.shift(),
      (reason) => this.end(reason),
    );
  }

  /** @param {string} reason */
  end(reason) {
    if (this.fault) return;
    this.fault = new EngineFault(reason);
    this.transport.close();
    this.onEnd();
    for (const reader of this.#readers.splice(0)) reader.fail(this.fault);
  }

  /** @param {string[]} commands */
  send(commands) {
    if (commands.some((command) => /[^ -~]/.test(command))) {
      this.#told.clear();
      throw new Error("a variant, a position and a turn are each one line of plain characters");
    }
    if (!this.fault) for (const command of commands) this.transport.send(command);
  }

  /**
   * The command that sets an option, unless the option has that value.
   * @param {string} name
   * @param {unknown} value
   */
  setting(name, value) {
    return this.#once(name, `setoption name ${name} value ${value}`);
  }

  /**
   * The commands that choose a line's rules, unless they are chosen: choosing a variant empties the hash table.
   * @param {Line} line
   */
  choosing({ variant, definition, moveLimit }) {
    const define = definition ? this.#once(`define ${variant}`, `define ${variant} = ${definition}`) : [];
    if (define.length) this.#told.delete("Variant");
    this.#setsLimit ||= moveLimit !== undefined;
    const limit = this.#setsLimit ? this.setting("Move Limit", moveLimit ?? USUAL_MOVE_LIMIT) : [];
    return [...define, ...this.setting("Variant", variant), ...limit];
  }

  /**
   * @param {string} subject
   * @param {string} command
   */
  #once(subject, command) {
    if (this.#told.get(subject) === command) return [];
    this.#told.set(subject, command);
    return [command];
  }

  /**
   * Reads up to the line that starts with `last`, and resolves to all the lines that `keep` has not turned down.
   * @param {string} last
   * @param {(line: string) => boolean} keep
   * @returns {Promise<string[]>}
   */
  read(last, keep = () => true) {
    return new Promise((resolve, fail) => {
      if (this.fault) return fail(this.fault);
      /** @type {string[]} */
      const lines = [];
      const take = (/** @type {string} */ line) => {
        // Any setting may be the one that was refused.
        if (line.startsWith(ERROR)) this.#told.clear();
        if (keep(line)) lines.push(line);
        if (line.startsWith(last)) resolve(lines);
        return line.startsWith(last);
      };
      this.#readers.push({ take, fail });
    });
  }

  /**
   * Ends the session if `answer` is overdue.
   * @param {Promise<unknown>} answer
   * @param {number} milliseconds how long it should take
   */
  expect(answer, milliseconds = 0) {
    if (this.#patience === Infinity) return;
    const timer = setTimeout(() => this.end("the engine stopped answering"), milliseconds + this.#patience);
    const cancel = () => clearTimeout(timer);
    answer.then(cancel, cancel);
  }

  /**
   * All that the engine says to commands that take it no time.
   * @param {string[]} commands
   * @param {"isready" | "query p1turn"} last the query suits only commands that have no `response` of their own
   */
  ask(commands, last = "isready") {
    this.send([...commands, last]);
    const answer = this.read(last === "isready" ? "readyok" : RESPONSE);
    this.expect(answer);
    return answer;
  }
}

/** A session that is started when it is needed, and again after it has ended. */
export class Connection {
  /** Called when an engine that was working ends unasked. @type {(fault: EngineFault) => void} */
  onCrash = () => {};
  /** @type {{session: Session, greeted: Promise<Session>} | null} */
  #current = null;
  #open;
  #patience;

  /**
   * @param {Open} open
   * @param {number} patience the milliseconds for which the engine may owe an answer before it counts as hung
   */
  constructor(open, patience = Infinity) {
    this.#open = open;
    this.#patience = patience;
  }

  session() {
    return (this.#current ??= this.#start()).greeted;
  }

  /** Ends the engine at once. The next use starts another. */
  close() {
    const session = this.#current?.session;
    this.#current = null;
    session?.end("the engine is closed");
  }

  #start() {
    const session = new Session(this.#open, this.#patience);
    session.onEnd = () => {
      if (this.#current?.session !== session) return;
      this.#current = null;
      if (session.fault && session.greeting.length) this.onCrash(session.fault);
    };
    // The greeting may wait for a download, and so has no time limit.
    const greeted = session.read("readyok").then((greeting) => Object.assign(session, { greeting }));
    return { session, greeted };
  }
}
