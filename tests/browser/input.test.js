// Keys, fingers and small screens.

import assert from "node:assert/strict";
import { test } from "node:test";

import { AFTER_B1B4, PHONE, START, useRig } from "./harness.js";

const rig = useRig();
const GAME = "1. b1b4 c3d4,d5a2 2. d4b2,e1e4";

/** Moves a finger from the middle of one element to a point, as the browser's own input. */
async function swipe({ page }, from, to) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", from);
  for (const share of [0.2, 0.4, 0.6, 0.8, 1]) {
    await touch("touchMove", { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) });
  }
  await touch("touchEnd");
}

async function middle(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Asserts that the elements are all on the screen at once. */
async function inView({ page }, ...selectors) {
  await page.evaluate(() => scrollTo(0, 0));
  for (const selector of selectors) {
    const { y, height } = await page.locator(selector).first().boundingBox();
    assert.ok(height > 10 && y >= 0 && y + height <= page.viewportSize().height, `${selector} is off the screen`);
  }
}

/** Runs in the page. */
function overflows() {
  const limit = document.documentElement.clientWidth;
  const parts = [...document.querySelectorAll("header > *, .card, .card button, #board, .player, #notice, dialog")];
  const outside = parts.filter((part) => part.getBoundingClientRect().right > limit + 0.5);
  const holders = [document.documentElement, ...document.querySelectorAll(".card, #moves, #choices, #notice")];
  const cut = holders.filter((holder) => holder.scrollWidth > holder.clientWidth + 1);
  return [...outside, ...cut].map((part) => part.id || part.className || part.tagName);
}

async function fitsEveryWidth({ page }, screen) {
  for (const width of [320, 560, 760, 1180]) {
    await page.setViewportSize({ width, height: 700 });
    await page.waitForFunction((width) => innerWidth === width, width);
    assert.deepEqual(await page.evaluate(overflows), [], `${screen} at ${width} px`);
  }
}

const settingsOf = ({ page }) =>
  page.$$eval("select, #level, [name=mode]:checked", (controls) => controls.map(({ id, value }) => `${id}=${value}`));

test("the arrows walk the game after any control has been used, and leave it as it was", () =>
  rig.withTab({ pgn: GAME }, async (tab) => {
    const { page } = tab;
    await tab.press("ArrowUp");
    await tab.sees("#fen", START);
    const menu = (id) => async () => {
      await page.click(id);
      await tab.press("Enter");
    };
    const uses = [menu("#variant"), menu("#time"), menu("#grade"), () => page.click("#level")];
    uses.push(
      () => page.click("#mode-white"),
      () => page.click("#analyse"),
      () => page.click("#typed"),
    );
    for (const use of uses) {
      await use();
      const settings = await settingsOf(tab);
      await tab.press("ArrowRight");
      await tab.sees("#fen", AFTER_B1B4);
      await use();
      await tab.press("ArrowUp");
      await tab.sees("#fen", START);
      assert.deepEqual(await settingsOf(tab), settings);
    }
    await page.focus("#variant");
    await tab.press("b", "ArrowRight");
    await tab.sees("#fen", AFTER_B1B4);
    await tab.hasMoves(`${GAME} *`);
  }));

test("every control can be set by keyboard alone", () =>
  rig.withTab({ pgn: GAME }, async (tab) => {
    await tab.press("ArrowUp");
    await tab.sees("#fen", START);
    await tab.page.focus("#level");
    await tab.press("Shift+Tab", "ArrowUp");
    assert.ok(await tab.page.isChecked("#mode-black"));
    await tab.press("Tab", "ArrowRight", "ArrowRight");
    await tab.sees("#level-value", "7 of 20");
    await tab.press("Enter", "ArrowRight");
    await tab.sees("#fen", AFTER_B1B4);
    await tab.sees("#level-value", "7 of 20");
    await tab.press("Tab", "Space", "ArrowDown", "Enter");
    await tab.sees("#time", "3000");
    await tab.sees("#fen", AFTER_B1B4);
    await tab.page.focus("#variant");
    await tab.press("Space", "ArrowDown", "ArrowDown", "Enter");
    await tab.sees("#pgn", /Variant "neutron7"/);
  }));

test("a touch that turns into a scroll plays nothing; a tap and a drag play", () =>
  rig.withTab({ variant: "neutron-full", context: PHONE }, async (tab) => {
    const session = await tab.page.context().newCDPSession(tab.page);
    await tab.page.evaluate(() => scrollTo(0, 0));
    await session.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: [await middle(tab.square("a3"))],
    });
    // A browser cancels the pointer when it takes a touch over for scrolling.
    await session.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });
    assert.equal(await tab.square("a3").evaluate((square) => getComputedStyle(square).touchAction), "auto");
    await tab.square("e3").tap();
    await tab.hasMarked("reached", "e3");
    await swipe(tab, await middle(tab.square("b1")), await middle(tab.square("b4")));
    await tab.hasMoves("1. c3e3,b1b4 *");
  }));

