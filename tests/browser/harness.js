// A host, a browser and a tab to drive as a person would.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";

import { chromium } from "playwright-core";

import { PATIENCE, startHost } from "./host.js";

export { NEEDS_SERVER } from "./host.js";

export const START = "ppppp/5/2*2/5/PPPPP w p 1";
export const AFTER_B1B4 = "ppppp/1P3/2*2/5/P1PPP b n 1";
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

/**
 * @param {string} variable one that may name the program
 * @param {string[]} names
 */
export function findProgram(variable, names) {
  const onPath = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = process.env[variable] ?? onPath.find(existsSync);
  if (!found) throw new Error(`no ${names[0]} on PATH; install it or set ${variable}`);
  return found;
}

/**
 * Resolves once `condition` holds.
 * @param {() => unknown} condition
 * @param {() => string} complaint
 */
export async function eventually(condition, complaint) {
  const deadline = Date.now() + PATIENCE;
  // A busy machine is asked less and less often.
  for (let pause = 10; !(await condition()); pause = Math.min(1.5 * pause, 250)) {
    if (Date.now() > deadline) throw new Error(complaint());
    await new Promise((done) => setTimeout(done, pause));
  }
}

/**
 * @param {() => Promise<string>} read
 * @param {string} name
 * @param {string | RegExp} expected
 */
export async function waitForText(read, name, expected) {
  let text;
  const matches = async () => {
    text = await read();
    return typeof expected === "string" ? text === expected : expected.test(text);
  };
  await eventually(matches, () => `${name} shows ${JSON.stringify(text)}, not ${expected}`);
}

/**
 * A rig that runs for as long as the tests of one file.
 * @param {{tables?: boolean}} [options]
 */
export function useRig(options) {
  const rig = new Rig();
  before(() => rig.start(options));
  after(() => rig.stop());
  return rig;
}

/**
 * Runs in the page, and takes the machine's speed out of the tests: no notice goes by itself, no engine counts as hung,
 * and a search has a depth in place of a time.
 */
export function stopTheWatches() {
  const { setTimeout } = window;
  window.setTimeout = (run, delay) => (delay >= 5000 ? 0 : setTimeout(run, delay));
  window.sent = [];
  const timeless = (line) => {
    window.sent.push(line);
    return line
      .replace(/^(job (?:search|review) \{)"(?:movetime|clock)":\d+/, '$1"depth":3')
      .replace(/^job solve \{"movetime":\d+/, "job solve {");
  };
  const [{ send }, { postMessage }] = [WebSocket.prototype, Worker.prototype];
  WebSocket.prototype.send = function (line) {
    send.call(this, timeless(line));
  };
  Worker.prototype.postMessage = function (order) {
    if (order.input?.line) order.input.line = timeless(order.input.line);
    postMessage.call(this, order);
  };
}

export function launchChromium() {
  // The first has no windows, and takes a third less processor time.
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const executablePath = findProgram("CHROMIUM", names);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Rig {
  /** @param {{tables?: boolean}} [options] */
  async start(options = {}) {
    this.host = await startHost(options);
    this.url = this.host.url;
    this.browser = await launchChromium();
    return this;
  }

  async stop() {
    await this.browser?.close();
    await this.host?.stop();
  }

  /**
   * Runs `use` on a new tab set to two people. Fails on an outside request, or an error that is not `expected`.
   * @param {{variant?: string, fen?: string, pgn?: string, context?: object, prepare?: Function, expected?: RegExp}} options
   * @param {(tab: Tab) => Promise<void>} use
   */
  async withTab({ variant, fen, pgn, context: options, prepare, expected }, use) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const viewport = { width: 1280, height: 760 };
    const context = await this.browser.newContext({ viewport, permissions, reducedMotion: "reduce", ...options });
    const faults = [];
    context.setDefaultTimeout(PATIENCE);
    await context.addInitScript(stopTheWatches);
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("console", (message) => {
      // The browser logs each try at a server that a test has stopped, and at a flag that is raised.
      const isHarmless = [/^WebSocket|net::ERR_/, expected].some((pattern) => pattern?.test(message.text()));
      if (message.type() === "error" && !isHarmless) faults.push(message.text());
    });
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(new URL("/", this.url).href) && !url.startsWith("blob:")) faults.push(url);
    });
    try {
      const tab = new Tab(await context.newPage());
      await prepare?.(tab.page);
      await tab.page.goto(this.url);
      await tab.ready();
      await tab.page.check("#mode-both");
      if (variant) await tab.choose(variant);
      if (fen) await tab.loadFen(fen);
      if (pgn) await tab.loadPgn(pgn);
      await use(tab);
    } finally {
      await context.close();
      if (faults.length) console.error(faults);
    }
    if (faults.length) throw new Error(faults.join("\n"));
  }
}

