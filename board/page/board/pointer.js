// Taps and drags on the board, by mouse, pen or finger. Nothing is moved before the pointer is lifted, because a
// touch may turn out to be a swipe that scrolls the page.

/** @import { Board } from "./board.js" */
/**
 * @typedef {object} Gestures what the gestures mean
 * @property {(square: string) => boolean} canLift
 * @property {(square: string) => void} lift a drag has begun
 * @property {(from: string, to: string | null) => void} drop
 * @property {(square: string | null) => void} tap
 */

/** How far a press must travel to be a drag, in squares. */
const SLACK = 0.12;

/**
 * @param {Board} board
 * @param {() => Gestures} gestures
 */
export function listenToPointer(board, gestures) {
  /** @type {{square: string | null, x: number, y: number, lifted: string | null} | null} */
  let press = null;

  board.element.onpointerdown = (event) => {
    const onChoice = event.target instanceof Element && event.target.closest("button");
    if (event.button !== 0 || !event.isPrimary || onChoice) return;
    press = { ...board.locate(event), lifted: null };
    board.element.setPointerCapture(event.pointerId);
  };

  board.element.onpointermove = (event) => {
    if (!press || !event.isPrimary) return;
    const point = board.locate(event);
    const hasMoved = Math.hypot(point.x - press.x, point.y - press.y) > SLACK;
    if (!press.lifted && hasMoved && press.square && gestures().canLift(press.square)) {
      gestures().lift((press.lifted = press.square));
    }
    if (press.lifted) board.drag(press.lifted, point);
  };

  board.element.onpointerup = board.element.onpointercancel = (event) => {
    if (!press || !event.isPrimary) return;
    const { square: from, lifted } = press;
    const { square } = board.locate(event);
    press = null;
    if (lifted) board.drag(lifted, null);
    if (event.type === "pointercancel") return;
    if (lifted) gestures().drop(lifted, square);
    else if (square === from) gestures().tap(square);
  };
}
