// Setting up a position.

import assert from "node:assert/strict";
import { test } from "node:test";

import { AFTER_B1B4, useRig } from "./harness.js";

const rig = useRig();
const tool = (tab, name) => tab.page.locator("#palette").getByLabel(name, { exact: true });

test("pieces are dragged on, off and about, the fault shows at once, and the game is kept", () =>
  rig.withTab({ pgn: "1. b1b4" }, async (tab) => {
    await tab.page.click("#edit");
    await tool(tab, "White pawn").dragTo(tab.square("a2"));
    await tab.sees("#editor-legality", "White has too many pawns: 6, and this variant has 5");
    await tab.page.click("#editor-done", { force: true });
    await tab.square("a1").dragTo(tab.page.locator("h1"));
    await tab.sees("#editor-legality", "A legal position");
    await tab.square("c3").dragTo(tab.square("b1"));
    await tab.sees("#editor-legality", /^Legal, but the game is won by White already/);
    await tool(tab, "Neutron").click();
    await tab.square("d3").click();
    await tool(tab, "Remove pieces").click();
    await tab.square("e5").click();
    await tab.page.check("#side-white");
    await tab.page.check("#phase-piece");
    await tab.sees("#editor-legality", "A legal position");
    await tab.page.click("#editor-done");
    await tab.sees("#pgn", /FEN "pppp1.1P3.3\*1.P4.2PPP w p 1"/);
    await tab.sees("#status p", /White to move\s+Move a piece/);
    await tab.push("Back to the last game");
    await tab.sees("#fen", AFTER_B1B4);
  }));

test("each variant has its own pieces and fields, and Cancel changes nothing", () =>
  rig.withTab({ variant: "neutron45" }, async (tab) => {
    await tab.page.click("#edit");
    await tab.page.click("#editor-clear");
    await tab.sees("#editor-legality", "There is no neutron");
    await tool(tab, "Black hopper").dragTo(tab.square("b7"));
    await tab.sees("#fen", "xh4x/7/7/7/7/7/x5x w p 1");

    await tab.choose("neutralking");
    await tool(tab, "White rook").dragTo(tab.square("h1"));
    await tab.sees("#editor-legality", /^White has too many men/);
    await tab.square("a1").dragTo(tab.square("h1"));
    await tab.sees("#editor-legality", /^The king is attacked by White/);
    assert.ok(await tab.page.isHidden("#phases"));
    await tab.page.check("#side-black");
    await tab.sees("#editor-legality", "A legal position");
    await tab.page.click("#editor-cancel");
    await tab.sees("#fen", "rbnp4/rbnp4/pppp4/7k/8/PPPP4/RBNP4/RBNP4 w - - 0 1");
  }));

test("a position being set up outlasts a reload, a new game and a puzzle, and is played as chosen", () =>
  rig.withTab({}, async (tab) => {
    const fen = "1pppp/5/p1*2/5/PPPPP w p 1";
    await tab.page.click("#edit");
    await tab.square("a5").dragTo(tab.square("a3"));
    await tab.sees("#fen", fen);
    await tab.reload();
    await tab.sees("#fen", fen);
    for (const buttons of [["#new-game"], ["#edit"], ["#edit", "#puzzle"]]) {
      for (const button of buttons) await tab.page.click(button);
      await tab.page.waitForSelector(buttons.includes("#puzzle") ? "#exercise" : "body:not(.editing)");
      await tab.page.click("#edit");
      await tab.sees("#fen", fen);
    }
    await tab.page.check("#mode-black");
    await tab.sees("#editor-legality", "A legal position");
    await tab.page.click("#editor-done");
    await tab.sees("#pgn", /White "Neutron[^]*FEN "1pppp/);
  }));
