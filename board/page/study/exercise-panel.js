// The card of the exercise under way: a question to answer, or a proof to walk through.

import { isStale, makeButton, part, setText } from "../panels/dom.js";

/** @import { App } from "../app/app.js" */

/** @param {App} app */
export function drawExercise({ exercise, concealing }) {
  const card = part("exercise");
  document.body.classList.toggle("concealing", concealing);
  const appears = isStale(card, exercise);
  card.hidden = !exercise;
  if (!exercise) return;
  const { heading, text, tone = "", actions } = exercise.prompt();
  card.dataset.tone = tone;
  setText(part("exercise-heading"), heading);
  setText(part("exercise-text"), text);

  const row = part("exercise-actions");
  if (isStale(row, exercise, ...actions.map(({ label }) => label))) {
    const hadFocus = row.contains(document.activeElement);
    const buttons = actions.map(({ label }, index) =>
      makeButton(index ? "button" : "button primary", label, () => exercise.prompt().actions[index]?.run()),
    );
    row.replaceChildren(...buttons);
    if (hadFocus) buttons[0]?.focus({ preventScroll: true });
  }
  if (appears) part("table").scrollIntoView({ block: "nearest" });
}
