// The page's model under Node: the real engine for the rules, and a storage in memory.

import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

import { Connection } from "../../../bindings/js/engine/connection.js";
import { RulesClient } from "../../../bindings/js/engine/rules-client.js";
import { fromRecord, toRecord } from "../../../board/page/model/record.js";
import { BIN } from "../host.js";

/** A transport to the native program. */
export function openProgram(onLine, onEnd) {
  const child = spawn(join(BIN, "neutron"), { stdio: ["pipe", "pipe", "inherit"] });
  const send = (line) => child.stdin.write(`${line}\n`);
  createInterface(child.stdout).on("line", onLine);
  child.on("exit", () => onEnd("the engine crashed"));
  child.stdin.on("error", () => {});
  send("ugi\nisready");
  return { canStop: true, send, close: () => child.kill("SIGKILL") };
}

export const rules = new RulesClient(new Connection(openProgram));
after(() => rules.connection.close());

/** The game of a text, shown at its end. */
export async function load(text, variant = "neutron") {
  const { games } = await rules.readGames({ variant, definition: null }, text);
  if (games[0].error) throw new Error(games[0].error);
  return fromRecord(rules, games[0]);
}

export async function pgnOf(game) {
  await game.describe(game.root.end);
  return rules.writePgn(toRecord(game));
}

/** The PGN's turns, on one line. */
export const movesOf = async (game) =>
  (await pgnOf(game))
    .replace(/^\[.*\n/gm, "")
    .replace(/\s+/g, " ")
    .trim();

/** Shows the position after some turns from the start. */
export const goTo = (game, ...turns) => game.show(game.root.after(turns));

/** As in a browser, its items are its enumerable properties. */
export class MemoryStorage {
  #isFull = false;

  fill(isFull) {
    this.#isFull = isFull;
  }

  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, value) {
    if (this.#isFull) throw new Error("QuotaExceededError");
    this[key] = value;
  }

  removeItem(key) {
    delete this[key];
  }
}
