// The page as plain files, with each engine in a Web Worker. scripts/web.sh puts what it builds beside this module.

import { flag, spawning, workerFromFile } from "../../bindings/js/engine/browser-platform.js";
import { openOn } from "../../bindings/js/engine/channel.js";
import { start } from "../page/app/start.js";
import { find, part } from "../page/panels/dom.js";
import initUnpacker, { unxz } from "./unpack.js";

const version = find("version", HTMLMetaElement).content;
const engine = find("engine-file", HTMLLinkElement);
/** The name under which offline.js keeps this version. */
const CACHE = `neutron-board ${new URL(".", location.href)} ${version}`;

/** @param {string | URL} address */
async function get(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.url} gives status ${response.status}`);
  return response;
}

const unpacker = get(new URL("unpack.packed", import.meta.url))
  .then(({ body }) => new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer())
  .then((bytes) => initUnpacker({ module_or_path: bytes }));

/**
 * The engine and its data are in xz.
 * @param {Response} response
 */
async function unpack(response) {
  const [packed] = await Promise.all([response.arrayBuffer(), unpacker]);
  return unxz(new Uint8Array(packed));
}

async function loadEngine() {
  const bar = Object.assign(find("loading-progress", HTMLProgressElement), { max: Number(engine.dataset.size) });
  let received = 0;
  const count = new TransformStream({
    transform(chunk, stream) {
      bar.value = received += chunk.length;
      part("loading-text").textContent = `Loading the engine… ${Math.round(100 * bar.position)}%`;
      stream.enqueue(chunk);
    },
  });
  const { body } = await get(engine.href);
  return WebAssembly.compile(await unpack(new Response(body?.pipeThrough(count))));
}

/**
 * Each game's files are fetched when it is first played, and are kept for use offline.
 * @param {string} name
 */
async function loadFile(name) {
  const address = new URL(`data/${name}.packed`, import.meta.url);
  const response = await get(address);
  const copy = response.clone();
  // Only a page on HTTPS or localhost has caches, and they may be full.
  const kept = globalThis.caches?.open(CACHE).then((cache) => cache.put(address, copy));
  const [bytes] = await Promise.all([unpack(response), kept?.catch(() => {})]);
  return bytes;
}

const compiled = loadEngine();
/** @type {Map<string, Promise<Uint8Array>>} */
const files = new Map();
const open = openOn({
  flag,
  spawn: spawning(workerFromFile),
  compile: () => compiled,
  file(name) {
    const file = files.get(name) ?? loadFile(name);
    files.set(name, file);
    file.catch(() => files.delete(name));
    return file;
  },
});

// The page works without a service worker, but not offline.
if (await start({ open: () => open, isServer: false })) navigator.serviceWorker?.register("offline.js").catch(() => {});
