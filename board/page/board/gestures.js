// What taps and drags mean during a game: each step is two taps, or one drag.

import { target } from "../model/notation.js";

/** @import { App } from "../app/app.js" */
/** @import { Gestures } from "./pointer.js" */

/**
 * @param {App} app
 * @returns {Gestures}
 */
export function playingGestures(app) {
  const { entry } = app;
  return {
    canLift: (square) => entry.origins.has(square),
    lift(square) {
      entry.select(square);
      app.onChange();
    },
    drop(from, to) {
      if (entry.selected !== from) return;
      if (!to) entry.select(null);
      else if (to !== from && !entry.moveTo(to)) entry.refuse(to);
      app.entered();
    },
    tap(square) {
      if (entry.turn) return;
      if (entry.choices.length || entry.steps.some((step) => target(step) === square)) entry.retract();
      else if (!square) entry.select(null);
      else if (!entry.moveTo(square)) {
        if (square !== entry.selected && entry.origins.has(square)) entry.select(square);
        else entry.refuse(square);
      }
      app.entered();
    },
  };
}
