// The package carries its WebAssembly and its data as modules, which every bundler and `require` can follow without
// any setting. Importing this makes `Board` ready at once, with no top-level `await`.

import files from "./embedded/files.js";
import wasm from "./embedded/wasm.js";
import { initSync } from "./neutron.js";

/** @param {string} base64 */
export function decode(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
}

const module = new WebAssembly.Module(decode(wasm));
initSync({ module });

export const compile = async () => module;

export const fileNames = Object.keys(files);

/** @param {string} name */
export const file = async (name) => decode((await files[/** @type {keyof typeof files} */ (name)]()).default);
