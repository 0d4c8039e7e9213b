// The ways to another game: a new one, a FEN, a text, a file, a link, or one of the recent ones.

import { offerChoice } from "./chooser.js";
import { EngineFault, messageOf } from "./engine.js";
import { Game } from "./game.js";
import { reopen } from "./keeper.js";
import { cleanFen } from "./notation.js";
import { notify } from "./notice.js";
import { resumePuzzle } from "./puzzle.js";
import { freshTags, fromRecord, tagOf } from "./record.js";
import { MAX_TEXT } from "./scribe.js";
import { counted } from "./words.js";

/** @import { App } from "./app.js" */
/** @import { Naming } from "./engine.js" */
/** @import { Link } from "./link.js" */
/** @import { GameRecord } from "./scribe.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Recent } from "./storage.js" */
/** @import { Variant } from "./variants.js" */

export const CASUAL = "Casual game";
const STUDY = { mode: "both" };
const NOT_LOADED = "Game not loaded: ";
/** The longest text that is tried in every variant. */
const MAX_GUESSED = 10_000;
const MAX_WARNINGS = 3;

/** @param {Variant} variant */
const namingOf = ({ name, definition }) => ({ variant: name, definition });

/**
 * Changes to another game, and offers the way back. Call it within an action.
 * @param {App} app
 * @param {Game} game
 * @param {string} news
 * @param {Partial<Settings>} changes
 */
function open(app, game, news, changes) {
  const [old, { mode, paused }] = [app.game, app.settings];
  const run = () => app.act(() => open(app, old, "Game restored.", { mode, paused }));
  if (!old.isBlank) notify("news", news, { label: "Back to the last game", run });
  else if (changes.mode) notify("news", news);
  app.replace(game, changes);
  resumePuzzle(app);
}

/**
 * @param {App} app
 * @param {Variant} variant
 */
export function newGame(app, variant) {
  return app.act(async () => {
    const game = await Game.start(app.referee, { ...namingOf(variant), fen: null, tags: freshTags(CASUAL) });
    startAfresh(app, game);
  });
}

/**
 * Opens a game at its start, and brings back the players that a study or an exercise has set aside.
 * @param {App} app
 * @param {Game} game
 */
function startAfresh(app, game) {
  const { players, mode } = app.settings;
  open(app, game, "New game. The last one is kept under Games.", { paused: false });
  if (players !== mode) Object.assign(app.settings, { mode: players, flipped: players === "black" });
}

/**
 * @param {App} app
 * @param {string} text
 */
export function loadFen(app, text) {
  return app.act(async () => {
    const heading = { fen: cleanFen(text), tags: freshTags(CASUAL) };
    const read = (/** @type {Naming} */ naming) => Game.start(app.referee, { ...naming, ...heading });
    await inFittingVariant(app, app.game.variant, read, (game) => open(app, game, "Position loaded.", STUDY));
  }, "FEN not loaded: ");
}

/**
 * Reads something in one variant. If it does not fit there but in others, those are offered.
 * @template T
 * @param {App} app
 * @param {Variant} assumed
 * @param {(naming: Naming) => Promise<T>} read
 * @param {(found: T) => unknown} use
 */
async function inFittingVariant(app, assumed, read, use) {
  const tryIn = (/** @type {Variant} */ variant) =>
    read(namingOf(variant)).then(
      (found) => ({ variant, found, error: null }),
      (error) => (error instanceof EngineFault ? Promise.reject(error) : { variant, found: null, error }),
    );
  const { found, error } = await tryIn(assumed);
  if (found) return use(found);
  const others = await Promise.all(app.variants.filter(({ name }) => name !== assumed.name).map(tryIn));
  const options = others.flatMap(({ variant, found }) =>
    found ? { label: variant.title, run: () => app.act(() => use(found), NOT_LOADED) } : [],
  );
  if (!options.length) throw error;
  offerChoice("Which variant?", `This does not fit ${assumed.title}: ${messageOf(error)}. It fits:`, options);
}

/**
 * @param {App} app
 * @param {string} text
 * @param {boolean} isCut whether it is only the start of a file
 */
