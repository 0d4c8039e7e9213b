// The controls for choosing a game and its players, and for playing and walking it.

import { newGame } from "../app/open.js";
import { timeControlOf } from "../model/clock.js";
import { FULL_STRENGTH } from "../model/settings.js";
import { enable, find, isStale, onSubmit, part, setText, showValue } from "./dom.js";
import { dismissError, notify } from "./notice.js";

/** @import { App } from "../app/app.js" */

const [menu, time, clock] = ["variant", "time", "clock"].map((id) => find(id, HTMLSelectElement));
const [level, blackLevel, analyse, typed] = ["level", "black-level", "analyse", "typed"].map((id) =>
  find(id, HTMLInputElement),
);

/** @param {App} app */
export function listenToControls(app) {
  listenToSetup(app);
  listenToGame(app);
}

/** @param {App} app */
function listenToSetup(app) {
  menu.onchange = async () => {
    const { editor } = app;
    const variant = app.variants.find(({ name }) => name === menu.value);
    if (variant && (await newGame(app, variant)) && editor) app.openEditor();
  };
  part("new-game").onclick = () => newGame(app, app.game.variant);
  part("theme").onclick = () => {
    const { style } = document.documentElement;
    const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    app.store.saveTheme((style.colorScheme = dark ? "light" : "dark"));
  };
  part("no-tables").hidden = app.engines.host.isServer;

  for (const mode of ["white", "black", "both", "neither"]) {
    const flip = mode === "white" || mode === "black" ? { flipped: mode === "black" } : {};
    part(`mode-${mode}`).onchange = () => {
      if (app.exercise) app.setExercise(null);
      app.configure({ mode, players: mode, paused: false, ...flip });
    };
  }
  level.oninput = () => app.configure({ level: level.valueAsNumber });
  level.onchange = () => app.store.saveLevel(level.valueAsNumber);
  blackLevel.oninput = () => app.configure({ blackLevel: blackLevel.valueAsNumber });
  time.onchange = () => app.configure({ milliseconds: Number(time.value) });
  clock.onchange = () => app.configure({ clock: clock.value });
  analyse.onchange = () => app.configure({ analysis: analyse.checked });
}

/** @param {App} app */
function listenToGame(app) {
  part("first").onclick = () => app.go((game) => game.root);
  part("back").onclick = () => app.back();
  part("forward").onclick = () => app.go((game) => game.current.children[0]);
  part("last").onclick = () => app.go((game) => game.current.end);
  part("undo").onclick = () => app.undo();
  part("hint").onclick = () => app.askHint();
  part("flip").onclick = () => app.configure({ flipped: !app.settings.flipped });
  part("pause").onclick = () => app.configure({ paused: !app.settings.paused });
  part("retract").onclick = () => app.retract();
  part("exercise-close").onclick = () => app.setExercise(null);
  part("resign").onclick = async () => {
    if (!app.resigner) return;
    await app.resign();
    const holds = () => app.game.outcome?.reason === "resignation";
    if (holds()) notify("news", "Resigned.", { remedy: { label: "Play on", run: () => app.undo() }, holds });
  };
  onSubmit("typed-form", async () => {
    const text = typed.value;
    dismissError();
    if ((await app.type(text)) && typed.value === text) typed.value = "";
  });
}

/** @param {App} app */
export function drawControls(app) {
  const { game, settings, entry, variants, concealing } = app;
  const { parent, children } = game.current;
  enable("first", parent);
  enable("back", parent || entry.begun);
  enable("forward", children.length);
  enable("last", children.length);
  enable("undo", parent || entry.begun);
  enable("hint", entry.open && !concealing);
  enable("resign", app.resigner);

  if (isStale(menu, ...variants.flatMap(({ name, title }) => [name, title]))) {
    menu.replaceChildren(...variants.map(({ title, name }) => new Option(title, name)));
  }
  showValue(menu, game.variant.name);
  drawPlayers(app);
  analyse.checked = settings.analysis;
  const example = !concealing && entry.turns[0];
  typed.placeholder = `Type a turn${example ? `, like ${example}` : ""}`;
}

/** @param {App} app */
function drawPlayers({ game, settings }) {
  const twoEngines = settings.mode === "neither";
  find(`mode-${settings.mode}`, HTMLInputElement).checked = true;
  setText(part("level-label"), twoEngines ? "White’s level" : "Engine level");
  part("black-strength").hidden = !twoEngines;
  for (const [slider, value] of /** @type {const} */ ([
    [level, settings.level],
    [blackLevel, settings.blackLevel],
  ])) {
    slider.value = String(value);
    setText(part(`${slider.id}-value`), value === FULL_STRENGTH ? "20, full strength" : `${value} of 20`);
  }
  showValue(time, String(settings.milliseconds));
  showValue(clock, settings.clock);
  part("turn-time").hidden = Boolean(game.timeControl);
  part("clock-note").hidden = JSON.stringify(timeControlOf(settings.clock)) === JSON.stringify(game.timeControl);
}
