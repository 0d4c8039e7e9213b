// A user's project: the package as `npm pack` makes it from the site that BOARD_SITE names, installed in a new folder.

import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";

import { PATIENCE } from "../browser/host.js";

export function installPackage() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "neutron-package-")));
  after(() => rmSync(folder, { recursive: true, maxRetries: 5 }));

  /** The output of a program that is run in the project. */
  function run(program, args, input) {
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: folder,
      input,
      encoding: "utf8",
      timeout: 2 * PATIENCE,
    });
    if (status !== 0) throw new Error(`${program} has failed:\n${stdout}${stderr}`);
    return stdout;
  }

  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const archive = run("npm", ["pack", "--silent", resolve(process.env.BOARD_SITE)]).trim();
  run("npm", ["install", "--silent", "--offline", "--no-audit", `./${archive}`]);
  return { folder, run };
}
