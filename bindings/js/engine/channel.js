// Lines to and from an engine in a worker. The worker hears nothing while it searches, so the lines that steer a search
// also raise a flag that it can see, and `isready` is then answered here.

/** @import { Naming, Open } from "./connection.js" */
/**
 * @typedef {object} Flag raised once, by this thread
 * @property {unknown} handle by which the worker reads it
 * @property {() => void} raise
 */
/**
 * @typedef {object} Platform
 * @property {() => Flag} flag
 * @property {() => Promise<WebAssembly.Module>} compile
 * @property {(name: string) => Promise<Uint8Array>} file one of the engine's data files, such as a network
 * @property {(onNews: (news: News) => void, onError: (reason: string) => void) => Promise<Thread>} spawn
 */
/** @typedef {{post(order: Order): void, end(): void}} Thread */
/** @typedef {{line: string | null, flags: Record<string, unknown>, round: number, hits: number}} Input null ends it */
/**
 * @typedef {object} Order to the worker, with one of these
 * @property {{module: WebAssembly.Module, probe: unknown}} [start] the probe is a flag that is not raised
 * @property {Input} [input]
 * @property {Naming} [lacks] asks which files a game needs
 * @property {{name: string, bytes: Uint8Array}} [file]
 */
/**
 * @typedef {object} News from the worker
 * @property {string} [lines]
 * @property {number} [searching] the round of the search that is running
 * @property {true} [endless] only another line can end that search
 * @property {number} [pondering]
 * @property {boolean} [seesFlags]
 * @property {string[]} [lacking]
 * @property {true} [done] with an order
 * @property {string} [fault]
 */

/** `any` goes up with each of the others, so that a search has only one to watch. */
const FLAGS = ["stop", "ponderhit", "end", "quit", "any"];
/** The first of these words is the line's command; as in the engine, unknown words before it are skipped. */
const WORDS =
  "stop ponderhit quit isready wait setoption position go query debug register ugi uci uginewgame ucinewgame d eval help";
const COMMAND = new RegExp(
  `(?:^\\s*(?:text|define|job|review|solve|puzzle)|(?:^|\\s)(${WORDS.replaceAll(" ", "|")}))(?!\\S)`,
  "i",
);

/**
 * Engines in workers, as the transport of a connection.
 * @param {Platform} platform
 * @returns {Open}
 */
export const openOn = (platform) => (onLine, onEnd) => {
  const channel = new Channel(platform, onLine, (fault) => onEnd(fault ?? "the engine has quit"));
  channel.send("ugi");
  channel.send("isready");
  return channel;
};

export class Channel {
  /** False where a content security policy hides the flags from the worker. */
  canStop = true;
  /** @type {Platform} */
  #platform;
  /** @type {Thread | undefined} */
  #thread;
  /** Those who wait to hear which files a game needs. @type {((names: string[]) => void)[]} */
  #askers = [];
  /** @type {(line: string) => void} */
  #onLine;
  /** @type {(fault?: string) => void} */
  #onEnd;
  /** @type {Record<string, Flag>} */
  #flags;
  /** The lines that wait for the worker to start, or behind `wait`. @type {(string | null)[]} */
  #queue = [];
  #paused = true;
  #closing = false;
  #closed = false;
  #unfinished = 0;
  /** How often `stop` has been sent, and how often before the search that is running. */
  #round = 0;
  #searching = -1;
  /** How often `ponderhit` has been sent. */
  #hits = 0;
  /** The `readyok` lines that are still owed, and those that the worker need not send any more. */
  #owed = 0;
  #answered = 0;

  /**
   * @param {Platform} platform
   * @param {(line: string) => void} onLine
   * @param {(fault?: string) => void} onEnd called after `quit`, `finish` or a fault, but not after `close`
   */
  constructor(platform, onLine, onEnd) {
    [this.#platform, this.#onLine, this.#onEnd] = [platform, onLine, onEnd];
    this.#flags = Object.fromEntries(FLAGS.map((name) => [name, platform.flag()]));
    this.started = this.#start().catch((error) => this.#end(`the engine cannot be loaded (${error.message})`));
  }

  async #start() {
    const module = await this.#platform.compile();
    this.#thread = await this.#platform.spawn(
      (news) => this.#receive(news),
      (reason) => this.#end(reason),
    );
    if (this.#closed) this.#thread.end();
    this.#post({ start: { module, probe: this.#flags.any.handle } });
  }

