// Starts the page.

import { AnalysisView } from "./analysis-view.js";
import { App, messageOf } from "./app.js";
import { Board } from "./board.js";
import { listenToControls } from "./controls.js";
import { part } from "./dom.js";
import { notify } from "./notice.js";
import { listenToPointer } from "./pointer.js";
import { loadTheme, saveTheme } from "./storage.js";
import { draw } from "./view.js";

const root = document.documentElement;
root.style.colorScheme = loadTheme() ?? "";
part("theme").onclick = () => {
  const dark = root.style.colorScheme
    ? root.style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  saveTheme((root.style.colorScheme = dark ? "light" : "dark"));
};

// A page that comes back from the browser's history has lost its engines.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

try {
  const app = await App.start();
  const board = new Board();
  const analysis = new AnalysisView(app, board);
  app.onChange = () => {
    draw(app, board);
    analysis.draw();
  };
  listenToPointer(board, app);
  listenToControls(app);
  document.body.classList.add("ready");
  app.refresh();
} catch (error) {
  notify("fault", `The board cannot start: ${messageOf(error)}.`, { label: "Try again", run: () => location.reload() });
}
