// Starts the page.

import { EngineFault } from "../../../bindings/js/engine/connection.js";
import { Board } from "../board/board.js";
import { playingGestures } from "../board/gestures.js";
import { listenToPointer } from "../board/pointer.js";
import { Engines } from "../engine/engines.js";
import { Game } from "../model/game.js";
import { readLink } from "../model/link.js";
import { freshTags } from "../model/record.js";
import { messageOf } from "../model/words.js";
import { AnalysisPanel } from "../panels/analysis.js";
import { drawControls, listenToControls } from "../panels/controls.js";
import { ignoreDoubleClicks, loadSprites, part } from "../panels/dom.js";
import { drawEditor, listenToEditor } from "../panels/editor.js";
import { drawExchange, listenToExchange } from "../panels/exchange.js";
import { listenToGames } from "../panels/games.js";
import { listenToKeys } from "../panels/keys.js";
import { drawMoveList } from "../panels/move-list.js";
import { drawNotice, notify } from "../panels/notice.js";
import { drawStatus } from "../panels/status.js";
import { drawTable, runClocks } from "../panels/table.js";
import { drawTurnTools, listenToTurnTools } from "../panels/turn-tools.js";
import { SavedGames } from "../storage/saved-games.js";
import { Store } from "../storage/store.js";
import { drawExercise } from "../study/exercise-panel.js";
import { drawProof, listenToProof } from "../study/proof-panel.js";
import { drawPuzzles, listenToPuzzles } from "../study/puzzle-panel.js";
import { askQuestion } from "../study/question.js";
import { drawReview, listenToReview } from "../study/review-panel.js";
import { App } from "./app.js";
import { CASUAL, newGame, openLink } from "./open.js";
import { OTHER_RULES, hasOtherRules } from "./switch.js";

/** @import { Host } from "../engine/engines.js" */

/**
 * Resolves to whether the page has started.
 * @param {Host} host
 */
export async function start(host, store = new Store(window)) {
  document.documentElement.style.colorScheme = store.theme();
  ignoreDoubleClicks();
  // A page that comes back from the browser's history has lost its engines.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  try {
    const [{ app, editing }] = await Promise.all([makeApp(host, store), loadSprites()]);
    show(app);
    await begin(app, editing);
    document.body.classList.add("ready");
    return true;
  } catch (error) {
    part("loading-text").textContent = `The board cannot start: ${messageOf(error)}.`;
    part("loading-progress").hidden = true;
    Object.assign(part("loading-retry"), { hidden: false, onclick: () => location.reload() });
    return false;
  }
}

/**
 * Connects, and takes up this tab's game if it had one.
 * @param {Host} host
 * @param {Store} store
 */
async function makeApp(host, store) {
  const [engines, savedGames] = [new Engines(host), new SavedGames(store)];
  let lastWarning = "";
  engines.onWarning = (text) => text !== lastWarning && notify("error", `The engine reports: ${(lastWarning = text)}`);
  const about = await engines.rules.about();
  about.errors.forEach(engines.onWarning);
  const services = { engines, store, savedGames, about };
  try {
    const session = store.session();
    const game = session && (await savedGames.open(engines.rules, session));
    if (game) return { app: new App(services, game, session), editing: Boolean(session.editing) };
  } catch (error) {
    if (error instanceof EngineFault) throw error;
    notify("error", `This tab’s game could not be restored: ${messageOf(error)}`);
  }
  const game = await Game.start(engines.rules, { variant: about.variants[0].name, fen: null, tags: freshTags(CASUAL) });
  return { app: new App(services, game, { settings: store.preferences() }), editing: false };
}

/** @param {App} app */
function show(app) {
  const board = new Board();
  const analysis = new AnalysisPanel(app, board);
  const drawings = [drawEditor, drawTable, drawStatus, drawControls, drawExercise, drawTurnTools, drawMoveList];
  drawings.push(drawExchange, drawReview, drawProof, drawPuzzles, drawNotice, () => analysis.draw());
  app.onChange = () => drawings.forEach((drawing) => drawing(app, board));
  board.onPromote = (step) => {
    app.entry.add(step);
    app.entered();
  };
  listenToPointer(board, () => app.editor ?? playingGestures(app));
  for (const listen of [listenToControls, listenToKeys, listenToTurnTools, listenToExchange, listenToGames])
    listen(app);
  for (const listen of [listenToEditor, listenToReview, listenToProof, listenToPuzzles, runClocks]) listen(app);
  addEventListener("pagehide", () => app.game.timeControl && app.save());
}

/**
 * @param {App} app
 * @param {boolean} editing
 */
async function begin(app, editing) {
  const { game } = app;
  askQuestion(app);
  if (editing) app.openEditor();
  app.refresh();
  if (hasOtherRules(app, game)) {
    if (game.isBlank && !editing) await newGame(app, game.variant);
    else notify("warning", OTHER_RULES, { holds: () => app.game === game });
  }
  const link = readLink(location.search);
  if (!link) return;
  // So that a reload keeps what is then done with the game.
  history.replaceState(null, "", location.pathname);
  await openLink(app, link);
}