export class Tab {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * Waits until an element's text, or a box's value, is or matches `expected`.
   * @param {string} selector
   * @param {string | RegExp} expected
   * @param {(text: string) => string} tidy
   */
  sees(selector, expected, tidy = (text) => text) {
    const textOf = (selector) => {
      const element = document.querySelector(selector);
      return element ? element.value || element.innerText : "(nothing)";
    };
    const read = () => this.page.evaluate(textOf, selector);
    return waitForText(() => read().then(tidy), selector, expected);
  }

  /** @param {string} variant */
  async choose(variant) {
    await this.page.selectOption("#variant", variant);
    await this.sees("#pgn", new RegExp(`Variant "${variant}"`));
  }

  /**
   * @param {"fen" | "pgn" | "typed"} box
   * @param {string} text
   */
  async submit(box, text) {
    await this.page.fill(`#${box}`, text);
    await this.page.click(`#${box}-form button:not([type])`);
  }

  /** @param {string} fen */
  async loadFen(fen) {
    await this.submit("fen", fen);
    await this.loaded("Position");
  }

  /** @param {string} text */
  async loadPgn(text) {
    await this.submit("pgn", text);
    await this.loaded("Game");
  }

  /** Waits for the notice, and closes it. @param {string} what */
  async loaded(what) {
    await this.isTold(new RegExp(`^${what} loaded`));
    await this.page.click("#notice-close");
  }

  /** @param {string | RegExp} expected */
  isTold(expected) {
    return this.sees("#notice:not([hidden]) #notice-text", expected);
  }

  /** Waits until the PGN's turns, on one line, are or match `expected`. @param {string | RegExp} expected */
  async hasMoves(expected) {
    await this.sees("#pgn", expected, (pgn) =>
      pgn
        .replace(/^\[.*\n/gm, "")
        .replace(/\s+/g, " ")
        .trim(),
    );
  }

  /** @param {...string} keys */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Shows a turn by a click in the move list. @param {string} turn */
  async goTo(turn) {
    await this.page.locator("#moves .turn", { hasText: turn }).first().click();
    await this.shows(turn);
  }

  /** Waits until the position on show is the one after `turn`. @param {string} turn */
  shows(turn) {
    return this.sees("#moves [aria-current]", new RegExp(`(^| )${turn}`));
  }

  /** Another tab of the same browser. @param {string} url */
  async open(url) {
    const other = new Tab(await this.page.context().newPage());
    await other.page.goto(url);
    await other.ready();
    return other;
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** Looks in each frame, where waiting for a selector would pause for up to half a second. */
  ready() {
    return this.page.waitForFunction(() => document.body.classList.contains("ready"));
  }

  /** What a button puts on the clipboard. @param {string} button */
  async copied(button) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.page.click(button);
    let text;
    await eventually(
      async () => (text = await this.page.evaluate(() => navigator.clipboard.readText())),
      () => `${button} copies nothing`,
    );
    return text;
  }

  /** The text of the file that a button gives. */
  async saved(button = "#save-pgn") {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.page.click(button)]);
    return readFileSync(await download.path(), "utf8");
  }

  /** @param {string | Buffer} content */
  openFile(content) {
    return this.page.setInputFiles("#pgn-file", {
      name: "a.pgn",
      mimeType: "text/plain",
      buffer: Buffer.from(content),
    });
  }

  /** Presses a button by its words. @param {string} name */
  push(name) {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  /** @param {string} name */
  square(name) {
    return this.page.locator(`[data-square=${name}]`);
  }

  /** Clicks each step's two squares. @param {string} turn */
  async click(turn) {
    for (const step of turn.split(",")) {
      await this.square(step.slice(0, 2)).and(this.page.locator(".movable")).click();
      await this.square(step.slice(2, 4)).click();
    }
  }

  /** Waits until the squares with a class are these. */
  hasMarked(mark, squares) {
    return waitForText(() => this.marked(mark), `.${mark}`, squares);
  }

  /** The squares that have a class, sorted. @param {string} mark */
  async marked(mark) {
    const names = await this.page.$$eval(`.square.${mark}`, (squares) => squares.map(({ dataset }) => dataset.square));
    return names.sort().join(" ");
  }
}
