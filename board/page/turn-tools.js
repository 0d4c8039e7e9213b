// The tools under the move list: comment on the turn on show, mark it, promote it, delete it, and restore.

import { enable, find, isStale, makeButton, part } from "./dom.js";
import { MARKS, markOf } from "./glyphs.js";
import { numbering } from "./notation.js";
import { notify } from "./notice.js";
import { counted } from "./words.js";

/** @import { App } from "./app.js" */
/** @import { Node, Notes } from "./tree.js" */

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

  const annotate = (/** @type {Notes} */ changes) => {
    app.game.annotate(subject, changes);
    app.refresh();
  };
  comment.oninput = () => annotate({ comment: comment.value.trim() || undefined });
  preface.oninput = () => annotate({ preface: preface.value.trim() || undefined });
  for (const { glyph, sign, name } of MARKS) {
    const button = makeButton(`button mark ${name}`, sign, () => {
      const { glyphs = [] } = subject.notes;
      annotate({ glyphs: [...(glyphs.includes(glyph) ? [] : [glyph]), ...glyphs.filter((other) => !markOf(other))] });
    });
    button.ariaLabel = button.title = `Mark: ${name}`;
    part("marks").append(button);
  }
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
  notify("news", `${counted(node.subtree().length, "turn")} deleted.`, { label: "Restore", run });
}

/** @param {App} app */
export function drawTurnTools({ game }) {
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
  if (isStale(comment, subject)) {
    comment.value = subject.notes.comment ?? "";
    comment.placeholder = `Comment on ${subject.parent ? `${numbering(game.plyOf(subject))} ${subject.turn}` : "the game"}`;
    preface.value = subject.notes.preface ?? "";
    preface.hidden = !preface.value;
  }
  part("marks").hidden = !subject.parent;
  MARKS.forEach(({ glyph }, index) => {
    part("marks").children[index].ariaPressed = String(Boolean(subject.notes.glyphs?.includes(glyph)));
  });
}
