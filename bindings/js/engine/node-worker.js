// The worker in Node.

import { parentPort } from "node:worker_threads";

import { serve } from "./serve.js";

const isRaised = (/** @type {Int32Array} */ flag) => Atomics.load(flag, 0) === 1;
const hear = serve((news) => parentPort?.postMessage(news), isRaised);
parentPort?.on("message", hear);
