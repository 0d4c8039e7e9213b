// Reading games and turns as people save and type them. These modules need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cleanFen, takeTurn } from "../../src/bin/neutron-board/assets/notation.js";
import { readPgn, writePgn } from "../../src/bin/neutron-board/assets/pgn.js";

const STEPS = ["b1b4", "c3d2", "b5a4", "d2a2", "d1d4"];

test("every spelling of a game gives the same steps", () => {
  for (const text of [
    "b1b4 c3d2,b5a4 d2a2,d1d4",
    "1) b1 - b4; c3d2, b5a4\n2) White: d2a2,d1d4",
    "1.b1b4 1...c3d2, b5a4 2.d2a2 , d1d4 1-0",
    "\uFEFFGame 2 (Ann v Bo), round A1\r\n\r\n1. b1b4\tc3d2,b5a4\r\n2. d2a2,d1d4\r\n",
    '[Event "a ] { \\" ("]\n\n1. b1b4 {+0.3/9 (good)} c3d2,b5a4 $2 (1... c3a3,a5a4 (c3e3)) ; why\n2. d2a2,d1d4 *',
  ]) {
    const steps = readPgn(text).steps.map((step) => step.replace("-", ""));
    assert.deepEqual(steps, STEPS, text);
  }
});

test("a bare FEN above the moves is the start, not a title", () => {
  const { tags, steps } = readPgn("Puzzle\nppppp/5/2*2/5/PPPPP b p 1\nb5b2");
  assert.deepEqual([tags.get("fen"), steps], ["ppppp/5/2*2/5/PPPPP b p 1", ["b5b2"]]);
});

test("only the first of several games is read", () => {
  const { tags, steps, more } = readPgn('[Round "1"]\nb1b4\n[Round "2"]\nd1d4');
  assert.deepEqual([tags.get("round"), steps, more], ["1", ["b1b4"], true]);
});

test("text that would hide turns is refused", () => {
  assert.throws(() => readPgn("b1b4 { c3d2,b5a4"), /comment is not closed/);
  assert.throws(() => readPgn("b1b4 ( c3d2,b5a4"), /variation is not closed/);
  assert.throws(() => readPgn(" ".repeat(2 << 20)), /over 1 MiB/);
  assert.throws(() => cleanFen("ppppp/5/2*2/5/PPPPP w p 1 moves b1b4"), /holds no moves/);
});

test("a FEN becomes one line", () => {
  assert.equal(cleanFen("\uFEFF ppppp/5/2*2/5/PPPPP\r\nw\u2028p\t1\n"), "ppppp/5/2*2/5/PPPPP w p 1");
});

test("tags are escaped and lines are short", () => {
  const text = writePgn({ White: 'A "B" \\', Result: "*" }, Array(40).fill("c3d2,b5a4"), 1);
  assert.equal(readPgn(text).tags.get("white"), 'A "B" \\');
  assert.equal(readPgn(text).steps.length, 80);
  assert.ok(text.split("\n").every((line) => line.length < 80));
});

test("a typed turn is matched to a legal one", () => {
  const legal = ["c3a3,c1c4", "c3a3,b1b4", "c3c5"];
  assert.equal(takeTurn(["C3-A3", "C1–C4"], legal), "c3a3,c1c4");
  assert.equal(takeTurn(["a3", "b1b4"], legal), "c3a3,b1b4");
  assert.equal(takeTurn(["c5"], legal), "c3c5");
  assert.equal(takeTurn(["a7-a8=R+"], ["a7a8r", "a7a8n"]), "a7a8r");
  assert.throws(() => takeTurn(["c3a3"], legal), /not a whole turn; try c3a3,c1c4 or c3a3,b1b4$/);
  assert.throws(() => takeTurn(["a4"], ["a1a4", "d1a4"]), /ambiguous/);
});
