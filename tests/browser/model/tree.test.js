// The game's tree, and its way to PGN and back.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Game } from "../../../board/page/model/game.js";
import { linkTo, readLink } from "../../../board/page/model/link.js";
import { glyphsOf, toggled } from "../../../board/page/model/marks.js";
import { cleanFen } from "../../../board/page/model/notation.js";
import { contradictionIn, playerOf } from "../../../board/page/model/record.js";
import { messageOf } from "../../../board/page/model/words.js";
import { goTo, load, movesOf, pgnOf, rules } from "./rig.js";

const GAME = "1. b1b4 c3d4,d5a2 2. d4b2,e1e4";
const BLACK_WINS = "1. e1d2 c3b2,c5c2 2. b2a3,d1e2 a3a2,d5c5 3. a2d5";
const reloaded = (game) => Game.restore(rules, JSON.parse(JSON.stringify(game.save().saved)), 0);

test("Undo deletes only at the end of a line, and all that it deletes comes back, after a reload too", async () => {
  let game = await load(GAME);
  await goTo(game, "b1b4", "c3d4,d5a2");
  await game.takeBack(1);
  assert.deepEqual([game.current.turn, await movesOf(game)], ["b1b4", `${GAME} *`]);
  await game.show(game.root.end);
  for (let count = 0; count < 3; count++) await game.takeBack(1);
  assert.equal(await movesOf(game), "*");
  game = await reloaded(game);
  for (let count = 0; count < 3; count++) await game.undelete();
  assert.equal(await movesOf(game), `${GAME} *`);
});

test("Undo of two turns spares one from which something else follows", async () => {
  const game = await load("1. b1b4 c3d4,d5a2 (1... c3d2,b5a4 {Mine.})");
  await game.takeBack(2);
  assert.deepEqual([game.current, await movesOf(game)], [game.root, "1. b1b4 c3d2,b5a4 {Mine.} *"]);
  await game.undelete();
  assert.equal(await movesOf(game), "1. b1b4 c3d4,d5a2 (1... c3d2,b5a4 {Mine.}) *");
});

test("a variation is promoted, made the main line, deleted and restored", async () => {
  const game = await load("1. b1b4 (1. a1a4) (1. d1d4 c3b4,b5a4 (1... c3e3,e5e4)) c3d4,d5a2");
  await goTo(game, "d1d4");
  game.promote();
  assert.equal(await movesOf(game), "1. b1b4 (1. d1d4 c3b4,b5a4 (1... c3e3,e5e4)) (1. a1a4) 1... c3d4,d5a2 *");
  await goTo(game, "d1d4", "c3e3,e5e4");
  game.makeMainLine();
  const promoted = "1. d1d4 (1. b1b4 c3d4,d5a2) (1. a1a4) 1... c3e3,e5e4 (1... c3b4,b5a4) *";
  assert.equal(await movesOf(game), promoted);
  await game.delete(game.root.child("d1d4"));
  assert.equal(await movesOf(game), "1. b1b4 (1. a1a4) 1... c3d4,d5a2 *");
  await game.undelete();
  assert.equal(await movesOf(game), promoted);
});

test("a restored turn neither displaces nor repeats what has been played since", async () => {
  let game = await load("1. b1b4");
  await game.takeBack(1);
  await game.play(["a1a4"]);
  await game.undelete();
  assert.equal(await movesOf(game), "1. a1a4 (1. b1b4) *");

  game = await load("1. b1b4 {Old.} c3d4,d5a2 2. d4b2,e1e4");
  await game.takeBack(1);
  await game.takeBack(2);
  await game.play(["b1b4", "c3d4,d5a2"]);
  game.annotate(game.current.parent, { comment: "New." });
  await game.undelete();
  game = await reloaded(game);
  await game.undelete();
  assert.equal(await movesOf(game), "1. b1b4 {Old. New.} 1... c3d4,d5a2 2. d4b2,e1e4 *");
});

test("comments, marks and tags go out as they came in", async () => {
  const moves = "{Start.} 1. b1b4 $1 $14 {Fuß ahead} ({Or} 1. a1a4 $6) 1... c3d4,d5a2 0-1";
  const game = await reloaded(await load(`[Annotator "Zoë"]\n${moves}`));
  assert.equal(await movesOf(game), moves);
  assert.match(await pgnOf(game), /\[Annotator "Zoë"\]/);
  assert.equal(await pgnOf(await load(await pgnOf(game))), await pgnOf(game));
});

test("a turn shows one mark at most, and any sign can be removed", () => {
  const reviewed = { judgement: { mark: "??" } };
  const press = (notes, glyph) => ({ ...notes, ...toggled(notes, glyph) });
  assert.deepEqual(glyphsOf({ glyphs: [2, 4, 14], ...reviewed }), [2, 14]);
  assert.deepEqual(glyphsOf(press({ glyphs: [2, 4, 14], ...reviewed }, 2)), [14]);
  assert.deepEqual(glyphsOf(press({ glyphs: [2, 14] }, 14)), [2]);
  assert.deepEqual(glyphsOf(press(reviewed, 4)), []);
  assert.deepEqual(glyphsOf(press(press(reviewed, 4), 4)), [4]);
  assert.deepEqual(glyphsOf(press(reviewed, 1)), [1]);
});

