// The line being shown, a row a move, with the other turns tried at each point.

import { make, part } from "./dom.js";
import { moveNumber } from "./notation.js";
import { resultText } from "./pgn.js";

/** @import { App } from "./app.js" */
/** @import { Node } from "./game.js" */

/** The nodes last drawn: a long list is not made again for a click on the board. @type {Node[]} */
let drawn = [];

/** @param {App} app */
export function drawMoveList(app) {
  const { current, last, firstPly } = app.game;
  if (drawn[0] === current && drawn[1] === last) return;
  drawn = [current, last];

  const button = (/** @type {Node} */ node) => {
    const element = make("button", "", node.turn);
    element.onclick = () => app.go(() => node);
    element.tabIndex = node.parent?.next === node ? -1 : 0;
    if (node === current) element.ariaCurrent = "step";
    return element;
  };
  const others = (/** @type {Node} */ node) => {
    const nodes = node.children.filter((child) => child !== node.next);
    return nodes.map((child) => make("div", "other", button(child)));
  };

  const cells = [];
  // Each node gives the cell of the turn played from it. The last has one only if turns were tried there.
  for (const node of [app.game.root, ...last.path()].filter(({ children }) => children.length)) {
    const ply = firstPly + node.depth;
    if (ply % 2 === 0 || !node.parent) cells.push(make("span", "number", String(moveNumber(ply))));
    if (ply % 2 === 1 && !node.parent) cells.push(make("span", "gap", "…"));
    cells.push(make("div", "turn", ...(node.next ? [button(node.next)] : []), ...others(node)));
  }
  const result = last.state?.result;
  if (result) cells.push(make("div", "result", resultText(result).replaceAll("1/2", "½").replace("-", "–")));

  const list = part("moves");
  list.replaceChildren(...cells);
  // scrollIntoView would move the whole page on a phone.
  const shown = list.querySelector("[aria-current]");
  list.scrollTop = shown instanceof HTMLElement ? shown.offsetTop - list.clientHeight / 2 : 0;
}
