// Between the game on the board and the record that the engine reads and writes.

import { Game } from "./game.js";
import { glyphsOf } from "./marks.js";
import { sideAt, tagOf } from "./notation.js";
import { RESULTS, winnerInWords } from "./result.js";

/** @import { RulesClient } from "../../../bindings/js/engine/rules-client.js" */
/** @import { GameRecord, Turn } from "../../../bindings/js/engine/rules-client.js" */
/** @import { Side } from "./sides.js" */
/** @import { Node } from "./tree.js" */

const UNFINISHED = "*";
/** Tags that are true only while the main line ends where the record's did. */
const ABOUT_THE_END = ["termination", "reason", "adjudicated", "plycount"];

/**
 * The tags of a game that begins now.
 * @param {string} event
 * @returns {[string, string][]}
 */
export function freshTags(event) {
  const now = new Date();
  const date = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0"));
  return Object.entries({ Event: event, Date: date.join(".") });
}

/**
 * Everyone who has made one of a side's turns in the main line, or "" for a person without a name.
 * @param {Game} game
 * @param {Side} side
 */
export function playerOf(game, side) {
  const person = tagOf(game.tags, side);
  const turns = game.root.continuation().filter((node) => sideAt(game.plyOf(node)) === side);
  if (!turns.some(({ notes }) => notes.engine)) return person;
  return [...new Set(turns.map(({ notes }) => notes.engine ?? (person || "Human")))].join(" / ");
}

/**
 * The main line's result. Where the rules have ended the game, a record's word counts for nothing.
 * @param {Game} game
 */
export function resultOf(game) {
  const { notes, outcome } = game.root.end;
  return outcome ? RESULTS[outcome.result] : (notes.result ?? UNFINISHED);
}

/**
 * A warning, if the turns end otherwise than the record says.
 * @param {Game} game
 */
export function contradictionIn(game) {
  const [{ result = UNFINISHED }, real] = [game.root.end.notes, resultOf(game)];
  if (result === UNFINISHED || result === real) return null;
  return `the record gives the result as ${result}, but its turns lead to ${real}: ${winnerInWords(real)}`;
}

/**
 * @param {RulesClient} rules
 * @param {GameRecord} record
 */
export async function fromRecord(rules, record) {
  const { best = [], avoid = [] } = record;
  const game = await Game.start(rules, { ...record, test: best.length + avoid.length ? { best, avoid } : undefined });
  game.root.notes.comment = record.comment || undefined;
  grow(game.root, record.turns, "");
  game.checkSize(0);
  game.root.end.notes.result = record.result;
  await game.show(game.root.end);
  return game;
}

/**
 * @param {Node} node
 * @param {Turn[]} turns
 * @param {string} preface
 */
function grow(node, turns, preface) {
  for (const [index, { move, glyphs, comment, variations = [] }] of turns.entries()) {
    const child = node.append(move, {
      preface: (index === 0 && preface) || undefined,
      glyphs: glyphs?.length ? glyphs : undefined,
      comment: comment || undefined,
    });
    for (const variation of variations) grow(node, variation.turns, variation.comment);
    node = child;
  }
}

/**
 * @param {Game} game whose main line's end has been described
 * @returns {GameRecord}
 */
export function toRecord(game) {
  const { root, naming, fen, timeControl } = game;
  const { result = "", ending } = root.end.notes;
  const endsAsRecorded = !ending && (result === resultOf(game) || result === UNFINISHED);
  const stale = ["white", "black", ...(timeControl ? ["timecontrol"] : []), ...(endsAsRecorded ? [] : ABOUT_THE_END)];
  const tags = game.tags.filter(([name]) => !stale.includes(name.toLowerCase()));
  if (timeControl) tags.push(["TimeControl", `${timeControl.base / 1000}+${timeControl.increment / 1000}`]);
  if (ending) tags.push(["Termination", ending.reason === "time forfeit" ? "time forfeit" : "normal"]);
  if (ending) tags.push(["Reason", ending.reason]);
  tags.push(["White", playerOf(game, "white") || "?"], ["Black", playerOf(game, "black") || "?"]);
  const turns = root.continuation().map(toTurn);
  return { ...naming, fen, tags, comment: commentAfter(root), turns, result: resultOf(game) };
}

/**
 * A variation that has been promoted keeps its preface, which PGN can only put after the turn before.
 * @param {Node} node
 */
const commentAfter = ({ notes, children }) => [notes.comment, children[0]?.notes.preface].filter(Boolean).join(" ");

/**
 * @param {Node} node
 * @returns {Turn}
 */
function toTurn(node) {
  const variations = node.variations.map((first) => ({
    comment: first.notes.preface ?? "",
    turns: [first, ...first.continuation()].map(toTurn),
  }));
  return { move: node.turn, glyphs: glyphsOf(node.notes), comment: commentAfter(node), variations };
}
