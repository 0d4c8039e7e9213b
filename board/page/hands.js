// What taps and drags mean during a game: each step is two taps, or one drag.

import { target } from "./notation.js";

/** @import { App } from "./app.js" */
/** @import { Hands } from "./pointer.js" */

/**
 * @param {App} app
 * @returns {Hands}
 */
export function playingHands(app) {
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
