// Playing against the real engine.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { NEEDS_SERVER, START, useRig } from "./harness.js";

const rig = useRig();

test("a game is played to its end by clicks, walked with the keys, and survives a reload", () =>
  rig.withTab({}, async (tab) => {
    const games = readFileSync(new URL("../data/games.tsv", import.meta.url), "utf8").split("\n");
    const [, , end, turns] = games.find((row) => row.startsWith("neutron\tp1win")).split("\t");
    for (const turn of turns.split(" ")) await tab.click(turn);
    await tab.sees("#status p", /White wins\s+The neutron has reached White’s home rank/);
    await tab.sees("#fen", end);
    await tab.sees("#pgn", /\[Result "1-0"\][^]*1\. e1e4 c3c2,c5a3 2\. [^]* 1-0\n+$/);

    await tab.page.keyboard.press("ArrowUp");
    await tab.sees("#fen", START);
    for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) await tab.page.keyboard.press(key);
    await tab.sees("#moves [aria-current]", "e1e4");
    await tab.page.reload();
    await tab.sees("#moves [aria-current]", "e1e4");
    await tab.page.keyboard.press("ArrowDown");
    await tab.sees("#fen", end);
  }));

test("the steps are announced, shown and dragged, and the first can be retracted", () =>
  rig.withTab({ variant: "neutron-full" }, async (tab) => {
    await tab.sees("#status p", /White to move\s+Step 1 of 2/);
    assert.equal(await tab.marked("target"), "a3 b2 b4 c2 c4 d2 d4 e3");
    for (const retract of [() => tab.page.keyboard.press("Escape"), () => tab.square("e3").click()]) {
      await tab.square("e3").click();
      await tab.sees("#status-detail", /Step 2 of 2/);
      await retract();
      await tab.sees("#status-detail", /Step 1 of 2/);
    }
    await tab.square("c3").dragTo(tab.square("a3"));
    await tab.square("c1").dragTo(tab.square("c2"));
    await tab.sees("#status-detail", /can go only to its marked squares/);
    await tab.square("c1").dragTo(tab.square("c4"));
    await tab.sees("#fen", "ppppp/2P2/*4/5/PP1PP b n 1");
    assert.deepEqual([await tab.marked("left"), await tab.marked("reached")], ["c1 c3", "a3 c4"]);
  }));

test("a Castle moves the piece that stops it", () =>
  rig.withTab({ variant: "neutron45", fen: "xppnppx/c1hhh1c/7/C2*3/7/2HHH1C/xPPNPPx w p 5" }, async (tab) => {
    assert.equal(await tab.page.locator(".square").count(), 45);
    await tab.click("a4c4");
    await tab.sees("#fen", "xppnppx/c1hhh1c/7/1*C4/7/2HHH1C/xPPNPPx b n 5");
    assert.equal(await tab.page.getAttribute(".piece[data-letter='*']", "data-at"), "b4");
  }));

test("check is announced, and a draw is explained", () =>
  rig.withTab({ variant: "neutralking", fen: "r7/8/8/4k3/8/8/8/R7 w - - 0 1" }, async (tab) => {
    await tab.click("a1e1");
    await tab.sees("#status-heading", "Black to move, in check");
    assert.equal(await tab.marked("check"), "e5");
    await tab.page.click("#new-game");
    await tab.hasMoves("*");
    await tab.submit("typed", "h5g5 g5h5 ".repeat(2));
    await tab.sees("#status p", /Draw\s+The same position has stood three times/);
  }));

test("the engine plays either colour or both; hint, undo and flip", () =>
  rig.withTab({ variant: "neutron45" }, async (tab) => {
    await tab.page.check("#mode-black");
    await tab.sees("#status-heading", "Black to move");
    await tab.sees("#bottom-player b", "Black");
    const fen = await tab.page.inputValue("#fen");
    await tab.page.click("#hint");
    await tab.sees("#status-heading", /try d4/);
    const hint = (await tab.page.innerText("#status-heading")).split(" ").at(-1);
    await tab
      .square((await tab.marked("target")).split(" ").find((to) => /[2-6]/.test(to) && to !== hint.slice(2, 4)))
      .click();
    await tab.sees("#status-heading", "Black to move");
    await tab.press("Escape");
    await tab.click(hint);
    await tab.sees("#fen", / b n 2$/);
    await tab.page.click("#undo");
    await tab.sees("#fen", fen);
    await tab.page.click("#flip");
    await tab.sees("#bottom-player b", "White");
    await tab.page.check("#mode-neither");
    await tab.page.fill("#level", "3");
    await tab.page.fill("#black-level", "17");
    await tab.page.click("#new-game");
    await tab.sees("#pgn", /White "Neutron [^"/]*, level 3"\]\n\[Black "Neutron [^"/]*, level 17"/);
  }));

test("turns are typed loosely, and trying another keeps the first", () =>
  rig.withTab({}, async (tab) => {
    await tab.submit("typed", "B1-B4 a3, C5-C2");
    await tab.sees("#moves [aria-current]", "c3a3,c5c2");
    await tab.page.click("#undo");
    await tab.shows("b1b4");
    await tab.submit("typed", "a3");
    await tab.sees("#status-detail", /Step 2 of 2/);
    await tab.submit("typed", "c5c2");
    await tab.sees("#moves [aria-current]", "c3a3,c5c2");
    await tab.submit("typed", "a3a4,a1a3 a1a1");
    await tab.sees("#notice-text", /^Move 2 for Black, "a1a1", is illegal/);
    await tab.sees("#moves [aria-current]", "c3a3,c5c2");
    await tab.page.click("#first");
    await tab.sees("#fen", START);
    await tab.click("d1d4");
    await tab.hasMoves("1. b1b4 (1. d1d4) 1... c3a3,c5c2 *");
  }));

