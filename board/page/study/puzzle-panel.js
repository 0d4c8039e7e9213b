// The puzzles' card: their theme and difficulty, and how many have been solved.

import { KING } from "../model/notation.js";
import { counted } from "../model/words.js";
import { find, isStale, part, setText, showValue } from "../panels/dom.js";
import { chosenStock, newPuzzle } from "./puzzle.js";

/** @import { Variant } from "../../../bindings/js/engine/rules-client.js" */
/** @import { App } from "../app/app.js" */

const [grade, theme] = ["grade", "puzzle-theme"].map((id) => find(id, HTMLSelectElement));

/** The themes that a game's puzzles can have, with their names. @param {Variant} variant */
function themesOf({ goal, start }) {
  const neutron = {
    open_lane: "Open lane",
    two_lanes: "Two lanes",
    forced_home: "Forced home",
    trapped: "Trapped neutron",
  };
  const own = goal ? neutron : start.includes(KING) ? { checkmate: "Checkmate" } : { three_in_a_row: "Three in a row" };
  return { "": "Any theme", ...own, forced_win: "Long win", only_defence: "Only defence" };
}

/** @param {App} app */
export function listenToPuzzles(app) {
  part("puzzle").onclick = () => {
    if (!app.jobs.running("puzzle")) return newPuzzle(app);
    app.jobs.drop("puzzle");
    app.refresh();
  };
  grade.onchange = () => app.configure({ grade: grade.value });
  theme.onchange = () => app.configure({ theme: theme.value });
}

/** @param {App} app */
export function drawPuzzles(app) {
  const { game, jobs, settings } = app;
  const job = jobs.running("puzzle");
  if (isStale(theme, game.variant.start)) {
    const themes = themesOf(game.variant);
    theme.replaceChildren(...Object.entries(themes).map(([value, name]) => new Option(name, value)));
    if (!Object.hasOwn(themes, settings.theme)) settings.theme = "";
  }
  showValue(grade, settings.grade);
  showValue(theme, settings.theme);
  const searched = job?.progress?.games ? ` ${counted(job.progress.games, "game")}` : "";
  setText(part("puzzle"), job ? "Stop" : "New puzzle");
  setText(part("puzzle-note"), job ? `Searching${searched}…` : progressOf(app));
  part("exercise").classList.toggle("waiting", Boolean(job));
}

/** @param {App} app */
function progressOf(app) {
  const { name, title } = app.game.variant;
  const [stock, progress] = [chosenStock(app), app.store.puzzles(name)];
  const solved = (stock?.map(({ fen }) => fen) ?? Object.keys(progress)).filter((fen) => progress[fen] === "solved");
  if (stock?.length) return `${solved.length} of ${stock.length} solved`;
  return solved.length ? `${solved.length} solved in ${title}` : `In ${title}`;
}