test("a record's result and the tags about it hold only while its main line ends where it did", async () => {
  const game = await load(`[Termination "normal"]\n[Reason "Black resigns"]\n1. b1b4 1-0`);
  assert.match(await pgnOf(game), /Result "1-0"[^]*Black resigns/);
  await game.play(["c3d4,d5a2"]);
  assert.doesNotMatch(await pgnOf(game), /1-0|Termination|Reason/);
  await game.takeBack(1);
  assert.match(await pgnOf(game), /Result "1-0"[^]*Black resigns/);
  game.annotate(game.current, { ending: { result: "black", reason: "time forfeit" } });
  assert.match(await pgnOf(game), /Result "0-1"[^]*Termination "time forfeit"/);
  assert.doesNotMatch(await pgnOf(game), /resigns/);
});

test("a result that the turns contradict gives way to theirs, with a warning", async () => {
  const game = await load(`[Reason "Black resigns"]\n${BLACK_WINS} 1-0`);
  assert.match(contradictionIn(game), /as 1-0, but its turns lead to 0-1/);
  assert.doesNotMatch(await pgnOf(game), /1-0|Reason/);
  for (const text of [`${BLACK_WINS} 0-1`, BLACK_WINS, "1. b1b4 1-0"])
    assert.equal(contradictionIn(await load(text)), null);
});

test("a record names everyone who made a side's turns", async () => {
  const game = await load(`[Black "Bo"]\n1. b1b4 c3d4,d5a2`);
  await game.play(["d4b2,e1e4"], { engine: "Neutron, level 3" });
  assert.deepEqual([playerOf(game, "white"), playerOf(game, "black")], ["Human / Neutron, level 3", "Bo"]);
});

test("the reader's advice names no flag of the shell", async () => {
  assert.match(await load("1. h5g5").catch(messageOf), /legal in neutralking/);
  const { games } = await rules.readGames({ variant: "neutron", definition: null }, '[White "Ren\uFFFD"]\n*');
  assert.match(messageOf(games[0].warnings[0]), /save it as UTF-8$/);
});

test("an EPD brings its best turns", async () => {
  const game = await reloaded(await load('ppppp/5/2*2/5/PPPPP w p bm b1b4 d1d4; am a1a4; id "start";'));
  assert.deepEqual([game.test, game.tags], [{ best: ["b1b4", "d1d4"], avoid: ["a1a4"] }, [["Event", "start"]]]);
});

test("games up to the limits open whole, and those past them are refused", async () => {
  const [king, pawn] = ["h5g5 g5h5", "a3a4 a6a5"].map((turns) => turns.split(" "));
  const nest = (depth) => (depth < 64 ? `${pawn[depth % 2]} (${king[depth % 2]} ${nest(depth + 1)})` : "a3a4");
  assert.match(await movesOf(await reloaded(await load(nest(0), "neutralking"))), /a3a4\){64} \*$/);

  const study = (count) => load(`h5g5 (a3a4 ${"h5g5 g5h5 ".repeat(50)}) g5h5 `.repeat(count), "neutralking");
  assert.equal((await study(190)).root.subtree().length, 1 + 190 * 103);
  await assert.rejects(study(200), /20,?000 turns/);
  await assert.rejects(load("h5g5 g5h5 ".repeat(1001), "neutralking"), /a line has at most 2000 turns/);
  await assert.rejects(load("b1b4 ".repeat(300_000)), /over 1 MiB/);
});

test("a link is read as it was written, and a FEN becomes one line", () => {
  const line = { variant: "mine", definition: "{ a = 'b&c' }", fen: "p2/1*1/2P w p 1", turns: ["a1a2,b1b2", "c1c2"] };
  const { turns, ...start } = line;
  const link = readLink(new URL(linkTo("https://site/board/", line, 1)).search);
  assert.deepEqual(link, { ...start, moves: turns.join(" "), limit: null, at: "1" });
  assert.equal(readLink("?utm=1"), null);
  assert.equal(cleanFen("\uFEFF ppppp/5/2*2/5/PPPPP\r\nw\u2028p\t1\n"), "ppppp/5/2*2/5/PPPPP w p 1");
  assert.throws(() => cleanFen("ppppp/5/2*2/5/PPPPP w p 1 moves b1b4"), /holds no moves/);
});

test("a game is played under the move limit of its tag, and the next under the usual one", async () => {
  const late = '[FEN "ppppp/5/2*2/5/PPPPP b n 250"] 250... c3d4,b5a4 *';
  const reasons = [];
  for (const tag of ['[MoveLimit "0"]', "", '[MoveLimit "300"]']) {
    const game = await reloaded(await load(tag + late));
    reasons.push((await game.describe(game.root.end)).reason);
  }
  assert.deepEqual(reasons, ["", "move limit", ""]);
  const longer = await load(`[MoveLimit "0"]${late}`);
  assert.equal(readLink(new URL(linkTo("https://site/", longer.lineTo(longer.root.end), 0)).search).limit, "0");
});
