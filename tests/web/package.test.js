// The npm package under Node.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { BIN } from "../browser/host.js";
import { installPackage } from "./project.js";

const { folder, run } = installPackage();
writeFileSync(join(folder, "entry.js"), 'export * from "neutron-engine";');
const { Board, Engine, variants } = await import(pathToFileURL(join(folder, "entry.js")));

const talk = (input) => run(join(folder, "node_modules/.bin/neutron-engine"), [], input);
const native = (input) => run(join(BIN, "neutron"), [], input);
const answers = (text) => text.match(/^(bestmove|readyok|response|Nodes)/gm).join(" ");
const [, EXAMPLE] = readFileSync(new URL("../../docs/javascript.md", import.meta.url), "utf8").match(
  /```js\n(.*?)```/s,
);
const OPEN_GAME = "setoption name Variant value neutron45\n";

test("it searches the same tree as the native program, in every variant", () => {
  const searches = variants().map((name) => `setoption name Variant value ${name}\ngo nodes 30000\ngo mate 3\n`);
  // Without a limit, the end of the input would stop it at any node.
  const solve = "setoption name Variant value neutron\nsolve nodes 100000\n";
  const input = `setoption name Use Tables value false\n${searches.join("")}${solve}`;
  const timeless = (text) => text.replace(/^info (nodes|string progress).*\n| (nps|time) \d+|"seconds":[\d.e-]+/gm, "");
  assert.equal(timeless(talk(input)), timeless(native(input)));
});

test("the lines that steer a search act as in the native program", () => {
  for (const [input, expected] of [
    ["go infinite\nquery fen\nisready\nstop\n", "readyok bestmove response"],
    ["go depth 99\ngo depth 99\nisready\nstop\ngo depth 1\nwait\nquit\n", "readyok bestmove bestmove bestmove"],
    ["go ponder movetime 1\nisready\nponderhit\nwait\nisready\n", "readyok bestmove readyok"],
    ["go infinite\nwait\ndebug stop\nisready\nstop\n", "readyok bestmove"],
    ["go infinite\ngo ponder depth 1\n", "bestmove bestmove"],
    ["go perft 4\ngo depth 99\nquit\nquery fen\n", "Nodes bestmove"],
  ]) {
    assert.deepEqual(
      [answers(talk(OPEN_GAME + input)), answers(native(OPEN_GAME + input))],
      [expected, expected],
      input,
    );
  }
});

test("a board plays, records and refuses", () => {
  const board = new Board("bobail");
  board.push("B1-E4");
  assert.deepEqual([board.turn, board.pieceAt("e4"), board.moves], ["black", "P", ["b1e4"]]);
  assert.equal(board.legalMoves().length, board.perft(1));
  assert.equal(Board.fromPgn(board.pgn()).fen(), board.fen());
  assert.throws(() => board.push("a1a2"), /not a legal move/);
  assert.throws(() => board.push(7), /must be a string/);
  assert.throws(() => board.perft(-1), /depth must be/);
  assert.throws(() => new Board("chess"), /unknown variant/);
  assert.equal(board.pop(), "b1e4");
});

test("an engine serves its calls in turn, and stops at a signal", async () => {
  const [engine, stop] = [new Engine({ hash: 8 }), new AbortController()];
  const tiny = new Board("tiny", null, '[tiny]\nstart = "ppp/3/1*1/3/PPP w p"');
  const [endless, proved, defined, drawn] = await Promise.all([
    engine.search(new Board("neutron45"), {
      signal: stop.signal,
      onProgress: ({ depth }) => depth > 5 && stop.abort(),
    }),
    engine.search(new Board("neutron7"), { depth: 1 }),
    engine.search(tiny, { depth: 2, multipv: 2 }),
    engine.solve(new Board("neutreeko")),
  ]);
  assert.ok(endless.depth > 5 && proved.score.mate > 0 && drawn.draw);
  assert.ok(tiny.legalMoves().includes(defined.bestmove) && defined.lines.length === 2);
  await assert.rejects(engine.search(tiny, { depth: "1\nquit" }), /depth: invalid type/);
  await assert.rejects(engine.search(new Board("bobail"), { multipv: 0 }), /multipv/);
  assert.ok((await engine.solve(new Board("neutreeko"))).draw);
  await assert.rejects(engine.configure({ skillLevel: 99 }), /from 0 to 20/);
  const unfinished = engine.search(new Board("neutron45"), { depth: 99 });
  engine.close();
  await assert.rejects(unfinished, /closed/);
});

