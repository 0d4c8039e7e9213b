// The card that says whose turn it is and which step is due, or who has won and why.

import { KING, NEUTRON, tagOf } from "../model/notation.js";
import { outcomeInWords } from "../model/result.js";
import { sideName } from "../model/sides.js";
import { pieceOf } from "../model/variants.js";
import { capitalised } from "../model/words.js";
import { isStale, part, setText, sprite } from "./dom.js";

/** @import { App } from "../app/app.js" */

/**
 * In a variation or an exercise, one person may have moved for both sides.
 * @param {App} app
 * @returns {import("../model/result.js").Players}
 */
function playersOf({ game, settings: { mode }, exercise }) {
  const isPlayed = !exercise && !game.current.forks().length;
  const [white, black] = ["white", "black"].map((side) => (isPlayed && mode === "both" ? tagOf(game.tags, side) : ""));
  return { you: !exercise && (mode === "white" || mode === "black") ? mode : null, names: { white, black } };
}

/**
 * @param {App} app
 * @returns {[heading: string, detail: string]}
 */
function statusOf(app) {
  const { game, entry, hint, engineToMove, supervisor } = app;
  const { side, check } = game.state;
  if (game.outcome) return outcomeInWords(game.outcome, playersOf(app), game.variant.goal);
  const heading = `${sideName(side)} to move${check ? ", in check" : ""}`;
  if (engineToMove) return [heading, supervisor.halted ? "the engine has stopped" : "the engine is thinking…"];
  if (hint === true) return [heading, "looking for a hint…"];

  let step = [...entry.layout.cells.values()].includes(KING) ? "move a piece or the king" : "move a piece";
  if (entry.choices.length) step = "choose the new piece";
  else if (entry.neutronDue) step = "step 1 of 2: move the neutron";
  else if (entry.steps.length && !entry.turn) step = "step 2 of 2: move a piece";
  return [hint && entry.leadsTo(hint) ? `${heading}: try ${hint}` : heading, entry.refusal ?? step];
}

/** @param {App} app */
export function drawStatus(app) {
  const { game, entry, settings } = app;
  const [heading, detail] = statusOf(app);
  const result = game.outcome?.result;
  setText(part("status-heading"), heading);
  setText(part("status-detail"), capitalised(detail));
  part("status").classList.toggle("over", Boolean(result));
  part("status").classList.toggle("thinking", (app.engineToMove && !app.supervisor.halted) || app.hint === true);
  part("retract").hidden = !entry.begun || entry.turn !== null;
  part("pause").hidden = !(settings.mode === "neither" || settings.paused) || Boolean(result || app.exercise);
  setText(part("pause"), settings.paused ? "Resume" : "Pause");

  const letter = entry.neutronDue ? NEUTRON : (result ?? game.state.side) === "white" ? "P" : "p";
  const { owner, picture } = result === "draw" ? { owner: "icon", picture: "draw" } : pieceOf(letter, game.variant);
  const holder = part("status-picture");
  if (isStale(holder, owner, picture)) holder.replaceChildren(sprite(picture, owner));
}
