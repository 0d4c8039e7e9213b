// Between the game on the board and the record that the engine reads and writes.

import { Game } from "./game.js";
import { glyphsOf } from "./glyphs.js";
import { sideAt } from "./notation.js";

/** @import { Referee } from "./referee.js" */
/** @import { GameRecord, Turn } from "./scribe.js" */
/** @import { Side } from "./sides.js" */
/** @import { Node } from "./tree.js" */

const RESULTS = { white: "1-0", black: "0-1", draw: "1/2-1/2" };
const UNFINISHED = "*";
/** Tags that are true only while the main line ends where the record's did. */
const ABOUT_THE_END = ["termination", "plycount"];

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
 * A tag's value, or "" if it is missing or unknown.
 * @param {[string, string][]} tags
 * @param {string} name in lower case
 */
export function tagOf(tags, name) {
  const value = tags.find(([key]) => key.toLowerCase() === name)?.[1] ?? "";
  return /^[?.-]*$/.test(value) ? "" : value;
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
 * The main line's result: the record's word, such as after a resignation, or else the board's.
 * @param {Game} game
 */
export function resultOf(game) {
  const { notes, state } = game.root.end;
  if (notes.result && notes.result !== UNFINISHED) return notes.result;
  return state?.result ? RESULTS[state.result] : UNFINISHED;
}

/**
 * @param {Referee} referee
 * @param {GameRecord} record
 */
export async function fromRecord(referee, record) {
  const game = await Game.start(referee, record);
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
  const { root, naming, fen } = game;
  const stale = ["white", "black", ...(root.end.notes.result ? [] : ABOUT_THE_END)];
  const tags = game.tags.filter(([name]) => !stale.includes(name.toLowerCase()));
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
