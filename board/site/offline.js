// The service worker, which keeps one whole version of the site. A newer one takes over once its tabs are closed.

const worker = /** @type {ServiceWorkerGlobalScope & {SITE: {version: string, files: string[]}}} */ (
  /** @type {unknown} */ (self)
);
importScripts("files.js");

// Other sites may share the origin.
const PREFIX = `neutron-board ${worker.registration.scope} `;
const CACHE = PREFIX + worker.SITE.version;

async function keep() {
  const cache = await caches.open(CACHE);
  await cache.addAll(worker.SITE.files.map((file) => new Request(file, { cache: "no-cache" })));
}

async function dropOthers() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all([...old.map((name) => caches.delete(name)), worker.clients.claim()]);
}

/** @param {Request} request */
async function answer(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  return (await caches.match(address, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keep()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOthers()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
