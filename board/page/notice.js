// The message at the foot of the window.

import { capitalised, part } from "./dom.js";

/** @typedef {{label: string, run: () => void}} Remedy */
/** @typedef {"news" | "error" | "fault"} Kind */

const MAX_LENGTH = 600;
const box = part("notice");
const button = part("notice-action");
let timer = 0;
/** A fault comes back after any other message, until its remedy is tried. @type {(() => void) | null} */
let showFault = null;

function dismiss() {
  box.hidden = true;
  showFault?.();
}

/** Clears an error that the user has since put right. */
export function dismissError() {
  if (box.dataset.kind === "error") dismiss();
}

/**
 * @param {Kind} kind
 * @param {string} text
 * @param {Remedy} [remedy]
 */
export function notify(kind, text, remedy) {
  box.dataset.kind = kind;
  box.hidden = false;
  part("notice-text").textContent = capitalised(text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text);
  button.hidden = !remedy;
  button.textContent = remedy?.label ?? "";
  button.onclick = () => {
    if (kind === "fault") showFault = null;
    dismiss();
    remedy?.run();
  };
  clearTimeout(timer);
  if (kind === "fault") showFault = () => notify(kind, text, remedy);
  else timer = setTimeout(dismiss, kind === "news" && !remedy ? 4000 : 12_000);
}

part("notice-close").onclick = dismiss;
