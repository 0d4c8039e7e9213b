// The puzzles' card: the grade, and the search for the next one.

import { find, part, setText, showValue } from "./dom.js";
import { newPuzzle } from "./puzzle.js";
import { counted } from "./words.js";

/** @import { App } from "./app.js" */

const grade = find("grade", HTMLSelectElement);

/** @param {App} app */
export function listenToPuzzles(app) {
  part("puzzle").onclick = () => (app.jobs.running("puzzle") ? app.jobs.stop() : newPuzzle(app));
  grade.onchange = () => app.configure({ grade: grade.value });
}

/** @param {App} app */
export function drawPuzzles({ game, jobs, settings }) {
  const job = jobs.running("puzzle");
  const searched = job?.progress ? ` ${counted(job.progress.games, "game")}` : "";
  setText(part("puzzle"), job ? "Stop" : "New puzzle");
  setText(part("puzzle-note"), job ? `Searching${searched}…` : `In ${game.variant.title}`);
  showValue(grade, settings.grade);
  part("guide").classList.toggle("waiting", Boolean(job));
}
