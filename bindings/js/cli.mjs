#!/usr/bin/env node
// The protocol on standard input and output.

import { createInterface } from "node:readline";

import { Channel } from "./engine/channel.js";
import { platform } from "./engine/node-platform.js";
import { fileNames } from "./engine/unpack.js";

const channel = new Channel(
  platform,
  (line) => process.stdout.write(`${line}\n`),
  (fault) => {
    if (fault) console.error(`error: ${fault}`);
    process.exitCode = fault ? 1 : 0;
    process.stdin.destroy();
  },
);
// Any line may choose any game.
await channel.started;
await Promise.all(fileNames.map((name) => channel.provide(name)));

const input = createInterface({ input: process.stdin, crlfDelay: Infinity });
input.on("line", (line) => channel.send(line)).on("close", () => channel.finish());
// A reader that has seen enough is no failure.
process.stdout.on("error", () => process.exit());
