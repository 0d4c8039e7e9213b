// The position editor's card: the pieces to choose from, the side and the phase, and whether it is legal.

import { enable, find, isStale, make, part, setText, sprite } from "./dom.js";
import { ERASE, MOVE } from "../model/editor.js";
import { playFrom } from "../app/open.js";
import { lettersOf, pieceOf } from "../model/variants.js";
import { capitalised } from "../model/words.js";

/** @import { App } from "../app/app.js" */
/** @import { Board } from "../board/board.js" */
/** @import { Editor } from "../model/editor.js" */

/** How far a press must travel to be a drag, in pixels. */
const SLACK = 6;

/** @param {App} app */
export function listenToEditor(app) {
  part("edit").onclick = () => (app.editor ? app.closeEditor() : app.openEditor());
  part("editor-cancel").onclick = () => app.act(() => app.discardDraft());
  part("editor-game").onclick = () => app.editor?.copy(app.game.state.fen);
  part("editor-clear").onclick = () => app.editor?.clear();
  part("editor-start").onclick = () => app.editor?.copy(app.game.variant.start);
  part("editor-flip").onclick = () => part("flip").click();
  part("editor-done").onclick = () => app.editor?.legality.legal && playFrom(app, app.editor.fen);
  part("side-white").onchange = () => app.editor?.change({ side: "white" });
  part("side-black").onchange = () => app.editor?.change({ side: "black" });
  part("phase-neutron").onchange = () => app.editor?.change({ neutronDue: true });
  part("phase-piece").onchange = () => app.editor?.change({ neutronDue: false });
}

/**
 * @param {App} app
 * @param {Board} board
 */
export function drawEditor({ editor }, board) {
  document.body.classList.toggle("editing", Boolean(editor));
  part("edit").ariaPressed = String(Boolean(editor));
  if (!editor) return;
  if (isStale(part("palette"), editor)) {
    const pieces = lettersOf(editor.variant).map((letter) => pieceButton(editor, board, letter));
    const move = toolButton(editor, MOVE, "Move pieces", sprite("move", "icon"));
    part("palette").replaceChildren(...pieces, move, toolButton(editor, ERASE, "Remove pieces", sprite("bin", "icon")));
  }
  for (const button of part("palette").querySelectorAll("button")) {
    button.ariaPressed = String(button.dataset.tool === editor.tool);
  }
  find(`side-${editor.side}`, HTMLInputElement).checked = true;
  find(editor.neutronDue ? "phase-neutron" : "phase-piece", HTMLInputElement).checked = true;
  part("phases").hidden = !editor.hasPhases;
  setText(part("editor-legality"), capitalised(editor.legality.text));
  part("editor-legality").dataset.tone = editor.legality.legal ? "good" : "bad";
  enable("editor-done", editor.legality.legal);
}

/**
 * @param {Editor} editor
 * @param {string} tool
 * @param {string} label
 * @param {Element} picture
 */
function toolButton(editor, tool, label, picture) {
  const button = make("button", "", picture);
  button.ariaLabel = button.title = label;
  button.dataset.tool = tool;
  button.onclick = () => editor.change({ tool: editor.tool === tool ? MOVE : tool });
  return button;
}

/**
 * A click chooses the piece for the taps to come, and a drag puts one on the board.
 * @param {Editor} editor
 * @param {Board} board
 * @param {string} letter
 */
function pieceButton(editor, board, letter) {
  const { owner, kind, picture } = pieceOf(letter, editor.variant);
  const label = capitalised(owner === "neutral" ? kind : `${owner} ${kind}`);
  const button = toolButton(editor, letter, label, sprite(picture, owner));
  const ghost = make("div", "ghost", sprite(picture, owner));
  /** @type {{x: number, y: number} | null} */
  let start = null;
  let dragged = false;

  button.onpointerdown = (event) => {
    if (event.button !== 0) return;
    [start, dragged] = [{ x: event.clientX, y: event.clientY }, false];
    button.setPointerCapture(event.pointerId);
  };
  button.onpointermove = ({ clientX, clientY }) => {
    if (!start || !(dragged ||= Math.hypot(clientX - start.x, clientY - start.y) > SLACK)) return;
    ghost.style.translate = `${clientX}px ${clientY}px`;
    ghost.style.setProperty("--size", `${board.element.clientWidth / board.files}px`);
    if (!ghost.isConnected) document.body.append(ghost);
  };
  button.onpointerup = button.onpointercancel = (event) => {
    const { square } = board.locate(event);
    if (start && dragged && square && event.type === "pointerup") editor.put(square, letter);
    start = null;
    ghost.remove();
  };
  // A drag ends in a click too.
  const choose = button.onclick;
  button.onclick = (event) => (dragged && event.detail ? null : choose?.call(button, event));
  return button;
}