test("the manual's example runs as written, and `require` works too", () => {
  writeFileSync(join(folder, "example.js"), EXAMPLE);
  assert.match(run(process.execPath, ["example.js"]), /White wins (within|in at most)/);
  const script = `const { Board, Engine } = require("neutron-engine");
    new Engine().search(new Board("neutron7"), { depth: 1 }).then(({ score }) => console.log(score.mate > 0));`;
  writeFileSync(join(folder, "old.cjs"), script);
  assert.equal(run(process.execPath, ["old.cjs"]), "true\n");
});

// TypeScript refuses an object literal that lacks a field of its type, and one that has a field too many.
test("the types are those of real requests and results", async () => {
  const engine = new Engine();
  const literals = [];
  const is = (type, value) => literals.push(`(${JSON.stringify(value)}) satisfies ${type};`);
  const ask = async (name, board, request, isComplete) => {
    if (isComplete) is(`Required<Api.Jobs["${name}"]["request"]>`, request);
    const onProgress = (progress) => is(`Api.Jobs["${name}"]["progress"]`, progress);
    const result = await engine[name](board, { ...request, onProgress });
    is(`Api.Jobs["${name}"]["result"]`, result);
    return result;
  };

  const limits = { movetime: 1e7, nodes: 1000 };
  const clock = { clock: 1e8, increment: 1, movestogo: 1 };
  const choice = { depth: 2, mate: 2, infinite: false, searchmoves: ["b1b6", "c1c6"], multipv: 2 };
  await ask("search", new Board("neutron7"), { ...limits, ...clock, ...choice }, true);
  await ask("search", new Board("neutron45"), { depth: 2 });
  const open = await ask("solve", new Board("neutron45"), { ...limits, winner: "white", every_turn: false }, true);
  const each = await ask("solve", new Board(), { every_turn: true });
  const late = await ask("solve", new Board("neutron", "ppppp/5/2*2/5/PPPPP w p 250"), { nodes: 1 });
  const blunders = Board.fromPgn('[FEN "2p2/5/2*2/5/2P2 w n 1"]\n1. c3a3,c1a1 a3e3,c5a5 2. e3e1');
  const { turns } = await ask("review", blunders, { ...limits, depth: 3, result: "*", opening: 0 }, true);
  const kind = { minturns: 3, maxturns: 9, theme: "two_lanes", difficulty: "easy" };
  await ask("puzzles", new Board(), { count: 1, from_game: false, games: 0, seed: 1, ...kind }, true);
  const { puzzles } = await ask("puzzles", new Board(), { count: 30, games: 0 });
  const fair = await ask("assess", new Board("neutron45"), { movetime: 1, games: 2, nodes: 50, seed: 1 }, true);
  const drawn = await ask("assess", new Board("tiny", null, '[tiny]\nstart = "1p1/3/1*1/3/1P1 w p"'), {});
  assert.ok(fair.estimate && drawn.draw && drawn.first_turns);
  assert.ok(open.progress && each.every_turn.length && late.turns_until_draw && turns[0].drawing && puzzles.length);

  // The engine lists the words that it knows when it is given another.
  for (const [field, type] of Object.entries({ theme: "Theme", difficulty: "Difficulty" })) {
    const { message } = await engine.puzzles(new Board(), { [field]: "?" }).catch((error) => error);
    is(`Record<Api.${type}, 0>`, Object.fromEntries(message.match(/(?<=`)\w+(?=`)/g).map((word) => [word, 0])));
  }
  const options = { hash: 1, skillLevel: 1, seed: 1, useTables: false };
  await engine.configure(options);
  is("Required<Api.Options>", options);
  engine.close();

  const mistakes = ["engine.search(board, { depht: 1 })", "(await engine.review(board)).players.white.blunders"];
  const lines = [EXAMPLE, 'import type * as Api from "neutron-engine";', ...literals];
  lines.push(...mistakes.map((mistake) => `// @ts-expect-error\n${mistake};`));
  writeFileSync(join(folder, "typed.ts"), lines.join("\n"));
  const tsc = join(import.meta.dirname, "../browser/node_modules/typescript/bin/tsc");
  run(process.execPath, [tsc, ..."--strict --noEmit --module nodenext --target esnext typed.ts".split(" ")]);
});
