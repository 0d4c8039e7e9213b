// The tools under the move list: comment on the turn on show, mark it, promote it, delete it, and restore.

import { enable, find, isStale, makeButton, part } from "./dom.js";
import { MARKS, glyphsOf, markOf, signOf, toggled } from "../model/marks.js";
import { numbering } from "../model/notation.js";
import { notify } from "./notice.js";
import { counted } from "../model/words.js";

/** @import { App } from "../app/app.js" */
/** @import { Node, Notes } from "../model/tree.js" */

const [comment, preface] = [find("comment", HTMLTextAreaElement), find("preface", HTMLTextAreaElement)];
/** The turn that the comment and the marks are about. @type {Node} */
let subject;

/** @param {App} app */
export function listenToTurnTools(app) {
  part("promote").onclick = () => app.act(() => app.game.promote());
  part("make-main").onclick = () => app.act(() => app.game.makeMainLine());
  part("restore").onclick = () => app.act(() => app.game.undelete());
  part("delete").onclick = () => app.act(() => deleteShown(app));
  part("annotate").onclick = () => {
    part("notes").hidden = !part("notes").hidden;
    app.onChange();
    if (!part("notes").hidden) comment.focus();
  };

  comment.oninput = () => annotate(app, { comment: comment.value.trim() || undefined });
  preface.oninput = () => annotate(app, { preface: preface.value.trim() || undefined });
  part("marks").append(...MARKS.map(({ glyph }) => glyphButton(app, glyph)));
}

/**
 * @param {App} app
 * @param {Notes} changes
 */
function annotate(app, changes) {
  app.game.annotate(subject, changes);
  app.refresh();
}

/**
 * @param {App} app
 * @param {number} glyph
 */
function glyphButton(app, glyph) {
  const [name, sign] = [markOf(glyph)?.name, signOf(glyph).trim()];
  const button = makeButton(`button mark ${name ?? ""}`, sign, () => annotate(app, toggled(subject.notes, glyph)));
  button.ariaLabel = button.title = name ? `Mark: ${name}` : `Remove ${sign}`;
  button.ariaPressed = "true";
  return button;
}

/** @param {App} app */
async function deleteShown(app) {
  const { game } = app;
  const node = game.current;
  if (!node.parent) return;
  await game.delete(node);
  // Or the engine would at once fill the gap, and so take the place of what may be restored.
  if (app.engineToMove) app.settings.paused = true;
  const run = () => app.act(() => game.undelete());
  const holds = () => app.game.deleted.at(-1)?.node === node;
  notify("news", `${counted(node.subtree().length, "turn")} deleted.`, { remedy: { label: "Restore", run }, holds });
}

/** @param {App} app */
export function drawTurnTools(app) {
  const { game } = app;
  const { current, deleted } = game;
  const inVariation = current.forks().length > 0;
  enable("promote", inVariation);
  enable("make-main", inVariation);
  enable("delete", current.parent);
  enable("restore", deleted.length);
  part("annotate").ariaExpanded = String(!part("notes").hidden);

  // The engine's reply must not take over a comment that is being written.
  const isInterrupted = document.activeElement === comment && current.notes.engine && current.path().includes(subject);
  if (!isInterrupted) subject = current;
  if (isStale(comment, subject, subject.notes)) {
    comment.value = subject.notes.comment ?? "";
    comment.placeholder = `Comment on ${subject.parent ? `${numbering(game.plyOf(subject))} ${subject.turn}` : "the game"}`;
    preface.value = subject.notes.preface ?? "";
    preface.hidden = !preface.value;
  }
  part("marks").hidden = !subject.parent;
  const glyphs = glyphsOf(subject.notes);
  MARKS.forEach(({ glyph }, index) => (part("marks").children[index].ariaPressed = String(glyphs.includes(glyph))));
  const others = glyphs.filter((glyph) => !markOf(glyph));
  if (isStale(part("other-glyphs"), ...others)) {
    part("other-glyphs").replaceChildren(...others.map((glyph) => glyphButton(app, glyph)));
  }
}
