// Lines to and from an engine in a worker. The worker hears nothing while it searches, so the lines that steer a search
// also raise a flag that it can see, and `isready` is then answered here.

/**
 * @typedef {object} Flag raised once, by this thread
 * @property {unknown} handle by which the worker reads it
 * @property {() => void} raise
 */
/**
 * @typedef {object} Platform
 * @property {() => Flag} flag
 * @property {() => Promise<WebAssembly.Module>} compile
 * @property {(onMessage: (message: News) => void, onError: (reason: string) => void) => Thread} spawn
 */
/** @typedef {{post(message: Order | WebAssembly.Module): void, end(): void}} Thread */
/** @typedef {{line: string | null, flags: Record<string, unknown>, round: number, hits: number}} Order null ends the input */
/** @typedef {{lines?: string, searching?: number, endless?: true, pondering?: number, done?: true, fault?: string}} News */

/** The first of these words is the line's command; as in the engine, unknown words before it are skipped. */
const WORDS =
  "stop ponderhit quit isready wait setoption position go query debug register ugi uci uginewgame ucinewgame d eval help";
const COMMAND = new RegExp(
  `(?:^\\s*(?:text|define|review|solve|puzzle)|(?:^|\\s)(${WORDS.replaceAll(" ", "|")}))(?!\\S)`,
  "i",
);

export class Channel {
  /** @type {Platform} */
  #platform;
  #thread;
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
    this.#flags = Object.fromEntries(["stop", "ponderhit", "end", "quit"].map((name) => [name, platform.flag()]));
    this.#thread = platform.spawn(
      (news) => this.#receive(news),
      (reason) => this.#end(reason),
    );
    platform.compile().then(
      (module) => this.#post(module),
      (error) => this.#end(`the engine cannot be loaded (${error.message})`),
    );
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
    this.#thread.end();
    for (const flag of Object.values(this.#flags)) flag.raise();
  }

  /** @param {string} [fault] */
  #end(fault) {
    if (this.#closed) return;
    this.close();
    this.#onEnd(fault);
  }

  /** @param {Order | WebAssembly.Module} message */
  #post(message) {
    this.#unfinished++;
    if (!this.#closed) this.#thread.post(message);
  }

  #pump() {
    while (!this.#paused && !this.#closing && this.#queue.length) {
      const line = this.#queue.shift() ?? null;
      const word = line === null ? "end" : (line.match(COMMAND)?.[1]?.toLowerCase() ?? "");
      this.#flags[word]?.raise();
      if (word === "stop" || word === "ponderhit") this.#flags[word] = this.#platform.flag();
      if (word === "stop") this.#round++;
      if (word === "ponderhit") this.#hits++;
      if (word === "isready") this.#owed++;
      // What follows `isready` waits for its answer, as it does in the program.
      this.#paused = word === "wait" || word === "isready";
      this.#closing = word === "quit" || word === "end";
      const flags = Object.fromEntries(Object.entries(this.#flags).map(([name, flag]) => [name, flag.handle]));
      this.#post({ line, flags, round: this.#round, hits: this.#hits });
      this.#answerEarly();
    }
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
  #receive({ lines, searching, endless, pondering = this.#hits, done, fault }) {
    if (this.#closed) return;
    if (fault) return this.#end(fault);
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
