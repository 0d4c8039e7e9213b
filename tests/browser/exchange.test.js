// Taking games in and out: FEN, PGN, files and links.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { AFTER_B1B4, NEEDS_SERVER, useRig } from "./harness.js";

const rig = useRig();
const SEVEN = "ppppppp/1P5/7/3*3/7/7/P1PPPPP b n 1";
const game = (white, moves) => `[White "${white}"]\n[Black "Bo"]\n[Result "1-0"]\n\n${moves} 1-0\n\n`;

test("PGN goes out and comes back in, and a text that cannot be loaded stays in its box", NEEDS_SERVER, () =>
  rig.withTab({ variant: "bobail", fen: AFTER_B1B4 }, async (tab) => {
    await tab.click("c3d3,a5a2");
    await tab.sees("#pgn", /1\.\.\. c3d3,a5a2 \*/);
    const [pgn, fen] = [await tab.page.inputValue("#pgn"), await tab.page.inputValue("#fen")];
    await tab.choose("neutron45");
    await tab.openFile(Buffer.from(`\uFEFF${pgn}`, "utf16le"));
    await tab.sees("#fen", fen);
    assert.equal(await tab.page.inputValue("#variant"), "bobail");

    await tab.submit("fen", "<img/src=x> w n 1");
    await tab.sees("#notice-text", /^FEN not loaded: /);
    await tab.submit("pgn", '[Variant "<img src=x>"]');
    await tab.sees("#notice-text", /^Game not loaded: .*variant .<img src=x>/);
    await tab.press("Escape");
    await tab.page.click("#first");
    await tab.page.waitForSelector("#moves:not(:has([aria-current]))");
    assert.equal(await tab.page.inputValue("#fen"), "<img/src=x> w n 1");
    assert.equal(await tab.page.inputValue("#pgn"), '[Variant "<img src=x>"]');
    await tab.page.click("#reset-fen");
    await tab.sees("#fen", AFTER_B1B4);
    assert.equal(await tab.copied("#share"), pgn);
    await tab.submit("pgn", '[Variant "neutron"]\n1. e1d2 c3b2,c5c2 2. b2a3,d1e2 a3a2,d5c5 3. a2d5 1-0');
    await tab.isTold(/^Game loaded\. Note: [^.]*1-0[^.]*0-1[^.]*\. The last/);
  }),
);

test("a record brings its own variant, which survives a reload, and is saved and linked to", () =>
  rig.withTab({}, async (tab) => {
    const record = (start) => `[Variant "mine"]\n[VariantDefinition "{ start = '${start}' }"]\n\n1. a1a4 *`;
    await tab.submit("pgn", record("ppp/3/3/3/PPP w p 1"));
    await tab.sees("#notice-text", /no neutron/);
    await tab.submit("pgn", record("ppp/3/1*1/3/PPP w p 1"));
    await tab.sees("#fen", "ppp/P2/1*1/3/1PP b n 1");
    await tab.reload();
    await tab.sees("#variant", "mine");
    await tab.sees("#pgn", /VariantDefinition "{ base = 'neutron', start = 'ppp.3.1\*1.3.PPP w p 1'/);
    const other = await tab.open(await tab.copied("#copy-link"));
    await other.sees("#fen", "ppp/P2/1*1/3/1PP b n 1");
  }));

test("a pasted game is read by the engine, with its variations and a word on what was assumed", () =>
  rig.withTab({ variant: "neutron-full" }, async (tab) => {
    await tab.openFile(`Żółw – zając\r${"# padding\r".repeat(9000)}1. N(C3—E3), P(D5—D2) (1. c3a3,c5c2) E3→A3, E1→E4`);
    await tab.sees("#notice-text", /other end/);
    await tab.sees("#pgn", /Event "Żółw – zając"[^]*1\. c3e3,d1d4 \(1\. c3a3,c1c4\) 1\.\.\. e3a3,e5e2 \*/);
    await tab.sees("#moves .variation", /c3a3,c1c4/);
  }));

test("a FEN or a game of another variant is offered in those that it fits", () =>
  rig.withTab({}, async (tab) => {
    await tab.submit("fen", SEVEN);
    await tab.sees("#chooser-text", /^This does not fit Neutron: /);
    await tab.page.locator(".choice", { hasText: "7×7" }).first().click();
    await tab.sees("#fen", SEVEN);
    await tab.sees("#variant", "neutron7");

    await tab.submit("pgn", AFTER_B1B4);
    await tab.page.locator(".choice:visible", { hasText: "Bobail" }).click();
    await tab.sees("#variant", "bobail");
    await tab.submit("pgn", "1. h5g5 g5h5");
    await tab.sees("#chooser[open] #choices", /^Neutral King Chess/);
    await tab.sees("#chooser-text", /^This does not fit Bobail: [^-]*h5g5[^-]*\. It fits:$/);
    await tab.press("Escape");
    await tab.sees("#fen", AFTER_B1B4);
  }));

test("a file of several games offers a choice, and says which cannot be read", () =>
  rig.withTab({}, async (tab) => {
    await tab.openFile(game("Al", "1. b1b4") + game("Cy", "1. b1b5") + game("Di", "1. a1a4 c3d2,b5b2"));
    await tab.sees("#choices", /1\. Al – Bo[^]*2\. Cannot be read\s.*b1b5[^]*3\. Di – Bo\s+Neutron · 2 turns · 1-0/);
    await tab.page.locator(".choice").last().click();
    await tab.hasMoves("1. a1a4 c3d2,b5b2 1-0");
    await tab.sees("#bottom-player .who", "Di");
  }));

test("of a long file only whole games are offered, and a text past the limit is refused", () =>
  rig.withTab({}, async (tab) => {
    await tab.openFile(game("Al", `1. b1b4 {${"so long ".repeat(50_000)}} c3d4,d5a2`).repeat(4));
    await tab.sees("#chooser[open] #chooser-text", "Only the first 2 games can be offered.");
    await tab.press("Escape");
    await tab.page.evaluate(() => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", "b1b4 ".repeat(300_000));
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    });
    await tab.isTold("Game not loaded: the text is over 1 MiB");
  }));

