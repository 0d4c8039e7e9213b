// Advice drawn over the board: the steps of a turn, the threat that a review has found, and exact values.

import { position } from "./board.js";
import { find, isStale, make, part, shape } from "../panels/dom.js";
import { NEUTRON, origin, stepsOf, target } from "../model/notation.js";
import { provedValue } from "../model/score.js";

/** @import { Board } from "./board.js" */
/** @import { Entry } from "../model/entry.js" */
/** @import { Drawing } from "../model/judgement.js" */
/** @import { ScoredLine } from "../panels/analysis.js" */

/**
 * Draws the steps of `turn` that are still to be made. In a turn of two they are numbered.
 * @param {Board} board
 * @param {Entry} entry
 * @param {string | undefined} turn
 */
export function drawArrows(board, entry, turn) {
  const steps = turn ? stepsOf(turn) : [];
  const layer = find("arrows", SVGSVGElement);
  if (!isStale(layer, turn, entry.steps.length, board.files, board.ranks, board.place("a1").x)) return;
  const arrows = steps.map((step, index) => arrow(board, step, steps.length > 1 ? index + 1 : 0));
  layer.setAttribute("viewBox", `0 0 ${board.files} ${board.ranks}`);
  layer.replaceChildren(...arrows.slice(entry.steps.length));
}

/**
 * Draws each lane as an arrow, and rings the squares that make a trap.
 * @param {Board} board
 * @param {Entry} entry
 * @param {Drawing | null} drawing
 */
export function drawThreat(board, entry, drawing) {
  const layer = find("threat", SVGSVGElement);
  if (!isStale(layer, drawing, board.files, board.ranks, board.place("a1").x)) return;
  const { lanes = [], squares = [] } = drawing ?? {};
  const rings = squares.map((square) => {
    const { x, y } = board.place(square);
    return shape("circle", { class: "ring", cx: x + 0.5, cy: y + 0.5, r: 0.44 });
  });
  layer.setAttribute("viewBox", `0 0 ${board.files} ${board.ranks}`);
  // The lanes may open only after the neutron's next step.
  const [neutron] = [...entry.layout.cells].find(([, letter]) => letter === NEUTRON) ?? [];
  const approach = lanes.length && neutron && lanes[0][0] !== neutron ? [arrow(board, neutron + lanes[0][0], 1)] : [];
  layer.replaceChildren(...rings, ...approach, ...lanes.map((lane) => arrow(board, `${lane[0]}${lane.at(-1)}`, 0)));
}

/**
 * @param {Board} board
 * @param {string} step
 * @param {number} number 0 for none
 */
function arrow(board, step, number) {
  const [from, to] = [board.place(origin(step)), board.place(target(step))];
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const tip = Math.hypot(to.x - from.x, to.y - from.y) - 0.1;
  const scale = Math.sqrt(Math.max(board.files, board.ranks) / 8);
  const [tail, shaft, wing, neck] = [0.34, 0.07 * scale, 0.21 * scale, tip - 0.32 * scale];

  const group = shape("g", { class: `arrow step-${number}`, transform: `translate(${from.x + 0.5} ${from.y + 0.5})` });
  const outline = `M${tail} ${-shaft}H${neck}V${-wing}L${tip} 0L${neck} ${wing}V${shaft}H${tail}Z`;
  group.append(shape("path", { d: outline, transform: `rotate(${(angle * 180) / Math.PI})` }));
  if (number) {
    const badge = shape("g", {
      transform: `translate(${tail * Math.cos(angle)} ${tail * Math.sin(angle)}) scale(${scale / 100})`,
    });
    const label = shape("text", { y: 7 });
    label.textContent = String(number);
    badge.append(shape("circle", { r: 15 }), label);
    group.append(badge);
  }
  return group;
}

/**
 * Marks each target of the selected piece, or else each piece that can move, with the best it leads to.
 * @param {Board} board
 * @param {Entry} entry
 * @param {ScoredLine[]} lines exact, best first, and all starting with the steps made so far
 */
export function drawExactValues(board, entry, lines) {
  const { selected } = entry;
  /** @type {Map<string, HTMLElement>} */
  const marks = new Map();
  for (const { turns, score } of entry.open && !entry.choices.length ? lines : []) {
    const step = stepsOf(turns[0])[entry.steps.length];
    if (!step || (selected && origin(step) !== selected)) continue;
    const square = selected ? target(step) : origin(step);
    if (marks.has(square)) continue;
    const { kind, short } = provedValue(score, true);
    const mark = make("div", "", make("span", `exact-value ${kind}`, short));
    mark.dataset.at = square;
    marks.set(square, position(mark, board.place(square)));
  }
  part("exact-values").replaceChildren(...marks.values());
}
