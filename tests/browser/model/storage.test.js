// What the browser keeps, and what two tabs do to it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { reviewedLine, turningPoint } from "../../../board/page/model/judgement.js";
import { readArchive, writeArchive } from "../../../board/page/storage/formats.js";
import { SavedGames } from "../../../board/page/storage/saved-games.js";
import { Store } from "../../../board/page/storage/store.js";
import { MemoryStorage, load, movesOf, pgnOf, rules } from "./rig.js";

/** A tab's session or an exported file, exactly as the release that brought in each format stores it. */
const released = (release) =>
  readFileSync(new URL(`../../data/released/${release}/board.json`, import.meta.url), "utf8");

function openTab(localStorage = new MemoryStorage(), sessionStorage = new MemoryStorage()) {
  const store = new Store({ localStorage, sessionStorage });
  const list = new SavedGames(store);
  const keep = (game) => store.saveSession({ ...list.keep(game, "both"), settings: {} });
  const listed = async () => {
    const games = await Promise.all(store.games().map((game) => new SavedGames(store).open(rules, game)));
    return (await Promise.all(games.map(movesOf))).sort();
  };
  const reload = () => openTab(localStorage, sessionStorage);
  return {
    localStorage,
    sessionStorage,
    store,
    list,
    keep,
    listed,
    reload,
    game: () => list.open(rules, store.session()),
  };
}

test("a session in the first format opens whole, and is listed", async () => {
  const tab = openTab();
  tab.sessionStorage.setItem("neutron-board/1", released("first"));
  const game = await tab.game();
  assert.deepEqual([game.current.turn, tab.store.session().settings.level], ["c3d2,b5a4", 9]);
  assert.match(await pgnOf(game), /Event "Club night"[^]*White "Al"/);
  tab.keep(game);
  assert.deepEqual(await tab.listed(), ["1. b1b4 (1. a1a4) 1... c3d4,d5a2 (1... c3d2,b5a4) 2. d4b2,e1e4 *"]);
});

test("a game in the second format opens whole, with its review and what was deleted, and stays one game", async () => {
  const tree = (restored) =>
    `{Round two.} 5... e2a2,e1e4 $4 ({Or} 5... e2d1) ${restored}6. a2e2,a1b2 $1 {Mine.} 6... e2e3,b4a5 7. e3e1 1-0`;
  let tab = openTab();
  const { id, saved, current } = JSON.parse(released("second"));
  tab.sessionStorage.setItem("neutron-board/2", released("second"));
  tab.localStorage.setItem(`neutron-board/2/game/${id}`, JSON.stringify({ id, saved, current, time: 7, mode: "both" }));
  tab.keep(await tab.game());
  assert.deepEqual([await tab.listed(), tab.store.games()[0].time], [[tree("")], 7]);

  tab = tab.reload();
  const game = await tab.game();
  assert.deepEqual([game.current.turn, turningPoint(reviewedLine(game)).node.turn], ["e2d1", "e2a2,e1e4"]);
  await game.undelete();
  tab.keep(game);
  assert.deepEqual(await tab.listed(), [tree("(5... e2e4,e1e3) ")]);
});

test("the second format's unproved “Misses a forced win” is dropped", async () => {
  const tab = openTab();
  tab.sessionStorage.setItem(
    "neutron-board/2",
    released("second").replace("Throws away the win", "Misses a forced win"),
  );
  assert.doesNotMatch(await movesOf(await tab.game()), /\$4/);
});

test("an exported file of games in the third format opens whole", async () => {
  const tab = openTab();
  tab.list.add(readArchive(released("third")));
  assert.deepEqual(await tab.listed(), [
    "1. b1b4 {[%clk 0:00:58] Mine.} 1... c3d2,b5a4 {[%clk 0:00:55]} (1... c3d4,d5a2) *",
  ]);
});

test("another tab's newer version can be opened, and when both change a game both are kept", async () => {
  const first = openTab();
  const second = openTab(first.localStorage);
  const mine = await load("1. b1b4");
  first.keep(mine);
  assert.ok(first.list.isSame(first.store.games()[0], mine));
  const theirs = await second.list.open(rules, second.store.games()[0]);
  await theirs.play(["c3d4,d5a2"]);
  second.keep(theirs);
  assert.ok(!first.list.isSame(first.store.games()[0], mine));
  assert.ok(first.list.leave(mine, "both"));
  assert.deepEqual(await first.listed(), ["1. b1b4 c3d4,d5a2 *"]);

  await mine.play(["c3d2,b5a4"]);
  first.keep(mine);
  assert.deepEqual(await first.listed(), ["1. b1b4 c3d2,b5a4 *", "1. b1b4 c3d4,d5a2 *"]);
});

test("a game counts as kept only if the list has it", async () => {
  let tab = openTab();
  let game = await load("1. b1b4");
  tab.keep(game);
  tab.store.removeGame(tab.store.games()[0].id);
  assert.ok(tab.list.leave(game, "both"));
  assert.deepEqual(await tab.listed(), ["1. b1b4 *"]);

  let refusals = 0;
  tab.list.onRefused = () => refusals++;
  tab.localStorage.fill(true);
  await game.play(["c3d4,d5a2"]);
  tab.keep(game);
  assert.deepEqual([tab.list.leave(game, "both"), refusals], [false, 1]);
  tab.localStorage.fill(false);
  tab = tab.reload();
  game = await tab.game();
  tab.keep(game);
  assert.ok((await tab.listed()).includes("1. b1b4 c3d4,d5a2 *"));
});

test("all games go out to a file and come back, and none is listed twice", async () => {
  const [here, there] = [openTab(), openTab()];
  for (const text of ["1. b1b4 {Mine.}", "1. a1a4", "1. a1a4"]) here.keep(await load(text));
  const file = writeArchive(here.store.games());
  assert.deepEqual(there.list.add(readArchive(file)), { fresh: 2, refused: 0 });
  assert.deepEqual(there.list.add(readArchive(file)), { fresh: 0, refused: 0 });
  assert.deepEqual(await there.listed(), ["1. a1a4 *", "1. b1b4 {Mine.} *"]);
  there.list.add(readArchive(file.replace("Mine.", "Older.")));
  assert.equal((await there.listed()).length, 3);

  assert.throws(() => readArchive("1. b1b4"), /no file that Export has made/);
  assert.throws(() => readArchive(file.replace('"version":1', '"version":2')), /later version/);
  assert.throws(() => readArchive(file.replace('"parent":0,"turn":"a1a4"', '"parent":9')), /game \d is damaged/);
  const [twoLines] = readArchive(
    file.replace('"turn":"a1a4"', '"turn":"a1a4\\nquit"').replace('"turn":"b1b4"', '"turn":"\\n"'),
  );
  await assert.rejects(there.list.open(rules, twoLines), /one line/);
});

test("a damaged session is an error, a damaged listed game is passed over, and a solved puzzle stays so", () => {
  const { store, localStorage, sessionStorage } = openTab();
  sessionStorage.setItem("neutron-board/2", '{"id":"1"}');
  localStorage.setItem("neutron-board/2/game/1", "{");
  assert.throws(() => store.session(), /damaged/);
  assert.deepEqual(store.games(), []);
  for (const outcome of ["missed", "solved", "missed"]) store.savePuzzle("bobail", "a fen", outcome);
  assert.deepEqual([store.puzzles("bobail"), store.puzzles("neutron")], [{ "a fen": "solved" }, {}]);
});
