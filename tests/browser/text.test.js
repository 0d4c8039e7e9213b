// The text that the page cleans. This needs no browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cleanFen } from "../../board/page/notation.js";

test("a FEN becomes one line", () => {
  assert.equal(cleanFen("\uFEFF ppppp/5/2*2/5/PPPPP\r\nw\u2028p\t1\n"), "ppppp/5/2*2/5/PPPPP w p 1");
  assert.throws(() => cleanFen("ppppp/5/2*2/5/PPPPP w p 1 moves b1b4"), /holds no moves/);
});
