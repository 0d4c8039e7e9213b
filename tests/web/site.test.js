// What only the static page does. The board's own tests run against it too, with BOARD_SITE set.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { eventually, useRig } from "../browser/harness.js";
import { PATIENCE } from "../browser/host.js";
import { serveSite } from "../browser/site.js";

const rig = useRig();
const SITE = process.env.BOARD_SITE;
const VERSION = readdirSync(SITE).find((name) => name.startsWith("v-"));

/** Gives the rig a host of this test's own, which it may change or stop. */
async function ownHost(t) {
  const host = await serveSite(SITE);
  t.after(() => host.stop());
  rig.url = host.url;
  return host;
}

function newFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "neutron-site-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Waits until a function gives true in the page. */
const until = ({ page }, condition, argument) =>
  eventually(
    () => page.evaluate(condition, argument),
    () => `never: ${condition}`,
  );
const isKept = (tab) => until(tab, () => navigator.serviceWorker.controller?.state === "activated");

test("the first game needs under 1 MB, and another game's data comes when it is chosen", async (t) => {
  const { sent } = await ownHost(t);
  const data = () => [...sent.keys()].flatMap((name) => name.match(/data\/(.*)\.packed/)?.[1] ?? []).sort();
  await rig.withTab({}, async (tab) => {
    await tab.page.check("#mode-black");
    await tab.sees("#status-heading", "Black to move");
    await isKept(tab);
    assert.deepEqual(data(), ["neutron.nnue", "neutron.stock"]);
    const size = [...sent.values()].reduce((sum, size) => sum + size);
    t.diagnostic(`${size} bytes`);
    assert.ok(size < 1e6, `${size} bytes`);

    await tab.page.check("#mode-both");
    await tab.choose("neutron7");
    await eventually(() => data().includes("neutron7.nnue"), data);
    await tab.page.check("#analyse");
    await tab.sees("#summary", /^White wins in at most \d+ turns$/);
    await tab.choose("neutreeko");
    await tab.sees("#detail", /Exact/);
    await tab.sees("#no-tables", /installed program/);
  });
});

test("while the engine loads the page shows its progress, and a failure is told", async (t) => {
  const { url } = await ownHost(t);
  const page = await rig.browser.newPage();
  t.after(() => page.close());
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(/worker\.js$/, (route) => held.then(() => route.abort()));
  page.setDefaultTimeout(PATIENCE);
  await page.goto(url, { waitUntil: "commit" });
  await page.getByText("Loading the engine… 100%").waitFor();
  release();
  await page.getByText("The board cannot start: the engine cannot be loaded").waitFor();
});

test("under a host's policy without blob: the analysis still follows the game", async (t) => {
  (await ownHost(t)).headers = { "content-security-policy": "default-src 'self' 'wasm-unsafe-eval'" };
  await rig.withTab({ variant: "neutron45", expected: /Content Security Policy/ }, async (tab) => {
    await tab.page.check("#analyse");
    await tab.sees(".line:first-child b", /^\w{4}$/);
    await tab.click("b1b6");
    await tab.sees(".line:first-child b", /^d4\w\w,/);
  });
});

test("after one visit it plays with the host gone, also from a link", async (t) => {
  const host = await ownHost(t);
  await rig.withTab({ variant: "neutron45" }, async (tab) => {
    await isKept(tab);
    for (const file of ["neutron45.nnue", "neutron45.stock"]) {
      await until(tab, (address) => caches.match(address).then(Boolean), `${VERSION}/board/site/data/${file}.packed`);
    }
    host.stop();
    const other = await tab.open(`${host.url}index.html?variant=neutron45&moves=b1b6`);
    await other.page.check("#mode-white");
    await other.hasMoves(/^1\. b1b6 d4/);
    await other.isTold(/^Link opened/);
  });
});

test("a new version shows at the next visit, and replaces the old one once that is closed", async (t) => {
  const [host, folder] = [await ownHost(t), newFolder(t)];
  cpSync(join(SITE, VERSION), join(folder, "v-new"), { recursive: true });
  for (const name of ["index.html", "offline.js"]) {
    writeFileSync(join(folder, name), readFileSync(join(SITE, name), "utf8").replaceAll(VERSION, "v-new"));
  }
  await rig.withTab({ expected: /404/ }, async (old) => {
    await isKept(old);
    host.folder = folder;
    const tab = await old.open(host.url);
    assert.equal(await tab.page.getAttribute("#version", "content"), "v-new");
    await until(tab, async () => Boolean((await navigator.serviceWorker.getRegistration()).waiting));
    // The old tab now starts a worker, from a file that the host no longer has.
    await old.page.check("#mode-black");
    await old.sees("#status-heading", "Black to move");

    await old.page.close();
    await tab.page.goto(new URL("/", host.url).href);
    await until(tab, async () => (await caches.keys()).map((name) => name.split(" ").at(-1)).join() === "v-new");
  });
});

test("another site at the same address is shown, and the board's worker leaves", async (t) => {
  const [host, folder] = [await ownHost(t), newFolder(t)];
  writeFileSync(join(folder, "index.html"), '<link rel="icon" href="data:," /><p>Another site');
  await rig.withTab({}, async (tab) => {
    await isKept(tab);
    host.folder = folder;
    await tab.page.reload();
    await tab.sees("p", "Another site");
    await until(tab, async () => !(await navigator.serviceWorker.getRegistration()) && !(await caches.keys()).length);
  });
});