test("an EPD's best turn is asked for", () =>
  rig.withTab({}, async (tab) => {
    await tab.openFile("ppppp/5/2*2/5/PPPPP w p bm b1b4 d1d4;\r\nppppp/5/2*2/5/PPPPP w p am a1a4;\r\n");
    await tab.page.locator(".choice").first().click();
    await tab.sees("#exercise-text", "Find the best turn for White.");
    await tab.click("d1d4");
    await tab.sees("#exercise p", /Well done\s+The file gives b1b4 or d1d4/);
  }));

test("a variant follows its file when that is edited, but for games that have begun", NEEDS_SERVER, async () => {
  const define = (start) => writeFileSync(rig.host.variantsFile, `[mine]\nstart = "${start} w p 1"\n`);
  const original = readFileSync(rig.host.variantsFile);
  define("ppp/3/1*1/3/PPP");
  await rig
    .withTab({ variant: "mine" }, async (tab) => {
      await tab.click("a1a4");
      await tab.shows("a1a4");
      define("pppp/4/1*2/4/PPPP");
      await tab.reload();
      await tab.isTold(/keeps the rules that it began with/);
      await tab.sees("#fen", "ppp/P2/1*1/3/1PP b n 1");
      await tab.loadPgn('[Variant "mine"]\n1. d1d4');
      await tab.sees("#fen", "pppp/3P/1*2/4/PPP1 b n 1");
      define("p1pp/4/1*2/4/P1PP");
      await tab.page.click("#new-game");
      await tab.sees("#fen", "p1pp/4/1*2/4/P1PP w p 1");
    })
    .finally(() => writeFileSync(rig.host.variantsFile, original));
});

test("a link opens the line and the position on show, or the position alone", () =>
  rig.withTab({ variant: "bobail", fen: AFTER_B1B4 }, async (tab) => {
    await tab.submit("typed", "c3d3,a5a2 d3d2,e1e4");
    await tab.shows("d3d2,e1e4");
    await tab.goTo("c3d3,a5a2");
    const fen = await tab.page.inputValue("#fen");
    const link = await tab.copied("#copy-link");
    assert.equal(
      link,
      `${rig.url}?variant=bobail&fen=${AFTER_B1B4.replaceAll(" ", "+")}&moves=c3d3,a5a2+d3d2,e1e4&at=1`,
    );
    const alone = await tab.copied("#copy-position-link");

    const other = await tab.open(link);
    await other.sees("#fen", fen);
    await other.click("d3c3,c1c2");
    await other.shows("d3c3,c1c2");
    await other.reload();
    await other.hasMoves("1... c3d3,a5a2 2. d3d2,e1e4 (2. d3c3,c1c2) *");
    await other.page.goto(alone);
    await other.ready();
    await other.hasMoves("*");
    await other.sees("#fen", fen);
  }));

test("a bad link names its fault and costs no game", () =>
  rig.withTab({ pgn: "1. b1b4" }, async (tab) => {
    const faults = {
      "variant=chess": /'chess'/,
      "variant=<img src=x>%0Aquit": /no variant “<img src=x>/,
      "variant=mine&definition=%7B%0A%7D": /one line/,
      "moves=b1b4+b1b4": /b1b4/,
      "moves=b1b4+c3d4": /half-way/,
      "moves=b1b4&at=7": /from 0 to 1/,
    };
    for (const [query, cause] of Object.entries(faults)) {
      await tab.page.goto(`${rig.url}?${query}`);
      await tab.sees("#notice-text", new RegExp(`^Link not opened: [^]*${cause.source}`));
      await tab.hasMoves("1. b1b4 *");
    }
    await tab.click("c3d4,d5a2");
    await tab.hasMoves("1. b1b4 c3d4,d5a2 *");
    assert.equal(await tab.page.locator("img").count(), 0);
  }));

test("tags and comments stay text wherever they are shown", () => {
  const markup = "<img src=x><b>é</b>";
  return rig.withTab({ pgn: game(markup, `{${markup}} 1. b1b4 ({${markup}} 1. a1a4)`) }, async (tab) => {
    await tab.sees("#bottom-player .who", markup);
    assert.deepEqual(await tab.page.locator(".comment").allInnerTexts(), [markup, markup]);
    await tab.page.click("#games");
    await tab.sees(".choice b", `${markup} – Bo`);
    assert.equal(await tab.page.locator("img").count(), 0);
  });
});
