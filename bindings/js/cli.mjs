#!/usr/bin/env node
// The protocol on standard input and output.

import { createInterface } from "node:readline";

import { Channel } from "./engine/channel.js";
import { platform } from "./engine/node-platform.js";

const input = createInterface({ input: process.stdin, crlfDelay: Infinity });
const channel = new Channel(
  platform,
  (line) => process.stdout.write(`${line}\n`),
  (fault) => {
    if (fault) console.error(`error: ${fault}`);
    process.exitCode = fault ? 1 : 0;
    process.stdin.destroy();
  },
);
input.on("line", (line) => channel.send(line)).on("close", () => channel.finish());
// A reader that has seen enough is no failure.
process.stdout.on("error", () => process.exit());