test("a position is set up by touch", () =>
  rig.withTab({ context: PHONE }, async (tab) => {
    await tab.page.tap("#edit");
    await tab.page.evaluate(() => scrollTo(0, 0));
    await swipe(tab, await middle(tab.square("a5")), await middle(tab.page.locator("#variant")));
    await swipe(tab, await middle(tab.page.getByLabel("Black pawn", { exact: true })), await middle(tab.square("a3")));
    await tab.sees("#fen", "1pppp/5/p1*2/5/PPPPP w p 1");
    await tab.sees("#editor-legality", "A legal position");
    await inView(tab, "#board", "#editor-legality", "#palette");
  }));

test("a pawn promotes to the piece chosen, by touch on a phone", () => {
  return rig.withTab({ variant: "neutralking", fen: "8/P6p/8/4k3/8/8/8/8 w - - 0 1", context: PHONE }, async (tab) => {
    await tab.square("a7").tap();
    await tab.square("a8").tap();
    await tab.sees("#status-detail", "Choose the new piece");
    assert.equal(await tab.page.locator("#promotion button").count(), 3);
    await tab.page.getByLabel("Promote to knight").tap();
    await tab.sees("#fen", "N7/7p/8/4k3/8/8/8/8 b - - 0 1");
    assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 360);
  });
});

test("on a phone the graph is beside the board, a notice covers nothing, and a choice can be seen", () =>
  rig.withTab({ pgn: GAME, context: PHONE }, async (tab) => {
    await tab.page.click("#review");
    await tab.page.waitForSelector("#graph");
    await inView(tab, "#board", "#graph", "#tools");
    await tab.page.click("#new-game");
    await tab.isTold(/kept under Games/);
    await inView(tab, "#board", "#tools", "#notice");
    const [tools, notice] = await Promise.all(["#tools", "#notice"].map((id) => tab.page.locator(id).boundingBox()));
    assert.ok(notice.y >= tools.y + tools.height);
    await tab.submit("pgn", "1. h5g5");
    await tab.page.waitForSelector(".choice");
    await inView(tab, ".choice");
  }));

test("long names, comments and messages, boards of any shape and the editor fit every width", () => {
  const long = "Wolfeschlegelsteinhausen".repeat(8);
  const pgn = `[White "${long}"]\n[Black "${long}"]\n1. b1b4 $1 $18 {${long}} (1. a1a4 {${long}}) c3d4,d5a2`;
  return rig.withTab({ pgn }, async (tab) => {
    await tab.page.click("#review");
    await tab.page.waitForSelector("#graph");
    await tab.page.click("#first");
    await tab.page.check("#analyse");
    await tab.sees("#detail", /^Exact/);
    await tab.page.click("#annotate");
    await tab.submit("pgn", `[Variant "${long}"]`);
    await tab.isTold(/^Game not loaded/);
    await fitsEveryWidth(tab, "the game");
    await tab.page.click("#games");
    await fitsEveryWidth(tab, "the list");
    await tab.press("Escape");
    await tab.page.click("#reset-pgn");
    await tab.page.uncheck("#analyse");
    await tab.page.selectOption("#clock", "1800+20");
    for (const variant of ["neutron5x7", "neutron7x5", "neutron45"]) {
      await tab.choose(variant);
      await fitsEveryWidth(tab, variant);
    }
    await tab.page.click("#edit");
    await fitsEveryWidth(tab, "the editor");
  });
});
