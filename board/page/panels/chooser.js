// The dialog in which a person picks one thing from a list.

import { find, make, part } from "./dom.js";

/**
 * @typedef {object} Option
 * @property {string} label
 * @property {string | string[]} [detail] one line or several
 * @property {Element} [picture]
 * @property {() => unknown} [run] without it, the option is only shown
 * @property {HTMLElement} [aside] a control beside it
 */

const dialog = find("chooser", HTMLDialogElement);
part("chooser-close").onclick = () => dialog.close();
// The dialog's own box is covered by its children, so such a click is on the backdrop.
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());

/**
 * @param {string} title
 * @param {string} text
 * @param {Option[]} options
 * @param {HTMLElement[]} tools buttons that concern the whole list
 */
export function offerChoice(title, text, options, tools = []) {
  part("chooser-title").textContent = title;
  setChooserText(text);
  part("chooser-tools").replaceChildren(...tools);
  part("choices").replaceChildren(...options.map(makeRow));
  dialog.showModal();
  dialog.querySelector(/** @type {"button"} */ (".choice:enabled"))?.focus({ preventScroll: true });
  dialog.scrollTop = 0;
}

/** @param {string} text */
export function setChooserText(text) {
  part("chooser-text").textContent = text;
}

/** @param {Option} option */
function makeRow({ label, detail = [], picture, run, aside }) {
  const lines = [detail].flat().map((line) => make("small", "", line));
  const button = make("button", "choice", picture ?? "", make("span", "", make("b", "", label), ...lines));
  button.disabled = !run;
  button.onclick = () => {
    dialog.close();
    run?.();
  };
  return make("li", "", button, aside ?? "");
}
