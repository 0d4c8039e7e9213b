// What the browser keeps, as a person sees it. model/storage.test.js has the details.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { AFTER_B1B4, NEEDS_SERVER, START, eventually, useRig } from "./harness.js";

const rig = useRig();

const SECOND_FORMAT = readFileSync(new URL("../data/released/second/board.json", import.meta.url), "utf8");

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
    await first.isTold("The last game is kept under Games.");
    await first.choose("neutron7");
    await first.click("b1b6");
    await first.shows("b1b6");
    const tab = await first.open(rig.url);
    await first.page.close();
    await tab.reload();
    await tab.page.click("#games");
    await tab.sees(
      "#choices",
      /^Casual game\s+Neutron 7×7 · 1 turn\s+1\. b1b6[^]*Al – \?\s+Neutron · 1 turn\s+1\. b1b4/,
    );
    assert.equal(await tab.page.locator(".choice").count(), 2);
    await tab.page.locator(".choice").last().click();
    await tab.hasMoves("1. b1b4 {Mine.} (1. a1a4) *");
    await tab.page.click("#new-game");
    await tab.hasMoves("*");
    await tab.push("Back to the last game");
    await tab.sees("#fen", AFTER_B1B4);
  }));

test("a game is removed from the list, put back, exported and imported", () =>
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
    const buffer = Buffer.from(await tab.saved("text=Export all"));
    await tab.push("Remove");
    assert.equal(await listed(), 0);
    await tab.page.setInputFiles("#archive-file", { name: "games.json", mimeType: "application/json", buffer });
    await tab.sees("#chooser", /1 game imported[^]*1\. b1b4/);
  }));

test(
  "the server's copies bring games back to a cleared browser, and go with a removed game",
  NEEDS_SERVER,
  async () => {
    const folder = join(process.env.XDG_DATA_HOME, "neutron/board");
    const copiesOf = (event) =>
      readdirSync(folder)
        .map((name) => join(folder, name))
        .filter((file) => file.endsWith(".json") && readFileSync(file, "utf8").includes(event));
    const has = (event, count) =>
      eventually(
        // A file may go while it is being read.
        () =>
          Promise.resolve(event)
            .then(copiesOf)
            .then(
              ({ length }) => length === count,
              () => false,
            ),
        () => `${event} has not ${count} copies`,
      );
    await rig.withTab({ pgn: '[Event "Copy, removed"] 1. a1a4' }, async (tab) => {
      await has("Copy, removed", 1);
      await tab.loadPgn('[Event "Copy, first"] 1. b1b4');
      await tab.page.click("#games");
      await tab.push("Remove");
      await has("Copy, removed", 0);
      await tab.press("Escape");
      await tab.loadPgn('[Event "Copy, second"] 1. d1d4');
      await has("Copy, ", 2);
      assert.equal(statSync(folder).mode & 0o077, 0, "other users can read the copies");
    });
    await rig.withTab({}, async (tab) => {
      await tab.page.setInputFiles("#archive-file", copiesOf("Copy, "));
      await tab.sees("#chooser", /2 games imported[^]*1\. d1d4[^]*1\. b1b4/);
    });
  },
);

test("a tab opens the version that another has made of its game", () =>
  rig.withTab({ pgn: "1. b1b4" }, async (first) => {
    const second = await first.open(rig.url);
    await openRecent(second, "1 turn");
    await second.sees("#fen", AFTER_B1B4);
    await second.submit("typed", "c3d4,d5a2 d4b2,e1e4");
    await second.shows("d4b2,e1e4");
    await first.page.bringToFront();
    await openRecent(first, "3 turns");
    await first.hasMoves("1. b1b4 c3d4,d5a2 2. d4b2,e1e4 *");
  }));

test("a game in the second stored format opens with its review and its settings, and a link does not cost it", () =>
  rig.withTab({}, async (tab) => {
    await storeOnly(tab, "neutron-board/2", SECOND_FORMAT);
    await tab.reload();
    await tab.shows("e2d1");
    await tab.sees("#pgn", /Event "Club night"[^]*White "Al"[^]*FEN "3pp\/1p1P1/);
    await tab.sees("#moves", /Throws away the win\. Find the better turn/);
    await tab.sees("#review-note", /^It turned at 5…\se2a2,e1e4\?\?$/);
    await tab.sees("#bottom-player .who", "Bo");
    await tab.sees("#level-value", "9 of 20");
    await tab.sees("#grade", "medium");
    await tab.page.goto(`${rig.url}?moves=e1e4`);
    await tab.hasMoves("1. e1e4 *");
    await openRecent(tab, "Al – Bo");
    await tab.shows("e2d1");
  }));

test("a damaged session and a full storage are reported, and the board works on", () =>
  rig.withTab({}, async (tab) => {
    await storeOnly(tab, "neutron-board/2", '{"id":');
    await tab.reload();
    await tab.sees("#notice-text", /^This tab’s game could not be restored/);
    await tab.page.check("#mode-both");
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
    await tab.page.click("#new-game");
    await tab.isTold(/^The browser would not keep the last game/);
    await tab.push("Back to the last game");
    await tab.hasMoves("1. b1b4 *");
  }));
