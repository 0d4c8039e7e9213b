// The card for taking a game in and out: its FEN, its PGN and links to it.

import { loadFen, loadFile, loadText } from "../app/open.js";
import { linkTo } from "../model/link.js";
import { isArchive } from "../storage/formats.js";
import { download, find, isStale, onSubmit, part } from "./dom.js";
import { importGames } from "./games.js";
import { dismissError, notify } from "./notice.js";

/** @import { App } from "../app/app.js" */

const fen = find("fen", HTMLInputElement);
const pgn = find("pgn", HTMLTextAreaElement);
const link = find("link", HTMLInputElement);
/** The boxes that hold a person's text, which stays until it is loaded or given up. @type {Set<Element>} */
const edited = new Set();

/** @param {App} app */
export function listenToExchange(app) {
  onSubmit("fen-form", () => (dismissError(), loadFen(app, fen.value)));
  onSubmit("pgn-form", () => (dismissError(), loadText(app, pgn.value)));
  for (const box of [fen, pgn]) {
    box.oninput = () => {
      edited.add(box);
      app.source = "";
      drawExchange(app);
    };
    part(`reset-${box.id}`).onclick = () => {
      edited.delete(box);
      drawExchange(app);
    };
  }
  document.onpaste = ({ target, clipboardData }) => {
    const text = clipboardData?.getData("text");
    const inField = target instanceof Element && target.closest("input[type=text], textarea, dialog");
    if (text && !inField) loadText(app, text);
  };

  const file = find("pgn-file", HTMLInputElement);
  part("open-pgn").onclick = () => file.click();
  file.onchange = async () => {
    const [chosen] = file.files ?? [];
    dismissError();
    if (chosen) await (isArchive(await chosen.slice(0, 100).text()) ? importGames : loadFile)(app, chosen);
    file.value = "";
  };

  link.onfocus = () => link.select();
  part("share").onclick = () => share(app);
  part("copy-fen").onclick = () => copy("FEN", shownFen(app));
  part("copy-link").onclick = () => copy("link", gameLink(app));
  part("copy-position-link").onclick = () => copy("link", positionLink(app));
  part("copy-pgn").onclick = () => withPgn(app, (text) => copy("PGN", text));
  part("save-pgn").onclick = () => withPgn(app, (text) => download(`${app.game.variant.name}.pgn`, text));
}

/** @param {App} app */
export function drawExchange(app) {
  if (isStale(pgn, app.game) && part("exchange").contains(document.activeElement)) {
    part("table").scrollIntoView({ block: "nearest" });
    for (const box of [fen, pgn]) box.blur();
  }
  offer(app, fen, shownFen(app));
  offer(app, pgn, app.pgn.text);
  pgn.placeholder = app.pgn.fault && `There is no PGN: ${app.pgn.fault}.`;
  if (link.value !== gameLink(app)) link.value = gameLink(app);
}

/** @param {App} app */
const shownFen = ({ editor, game }) => editor?.fen ?? game.state.fen;

/** The line on show, at the position on show. @param {App} app */
const gameLink = ({ game }) => linkTo(location.href, game.lineTo(game.current.end), game.current.depth);

/** @param {App} app */
const positionLink = (app) => linkTo(location.href, { ...app.game.naming, fen: shownFen(app), turns: [] }, 0);

/**
 * @param {App} app
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {string} text what it shows unless it holds a person's text
 */
function offer({ source }, box, text) {
  if (box.value === source && (source || document.activeElement !== box)) edited.delete(box);
  part(`reset-${box.id}`).hidden = !edited.has(box);
  if (!edited.has(box) && box.value !== text) box.value = text;
}

/**
 * Hands a link to the system's share sheet, or else copies it. A link to `neutron-board` would mean nothing on another
 * computer, so there the game itself is shared.
 * @param {App} app
 */
function share(app) {
  const title = app.game.variant.title;
  /** @type {(what: string, text: string, data: ShareData) => Promise<void>} */
  const hand = async (what, text, data) => {
    if (!navigator.canShare?.(data)) return copy(what, text);
    await navigator.share(data).catch((error) => (error.name === "AbortError" ? undefined : copy(what, text)));
  };
  const url = app.editor ? positionLink(app) : gameLink(app);
  if (!app.engines.host.isServer) return hand("link", url, { title, url });
  if (app.editor) return hand("FEN", app.editor.fen, { title, text: app.editor.fen });
  return withPgn(app, (text) => hand("game’s PGN", text, { title, text }));
}

/**
 * @param {App} app
 * @param {(text: string) => unknown} use
 */
async function withPgn(app, use) {
  await app.pgn.written;
  const { text, fault } = app.pgn;
  if (text) await use(text);
  if (fault) notify("error", `${text ? "This PGN lacks your latest changes" : "There is no PGN"}: ${fault}.`);
}

/**
 * @param {string} what
 * @param {string} text
 */
async function copy(what, text) {
  try {
    await navigator.clipboard.writeText(text);
    notify("news", `The ${what} is copied.`);
  } catch {
    notify("error", `The browser did not allow copying; select the ${what} and copy it yourself.`);
  }
}
