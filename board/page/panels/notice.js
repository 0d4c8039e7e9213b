// The page's one message. It lies over a wide page, and on a narrow one stands between the cards, so that it covers
// nothing.

import { capitalised } from "../model/words.js";
import { NARROW, part } from "./dom.js";

/** @typedef {{label: string, run: () => void}} Remedy */
/**
 * @typedef {object} Notice
 * @property {"news" | "warning" | "error" | "fault"} kind a warning stays until it is closed, a fault until it is over
 * @property {string} text
 * @property {Remedy} [remedy]
 * @property {() => boolean} [holds] for one about the game: whether it is still true
 */

const MAX_LENGTH = 600;
const box = part("notice");
const button = part("notice-action");
let timer = 0;
/** @type {Notice | null} */
let shown = null;
/** It comes back after any other notice. @type {Notice | null} */
let fault = null;
/** The form of the import card that was used last, unless something else has been since. @type {Element | null} */
let form = null;

/** @param {Notice | null} notice */
function show(notice) {
  shown = notice;
  box.hidden = !notice;
  clearTimeout(timer);
  if (!notice) return;
  const { kind, text, remedy, holds } = notice;
  box.dataset.kind = kind;
  part("notice-text").textContent = capitalised(text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text);
  button.hidden = !remedy;
  button.textContent = remedy?.label ?? "";
  button.onclick = () => {
    dismiss();
    remedy?.run();
  };
  if (kind === "news" || kind === "error") timer = setTimeout(dismiss, kind === "news" && !remedy ? 5000 : 12_000);
  if (NARROW.matches && form && !holds) form.before(box);
  else part("tools").after(box);
  if (NARROW.matches && kind !== "news") box.scrollIntoView({ block: "nearest" });
}

const dismiss = () => show(fault);

/**
 * @param {"news" | "warning" | "error"} kind
 * @param {string} text
 * @param {Pick<Notice, "remedy" | "holds">} more
 */
export const notify = (kind, text, more = {}) => show({ kind, text, ...more });

/**
 * @param {string} text
 * @param {Remedy} remedy
 */
export const showFault = (text, remedy) => show((fault = { kind: "fault", text, remedy }));

export function clearFault() {
  fault = null;
  if (shown?.kind === "fault") dismiss();
}

/** Clears an error that the user has since put right. */
export function dismissError() {
  if (shown?.kind === "error") dismiss();
}

export function drawNotice() {
  if (shown?.holds && !shown.holds()) dismiss();
}

part("notice-close").onclick = dismiss;
addEventListener("pointerdown", ({ target }) => {
  form = target instanceof Element ? target.closest("#exchange > :not(#notice)") : null;
});
