// The analysis panel.

import assert from "node:assert/strict";
import { test } from "node:test";

import { NEEDS_SERVER, useRig } from "./harness.js";

const rig = useRig({ tables: true });

test("analysis shows lines, both arrows and the bar; a line can be played", () =>
  rig.withTab({ fen: "p2pp/5/2*2/5/PPPPP b n 3" }, async (tab) => {
    await tab.page.check("#analyse");
    await tab.sees("#summary", "Black wins in 1 turn");
    assert.equal(await tab.page.getAttribute("#bar", "aria-valuenow"), "0.00");
    await tab.sees(".line:first-child b", "c3c5");
    await tab.page.click(".line:first-child");
    await tab.sees("#status-heading", "Black wins");

    await tab.choose("neutron45");
    await tab.click("b1b6");
    await tab.sees(".line:nth-child(3) b", /^d4\w\w,\w{4}$/);
    await tab.page.waitForSelector(".arrow.step-1 + .arrow.step-2");
  }));

test("with a table, every turn is marked won, drawn or lost", NEEDS_SERVER, () =>
  rig.withTab({ fen: "5/2p2/2*2/5/P1P1p w n 1" }, async (tab) => {
    await tab.page.check("#analyse");
    await tab.sees("#summary", "White wins in 15 turns");
    await tab.sees("#lines", /^(?:(?:Win in \d+|Draw|Loss in \d+)\s\S+\s*){38}$/);
    await tab.sees(".line:first-child .exact-value", "Win in 15");
    // Sliding the neutron to Black's home rank loses on the spot.
    await tab.sees("#exact-values [data-at=a5]", "L1");
    assert.equal(
      await tab.page.locator("#exact-values .exact-value").count(),
      await tab.page.locator(".target").count(),
    );
    await tab.square((await tab.page.innerText(".line:first-child b")).slice(2, 4)).click();
    await tab.sees("#status-detail", /Step 2 of 2/);
    await tab.sees("#exact-values", /W15/);
  }),
);

test("Neutreeko is played without a neutron", () =>
  rig.withTab({ variant: "neutreeko" }, async (tab) => {
    await tab.sees("#status p", /Black to move\s+Move a piece/);
    await tab.loadFen("pp2p/5/5/5/PP2P w p 9");
    await tab.click("e1c1");
    await tab.sees("#status p", /White wins\s+White has three in a row/);
  }));

test("after a repetition, turns that had to be searched are not listed as exact", NEEDS_SERVER, () =>
  rig.withTab({ fen: "5/2p2/2*2/5/P1P1p w n 1" }, async (tab) => {
    await tab.submit("typed", "c3c2,a1b1 c2e4,e1d1 e4c2,b1b5 c2c3,d1e1 c3c2,b5b1");
    await tab.shows("c3c2,b5b1");
    await tab.page.check("#analyse");
    await tab.sees("#detail", /^Exact/);
    await tab.sees("#lines", /^(?:(?:Win in \d+|Draw|Loss in \d+)\s\S+\s*){3}$/);
    await tab.press("ArrowUp");
    await tab.sees("#lines", /^(?:(?:Win in \d+|Draw|Loss in \d+)\s\S+\s*){38}$/);
  }),
);
