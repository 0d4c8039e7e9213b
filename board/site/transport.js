// The page's way to its engines when it is served as plain files: each is a Web Worker.

import { platform } from "./engine/browser-platform.js";
import { Channel } from "./engine/channel.js";

export const READS_TABLES = false;

// Browsers allow this only over HTTPS and on localhost. Elsewhere the page works, but not offline.
navigator.serviceWorker?.register("offline.js").catch(() => {});

/**
 * @param {string} _role
 * @param {(line: string) => void} onLine
 * @param {(reason: string) => void} onEnd
 */
export function connect(_role, onLine, onEnd) {
  const channel = new Channel(platform, onLine, (fault) => onEnd(fault ?? "the engine has quit"));
  channel.send("ugi");
  channel.send("isready");
  return channel;
}
