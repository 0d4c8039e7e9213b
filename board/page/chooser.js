// The dialog in which a person picks one thing from a list.

import { find, make, part } from "./dom.js";

/**
 * @typedef {object} Option
 * @property {string} label
 * @property {string} [detail]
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
 */
export function offerChoice(title, text, options) {
  part("chooser-title").textContent = title;
  part("chooser-text").textContent = text;
  part("choices").replaceChildren(...options.map(makeRow));
  dialog.showModal();
  part("choices").scrollTop = 0;
  dialog.querySelector(/** @type {"button"} */ (".choice:enabled"))?.focus();
}

/** @param {Option} option */
function makeRow({ label, detail = "", run, aside }) {
  const button = make("button", "choice", make("b", "", label), make("small", "", detail));
  button.disabled = !run;
  button.onclick = () => {
    dialog.close();
    run?.();
  };
  return make("li", "", button, aside ?? "");
}
