// Draws the board, the players, the status and the controls from the app's state.

import { capitalised, enable, find, isStale, make, part, setText, showValue, sprite } from "./dom.js";
import { KING, NEUTRON, stepsOf } from "./notation.js";
import { playerOf } from "./record.js";
import { FULL_STRENGTH } from "./searcher.js";
import { opponent, sideName } from "./sides.js";
import { goalRank, pieceOf } from "./variants.js";

/** @import { App } from "./app.js" */
/** @import { Board } from "./board.js" */
/** @import { Side } from "./sides.js" */

/**
 * @param {App} app
 * @param {Board} board
 */
export function draw(app, board) {
  const { game, settings, editor, entry } = app;
  const { variant, current } = game;
  const bottom = settings.flipped ? "black" : "white";
  document.body.classList.toggle("flipped", settings.flipped);
  board.draw(editor?.scene ?? entry.scene(current.parent ? stepsOf(current.turn) : []), variant, settings.flipped);
  drawPlayer(part("top-player"), app, opponent(bottom), board.ranks);
  drawPlayer(part("bottom-player"), app, bottom, board.ranks);
  drawStatus(app);
  drawControls(app);
  if (isStale(part("rules"), variant)) {
    document.title = `${variant.title} · neutron-board`;
    part("rules-card").hidden = !variant.rules.length;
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
  const player = app.isPerson(side) ? playerOf(game, side) : app.engineName(settings.level);
  strip.classList.toggle("to-move", editor ? editor.side === side : !game.state.result && game.state.side === side);
  token.setAttribute("class", `token ${side}`);
  setText(name, sideName(side));
  setText(who, editor ? "" : settings.mode === side ? "You" : player);
  setText(goal, rank === null ? "" : `Neutron to rank ${rank + 1}`);
}

/**
 * Whose turn it is and which step is due, or why the game ended.
 * @param {App} app
 * @returns {[heading: string, detail: string]}
 */
function statusOf({ game, entry, hint, engineToMove, supervisor }) {
  const { side, result, reason, check } = game.state;
  if (result) return [result === "draw" ? "Draw" : `${sideName(result)} wins`, reason];
  const heading = `${sideName(side)} to move${check ? ", in check" : ""}`;
  if (engineToMove) return [heading, supervisor.halted ? "the engine has stopped" : "the engine is thinking…"];
  if (hint === true) return [heading, "looking for a hint…"];

  let step = [...entry.layout.cells.values()].includes(KING) ? "move a piece or the king" : "move a piece";
  if (entry.choices.length) step = "choose the new piece";
  else if (entry.neutronDue) step = "step 1 of 2: move the neutron";
  else if (entry.steps.length && !entry.turn) step = "step 2 of 2: move a piece";
  return [hint ? `${heading}: try ${hint}` : heading, entry.refusal ?? step];
}

/** @param {App} app */
function drawStatus(app) {
  const { state, variant } = app.game;
  const [heading, detail] = statusOf(app);
  setText(part("status-heading"), heading);
  setText(part("status-detail"), capitalised(detail));
  part("status").classList.toggle("over", state.result !== null);
  part("status").classList.toggle("thinking", (app.engineToMove && !app.supervisor.halted) || app.hint === true);
  part("retract").hidden = !app.entry.begun || app.entry.turn !== null;

  const letter = app.entry.neutronDue ? NEUTRON : (state.result ?? state.side) === "white" ? "P" : "p";
  const { owner, picture } = state.result === "draw" ? { owner: "icon", picture: "draw" } : pieceOf(letter, variant);
  const holder = part("status-picture");
  if (isStale(holder, owner, picture)) holder.replaceChildren(sprite(picture, owner));
}

/** @param {App} app */
function drawControls({ game, settings, entry, variants, concealing }) {
  const { parent, children } = game.current;
  enable("first", parent);
  enable("back", parent || entry.begun);
  enable("forward", children.length);
  enable("last", children.length);
  enable("undo", parent || entry.begun);
  enable("hint", entry.open && !concealing);
  const canPause = settings.mode === "neither" || settings.paused;
  part("pause").hidden = !canPause || game.state.result !== null;
  setText(part("pause"), settings.paused ? "Resume" : "Pause");
  setText(part("level-value"), settings.level === FULL_STRENGTH ? "20, full strength" : `${settings.level} of 20`);

  const menu = find("variant", HTMLSelectElement);
  if (isStale(menu, ...variants.map(({ name }) => name))) {
    menu.replaceChildren(...variants.map(({ title, name }) => new Option(title, name)));
  }
  showValue(menu, game.variant.name);
  showValue(find("time", HTMLSelectElement), String(settings.milliseconds));
  find(`mode-${settings.mode}`, HTMLInputElement).checked = true;
  find("level", HTMLInputElement).value = String(settings.level);
  find("analyse", HTMLInputElement).checked = settings.analysis;
  const example = !concealing && entry.turns[0];
  find("typed", HTMLInputElement).placeholder = `Type a turn${example ? `, like ${example}` : ""}`;
}