  /**
   * Gives an idle engine the files that it needs for a game. Resolves to the names of those that cannot be had.
   * @param {Naming} naming
   */
  async prepare({ variant, definition }) {
    if (this.#closed) return [];
    this.#post({ lacks: { variant, definition } });
    /** @type {string[]} */
    const names = await new Promise((resolve) => this.#askers.push(resolve));
    const tries = await Promise.allSettled(names.map((name) => this.provide(name)));
    return names.filter((_, index) => tries[index].status === "rejected");
  }

  /** @param {string} name a data file's */
  async provide(name) {
    this.#post({ file: { name, bytes: await this.#platform.file(name) } });
  }

  /** @param {string} line */
  send(line) {
    this.#queue.push(line);
    this.#pump();
  }

  /** Ends the input: the engine does what is left, but for searches that would never end. */
  finish() {
    this.#queue.push(null);
    this.#pump();
  }

  /** Ends the engine at once. */
  close() {
    this.#closed = this.#closing = true;
    this.#thread?.end();
    for (const asker of this.#askers.splice(0)) asker([]);
    for (const flag of Object.values(this.#flags)) flag.raise();
  }

  /** @param {string} [fault] */
  #end(fault) {
    if (this.#closed) return;
    this.close();
    this.#onEnd(fault);
  }

  /** @param {Order} order */
  #post(order) {
    this.#unfinished++;
    if (!this.#closed) this.#thread?.post(order);
  }

  #pump() {
    while (!this.#paused && !this.#closing && this.#queue.length) {
      const line = this.#queue.shift() ?? null;
      const word = line === null ? "end" : (line.match(COMMAND)?.[1]?.toLowerCase() ?? "");
      if (FLAGS.includes(word)) this.#raise(word);
      if (word === "stop") this.#round++;
      if (word === "ponderhit") this.#hits++;
      if (word === "isready") this.#owed++;
      // What follows `isready` waits for its answer, as it does in the program.
      this.#paused = word === "wait" || word === "isready";
      this.#closing = word === "quit" || word === "end";
      const flags = Object.fromEntries(Object.entries(this.#flags).map(([name, flag]) => [name, flag.handle]));
      this.#post({ input: { line, flags, round: this.#round, hits: this.#hits } });
      this.#answerEarly();
    }
  }

  /** @param {string} name */
  #raise(name) {
    for (const raised of [name, "any"]) this.#flags[raised].raise();
    if (name === "end" || name === "quit") return;
    for (const raised of [name, "any"]) this.#flags[raised] = this.#platform.flag();
  }

  #answerEarly() {
    if (!this.#owed || this.#searching !== this.#round) return;
    this.#answered++;
    this.#ready();
  }

  #ready() {
    this.#owed--;
    this.#paused = false;
    this.#onLine("readyok");
  }

  /** @param {News} news */
  #receive({ lines, searching, endless, pondering = this.#hits, seesFlags, lacking, done, fault }) {
    if (this.#closed) return;
    if (fault) return this.#end(fault);
    this.canStop = seesFlags ?? this.canStop;
    if (lacking) this.#askers.shift()?.(lacking);
    for (const line of lines?.slice(0, -1).split("\n") ?? []) {
      if (line !== "readyok") this.#onLine(line);
      else if (this.#answered) this.#answered--;
      else this.#ready();
    }
    this.#searching = done ? -1 : (searching ?? this.#searching);
    this.#answerEarly();
    // `wait` does not wait for a search that only a later line could end, unless that line is on its way.
    if (endless && !this.#owed && this.#searching === this.#round && pondering === this.#hits) this.#paused = false;
    if (done && !--this.#unfinished) {
      if (this.#closing) return this.#end();
      this.#paused = false;
    }
    this.#pump();
  }
}
