// Starts the page.

import { AnalysisView } from "./analysis-view.js";
import { App } from "./app.js";
import { Board } from "./board.js";
import { listenToGame, listenToSetup } from "./controls.js";
import { loadSprites, part } from "./dom.js";
import { drawEditor, listenToEditor } from "./editor-view.js";
import { Engine, EngineFault, messageOf } from "./engine.js";
import { drawExchange, listenToExchange } from "./exchange.js";
import { Game } from "./game.js";
import { drawGuide } from "./guide-view.js";
import { playingHands } from "./hands.js";
import { reopen } from "./keeper.js";
import { listenToKeys } from "./keys.js";
import { takeLink } from "./link.js";
import { CASUAL, openLink } from "./loader.js";
import { drawMoveList } from "./move-list.js";
import { notify } from "./notice.js";
import { listenToPointer } from "./pointer.js";
import { drawProof, listenToProof } from "./proof-view.js";
import { drawPuzzles, listenToPuzzles } from "./puzzle-view.js";
import { resumePuzzle } from "./puzzle.js";
import { freshTags } from "./record.js";
import { Referee } from "./referee.js";
import { drawReview, listenToReview } from "./review-view.js";
import { loadPreferences, loadSession, loadTheme, saveTheme } from "./storage.js";
import { READS_TABLES } from "./transport.js";
import { drawTurnTools, listenToTurnTools } from "./turn-tools.js";
import { draw } from "./view.js";

const root = document.documentElement;
root.style.colorScheme = loadTheme() ?? "";
part("theme").onclick = () => {
  const dark = root.style.colorScheme
    ? root.style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  saveTheme((root.style.colorScheme = dark ? "light" : "dark"));
};
part("no-tables").hidden = READS_TABLES;

// A page that comes back from the browser's history has lost its engines.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

/** Connects, and takes up this tab's game if it had one. */
async function makeApp() {
  const rules = new Engine("rules");
  const referee = new Referee(rules);
  const about = await referee.introduce();
  try {
    const session = loadSession();
    if (session) return new App(rules, about, await reopen(referee, session), session.settings);
  } catch (error) {
    if (error instanceof EngineFault) throw error;
    notify("error", `This tab’s game could not be restored: ${messageOf(error)}`);
  }
  const heading = { variant: about.variants[0].name, fen: null, tags: freshTags(CASUAL) };
  return new App(rules, about, await Game.start(referee, heading), loadPreferences());
}

/** @param {App} app */
function show(app) {
  const board = new Board();
  const analysis = new AnalysisView(app, board);
  const drawings = [drawEditor, draw, drawGuide, drawTurnTools, drawMoveList, drawExchange];
  drawings.push(drawReview, drawProof, drawPuzzles, () => analysis.draw());
  app.onChange = () => drawings.forEach((drawing) => drawing(app, board));
  board.onPromote = (step) => {
    app.entry.add(step);
    app.entered();
  };
  listenToPointer(board, () => app.editor ?? playingHands(app));
  for (const listen of [listenToSetup, listenToGame, listenToKeys, listenToTurnTools, listenToExchange]) listen(app);
  for (const listen of [listenToEditor, listenToReview, listenToProof, listenToPuzzles]) listen(app);
}

try {
  const [app] = await Promise.all([makeApp(), loadSprites()]);
  show(app);
  resumePuzzle(app);
  // This stores the tab's game among the recent ones, before a link takes its place.
  app.refresh();
  const link = takeLink();
  if (link) await openLink(app, link);
  document.body.classList.add("ready");
} catch (error) {
  notify("fault", `The board cannot start: ${messageOf(error)}.`, { label: "Try again", run: () => location.reload() });
}
