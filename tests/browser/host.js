// What serves the page: `neutron-board`, or with BOARD_SITE the static site in that folder.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { serveSite } from "./site.js";

export const PATIENCE = Number(process.env.BOARD_PATIENCE ?? 120_000);
const ROOT = resolve(import.meta.dirname, "../..");
/** The folder that holds `neutron` and `neutron-board`. */
export const BIN = resolve(
  process.env.NEUTRON_BIN ?? join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug"),
);
const SITE = process.env.BOARD_SITE;
// No engine may find the tables or the networks of whoever runs the tests.
process.env.XDG_DATA_HOME = mkdtempSync(join(tmpdir(), "neutron-data-"));
process.on("exit", () => rmSync(process.env.XDG_DATA_HOME, { recursive: true, force: true }));

/** The options of a test that needs `neutron-board`: its processes, its sockets, its tables or its variants file. */
export const NEEDS_SERVER = { skip: SITE ? "needs neutron-board" : false };

/**
 * @param {{tables?: boolean}} options whether the server has Neutron's table for two pawns a side
 * @returns {Promise<{url: string, stop: () => unknown}>}
 */
export const startHost = (options) => (SITE ? serveSite(SITE) : new Server(options).start());

class Server {
  #folder = mkdtempSync(join(tmpdir(), "neutron-board-"));
  #child;
  variantsFile = join(this.#folder, "variants.toml");
  liveFile = join(this.#folder, "live.json");

  constructor({ tables }) {
    if (tables) execFileSync(join(BIN, "neutron"), ["tables", "build", "--pawns", "2", "--path", this.#folder]);
    copyFileSync(join(ROOT, "tests/data/variants.toml"), this.variantsFile);
    // The real engine, after noting its process number.
    writeFileSync(join(this.#folder, "engine"), '#!/bin/sh\necho $$ >>"$PIDS"\nexec "$ENGINE"\n', { mode: 0o755 });
  }

  /** After `interrupt`, it starts again on the same port. */
  async start() {
    const args = ["--no-open", "--port", this.url ? new URL(this.url).port : "0"];
    args.push("--engine", join(this.#folder, "engine"), "--option", `Table Path=${this.#folder}`);
    args.push("--variant-path", this.variantsFile, "--watch", this.liveFile);
    this.#child = spawn(join(BIN, "neutron-board"), args, {
      stdio: ["ignore", "pipe", "inherit"],
      env: { ...process.env, PIDS: join(this.#folder, "pids"), ENGINE: join(BIN, "neutron") },
    });
    const [address] = await once(createInterface(this.#child.stdout), "line", {
      signal: AbortSignal.timeout(PATIENCE),
    });
    this.url = new URL("/", address).href;
    return this;
  }

  async interrupt() {
    if (this.#child.kill()) await once(this.#child, "exit");
  }

  async stop() {
    await this.interrupt();
    rmSync(this.#folder, { recursive: true });
  }

  /** The numbers of the engine processes that are running, oldest first. */
  engines() {
    const alive = (pid) => {
      try {
        return process.kill(pid, 0);
      } catch {
        return false;
      }
    };
    return readFileSync(join(this.#folder, "pids"), "utf8").trim().split("\n").map(Number).filter(alive);
  }
}
