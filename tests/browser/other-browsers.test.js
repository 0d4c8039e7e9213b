// The main paths in Firefox and WebKit.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { launchFirefox, launchWebKit } from "./drivers.js";
import { eventually, stopTheWatches, waitForText } from "./harness.js";
import { startHost } from "./host.js";

const START = "xppnppx/c1hhh1c/7/3*3/7/C1HHH1C/xPPNPPx w p 1";
const square = (name) => `[data-square=${name}]`;
let host, driver;

/** Runs in the page. */
function textOf(selector) {
  const element = document.querySelector(selector);
  return element?.value || element?.innerText || "";
}

/** Runs in the page. Gives the middle of an element once a click there would reach it. */
function middleOf(selector) {
  const element = document.querySelector(selector);
  element?.scrollIntoView({ block: "nearest" });
  const { left = 0, top = 0, width = 0, height = 0 } = element?.getBoundingClientRect() ?? {};
  const [x, y] = [left + width / 2, top + height / 2].map(Math.round);
  return width && element.contains(document.elementFromPoint(x, y)) ? { x, y } : null;
}

/** Runs in the page. */
function noteFaults() {
  window.faults = [];
  addEventListener("error", ({ message }) => window.faults.push(message));
  addEventListener("unhandledrejection", ({ reason }) => window.faults.push(String(reason)));
}

const sees = (selector, expected) => waitForText(() => driver.run(textOf, selector), selector, expected);
const hasNoFaults = async () => assert.deepEqual(await driver.run(() => window.faults ?? []), []);

async function find(selector) {
  let point;
  await eventually(
    async () => (point = await driver.run(middleOf, selector)),
    () => `${selector} cannot be clicked`,
  );
  return point;
}

const drag = async (from, to) => driver.mouse(await find(from), await find(to));

/** A button may move before a real click reaches it, as the cards around it fill. */
async function push(selector) {
  await find(selector);
  await driver.run((selector) => document.querySelector(selector).click(), selector);
}

async function pressOn(selector, key) {
  await driver.run((selector) => document.querySelector(selector).focus(), selector);
  await driver.press(key);
}

async function open(query) {
  await hasNoFaults();
  await driver.goto(host.url + query);
  await find("body.ready #variant");
  await driver.run(stopTheWatches);
  await driver.run(noteFaults);
}

for (const [name, launch] of Object.entries({ Firefox: launchFirefox, WebKit: launchWebKit })) {
  describe(name, () => {
    before(async () => {
      host = await startHost({});
      driver = await launch();
    });
    after(async () => {
      await driver?.close();
      await host?.stop();
    });

    test("a game against the engine, by click and drag, with analysis, keys and a reload", async () => {
      await open("?variant=neutron45");
      await drag(square("b1"), square("b6"));
      await sees("#fen", / w n 2$/);
      await push("#analyse");
      await sees(".line:first-child b", /^\w{4}/);
      await push("#analyse");
      await pressOn("#variant", "ArrowUp");
      await sees("#fen", START);
      await pressOn("#time", "ArrowRight");
      await sees("#moves [aria-current]", "b1b6");
      await sees("#time", "1000");

      await push("#mode-both");
      await push("#first");
      await sees("#fen", START);
      for (const name of ["f1", "f6"]) await drag(square(name), square(name));
      await sees("#pgn", /1\. b1b6 \(1\. f1f6\)/);
      await open("");
      await sees("#moves [aria-current]", "1. f1f6");
      const widths = () => [...document.querySelectorAll(".piece use")].map((use) => use.getBBox().width);
      assert.equal((await driver.run(widths)).filter((width) => width > 0).length, 21);
    });

    test("a link, its review, the better turn and a proof", async () => {
      await open("?fen=2p2/5/2*2/5/2P2+w+n+1&moves=c3a3,c1a1+a3a5");
      await push("#review");
      await push("#practise");
      await sees("#exercise-text", /What should White play/);
      await push("#exercise-actions button");
      await sees("#exercise-heading", "The solution");
      await push("#first");
      await sees("#exercise-text", /^The answer was/);
      await push("#prove");
      await push("#walk");
      await sees("#exercise-heading", /^White (wins|has won)/);
    });

    test("the editor and the list of games", async () => {
      await open("?variant=neutron7x5&moves=a1a4");
      await push("#edit");
      await drag(square("a4"), "h1");
      await drag("#palette [data-tool=P]", square("b3"));
      await sees("#fen", "ppppppp/7/1P1*3/7/1PPPPPP b n 1");
      await sees("#editor-legality", "A legal position");
      await push("#editor-done");
      await sees("#pgn", /FEN "ppppppp.7.1P1/);
      await push("#games");
      await push("#choices li:nth-child(2) .choice");
      await sees("#moves [aria-current]", "a1a4");
      await hasNoFaults();
    });
  });
}
