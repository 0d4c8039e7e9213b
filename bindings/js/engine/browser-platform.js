// Workers and flags in a browser.
//
// Shared memory needs headers that most static hosts do not send. So a flag is a blob's address, which is raised by
// revoking it: the worker can ask for it in the middle of a search, and no network is involved.

/** @import { Platform } from "./channel.js" */

/** @type {Platform["flag"]} */
export function flag() {
  const handle = URL.createObjectURL(new Blob());
  return { handle, raise: () => URL.revokeObjectURL(handle) };
}

/** A worker from the file beside this one, which must be of the page's own origin. Bundlers know this very form. */
export const workerFromFile = () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

/**
 * @param {() => Worker} make
 * @returns {Platform["spawn"]}
 */
export const spawning = (make) => (onNews, onError) =>
  new Promise((resolve, reject) => {
    const worker = make();
    worker.onerror = () => reject(new Error("the page cannot start a worker"));
    // Its first message says that it has loaded.
    worker.onmessage = () => {
      worker.onmessage = ({ data }) => onNews(data);
      worker.onerror = ({ message }) => onError(message);
      resolve({ post: (order) => worker.postMessage(order), end: () => worker.terminate() });
    };
  });
