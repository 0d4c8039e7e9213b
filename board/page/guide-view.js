// The card of the exercise under way: a question to answer, or a proof to walk through.

import { isStale, makeButton, part, setText } from "./dom.js";

/** @import { App } from "./app.js" */

/** @param {App} app */
export function drawGuide({ guide, concealing }) {
  const card = part("guide");
  document.body.classList.toggle("concealing", concealing);
  const appears = isStale(card, guide);
  card.hidden = !guide;
  if (!guide) return;
  const { heading, text, tone = "", actions } = guide.prompt();
  card.dataset.tone = tone;
  setText(part("guide-heading"), heading);
  setText(part("guide-text"), text);

  const row = part("guide-actions");
  if (isStale(row, guide, ...actions.map(({ label }) => label))) {
    const hadFocus = row.contains(document.activeElement);
    const buttons = actions.map(({ label }, index) =>
      makeButton(index ? "button" : "button primary", label, () => guide.prompt().actions[index]?.run()),
    );
    row.replaceChildren(...buttons);
    if (hadFocus) buttons[0]?.focus({ preventScroll: true });
  }
  if (appears) part("table").scrollIntoView({ block: "nearest" });
}
