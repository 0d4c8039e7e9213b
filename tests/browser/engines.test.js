// The engines' processes and the server: their ends, their faults, and what is left without them.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { AFTER_B1B4, NEEDS_SERVER, START, Tab, eventually, useRig } from "./harness.js";
import { BIN } from "./host.js";

const rig = useRig();

const hasEngines = (count) =>
  eventually(
    () => rig.host.engines().length === count,
    () => `${rig.host.engines().length} engines are running, not ${count}`,
  );

test("two tabs keep their own games, and a closed one leaves no engine", NEEDS_SERVER, () =>
  rig.withTab({}, async (first) => {
    await first.click("b1b4");
    await first.shows("b1b4");
    const second = new Tab(await first.page.context().newPage());
    await second.page.goto(rig.url);
    await second.sees("#fen", START);
    await second.choose("neutralking");
    await second.page.check("#analyse");
    await second.sees("#detail", /^Looking/);
    await second.page.close();
    await hasEngines(1);
    await first.page.reload();
    await first.sees("#fen", AFTER_B1B4);
  }),
);

/** An engine that obeys all but a job, which is left to `onJob`. */
function mockEngine(socket, onJob) {
  socket.send("id name Mock");
  socket.send("readyok");
  socket.onMessage((line) => {
    if (line === "isready") socket.send("readyok");
    if (line === "query p1turn") socket.send("response true");
    if (line.startsWith("job")) onJob();
  });
}

test("crashed engines are reported and restarted with the game intact", NEEDS_SERVER, () =>
  rig.withTab({ variant: "neutralking" }, async (tab) => {
    await tab.click("a3a4");
    await tab.page.click("#prove");
    await tab.sees("#proof-verdict", /replies refuted/);
    await hasEngines(2);
    for (const pid of rig.host.engines()) {
      process.kill(pid, "SIGKILL");
      await tab.isTold(/^The engine crashed .* restarted/);
      await tab.page.click("#notice-close");
    }
    await tab.sees("#prove", "Solve");
    await tab.click("h5g5");
    await tab.hasMoves("1. a3a4 h5g5 *");
    await tab.page.click("#prove");
    await tab.sees("#proof-verdict", /replies refuted/);
  }),
);

test("an engine that keeps crashing is left alone until the user tries again", NEEDS_SERVER, () => {
  let healthy = false;
  const prepare = (page) =>
    page.routeWebSocket(/search$/, (socket) => {
      if (healthy) return void socket.connectToServer();
      mockEngine(socket, () => socket.close({ code: 1011, reason: "the engine crashed" }));
    });
  return rig.withTab({ prepare }, async (tab) => {
    await tab.page.check("#mode-black");
    await tab.sees("#notice-text", "The engine crashed, again and again. Your game is intact.");
    healthy = true;
    await tab.push("Try again");
    await tab.sees("#status-heading", "Black to move");
  });
});

test("an engine's output stays text, and its illegal turn is not played", NEEDS_SERVER, () => {
  const prepare = (page) =>
    page.routeWebSocket(/search$/, (socket) =>
      mockEngine(socket, () => socket.send('response {"bestmove":"<img/src=y>"}')),
    );
  return rig.withTab({ prepare }, async (tab) => {
    await tab.page.check("#mode-black");
    await tab.sees("#notice-text", /^The engine chose “<img\/src=y>”, which is not legal/);
    await tab.sees("#fen", START);
    assert.equal(await tab.page.locator("img").count(), 0);
  });
});

test("on the engine's turn the analysis is at full strength", NEEDS_SERVER, () => {
  // The playing engine, which is needed first, never answers. Below full strength the other would know no opening.
  let starts = 0;
  const prepare = (page) =>
    page.routeWebSocket(/search$/, (socket) => (starts++ ? socket.connectToServer() : mockEngine(socket, () => {})));
  return rig.withTab({ prepare }, async (tab) => {
    await tab.page.fill("#level", "0");
    await tab.page.check("#mode-black");
    await eventually(
      () => starts,
      () => "no engine plays",
    );
    await tab.page.check("#analyse");
    await tab.sees("#summary", "White wins in 11 turns");
    await tab.sees("#status-detail", "The engine is thinking…");
  });
});

test(
  "with the server stopped the game can be walked, copied and saved, and it goes on when that is back",
  NEEDS_SERVER,
  () => {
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
      await tab.sees("#notice-text", "The neutron-board server is not running. Your game is intact.");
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
      await tab.page.click("#notice-close");
      await tab.isTold(/server is not running/);
      await rig.host.start();
      await tab.page.waitForSelector("#notice", { state: "hidden" });
      await tab.hasMoves(`{Written meanwhile.} ${moves}`);
    });
  },
);

test("a match is followed from its live file, and a game of it opens on the board", NEEDS_SERVER, () =>
  rig.withTab({}, async (tab) => {
    await tab.page.goto(`${rig.url}watch`);
    await tab.sees("#match-state", /^Waiting/);
    const engines = ["<b>Al", "Bo"].flatMap((name) => ["--engine", `cmd=${join(BIN, "neutron")}`, `name=${name}`]);
    const match = ["match", ...engines, "--games", "2", "--depth", "1", "--live", rig.host.liveFile];
    await promisify(execFile)(join(BIN, "neutron"), match);
    await tab.sees("#match-state", "neutron · 2 of 2 games · finished");
    await tab.sees("#standings", /<b>Al.*\+\d =\d −\d/);
    const { games } = JSON.parse(readFileSync(rig.host.liveFile, "utf8"));
    await tab.page.goto(await tab.page.getAttribute("#live-games a", "href"));
    await tab.sees("#fen", games[0].position);
  }),
);
