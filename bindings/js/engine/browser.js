// The package's entry for browsers and bundlers.

import { flag, spawning, workerFromFile } from "./browser-platform.js";
import worker from "./embedded/worker.js";
import { engineOn } from "./engine.js";
import { compile, decode, file } from "./unpack.js";

// A blob serves wherever this module is loaded from, and whatever a bundler has done to it. Only a content security
// policy refuses it, and the file serves then.
const address = URL.createObjectURL(new Blob([decode(worker)], { type: "text/javascript" }));
const [fromBlob, fromFile] = [() => new Worker(address, { type: "module" }), workerFromFile].map(spawning);

export { Board, variants } from "./neutron.js";
export const Engine = engineOn({
  flag,
  compile,
  file,
  spawn: (onNews, onError) => fromBlob(onNews, onError).catch(() => fromFile(onNews, onError)),
});
