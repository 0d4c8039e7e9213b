// Workers and flags in Node.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";

/** @import { Platform } from "./channel.js" */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** @type {Platform} */
export const platform = {
  flag() {
    const handle = new Int32Array(new SharedArrayBuffer(4));
    return { handle, raise: () => Atomics.store(handle, 0, 1) };
  },
  compile: () => (compiled ??= readFile(new URL("./neutron_bg.wasm", import.meta.url)).then(WebAssembly.compile)),
  spawn(onMessage, onError) {
    // The parent's own flags, such as --input-type, need not suit a worker.
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    // An idle engine lets the process end.
    let unfinished = 0;
    worker.on("message", (news) => {
      if (news.done && !--unfinished) worker.unref();
      onMessage(news);
    });
    worker.on("error", (error) => onError(String(error)));
    return {
      post(message) {
        if (!unfinished++) worker.ref();
        worker.postMessage(message);
      },
      end: () => void worker.terminate(),
    };
  },
};
