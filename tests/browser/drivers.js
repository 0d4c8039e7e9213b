// Firefox and WebKit as the system has them. Playwright drives only its own builds of these.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import puppeteer from "puppeteer-core";

import { eventually, findProgram } from "./harness.js";
import { PATIENCE } from "./host.js";

/**
 * @typedef {object} Driver
 * @property {(url: string) => Promise<unknown>} goto
 * @property {(script: Function, argument?: unknown) => Promise<any>} run in the page
 * @property {(from: Point, to: Point) => Promise<unknown>} mouse presses at one point, and lets go at the other
 * @property {(key: "ArrowUp" | "ArrowRight") => Promise<unknown>} press
 * @property {() => Promise<unknown>} close
 */
/** @typedef {{x: number, y: number}} Point */

const SIZE = { width: 1280, height: 1000 };

/** @returns {Promise<Driver>} */
export async function launchFirefox() {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
    timeout: PATIENCE,
    defaultViewport: SIZE,
    // A notice that asks to keep the storage would wait for an answer.
    extraPrefsFirefox: { "permissions.default.persistent-storage": 1 },
  });
  const page = await browser.newPage();
  return {
    goto: (url) => page.goto(url, { timeout: PATIENCE }),
    run: (script, argument) => page.evaluate(script, argument),
    async mouse(from, to) {
      await page.mouse.move(from.x, from.y);
      await page.mouse.down();
      await page.mouse.move(to.x, to.y);
      await page.mouse.up();
    },
    press: (key) => page.keyboard.press(key),
    close: () => browser.close(),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/**
 * WebKitGTK, over WebDriver. It has no headless mode, and so gets a display of its own.
 * @returns {Promise<Driver>}
 */
export async function launchWebKit() {
  const [xvfb, program] = [findProgram("XVFB", ["Xvfb"]), findProgram("WEBKIT_DRIVER", ["WebKitWebDriver"])];
  const home = mkdtempSync(join(tmpdir(), "neutron-webkit-"));
  const display = spawn(xvfb, ["-displayfd", "1", "-screen", "0", "1400x1200x24"], { stdio: "pipe" });
  const [number] = await once(createInterface(display.stdout), "line");
  const port = await freePort();
  const env = { ...process.env, HOME: home, DISPLAY: `:${number}`, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const driver = spawn(program, [`--port=${port}`], { env, stdio: "ignore", detached: true });
  const end = () => {
    // The browser's processes are in the driver's group.
    process.kill(-driver.pid, "SIGKILL");
    display.kill();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };

  let address = `http://127.0.0.1:${port}`;
  async function ask(path, body) {
    const { value } = await (
      await fetch(address + path, body && { method: "POST", body: JSON.stringify(body) })
    ).json();
    if (value?.error) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  try {
    await eventually(
      () => ask("/status").catch(() => false),
      () => "WebKitWebDriver does not answer",
    );
    const timeouts = { script: PATIENCE, pageLoad: PATIENCE };
    address += `/session/${(await ask("/session", { capabilities: { alwaysMatch: { timeouts } } })).sessionId}`;
    await ask("/window/rect", SIZE);
  } catch (error) {
    end();
    throw error;
  }

  const act = (type, ...actions) => ask("/actions", { actions: [{ type, id: type, actions }] });
  const moveTo = (point) => ({ type: "pointerMove", ...point });
  const button = (type) => ({ type, button: 0 });
  const KEYS = { ArrowUp: "\uE013", ArrowRight: "\uE014" };
  return {
    goto: (url) => ask("/url", { url }),
    run: (script, argument = null) =>
      ask("/execute/sync", { script: `return (${script})(arguments[0])`, args: [argument] }),
    mouse: (from, to) => act("pointer", moveTo(from), button("pointerDown"), moveTo(to), button("pointerUp")),
    press: (key) => act("key", ...["keyDown", "keyUp"].map((type) => ({ type, value: KEYS[key] }))),
    close: async () => end(),
  };
}