test("boards of any shape are drawn with square squares and the engine's own words", () =>
  rig.withTab({ variant: "neutron5x7" }, async (tab) => {
    await tab.sees("#rules-title", /Neutron 5×7/i);
    await tab.sees("#top-player .aim", "Neutron to rank 7");
    await tab.click("a1a6");
    await tab.sees("#fen", "ppppp/P4/5/2*2/5/5/1PPPP b n 1");
    for (const [variant, count] of Object.entries({ neutron5x7: 35, neutron7x5: 35, neutron45: 45 })) {
      await tab.choose(variant);
      assert.equal(await tab.page.locator(".square").count(), count);
      const { width, height } = await tab.square("b1").boundingBox();
      assert.ok(Math.abs(width - height) < 1, `${variant}: ${width} by ${height}`);
    }
  }));

test("a variant from a file has its holes, its rules and its first player", NEEDS_SERVER, () =>
  rig.withTab({ variant: "lopsided" }, async (tab) => {
    assert.equal(await tab.page.locator(".square").count(), 46);
    assert.ok(await tab.page.locator(".hole").count());
    await tab.sees("#rules", /missing square[^]*Black begins/);
    await tab.click("a7b5");
    await tab.hasMoves("1... a7b5 *");
  }),
);

test("a tap that leads nowhere is told why", () =>
  rig.withTab({}, async (tab) => {
    await tab.square("c3").click();
    await tab.sees("#status-detail", /^The neutron stays/);
    await tab.click("b1b2");
    await tab.sees("#status-detail", /^That piece can go only/);
    await tab.click("b1b4");
    await tab.sees("#status-detail", /^Step 1/);
    await tab.square("a5").click();
    await tab.sees("#status-detail", /^First move the neutron/);
  }));

test("a link to a variant and a new game after a study have an opponent, at the level last chosen", () =>
  rig.withTab({}, async (tab) => {
    await tab.page.locator("#level").fill("2");
    const other = await tab.open(`${rig.url}?variant=bobail`);
    await other.sees("#variant", "bobail");
    await other.sees("#top-player .who", /level 2$/);
    await other.loadFen("ppppp/1P3/2*2/5/P1PPP b n 1");
    assert.ok(await other.page.isChecked("#mode-both"));
    await other.page.click("#new-game");
    await other.sees("#top-player .who", /level 2$/);
  }));

test("a game has clocks, and ends on time or by resignation", () => {
  // The page's time passes only when the test says so.
  const prepare = (page) => page.addInitScript(() => (Date.now = () => Number(sessionStorage.now ?? 1)));
  return rig.withTab({ variant: "neutron45", prepare }, async (tab) => {
    const setTime = (seconds) => tab.page.evaluate((now) => (sessionStorage.now = now), 1 + 1000 * seconds);
    await tab.page.selectOption("#clock", "180+2");
    await tab.page.check("#mode-white");
    await tab.click("b1b6");
    await tab.sees("#bottom-player .clock.running", "3:02");
    assert.match(await tab.page.evaluate(() => window.sent.join()), /job search {"clock":179500,"increment":2000}/);
    await setTime(62);
    await tab.reload();
    await tab.sees("#bottom-player .clock.running", "2:00");

    await tab.page.click("#resign");
    await tab.sees("#status p", /The engine wins\s+You resigned/);
    await tab.hasMoves(/ 0-1$/);
    await tab.push("Play on");
    await tab.sees("#bottom-player .clock.running", "2:00");
    await setTime(200);
    await tab.sees("#status p", /The engine wins\s+You ran out of time/);
  });
});

test("the engine neither fills the gap that Delete leaves, nor takes over a comment being written", () =>
  rig.withTab({ variant: "neutron45" }, async (tab) => {
    await tab.click("b1b6");
    await tab.shows("b1b6");
    await tab.page.click("#annotate");
    await tab.page.$eval("#mode-white", (radio) => radio.click());
    await tab.sees("#status-heading", "White to move");
    await tab.page.keyboard.type("Mine.");
    await tab.hasMoves(/^1\. b1b6 \{Mine\.\} 1\.\.\. \S+ \*$/);

    await tab.page.dblclick("#delete");
    await tab.isTold("1 turn deleted.");
    await tab.sees("#pause", "Resume");
    await tab.hasMoves("1. b1b6 {Mine.} *");
    await tab.page.click("#restore");
    await tab.sees("#status-heading", "White to move");
    assert.ok((await tab.page.isHidden("#pause")) && (await tab.page.isHidden("#notice")));
  }));

test("a variation is commented on, marked and promoted", () =>
  rig.withTab({ pgn: "1. b1b4 $14 ({Or} 1. a1a4?!) c3d4,d5a2" }, async (tab) => {
    await tab.goTo("b1b4");
    await tab.press("c");
    await tab.page.keyboard.type("Fuß ahead");
    await tab.page.getByLabel("Mark: good").click();
    await tab.page.getByLabel("Remove +=").click();
    await tab.goTo("a1a4");
    await tab.page.fill("#preface", "Or else");
    await tab.page.getByLabel("Mark: inaccuracy").click();
    await tab.hasMoves("1. b1b4 $1 {Fuß ahead} ({Or else} 1. a1a4) 1... c3d4,d5a2 *");
    await tab.page.click("#promote");
    await tab.hasMoves("{Or else} 1. a1a4 (1. b1b4 $1 {Fuß ahead} 1... c3d4,d5a2) *");
    await tab.press("Shift+ArrowUp");
    await tab.shows("b1b4");
  }));
