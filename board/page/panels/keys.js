// The keyboard. The arrows walk the game whichever control was used last; only text, and a control that has just
// been reached with Tab, keep them.

import { part } from "./dom.js";

/** @import { App } from "../app/app.js" */

/** The buttons that keys press. @type {Record<string, string>} */
const BUTTONS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  ArrowUp: "first",
  ArrowDown: "last",
  Home: "first",
  End: "last",
  Escape: "retract",
  a: "analyse",
  c: "annotate",
  f: "flip",
  h: "hint",
  r: "restore",
  u: "undo",
};
/** @type {Record<string, string>} */
const EDITOR_BUTTONS = { f: "flip" };
/** With Shift, the way to the next variation. @type {Record<string, number>} */
const SIDEWAYS = { ArrowUp: -1, ArrowDown: 1 };
const MOVES_A_CONTROL = /^(Arrow|Page|Home|End)/;

/** @param {App} app */
export function listenToKeys(app) {
  let tabbing = false;
  addEventListener("pointerdown", () => (tabbing = false), { capture: true });

  document.onkeydown = (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (key === "Tab" || key === "Enter" || key === "Escape") tabbing = key === "Tab";
    if (!(target instanceof HTMLElement) || target.closest("dialog")) return;

    if (target.matches("input[type=text], textarea")) {
      if (key === "Escape") return target.blur();
      // The box for turns is empty again after each one.
      if (!target.matches("#typed:placeholder-shown") || !MOVES_A_CONTROL.test(key)) return;
    } else if (target.matches("select")) {
      // A closed menu would take these keys for a choice. Space and Enter open it, and it then has every key.
      if (MOVES_A_CONTROL.test(key) || /^\S$/.test(key)) target.blur();
    } else if (target.matches("input[type=radio], input[type=range]") && MOVES_A_CONTROL.test(key)) {
      if (tabbing) return;
      target.blur();
    }

    const buttons = app.editor ? EDITOR_BUTTONS : BUTTONS;
    if (!Object.hasOwn(buttons, key)) return;
    event.preventDefault();
    if (event.shiftKey && Object.hasOwn(SIDEWAYS, key)) app.go(({ current }) => current.neighbour(SIDEWAYS[key]));
    else part(buttons[key]).click();
  };
}
