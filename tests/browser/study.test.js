// The review, the proof and the puzzles.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

import { useRig } from "./harness.js";
import { BIN } from "./host.js";

const rig = useRig();
/** Each side passes over a win at once, and leaves the other one. White has two, to a1 and to e1. */
const BLUNDERS = `[FEN "2p2/5/2*2/5/2P2 w n 1"]\n1. c3a3,c1a1 a3e3,c5a5 2. e3e1`;
const WON_IN_SEVEN = "1. b1b4 c3d4,d5a2 2. d4b2,e1e4 b2d4,b5e2";

const storedGame = ({ page }) => page.evaluate(() => JSON.parse(sessionStorage.getItem("neutron-board/2")).saved);
const responseTo = (commands) =>
  execFileSync(join(BIN, "neutron"), { input: `${commands}\n`, encoding: "utf8" }).match(/^response (.*)/m)[1];
const legalTurn = async ({ page }) => (await page.getAttribute("#typed", "placeholder")).split(" ").at(-1);

test("one click reviews a game: marks, reasons, lanes, a tally and a graph to click, all of which are kept", () =>
  rig.withTab({ pgn: BLUNDERS }, async (tab) => {
    await tab.page.click("#review-game");
    await tab.sees("#review-note", /^It turned at 1…\sa3e3,c5a5\?\?$/);
    await tab.reload();
    await tab.sees("#moves", /c3a3,c1a1\?\?[^]*Throws away the win\. This [^.]*the a-file[^.]*a5\. Show why/);
    await tab.sees("#tally", /Blunders \?\?\s+1\s+1/);
    await tab.hasMoves(/^1\. c3a3,c1a1 \$4 /);
    await tab.push("Show why");
    await tab.shows("c3a3,c1a1");
    await tab.page.waitForSelector("#threat .arrow");
    await tab.page.locator("#graph rect").nth(2).click();
    await tab.shows("a3e3,c5a5");
  }));

test("a review blames nobody for a match's opening", () =>
  rig.withTab({ pgn: BLUNDERS.replace("c1a1", "c1a1 {book}") }, async (tab) => {
    await tab.page.click("#review");
    await tab.sees("#tally", /Blunders \?\?\s+0\s+1/);
  }));

test("the better turn is asked for without giving it away, any as good is accepted, and the players stay", () =>
  rig.withTab({ pgn: BLUNDERS }, async (tab) => {
    await tab.page.check("#mode-white");
    await tab.sees("#status-heading", "You win");
    await tab.page.check("#analyse");
    await tab.page.click("#review");
    await tab.page.click("#practise");
    await tab.sees("#exercise-text", "1. c3a3,c1a1 throws away the win. What should White play?");
    await tab.press("h");
    assert.ok(await tab.page.isHidden("#analysis"));
    assert.equal(await tab.page.locator(".arrow, .why:visible").count(), 0);

    await tab.click("c3e5");
    await tab.sees("#exercise-text", /^After c3e5: Black wins in 1 turn\. .* Try again\.$/);
    await tab.click((await storedGame(tab)).nodes[1].judgement.best === "c3a1" ? "c3e1" : "c3a1");
    await tab.sees("#exercise p", /Well done\s+c3[ae]1 is good too/);
    await tab.hasMoves(/^1\. c3a3,c1a1 \$4 \(1\. c3[ae]1\) 1\.\.\./);
    await tab.press("ArrowLeft");
    await tab.sees("#exercise-heading", "Find the better turn (1 of 2)");
    await tab.push("Next mistake");
    await tab.sees("#exercise-heading", "Find the better turn (2 of 2)");
    await tab.push("Show the solution");
    await tab.sees("#status-heading", "Black wins");
    await tab.push("Back to the game");
    await tab.shows("a3e3,c5a5");
    assert.ok(await tab.page.isChecked("#mode-white"));
  }));

