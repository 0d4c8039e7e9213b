// The board with a player on each side of it, and their clocks.

import { clockFace } from "../model/clock.js";
import { stepsOf } from "../model/notation.js";
import { playerOf } from "../model/record.js";
import { opponent, sideName } from "../model/sides.js";
import { goalRank } from "../model/variants.js";
import { isStale, make, part, setText } from "./dom.js";

/** @import { App } from "../app/app.js" */
/** @import { Board } from "../board/board.js" */
/** @import { Side } from "../model/sides.js" */

/** How often a running clock is drawn, in milliseconds. */
const TICK = 100;
const LOW_TIME = 10_000;

/**
 * Each player's strip with its side.
 * @param {App} app
 * @returns {[HTMLElement, Side][]}
 */
function strips({ settings }) {
  const bottom = settings.flipped ? "black" : "white";
  return [
    [part("top-player"), opponent(bottom)],
    [part("bottom-player"), bottom],
  ];
}

/**
 * @param {App} app
 * @param {Board} board
 */
export function drawTable(app, board) {
  const { game, settings, editor, entry } = app;
  const { variant, current } = game;
  document.body.classList.toggle("flipped", settings.flipped);
  board.draw(editor?.scene ?? entry.scene(current.parent ? stepsOf(current.turn) : []), variant, settings.flipped);
  for (const [strip, side] of strips(app)) drawPlayer(strip, app, side, board.ranks);
  drawClocks(app);
  if (isStale(part("rules"), variant)) {
    document.title = `${variant.title} · neutron-board`;
    setText(part("rules-title"), variant.title);
    part("rules").replaceChildren(...variant.rules.map((rule) => make("li", "", rule)));
  }
}

/**
 * @param {HTMLElement} strip
 * @param {App} app
 * @param {Side} side
 * @param {number} ranks
 */
function drawPlayer(strip, app, side, ranks) {
  const { game, settings, editor } = app;
  const rank = goalRank(side, game.variant, ranks);
  const [token, name, who, goal] = strip.children;
  const player = app.isPerson(side) ? playerOf(game, side) : app.engineName(app.levelOf(side));
  strip.classList.toggle("to-move", editor ? editor.side === side : !game.outcome && game.state.side === side);
  token.setAttribute("class", `token ${side}`);
  setText(name, sideName(side));
  setText(who, editor ? "" : settings.mode === side ? "You" : player);
  setText(goal, rank === null ? "" : `Neutron to rank ${rank + 1}`);
}

/** @param {App} app */
function drawClocks(app) {
  const { game, clock, editor } = app;
  for (const [strip, side] of strips(app)) {
    const [face, left] = [strip.children[4], clock.left(side)];
    setText(face, game.timeControl && !editor ? clockFace(left) : "");
    face.classList.toggle("running", clock.isRunning && clock.mover === side);
    face.classList.toggle("low", left < LOW_TIME);
  }
}

/** @param {App} app */
export function runClocks(app) {
  setInterval(() => {
    if (!app.clock.isRunning) return;
    drawClocks(app);
    // Each action begins by enforcing the clock.
    if (!app.clock.left(app.clock.mover)) app.act(() => {});
  }, TICK);
}
