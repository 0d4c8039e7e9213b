// What the buttons for playing and walking a game do.

import { find, onSubmit, part } from "./dom.js";
import { setEditing } from "./editor-view.js";
import { newGame } from "./loader.js";
import { dismissError } from "./notice.js";
import { showRecent } from "./recent-view.js";
import { saveLevel } from "./storage.js";

/** @import { App } from "./app.js" */

/** @param {App} app */
export function listenToSetup(app) {
  const menu = find("variant", HTMLSelectElement);
  menu.onchange = async () => {
    const { editor } = app;
    const variant = app.variants.find(({ name }) => name === menu.value);
    if (variant && (await newGame(app, variant)) && editor) setEditing(app, true);
  };
  part("new-game").onclick = () => newGame(app, app.game.variant);
  part("games").onclick = () => showRecent(app);

  for (const mode of ["white", "black", "both", "neither"]) {
    const flip = mode === "white" || mode === "black" ? { flipped: mode === "black" } : {};
    part(`mode-${mode}`).onchange = () => {
      app.configure({ mode, players: mode, paused: false, ...flip });
      if (app.guide) app.lead(null);
    };
  }
  const level = find("level", HTMLInputElement);
  level.oninput = () => app.configure({ level: level.valueAsNumber });
  level.onchange = () => saveLevel(level.valueAsNumber);
  const time = find("time", HTMLSelectElement);
  time.onchange = () => app.configure({ milliseconds: Number(time.value) });
  const analyse = find("analyse", HTMLInputElement);
  analyse.onchange = () => app.configure({ analysis: analyse.checked });
}

/** @param {App} app */
export function listenToGame(app) {
  part("first").onclick = () => app.go((game) => game.root);
  part("back").onclick = () => app.back();
  part("forward").onclick = () => app.go((game) => game.current.children[0]);
  part("last").onclick = () => app.go((game) => game.current.end);
  part("undo").onclick = () => app.undo();
  part("hint").onclick = () => app.askHint();
  part("flip").onclick = () => app.configure({ flipped: !app.settings.flipped });
  part("pause").onclick = () => app.configure({ paused: !app.settings.paused });
  part("retract").onclick = () => app.retract();
  part("guide-close").onclick = () => app.lead(null);

  const typed = find("typed", HTMLInputElement);
  onSubmit("typed-form", async () => {
    const text = typed.value;
    dismissError();
    if ((await app.type(text)) && typed.value === text) typed.value = "";
  });
}
