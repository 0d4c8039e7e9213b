// The service worker, which keeps one whole version of the site for when the host cannot be reached.
//
// The page itself always comes from the host if that answers. So a new version shows at the next visit, and another
// site that is served from this address is never hidden. Every other file is in a folder named after its version, so
// two versions never mix. A new worker waits for the old one's tabs to close, since they may need its files.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// scripts/web.sh fills these in.
const VERSION = "@VERSION@";
const FILES = "@FILES@".split(" ");

const { scope } = worker.registration;
// Other sites may share the origin.
const PREFIX = `neutron-board ${scope} `;
const CACHE = PREFIX + VERSION;

/** The version of the site that a page belongs to, if any. @param {Response} page */
const versionOf = async (page) => (await page.clone().text()).match(/name="neutron-board" content="(.*?)"/)?.[1];

async function keep() {
  const page = await fetch(scope, { cache: "no-cache" });
  if ((await versionOf(page)) !== VERSION) throw new Error("the site has changed meanwhile");
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES);
  await cache.put(scope, page);
}

/** @param {string} [spared] */
async function dropCaches(spared) {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== spared);
  await Promise.all(names.map((name) => caches.delete(name)));
}

/** @param {string} address */
const kept = (address) => caches.match(address, { cacheName: CACHE, ignoreVary: true });

/** @param {Request} request */
async function page(request) {
  const response = await fetch(request.url, { cache: "no-cache", redirect: "manual" }).catch(() => Response.error());
  if (response.type === "error" || response.status >= 500) return (await kept(scope)) ?? response;
  const isGone = response.ok ? !(await versionOf(response)) : response.status === 404;
  if (isGone) await Promise.all([worker.registration.unregister(), dropCaches()]);
  return response;
}

worker.addEventListener("install", (event) => event.waitUntil(keep()));
worker.addEventListener("activate", (event) =>
  event.waitUntil(Promise.all([dropCaches(CACHE), worker.clients.claim()])),
);
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const address = request.url.replace(/[?#].*/, "");
  if (request.method !== "GET") return;
  if (request.mode === "navigate" && [scope, `${scope}index.html`].includes(address)) event.respondWith(page(request));
  else if (address.startsWith(`${scope}${VERSION}/`))
    event.respondWith(kept(address).then((file) => file ?? fetch(request)));
});
