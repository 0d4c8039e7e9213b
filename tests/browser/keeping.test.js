// What the browser keeps, and whom a record names.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { AFTER_B1B4, START, useRig } from "./harness.js";

const rig = useRig();

/** A tab's session, exactly as the page that brought in each format stores it. Later pages must go on reading it. */
const [FIRST_FORMAT, SECOND_FORMAT] = ["first", "second"].map((release) =>
  readFileSync(new URL(`../data/released/${release}/board.json`, import.meta.url), "utf8"),
);

/** Leaves the tab with one stored item, for the next page to find. */
const storeOnly = ({ page }, key, value) =>
  page.evaluate(([key, value]) => (sessionStorage.clear(), sessionStorage.setItem(key, value)), [key, value]);

async function openRecent(tab, text) {
  await tab.page.click("#games");
  await tab.page.locator(".choice", { hasText: text }).click();
}

test("games outlast new games, a reload and their tab", () =>
  rig.withTab({ pgn: `[White "Al"]\n1. b1b4 {Mine.} (1. a1a4)` }, async (first) => {
    await first.page.click("#new-game");
    await first.page.click("#new-game");
    await first.choose("neutron7");
    await first.click("b1b6");
    await first.shows("b1b6");
    const tab = await first.open(rig.url);
    await first.page.close();
    await tab.reload();
    await tab.page.click("#games");
    await tab.sees("#choices", /^Casual game\s+Neutron 7×7 · 1 turn[^]*Al – \?\s+Neutron · 1 turn/);
    assert.equal(await tab.page.locator(".choice").count(), 2);
    await tab.page.locator(".choice").last().click();
    await tab.hasMoves("1. b1b4 {Mine.} (1. a1a4) *");
    await tab.page.click("#new-game");
    await tab.push("Back to the last game");
    await tab.sees("#fen", AFTER_B1B4);
  }));

test("a game is removed from the list, and can be put back", () =>
  rig.withTab({ pgn: "1. b1b4" }, async (tab) => {
    const listed = async () => {
      await tab.press("Escape");
      await tab.page.click("#games");
      return tab.page.locator(".choice").count();
    };
    await tab.page.click("#new-game");
    await tab.sees("#fen", START);
    assert.equal(await listed(), 1);
    await tab.push("Remove");
    await tab.push("Put back");
    assert.equal(await listed(), 1);
    await tab.push("Remove");
    assert.equal(await listed(), 0);
  }));

test("two tabs that change one game both keep their work", () =>
  rig.withTab({ pgn: "1. b1b4" }, async (first) => {
    const second = await first.open(rig.url);
    await openRecent(second, "1 turn");
    await second.sees("#fen", AFTER_B1B4);
    await second.submit("typed", "c3d4,d5a2 d4b2,e1e4");
    await second.shows("d4b2,e1e4");
    await first.page.bringToFront();
    await first.reload();
    await first.click("c3d2,b5a4");
    await first.shows("c3d2,b5a4");
    await openRecent(first, "3 turns");
    await first.hasMoves("1. b1b4 c3d4,d5a2 2. d4b2,e1e4 *");
    await openRecent(first, "2 turns");
    await first.hasMoves("1. b1b4 c3d2,b5a4 *");
  }));

test("a game in the first stored format opens whole, and a link does not cost it", () =>
  rig.withTab({}, async (tab) => {
    const tree = "1. b1b4 (1. a1a4) 1... c3d4,d5a2 (1... c3d2,b5a4) 2. d4b2,e1e4 *";
    await storeOnly(tab, "neutron-board/1", FIRST_FORMAT);
    await tab.reload();
    await tab.hasMoves(tree);
    await tab.shows("c3d2,b5a4");
    await tab.sees("#pgn", /Event "Club night"[^]*White "Al"/);
    await tab.sees("#bottom-player .who", "Bo");
    await tab.sees("#level-value", "9 of 20");

    await tab.page.evaluate(() => localStorage.clear());
    await storeOnly(tab, "neutron-board/1", FIRST_FORMAT);
    await tab.page.goto(`${rig.url}?moves=e1e4`);
    await tab.hasMoves("1. e1e4 *");
    await openRecent(tab, "Al – Bo");
    await tab.hasMoves(tree);
  }));

test("a game in the second stored format opens whole, with its review and what was deleted", () =>
  rig.withTab({}, async (tab) => {
    const tree = (restored) =>
      `{Round two.} 5... e2a2,e1e4 $4 ({Or} 5... e2d1) ${restored}6. a2e2,a1b2 $1 {Mine.} 6... e2e3,b4a5 7. e3e1 1-0`;
    await storeOnly(tab, "neutron-board/2", SECOND_FORMAT);
    await tab.reload();
    await tab.hasMoves(tree(""));
    await tab.shows("e2d1");
    await tab.sees("#pgn", /Event "Club night"[^]*White "Al"[^]*FEN "3pp\/1p1P1/);
    await tab.sees("#moves", /Throws away the win\. Find the better turn/);
    await tab.sees("#review-note", /^It turned at 5…\se2a2,e1e4\?\?$/);
    await tab.sees("#bottom-player .who", "Bo");
    await tab.sees("#level-value", "9 of 20");
    await tab.sees("#grade", "medium");
    await tab.page.click("#restore");
    await tab.hasMoves(tree("(5... e2e4,e1e3) "));
  }));

test("a damaged session and a full storage are reported, and the board works on", () =>
  rig.withTab({}, async (tab) => {
    await storeOnly(tab, "neutron-board/2", '{"id":');
    await tab.reload();
    await tab.sees("#notice-text", /^This tab’s game could not be restored/);
    await tab.page.evaluate(() => {
      for (let size = 1 << 23; size >= 1; size /= 2) {
        try {
          localStorage.setItem(`filler ${size}`, "x".repeat(size));
        } catch {
          // The next is half as long.
        }
      }
    });
    await tab.click("b1b4");
    await tab.sees("#notice-text", /storage is full/);
    await tab.hasMoves("1. b1b4 *");
  }));

test("a record names those who made its turns, whatever the settings are now", () =>
  rig.withTab({ variant: "neutron45" }, async (tab) => {
    await tab.page.selectOption("#time", "100");
    await tab.page.fill("#level", "3");
    await tab.page.check("#mode-black");
    await tab.sees("#status-heading", "Black to move");
    await tab.page.fill("#level", "17");
    await tab.page.check("#mode-both");
    await tab.reload();
    await tab.sees("#pgn", /\[White "Neutron [^"]*, level 3"\]\n\[Black "\?"\]/);

    await tab.page.click("#new-game");
    await tab.submit("typed", "b1b6 d4g4,d7f6");
    await tab.shows("d4g4,d7f6");
    await tab.page.check("#mode-black");
    await tab.sees("#pgn", /\[White "Human \/ Neutron [^"]*, level 17"\]\n\[Black "\?"\]/);

    await tab.loadPgn(`[White "Al"]\n[Black "Bo"]\n[Date "2001.02.03"]\n[Variant "neutron"]\n1. b1b4 c3d4,d5a2`);
    await tab.page.check("#mode-white");
    assert.match(await tab.saved(), /Date "2001.02.03"[^]*\[White "Al"\]\n\[Black "Bo"\]/);
  }));
