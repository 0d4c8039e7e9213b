// The list of the games that this browser keeps, and their way out to a file and back.

import { openListed } from "../app/open.js";
import { thumbnail } from "../board/thumbnail.js";
import { numbered, plyOf } from "../model/notation.js";
import { winnerInWords } from "../model/result.js";
import { counted, messageOf } from "../model/words.js";
import { newId, readArchive, writeArchive } from "../storage/formats.js";
import { offerChoice, setChooserText } from "./chooser.js";
import { download, find, makeButton, part } from "./dom.js";
import { notify } from "./notice.js";

/** @import { App } from "../app/app.js" */
/** @import { Listed } from "../storage/formats.js" */

const OPENING_TURNS = 4;
const MAX_ARCHIVE = 64 << 20;
const REFUSED = "The browser’s storage is full or forbidden, so this game is not kept. Save it, or remove old games.";
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const picker = find("archive-file", HTMLInputElement);
/** Whether the browser has promised to keep its storage. Undefined until it is asked. @type {boolean | undefined} */
let isPersistent;

/** @param {App} app */
export function listenToGames(app) {
  part("games").onclick = () => showGames(app);
  app.savedGames.onRefused = () => notify("warning", REFUSED);
  app.savedGames.onListed = async () => {
    if (isPersistent !== undefined) return;
    isPersistent = false;
    // There is no `navigator.storage` on a page that is served without HTTPS.
    isPersistent = Boolean(await navigator.storage?.persist());
  };
  picker.onchange = async () => {
    if (picker.files?.length) await importGames(app, ...picker.files);
    picker.value = "";
  };
}

/**
 * @param {App} app
 * @param {...File} files
 */
export async function importGames(app, ...files) {
  let news;
  try {
    if (files.some(({ size }) => size > MAX_ARCHIVE)) throw new Error("a file is over 64 MiB");
    const games = (await Promise.all(files.map((file) => file.text()))).flatMap(readArchive);
    // Under its old name, an earlier version of a game would replace the server's copy of a later one.
    const { fresh, refused } = app.savedGames.add(games.map((game) => ({ ...game, id: newId() })));
    news = `${counted(fresh - refused, "game")} imported.`;
    if (fresh < games.length) news += ` The list had the other ${games.length - fresh} already.`;
    if (refused) news += ` The browser has no room for ${refused} more.`;
  } catch (error) {
    news = `Nothing imported: ${messageOf(error)}.`;
  }
  showGames(app, news);
}

/**
 * @param {App} app
 * @param {string} [news]
 */
function showGames(app, news) {
  const { store, savedGames } = app;
  const options = store.games().map((game) => {
    const isOpen = savedGames.isSame(game, app.game);
    const facts = [winnerInWords(game.result), game.title, counted(game.turns, "turn")];
    const position = game.position ?? game.saved.fen;
    return {
      label: game.players || game.title,
      detail: [facts.filter(Boolean).join(" · "), openingOf(game), isOpen ? "On the board" : when.format(game.time)],
      picture: thumbnail(typeof position === "string" ? position : ""),
      run: () => isOpen || openListed(app, store.game(game.id) ?? game),
      aside: isOpen ? undefined : removeButton(app, game),
    };
  });
  const risk = isPersistent ? "" : " The browser may clear them, so export those that matter.";
  const copies =
    store.onGameChange && " Each has a copy in the folder “board” of your data folder, which you can import.";
  const text = options.length
    ? `Kept in this browser, the latest first.${copies ?? risk}`
    : `Your games will be listed here.${copies ?? ""}`;
  const save = () => download("neutron-games.json", writeArchive(store.games()));
  const tools = [
    ...(options.length ? [makeButton("button", "Export all", save)] : []),
    makeButton("button", "Import…", () => picker.click()),
  ];
  offerChoice("Games", news ?? text, options, tools);
}

/** The first turns of its main line. @param {Listed} game */
function openingOf({ saved: { nodes, deleted }, position, turns: length }) {
  const turns = [];
  for (let at = 0; turns.length < OPENING_TURNS;) {
    at = nodes.findIndex(({ parent }, index) => index && parent === at && !deleted.some(({ node }) => node === index));
    if (at < 0) break;
    turns.push(nodes[at].turn);
  }
  return numbered(turns, typeof position === "string" ? plyOf(position) - length : 0).join(" ");
}

/**
 * The row stays while the list is open, so that a slip can be put right.
 * @param {App} app
 * @param {Listed} game
 */
function removeButton({ store, savedGames }, game) {
  const button = makeButton("button", "Remove", () => {
    const removes = !button.classList.contains("removed");
    if (removes) store.removeGame((game = store.game(game.id) ?? game).id);
    else if (savedGames.add([game]).refused)
      return setChooserText("The browser has no room for it: open it and save it.");
    button.classList.toggle("removed", removes);
    button.textContent = removes ? "Put back" : "Remove";
  });
  return button;
}
