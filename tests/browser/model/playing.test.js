// Clocks, results and reviews.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Connection } from "../../../bindings/js/engine/connection.js";
import { JobClient } from "../../../bindings/js/engine/job-client.js";
import { Clock, clockFace, timeControlOf } from "../../../board/page/model/clock.js";
import { drawingOnShow, keepReview, reviewedLine, turningPoint } from "../../../board/page/model/judgement.js";
import { outcomeInWords } from "../../../board/page/model/result.js";
import { summary } from "../../../board/page/model/score.js";
import { goTo, load, openProgram, pgnOf } from "./rig.js";

test("a clock starts with the first turn, gains its increment, stops when told to, and ends the game", async () => {
  const game = Object.assign(await load("ppppp/5/2*2/5/PPPPP w p 1"), { timeControl: timeControlOf("60+2") });
  let now = 0;
  const clock = new Clock(game, null, () => now);
  const pass = (seconds, runs = true) => {
    clock.follow(() => runs);
    now += 1000 * seconds;
    clock.enforce();
    return ["white", "black"].map((side) => clockFace(clock.left(side))).join(" ");
  };
  assert.equal(pass(500), "1:00 1:00");
  await game.play(["b1b4"]);
  assert.equal(pass(10), "1:02 0:50");
  assert.equal(pass(500, false), "1:02 0:50");
  await game.play(["c3d4,d5a2"]);
  assert.equal(pass(54.5), "0:07.5 0:52");
  assert.equal(new Clock(game, clock.spent).left("white"), 7500);
  assert.equal(pass(8), "0:00.0 0:52");
  assert.match(await pgnOf(game), /Result "0-1"[^]*TimeControl "60\+2"[^]*time forfeit/);
  await game.takeBack(1);
  assert.equal(pass(500), "1:02 1:00");
});

test("a result and a distance are told in the player's terms", () => {
  const says = (result, reason, you, goal = "home", white = "") =>
    outcomeInWords({ result, reason }, { you, names: { white, black: "" } }, goal).join(": ");
  assert.equal(says("white", "neutron on a home rank", "white"), "You win: The neutron has reached your home rank");
  assert.equal(
    says("white", "neutron on a home rank", null, "far"),
    "White wins: The neutron has reached Black’s home rank",
  );
  assert.equal(says("white", "no legal turn", "black"), "The engine wins: You have no legal turn");
  assert.equal(says("white", "resignation", null, null, "Al"), "Al wins with White: Black resigned");
  assert.equal(summary({ mate: true, value: -4 }, "white", false), "Black wins in at most 4 turns");
  assert.equal(summary({ mate: true, value: -4 }, "white", true), "Black wins in 4 turns");
});

test("each line keeps its review, and a lane is drawn where it is open", async (t) => {
  const client = new JobClient(new Connection(openProgram));
  t.after(() => client.close());
  client.options = { useTables: false };
  const review = async (end, effort) =>
    keepReview(game, end, await client.run("review", game.lineTo(end), { depth: 3 }), effort);
  const turnsOf = (line) => line.map(({ node, judgement }) => `${node.turn} ${judgement.effort}`);
  const game = await load(`[FEN "2p2/5/2*2/5/2P2 w n 1"]\n1. c3a3,c1a1 a3e3,c5a5 (1... a3a5)`);
  await review(game.root.end, 1000);
  await review(game.root.after(["c3a3,c1a1", "a3a5"]), 150);

  assert.deepEqual(turnsOf(reviewedLine(game)), ["c3a3,c1a1 1000", "a3e3,c5a5 1000"]);
  await goTo(game, "c3a3,c1a1", "a3a5");
  assert.deepEqual(turnsOf(reviewedLine(game)), ["c3a3,c1a1 1000", "a3a5 150"]);
  assert.equal(turningPoint(reviewedLine(game)).node.turn, "c3a3,c1a1");
  assert.equal(drawingOnShow(game), null);
  await goTo(game, "c3a3,c1a1");
  assert.deepEqual(drawingOnShow(game).lanes.map(String).sort(), ["a3,a4,a5"]);
});

test("an engine that has crashed is started again, with its options", async (t) => {
  const client = new JobClient(new Connection(openProgram));
  t.after(() => client.close());
  const [line, crashes] = [{ variant: "neutron7", definition: null, fen: null, turns: [] }, []];
  client.connection.onCrash = ({ message }) => crashes.push(message);
  await client.configure({ useTables: false });
  await assert.rejects(client.configure({ skillLevel: 99 }), /from 0 to 20/);
  const { transport } = await client.connection.session();
  await assert.rejects(client.run("search", line, { infinite: true, onProgress: transport.close }), /crashed/);
  assert.ok("cp" in (await client.run("search", line, { depth: 1 })).score);
  assert.deepEqual(crashes, ["the engine crashed"]);
});
