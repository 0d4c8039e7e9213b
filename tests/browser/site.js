// Serves a folder of plain files under a sub-path, as a static host does.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

const PREFIX = "/some/folder/";
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
};

/**
 * A test may change its `folder` and `headers`, and read in `sent` the size of each file that it has served. As most
 * hosts do, it compresses text.
 * @param {string} folder
 */
export async function serveSite(folder) {
  const site = { folder, headers: {}, sent: new Map() };
  const server = createServer({ maxHeaderSize: 64 << 10 }, async (request, response) => {
    const { pathname } = new URL(request.url, "http://site");
    const name = pathname.slice(PREFIX.length) || "index.html";
    const body = pathname.startsWith(PREFIX) && (await readFile(join(site.folder, name)).catch(() => null));
    const type = body ? (TYPES[extname(name)] ?? "application/octet-stream") : "text/plain";
    const isPacked = body && extname(name) in TYPES && body.length < 1e5;
    const bytes = isPacked ? gzipSync(body) : body;
    if (bytes) site.sent.set(name, bytes.length);
    const encoding = isPacked ? { "content-encoding": "gzip" } : {};
    response.writeHead(body ? 200 : 404, { "content-type": type, ...encoding, ...site.headers });
    response.end(bytes || "Not found");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(site, {
    url: `http://127.0.0.1:${server.address().port}${PREFIX}`,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  });
}