export function loadText(app, text, isCut = false) {
  const read = async (/** @type {Naming} */ naming) => {
    const { games, more } = await app.scribe.readGames(naming, text);
    if (isCut && !more) games.pop();
    if (!games.length) throw new Error(isCut ? "the file’s first game is over 1 MiB" : "there is no game in the text");
    if ("error" in games[0] && games.every((game) => "error" in game)) throw new Error(games[0].error);
    return { games, more: more || isCut };
  };
  const use = (/** @type {Awaited<ReturnType<typeof read>>} */ { games, more }) => {
    if (games.length === 1 && !more && "turns" in games[0]) return openRecord(app, games[0]);
    const count = counted(games.length, "game");
    const options = games.map((game, index) => gameOption(app, game, index + 1));
    offerChoice("Which game?", more ? `Only the first ${count} can be offered.` : `There are ${count}.`, options);
  };
  return app.act(async () => {
    if (text.length > MAX_GUESSED) await use(await read(app.game.naming));
    else await inFittingVariant(app, app.game.variant, read, use);
  }, NOT_LOADED);
}

/**
 * @param {App} app
 * @param {File} file
 */
export async function loadFile(app, file) {
  return loadText(app, await file.slice(0, MAX_TEXT).text(), file.size > MAX_TEXT);
}

/**
 * @param {App} app
 * @param {GameRecord | {error: string}} game
 * @param {number} number
 */
function gameOption(app, game, number) {
  if ("error" in game) return { label: `${number}. Cannot be read`, detail: game.error };
  const [white, black, event, date] = ["white", "black", "event", "date"].map((name) => tagOf(game.tags, name));
  const title = app.variants.find(({ name }) => name === game.variant)?.title ?? game.variant;
  return {
    label: `${number}. ${white || "?"} – ${black || "?"}`,
    detail: [event, date, title, counted(game.turns.length, "turn"), game.result].filter(Boolean).join(" · "),
    run: () => app.act(() => openRecord(app, game), NOT_LOADED),
  };
}

/**
 * @param {App} app
 * @param {GameRecord} record
 */
async function openRecord(app, record) {
  const { warnings = [] } = record;
  const notes = warnings.slice(0, MAX_WARNINGS).map((warning) => `Note: ${warning}.`);
  if (warnings.length > MAX_WARNINGS) notes.push(`And ${warnings.length - MAX_WARNINGS} more.`);
  open(app, await fromRecord(app.referee, record), ["Game loaded.", ...notes].join(" "), STUDY);
}

/**
 * @param {App} app
 * @param {Link} link
 */
export function openLink(app, { variant, definition, fen, moves, at }) {
  const read = async (/** @type {Naming} */ naming) => {
    const game = await Game.start(app.referee, { ...naming, fen: fen && cleanFen(fen), tags: [] });
    const { turns, step } = moves ? await app.scribe.readTurns(game.lineTo(game.root), moves) : { turns: [] };
    if (step) throw new Error(`its moves end half-way through a turn, with ${step}`);
    if (at && !(/^\d+$/.test(at) && Number(at) <= turns.length)) {
      throw new Error(`“at” is a number of turns from 0 to ${turns.length}`);
    }
    await game.play(turns);
    if (at) await game.show([game.root, ...game.current.path()][Number(at)]);
    return game;
  };
  const use = (/** @type {Game} */ game) =>
    fen || moves ? open(app, game, "Link opened, with you moving for both sides.", STUDY) : startAfresh(app, game);
  return app.act(async () => {
    if (variant) use(await read({ variant, definition }));
    else if (definition) throw new Error("it has a definition but no variant");
    else await inFittingVariant(app, app.about.variants[0], read, use);
  }, "Link not opened: ");
}

/**
 * @param {App} app
 * @param {Recent} recent
 */
export function openRecent(app, recent) {
  const { mode } = recent;
  const changes = { mode, paused: mode === "neither", flipped: mode === "black" };
  return app.act(async () => open(app, await reopen(app.referee, recent), "Game opened.", changes), NOT_LOADED);
}