test("a win is proved, and the proof answers any defence to the end", () =>
  rig.withTab({ pgn: WON_IN_SEVEN }, async (tab) => {
    await tab.page.click("#prove");
    await tab.sees("#proof-verdict", /^White wins in (at most )?\d+ turns/);
    await tab.page.click("#walk");
    await tab.sees("#exercise-text", "Try any defence for Black on the board.");
    for (let longest = true; (await tab.page.innerText("#exercise-heading")) !== "White has won"; longest = false) {
      const fen = await tab.page.inputValue("#fen");
      if (longest) await tab.push("Longest defence");
      else await tab.submit("typed", await legalTurn(tab));
      await tab.page.waitForFunction((old) => document.querySelector("#fen").value !== old, fen);
      await tab.sees("#exercise p", /Try any defence|White has won/);
    }
    await tab.sees("#status-heading", "White wins");
    await tab.goTo("b1b4");
    await tab.sees("#exercise-heading", "Outside the proof");
    await tab.push("Back to its start");
    await tab.sees("#exercise-text", /^Try any defence/);
  }));

test("a small game is solved as a draw, and its rules name the draws and its own keys", () => {
  const pgn = (definition) => `[Variant "mine"]\n[VariantDefinition "{ ${definition} }"]\n\n*`;
  return rig.withTab({ pgn: pgn("start = '1p1/3/1*1/3/1P1 w p 1'") }, async (tab) => {
    await tab.page.click("#prove");
    await tab.sees("#proof-verdict", /^Draw/);
    await tab.loadPgn(pgn("start = 'ppp/3/1*1/3/PPP w p 1', pawn = 'steps', neutron-lines = 'orthogonal'"));
    await tab.sees("#rules", /neutron slides along a rank or a file[^]*pawn steps[^]*drawn when/);
  });
});

test("a proof that is out of reach goes on beside play, a review and the analysis, until it is stopped", () =>
  rig.withTab({ variant: "neutralking" }, async (tab) => {
    await tab.page.click("#prove");
    await tab.sees("#proof-verdict", /^Looking for \w+’s win.*: \d+ of \d+ replies refuted\.$/);
    await tab.click("a3a4");
    await tab.shows("a3a4");
    await tab.page.click("#review");
    await tab.page.waitForSelector("#graph");
    await tab.page.check("#analyse");
    await tab.sees("#detail", /^Looking/);
    await tab.page.uncheck("#analyse");
    await tab.sees("#prove", "Stop");
    await tab.page.click("#prove");
    await tab.sees("#proof-verdict", /^Not decided/);
    await tab.sees("#proof-note", "From the start");
    await tab.page.click("#prove");
    await tab.page.click("#new-game");
    await tab.isTold(/The proof has been stopped/);
  }));

test("puzzles come by theme and difficulty, refuse a wrong turn, and are remembered", () =>
  rig.withTab({}, async (tab) => {
    const { puzzles } = JSON.parse(responseTo('job puzzles {"count":999,"games":0}'));
    const onShow = async () => {
      await tab.sees("#exercise-heading", "Puzzle");
      const fen = await tab.page.inputValue("#fen");
      return puzzles.find((puzzle) => puzzle.fen === fen);
    };
    const [{ difficulty }] = puzzles;
    await tab.page.selectOption("#grade", difficulty);
    await tab.page.click("#puzzle");
    const first = await onShow();
    assert.equal(first.difficulty, difficulty);
    await tab.sees("#exercise-text", `${first.task}. Find the turn.`);
    await tab.click(first.bestmove);
    await tab.sees("#exercise p", /^Well done/);
    await tab.sees("#exercise-text", first.why);
    await tab.sees("#puzzle-note", /^1 of \d+ solved$/);

    const theme = first.theme === "two_lanes" ? "forced_home" : "two_lanes";
    await tab.page.selectOption("#grade", "");
    await tab.page.selectOption("#puzzle-theme", theme);
    await tab.push("Next puzzle");
    const second = await onShow();
    assert.equal(second.theme, theme);
    await tab.reload();
    await tab.sees("#puzzle-note", "1 solved in Neutron");
    const turns = responseTo(`position fen ${second.fen}\nquery moves`).split(" ");
    await tab.click(turns.find((turn) => turn !== second.bestmove));
    await tab.sees("#exercise-text", /is not the solution\. Try again\.$/);
    await tab.push("Show the solution");
    await tab.shows(second.bestmove);
    await tab.sees("#puzzle-note", "1 solved in Neutron");
  }));
