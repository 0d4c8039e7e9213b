// Workers and flags in Node.

import { Worker } from "node:worker_threads";

import { compile, file } from "./unpack.js";

/** @import { Platform } from "./channel.js" */

/** @type {Platform} */
export const platform = {
  compile,
  file,
  flag() {
    const handle = new Int32Array(new SharedArrayBuffer(4));
    return { handle, raise: () => Atomics.store(handle, 0, 1) };
  },
  async spawn(onNews, onError) {
    // The parent's own flags, such as --input-type, need not suit a worker.
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    // An idle engine lets the process end.
    let unfinished = 0;
    worker.on("message", (news) => {
      if (news.done && !--unfinished) worker.unref();
      onNews(news);
    });
    worker.on("error", (error) => onError(String(error)));
    return {
      post(order) {
        if (!unfinished++) worker.ref();
        worker.postMessage(order);
      },
      end: () => void worker.terminate(),
    };
  },
};
