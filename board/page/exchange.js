// The card for taking a game in and out: its FEN, its PGN and links to it.

import { find, isStale, onSubmit, part } from "./dom.js";
import { linkTo } from "./link.js";
import { loadFen, loadFile, loadText } from "./loader.js";
import { dismissError, notify } from "./notice.js";

/** @import { App } from "./app.js" */

const fen = find("fen", HTMLInputElement);
const pgn = find("pgn", HTMLTextAreaElement);
const link = find("link", HTMLInputElement);

/** @param {App} app */
export function listenToExchange(app) {
  onSubmit("fen-form", () => (dismissError(), loadFen(app, fen.value)));
  onSubmit("pgn-form", () => (dismissError(), loadText(app, pgn.value)));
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
    if (chosen) await loadFile(app, chosen);
    file.value = "";
  };

  link.onfocus = () => link.select();
  part("copy-fen").onclick = () => copy("FEN", shownFen(app));
  part("copy-link").onclick = () => copy("link", gameLink(app));
  part("copy-position-link").onclick = () => {
    copy("link", linkTo({ ...app.game.naming, fen: shownFen(app), turns: [] }, 0));
  };
  part("copy-pgn").onclick = () => withPgn(app, (text) => copy("PGN", text));
  part("save-pgn").onclick = () => withPgn(app, (text) => download(`${app.game.variant.name}.pgn`, text));
}

/** @param {App} app */
export function drawExchange(app) {
  // What was pasted has been loaded, or is no longer wanted.
  if (isStale(pgn, app.game)) {
    for (const box of [fen, pgn]) box.value = box.defaultValue;
    if (part("exchange").contains(document.activeElement)) part("table").scrollIntoView({ block: "nearest" });
    for (const box of [fen, pgn]) box.blur();
  }
  offer(fen, shownFen(app));
  offer(pgn, app.transcript.text);
  pgn.placeholder = app.transcript.fault && `There is no PGN: ${app.transcript.fault}.`;
  offer(link, gameLink(app));
}

/** @param {App} app */
const shownFen = ({ editor, game }) => editor?.fen ?? game.state.fen;

/** The line on show, at the position on show. @param {App} app */
const gameLink = ({ game }) => linkTo(game.lineTo(game.current.end), game.current.depth);

/**
 * Updates a box that people also type in, unless they are doing so or the text is the same as before.
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {string} text
 */
function offer(box, text) {
  const edited = box.value !== box.defaultValue;
  if (edited && (box.defaultValue === text || document.activeElement === box)) return;
  if (box.value !== text) box.value = text;
  if (box.defaultValue !== text) box.defaultValue = text;
}

/**
 * @param {App} app
 * @param {(text: string) => unknown} use
 */
async function withPgn({ transcript }, use) {
  await transcript.written;
  const { text, fault } = transcript;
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
    notify("news", `${what} copied.`);
  } catch {
    notify("error", `The browser did not allow copying; select the ${what} and copy it yourself.`);
  }
}

/**
 * @param {string} name
 * @param {string} text
 */
function download(name, text) {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" }));
  anchor.download = name;
  anchor.click();
  URL.revokeObjectURL(anchor.href);
}
