// The engines' processes and the server: their ends, their faults, and what is left without them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { AFTER_B1B4, NEEDS_SERVER, START, Tab, eventually, useRig } from "./harness.js";

const rig = useRig();

test("two tabs keep their own games, and a closed one leaves no engine", NEEDS_SERVER, () =>
  rig.withTab({}, async (first) => {
    await first.click("b1b4");
    await eventually(
      () => rig.host.engines().length === 1,
      () => "an earlier tab's engine is still running",
    );
    const second = new Tab(await first.page.context().newPage());
    await second.page.goto(rig.url);
    await second.sees("#fen", START);
    await second.choose("neutron45");
    await second.page.check("#analyse");
    await second.sees("#detail", /^Depth/);
    await second.page.close();
    await eventually(
      () => rig.host.engines().length === 1,
      () => "the closed tab's engines are still running",
    );
    await first.page.reload();
    await first.sees("#fen", AFTER_B1B4);
  }),
);

test("crashed engines are reported and restarted with the game intact", NEEDS_SERVER, () =>
  rig.withTab({ variant: "neutron7" }, async (tab) => {
    await tab.click("b1b6");
    await tab.page.check("#analyse");
    await tab.sees("#detail", /^Depth/);
    for (const pid of rig.host.engines().slice(-2)) {
      process.kill(pid, "SIGKILL");
      await tab.sees("#notice-text", /^The engine crashed .* restarted/);
      await tab.page.click("#notice-close");
    }
    await tab.click("d4a4,g7g2");
    await tab.sees("#pgn", /1\. b1b6 d4a4,g7g2 \*/);
    await tab.sees(".line:first-child b", /^a4/);
  }),
);

test("an engine that keeps crashing is left alone until the user tries again", NEEDS_SERVER, () => {
  let [starts, healthy] = [0, false];
  const prepare = (page) =>
    page.routeWebSocket(/search$/, (socket) => {
      starts++;
      if (healthy) return void socket.connectToServer();
      socket.send("readyok");
      socket.onMessage((line) => line.startsWith("go") && socket.close({ code: 1011, reason: "the engine crashed" }));
    });
  return rig.withTab({ prepare }, async (tab) => {
    await tab.page.check("#mode-black");
    await tab.sees("#notice-text", "The engine crashed, again and again. Your game is kept.");
    assert.equal(starts, 4);
    healthy = true;
    await tab.page.getByText("Try again").click();
    await tab.sees("#status-heading", "Black to move");
  });
});

test("an engine's output stays text, and its illegal turn is not played", NEEDS_SERVER, () => {
  const prepare = (page) =>
    page.routeWebSocket(/search$/, (socket) => {
      socket.send("readyok");
      socket.onMessage((line) => line.startsWith("go") && socket.send("bestmove <img/src=y>"));
    });
  return rig.withTab({ prepare }, async (tab) => {
    await tab.page.check("#mode-black");
    await tab.sees("#notice-text", /^The engine chose “<img\/src=y>”, which is not legal/);
    await tab.sees("#fen", START);
    assert.equal(await tab.page.locator("img").count(), 0);
  });
});

test("a crash during a proof ends the job, and the next one works", NEEDS_SERVER, () =>
  rig.withTab({ variant: "neutron45" }, async (tab) => {
    await tab.page.click("#prove");
    await tab.sees("#proof-verdict", /replies refuted/);
    process.kill(rig.host.engines().at(-1), "SIGKILL");
    await tab.sees("#notice-text", /^The engine crashed .* restarted/);
    await tab.sees("#prove", "Prove it");
    await tab.page.click("#prove");
    await tab.sees("#proof-verdict", /replies refuted/);
  }),
);

/** What engines with less of the protocol know, and whether they say so when they meet anything else. */
const LESSER_ENGINES = [
  { name: "the first release's engine", queries: "fen p1turn moves result reason check variant", complains: true },
  { name: "an engine that ignores all but four queries", queries: "fen p1turn moves result", complains: false },
];

for (const { name, queries, complains } of LESSER_ENGINES) {
  test(`${name} plays, and what it lacks is named`, NEEDS_SERVER, () => {
    const prepare = (page) =>
      page.routeWebSocket(/\/engine\//, (socket) => {
        const server = socket.connectToServer();
        socket.onMessage((line) => {
          const [word, what] = line.split(" ");
          const isNewer = /^(text|define|review|solve|puzzle)$/.test(word);
          if (word === "query" ? queries.split(" ").includes(what) : !isNewer) server.send(line);
          // The real engine makes the complaint, so that it comes in its turn. A bare `define` gets only an error.
          else if (complains) server.send(word === "query" ? "query unknown" : "define");
        });
      });
    return rig.withTab({ prepare }, async (tab) => {
      const lacks = async (command) => {
        await tab.sees("#notice-text", new RegExp(`needs a newer engine, one that knows “${command}”`));
        await tab.page.click("#notice-close");
      };
      await tab.click("b1b4");
      await tab.sees("#fen", AFTER_B1B4);
      assert.ok(await tab.page.isHidden("#rules-card"));
      const buttons = { review: "review", prove: "solve", puzzle: "puzzle", "copy-pgn": "query write-pgn" };
      for (const [button, command] of Object.entries(buttons)) {
        await tab.page.click(`#${button}`);
        await lacks(command);
      }
      await tab.submit("typed", "c3d4,d5a2");
      await lacks("query read-turns");
      await tab.submit("pgn", "1. a1a4");
      await lacks("query read-games");
      await tab.submit("fen", "ppppp/5 w p 1");
      await tab.sees("#notice-text", /^FEN not loaded: the board has 2 ranks/);
      await tab.page.click("#notice-close");

      await tab.page.selectOption("#time", "100");
      await tab.page.check("#mode-white");
      await tab.sees("#fen", / w n 2$/);
    });
  });
}

test("with the server stopped the game can be walked, flipped, copied and saved", NEEDS_SERVER, () => {
  const moves = "1. b1b4 (1. a1a4 {Too soon.}) 1... c3d4,d5a2 2. d4b2,e1e4 *";
  let described = 0;
  const prepare = (page) =>
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => (described += payload.startsWith("response ppp1p/1P1*1"))),
    );
  return rig.withTab({ pgn: moves, prepare }, async (tab) => {
    await tab.hasMoves(moves);
    const pgn = await tab.page.inputValue("#pgn");
    await eventually(
      () => described,
      () => "the positions on the way were never asked for",
    );
    await tab.page.click("#first");
    await tab.sees("#fen", START);

    await rig.host.interrupt();
    await tab.sees("#notice-text", "The neutron-board server is not running. Your game is kept.");
    await tab.press("ArrowRight", "ArrowRight", "f");
    await tab.sees("#fen", "ppp1p/1P1*1/5/p4/P1PPP w n 2");
    await tab.press("ArrowUp", "f");
    await tab.sees("#fen", START);
    const widths = await tab.page.$$eval(".piece use", (uses) => uses.map((use) => use.getBBox().width));
    assert.equal(widths.filter((width) => width > 0).length, 11);
    assert.equal(await tab.copied("#copy-pgn"), pgn);
    assert.equal(await tab.saved(), pgn);

    await tab.page.click("#annotate");
    await tab.page.fill("#comment", "Written meanwhile.");
    assert.equal(await tab.saved(), pgn);
    await tab.sees("#notice-text", "This PGN lacks your latest changes: the neutron-board server is not running.");
    await rig.host.start();
    await tab.page.click("#notice-close");
    await tab.push("Try again");
    await tab.hasMoves(`{Written meanwhile.} ${moves}`);
  });
});
