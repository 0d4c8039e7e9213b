// The game's turns: the main line a row a move, and between the rows its comments and variations.

import { isStale, make, makeButton, part } from "./dom.js";
import { glyphsOf, markOf, signOf } from "../model/marks.js";
import { moveNumber, numbering } from "../model/notation.js";
import { resultOf } from "../model/record.js";
import { winnerInWords } from "../model/result.js";
import { adviceOn } from "../study/review-panel.js";

/** @import { App } from "../app/app.js" */
/** @import { Node } from "../model/tree.js" */

/** Variations deeper than this are indented no further, so that a narrow list has room for them. */
const MAX_INDENT = 5;

const list = part("moves");
/** @type {Map<Node, HTMLElement>} */
const buttons = new Map();

/** @param {App} app */
export function drawMoveList(app) {
  const { game } = app;
  const result = resultOf(game);
  const rebuilt = isStale(list, game, game.version, result);
  if (rebuilt) {
    buttons.clear();
    const cells = document.createDocumentFragment();
    for (const cell of mainLine(app)) cells.append(cell);
    const score = result.replaceAll("1/2", "½").replace("-", "–");
    if (result !== "*") cells.append(make("div", "result", `${score} · ${winnerInWords(result)}`));
    list.replaceChildren(cells);
  }

  const [before, shown] = [list.querySelector("[aria-current]"), buttons.get(game.current) ?? null];
  if (before === shown && !rebuilt) return;
  before?.removeAttribute("aria-current");
  shown?.setAttribute("aria-current", "step");
  // scrollIntoView would move the whole page on a phone.
  list.scrollTop = shown ? shown.offsetTop - list.clientHeight / 2 : 0;
}

/** @param {App} app */
function* mainLine(app) {
  const { game } = app;
  const opening = comment(game.root.notes.comment);
  if (opening.length) yield make("div", "aside", ...opening);
  let interrupted = true;
  for (const node of game.root.continuation()) {
    const ply = game.plyOf(node);
    const byWhite = ply % 2 === 0;
    if (byWhite || interrupted) yield make("span", "number", String(moveNumber(ply)));
    if (!byWhite && interrupted) yield make("span", "gap", "…");
    yield turnButton(app, node, "");
    const asides = [...comment(node.notes.preface), ...remarks(app, node), ...variations(app, node, 1)];
    interrupted = asides.length > 0;
    if (interrupted && byWhite) yield make("span", "gap", node.children.length ? "…" : "");
    if (interrupted) yield make("div", "aside", ...asides);
  }
}

/**
 * @param {App} app
 * @param {Node} turn the one that they replace
 * @param {number} depth
 * @returns {HTMLElement[]}
 */
function variations(app, turn, depth) {
  return turn.variations.map((first) => {
    const line = make("div", depth > MAX_INDENT ? "variation deep" : "variation");
    let interrupted = true;
    for (const node of [first, ...first.continuation()]) {
      const ply = app.game.plyOf(node);
      const asides = [...remarks(app, node), ...variations(app, node, depth + 1)];
      const number = interrupted || ply % 2 === 0 ? `${numbering(ply)} ` : "";
      line.append(...comment(node.notes.preface), turnButton(app, node, number), ...asides);
      interrupted = asides.length > 0;
    }
    return line;
  });
}

/** @param {string | undefined} text */
const comment = (text) => (text ? [make("span", "comment", text)] : []);

/**
 * A turn's comment, and what the review has against it.
 * @param {App} app
 * @param {Node} node
 */
function remarks(app, node) {
  const { judgement } = node.notes;
  return [...comment(node.notes.comment), ...(judgement ? adviceOn(app, { node, judgement }) : [])];
}

/**
 * @param {App} app
 * @param {Node} node
 * @param {string} number
 */
function turnButton(app, node, number) {
  const button = makeButton("turn", number + node.turn, () => app.go(() => node));
  for (const glyph of glyphsOf(node.notes))
    button.append(make("b", `mark ${markOf(glyph)?.name ?? ""}`, signOf(glyph)));
  // The arrow keys reach every turn.
  button.tabIndex = -1;
  buttons.set(node, button);
  return button;
}
