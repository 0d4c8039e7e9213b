// Workers and flags in a browser.
//
// Shared memory needs headers that most static hosts do not send. So a flag is a blob's address, which is raised by
// revoking it: the worker can ask for it in the middle of a search, and no network is involved.

/** @import { Platform } from "./channel.js" */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function load() {
  const response = await fetch(new URL("./neutron_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gives status ${response.status}`);
  // Compiling the stream would need the host to know the file's media type.
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @type {Platform} */
export const platform = {
  flag() {
    const handle = URL.createObjectURL(new Blob());
    return { handle, raise: () => URL.revokeObjectURL(handle) };
  },
  compile() {
    compiled ??= load();
    compiled.catch(() => (compiled = undefined));
    return compiled;
  },
  spawn(onMessage, onError) {
    const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => onMessage(data);
    worker.onerror = ({ message }) => onError(message ?? "the engine's worker cannot be loaded");
    return { post: (message) => worker.postMessage(message), end: () => worker.terminate() };
  },
};
