// Measures the WebAssembly engine in Chromium beside the native program in NEUTRON_BIN: the processor time of the same
// searches, and how soon the engine obeys `stop`.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { launchChromium } from "../browser/harness.js";
import { BIN } from "../browser/host.js";
import { serveSite } from "../browser/site.js";

const NODES = 2_000_000;
const STOPS = 20;

/** In seconds, without the program's start. */
function nativeTime(variant) {
  const [idle, busy] = [1, NODES].map((nodes) => {
    const input = `setoption name Use Tables value false\nsetoption name Variant value ${variant}\ngo nodes ${nodes}\n`;
    const script = 'TIMEFORMAT="%U %S"; { time "$0" >/dev/null; } 2>&1';
    const [user, system] = execFileSync("bash", ["-c", script, join(BIN, "neutron")], { input })
      .toString()
      .split(" ");
    return Number(user) + Number(system);
  });
  return busy - idle;
}

/** Runs in the page. */
async function search([variant, nodes]) {
  const { Board, Engine } = await import("./engine/browser.js");
  // A new size empties the hash table.
  window.engine ??= new Engine({ useTables: false });
  for (const hash of [1, 32]) await window.engine.configure({ hash });
  await window.engine.search(new Board(variant), { nodes });
}

/** Runs in the page. */
async function stops(count) {
  const { Board, Engine } = await import("./engine/browser.js");
  const [engine, delays] = [new Engine(), []];
  await engine.search(new Board("neutron45"), { depth: 1 });
  while (delays.length < count) {
    const stop = new AbortController();
    const report = engine.search(new Board("neutron45"), { signal: stop.signal });
    await new Promise((done) => setTimeout(done, 100 + 100 * Math.random()));
    const start = performance.now();
    stop.abort();
    await report;
    delays.push(Math.round(performance.now() - start));
  }
  return delays.sort((a, b) => a - b);
}

const [site, browser] = [await serveSite(process.env.BOARD_SITE), await launchChromium()];
try {
  const [page, devTools] = [await browser.newPage(), await browser.newBrowserCDPSession()];
  const timeSoFar = async () =>
    (await devTools.send("SystemInfo.getProcessInfo")).processInfo
      .filter(({ type }) => type === "renderer")
      .reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  const pageTime = async (variant, nodes) => {
    const before = await timeSoFar();
    await page.evaluate(search, [variant, nodes]);
    return (await timeSoFar()) - before;
  };
  // Any file of the site that runs nothing will do as the page.
  await page.goto(`${site.url}cli.mjs`);
  for (const variant of ["coneutron", "bobail", "neutron7", "neutron45", "neutralking"]) {
    // The browser optimises the code once it has run for a while.
    await pageTime(variant, NODES / 2);
    const time = (await pageTime(variant, NODES)) - (await pageTime(variant, 1));
    console.log(`${variant}: ${Math.round((100 * nativeTime(variant)) / time)}% of the native speed`);
  }
  const delays = await page.evaluate(stops, STOPS);
  console.log(`stop: median ${delays[STOPS / 2]} ms, worst ${delays.at(-1)} ms of ${STOPS}`);
} finally {
  await browser.close();
  site.stop();
}
