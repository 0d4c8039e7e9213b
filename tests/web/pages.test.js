// The npm package in other people's pages: built by Vite, loaded from another origin, and under a security policy.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { Tab, launchChromium } from "../browser/harness.js";
import { PATIENCE } from "../browser/host.js";
import { serveSite } from "../browser/site.js";
import { installPackage } from "./project.js";

const { folder } = installPackage();
const browser = await launchChromium();
after(() => browser.close());
const ENTRY = "node_modules/neutron-engine/engine/browser.js";

/** Makes the project a page that stops one search with a signal, runs another, and says how that went. */
function writePage(source) {
  const script = `import { Board, Engine } from "${source}";
    const [board, engine, stop] = [new Board("neutron45"), new Engine(), new AbortController()];
    Promise.all([
      engine.search(board, { signal: stop.signal, onProgress: ({ depth }) => depth > 3 && stop.abort() }),
      engine.search(board, { depth: 2, multipv: 5 }),
    ]).then(([stopped, next]) => ({
      stopped: stopped.depth > 3 && board.legalMoves().includes(stopped.bestmove),
      evaluated: next.lines.some(({ score }) => score.cp),
    })).then(JSON.stringify, String).then((text) => (document.body.textContent = text));`;
  writeFileSync(join(folder, "main.js"), script);
  writeFileSync(join(folder, "index.html"), '<!doctype html><body><script type="module" src="main.js"></script>');
}

async function searchesAt(url) {
  const tab = new Tab(await browser.newPage());
  const failed = new Promise((_, reject) => tab.page.on("pageerror", reject));
  await tab.page.goto(url, { timeout: PATIENCE });
  await Promise.race([failed, tab.sees("body", /./)]);
  assert.equal(await tab.page.innerText("body"), '{"stopped":true,"evaluated":true}');
  await tab.page.close();
}

async function serve(t, path, headers = {}) {
  const site = Object.assign(await serveSite(path), { headers });
  t.after(() => site.stop());
  return site.url;
}

for (const version of [6, 7]) {
  test(`it works in a default Vite ${version} project, served and built`, async (t) => {
    const manifest = createRequire(new URL("../browser/", import.meta.url)).resolve(`vite${version}/package.json`);
    const vite = await import(new URL("dist/node/index.js", pathToFileURL(manifest)));
    writePage("neutron-engine");
    const settings = { root: folder, logLevel: "error", cacheDir: `node_modules/.vite${version}` };
    const server = await vite.createServer({ ...settings, server: { host: "127.0.0.1", port: 0, watch: null } });
    t.after(() => server.close());
    await server.listen();
    await searchesAt(server.resolvedUrls.local[0]);

    await vite.build({ ...settings, base: "./" });
    await searchesAt(await serve(t, join(folder, "dist")));
  });
}

test("it works from another origin", async (t) => {
  writePage((await serve(t, folder, { "access-control-allow-origin": "*" })) + ENTRY);
  await searchesAt(await serve(t, folder));
});

test("it works under a content security policy without blob:", async (t) => {
  writePage(`./${ENTRY}`);
  await searchesAt(await serve(t, folder, { "content-security-policy": "default-src 'self' 'wasm-unsafe-eval'" }));
});
