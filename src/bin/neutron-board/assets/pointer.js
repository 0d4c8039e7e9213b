// Entering steps by mouse, pen or finger: two clicks, or one drag.

import { target } from "./notation.js";

/** @import { App } from "./app.js" */
/** @import { Board } from "./board.js" */

/** How far a press must travel to be a drag, in squares. */
const SLACK = 0.12;

/**
 * @param {Board} board
 * @param {App} app
 */
export function listenToPointer(board, app) {
  /** @type {{square: string, x: number, y: number, wasSelected: boolean, dragging: boolean} | null} */
  let press = null;

  board.onPromote = (step) => {
    app.entry.add(step);
    app.entered();
  };

  board.element.onpointerdown = (event) => {
    const onChoice = event.target instanceof Element && event.target.closest("button");
    if (event.button !== 0 || !event.isPrimary || onChoice || app.entry.turn) return;
    const { entry } = app;
    const { x, y, square } = board.locate(event);
    if (entry.choices.length || entry.steps.some((step) => target(step) === square)) {
      entry.retract();
    } else if (square && entry.moveTo(square)) {
      // The second click of a step.
    } else if (square && entry.origins.has(square)) {
      press = { square, x, y, wasSelected: entry.selected === square, dragging: false };
      board.element.setPointerCapture(event.pointerId);
      entry.select(square);
    } else {
      entry.select(null);
    }
    app.entered();
  };

  board.element.onpointermove = (event) => {
    if (!press || !event.isPrimary) return;
    const point = board.locate(event);
    press.dragging ||= Math.hypot(point.x - press.x, point.y - press.y) > SLACK;
    if (press.dragging) board.drag(press.square, point);
  };

  board.element.onpointerup = board.element.onpointercancel = (event) => {
    if (!press || !event.isPrimary) return;
    const { square: from, wasSelected } = press;
    const { square } = board.locate(event);
    press = null;
    board.drag(from, null);
    if (event.type === "pointercancel" || app.entry.selected !== from) return;
    if (square === from ? wasSelected : !(square && app.entry.moveTo(square))) app.entry.select(null);
    app.entered();
  };
}
