// The ways to another game: a new one, a position, a text, a file, a link, or one of those that are kept.

import { EngineFault } from "../../../bindings/js/engine/connection.js";
import { MAX_TEXT } from "../../../bindings/js/engine/rules-client.js";
import { timeControlOf } from "../model/clock.js";
import { Game } from "../model/game.js";
import { cleanFen, tagOf } from "../model/notation.js";
import { contradictionIn, freshTags, fromRecord } from "../model/record.js";
import { namingOf } from "../model/variants.js";
import { counted, messageOf } from "../model/words.js";
import { offerChoice } from "../panels/chooser.js";
import { STUDY, switchTo } from "./switch.js";

/** @import { Naming } from "../../../bindings/js/engine/connection.js" */
/** @import { GameRecord, RulesClient, Variant } from "../../../bindings/js/engine/rules-client.js" */
/** @import { Link } from "../model/link.js" */
/** @import { Listed } from "../storage/formats.js" */
/** @import { App } from "./app.js" */

export const CASUAL = "Casual game";
const NOT_LOADED = "Game not loaded: ";
/** The longest text that is tried in every variant. */
const MAX_GUESSED = 10_000;
const MAX_WARNINGS = 3;

/**
 * Asks an engine that knows each variant by its latest rules. A variants file may have been edited, while the page's
 * own engine goes on with the rules of the games that it has been asked about.
 * @template T
 * @param {App} app
 * @param {(rules: RulesClient) => Promise<T>} ask
 */
function withLatestRules(app, ask) {
  if (!app.about.variants.some(({ definition }) => definition)) return ask(app.rules);
  return app.engines.askAfresh(async (rules) => {
    const { variants, errors } = await rules.about();
    if (errors.length) app.engines.onWarning(errors[0]);
    else app.about.variants = variants;
    return ask(rules);
  });
}

/**
 * The variant of this name, as the engine lists it if it does.
 * @param {App} app
 * @param {Variant} variant
 */
const latest = (app, variant) => app.about.variants.find(({ name }) => name === variant.name) ?? variant;

/**
 * @param {App} app
 * @param {Naming} naming
 * @param {string | null} fen
 */
const gameToPlay = (app, naming, fen) =>
  Game.start(app.rules, { ...naming, fen, tags: freshTags(CASUAL), timeControl: timeControlOf(app.settings.clock) });

/**
 * @param {App} app
 * @param {Variant} variant
 */
export function newGame(app, variant) {
  return app.act(async () => {
    if (variant.definition) await withLatestRules(app, async () => {});
    startAfresh(app, await gameToPlay(app, namingOf(latest(app, variant)), null));
  });
}

/**
 * Opens a game at its start, and brings back the players that a study has set aside.
 * @param {App} app
 * @param {Game} game
 */
function startAfresh(app, game) {
  const { players, mode } = app.settings;
  switchTo(app, game, "", {
    paused: false,
    ...(players === mode ? {} : { mode: players, flipped: players === "black" }),
  });
}

/**
 * Plays from the position that has been set up, with the players that have been chosen.
 * @param {App} app
 * @param {string} fen
 */
export function playFrom(app, fen) {
  return app.act(async () => {
    const game = await gameToPlay(app, app.game.naming, fen);
    app.discardDraft();
    switchTo(app, game, "", { paused: false });
  });
}

/**
 * @param {App} app
 * @param {string} text
 */
export function loadFen(app, text) {
  return app.act(async () => {
    const heading = { fen: cleanFen(text), tags: freshTags(CASUAL) };
    const read = (/** @type {Naming} */ naming) => Game.start(app.rules, { ...naming, ...heading });
    const use = (/** @type {Game} */ game) => {
      switchTo(app, game, "Position loaded.", STUDY);
      app.source = text;
    };
    await withLatestRules(app, () => inFittingVariant(app, app.game.variant, read, use));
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
  const { found, error } = await tryIn(latest(app, assumed));
  if (found) return use(found);
  const others = await Promise.all(app.variants.filter(({ name }) => name !== assumed.name).map(tryIn));
  const options = others.flatMap(({ variant, found }) =>
    found ? { label: variant.title, run: () => app.act(() => use(found), NOT_LOADED) } : [],
  );
  if (!options.length) throw error;
  // The rest of the message offers turns and variants.
  const [cause] = messageOf(error).split("; ");
  offerChoice("Which variant?", `This does not fit ${assumed.title}: ${cause}. It fits:`, options);
}

/**
 * @param {App} app
 * @param {string} text
 * @param {boolean} isCut whether it is only the start of a file
 */
export function loadText(app, text, isCut = false) {
  /** @type {(rules: RulesClient, naming: Naming) => ReturnType<RulesClient["readGames"]>} */
  const read = async (rules, naming) => {
    const { games, more } = await rules.readGames(naming, text);
    if (isCut && !more) games.pop();
    if (!games.length) throw new Error(isCut ? "the file’s first game is over 1 MiB" : "there is no game in the text");
    if ("error" in games[0] && games.every((game) => "error" in game)) throw new Error(games[0].error);
    return { games, more: more || isCut };
  };
  const open = async (/** @type {GameRecord} */ record) => {
    await openRecord(app, record);
    app.source = text;
  };
  const use = (/** @type {Awaited<ReturnType<typeof read>>} */ { games, more }) => {
    if (games.length === 1 && !more && "turns" in games[0]) return open(games[0]);
    const count = counted(games.length, "game");
    const options = games.map((game, index) =>
      "error" in game
        ? { label: `${index + 1}. Cannot be read`, detail: messageOf(game.error) }
        : { ...describe(app, game, index + 1), run: () => app.act(() => open(game), NOT_LOADED) },
    );
    offerChoice("Which game?", more ? `Only the first ${count} can be offered.` : `There are ${count}.`, options);
  };
  const load = async (/** @type {RulesClient} */ rules) => {
    if (text.length > MAX_GUESSED) await use(await read(rules, namingOf(latest(app, app.game.variant))));
    else await inFittingVariant(app, app.game.variant, (naming) => read(rules, naming), use);
  };
  return app.act(() => withLatestRules(app, load), NOT_LOADED);
}

/**
 * @param {App} app
 * @param {File} file
 */
export async function loadFile(app, file) {
  // Unlike `text()`, this heeds a byte-order mark.
  const reader = new FileReader();
  await new Promise((onload, onerror) =>
    Object.assign(reader, { onload, onerror }).readAsText(file.slice(0, MAX_TEXT)),
  );
  return loadText(app, String(reader.result), file.size > MAX_TEXT);
}

/**
 * @param {App} app
 * @param {GameRecord} game
 * @param {number} number
 */
function describe(app, game, number) {
  const [white, black, event, date] = ["white", "black", "event", "date"].map((name) => tagOf(game.tags, name));
  const title = app.variants.find(({ name }) => name === game.variant)?.title ?? game.variant;
  if (!game.turns.length && game.fen) return { label: `${number}. ${event || "Position"}`, detail: game.fen };
  return {
    label: `${number}. ${white || "?"} – ${black || "?"}`,
    detail: [event, date, title, counted(game.turns.length, "turn"), game.result].filter(Boolean).join(" · "),
  };
}

/**
 * @param {App} app
 * @param {GameRecord} record
 */
async function openRecord(app, record) {
  const game = await fromRecord(app.rules, record);
  const warnings = [contradictionIn(game) ?? [], record.warnings ?? []].flat();
  const notes = warnings.slice(0, MAX_WARNINGS).map((warning) => `Note: ${messageOf(warning)}.`);
  if (warnings.length > MAX_WARNINGS) notes.push(`And ${warnings.length - MAX_WARNINGS} more.`);
  switchTo(app, game, ["Game loaded.", ...notes].join(" "), STUDY);
}

/**
 * @param {App} app
 * @param {Link} link
 */
export function openLink(app, { variant, definition, fen, moves, limit, at }) {
  const read = async (/** @type {Naming} */ naming) => {
    if (!fen && !moves) return gameToPlay(app, naming, null);
    if (limit && !/^\d+$/.test(limit)) throw new Error("“limit” is a move number");
    /** @type {[string, string][]} */
    const tags = limit ? [["MoveLimit", limit]] : [];
    const game = await Game.start(app.rules, { ...naming, fen: fen && cleanFen(fen), tags });
    const { turns, step } = moves ? await app.rules.readTurns(game.lineTo(game.root), moves) : { turns: [] };
    if (step) throw new Error(`its moves end half-way through a turn, with ${step}`);
    if (at && !(/^\d+$/.test(at) && Number(at) <= turns.length)) {
      throw new Error(`“at” is a number of turns from 0 to ${turns.length}`);
    }
    await game.play(turns);
    if (at) await game.show([game.root, ...game.current.path()][Number(at)]);
    return game;
  };
  const use = (/** @type {Game} */ game) =>
    fen || moves ? switchTo(app, game, "Link opened, with you moving for both sides.", STUDY) : startAfresh(app, game);
  const listed = app.about.variants.find(({ name }) => name === variant);
  return app.act(async () => {
    if (variant) use(await read({ variant, definition: definition ?? listed?.definition ?? null }));
    else if (definition) throw new Error("it has a definition but no variant");
    else await inFittingVariant(app, app.about.variants[0], read, use);
  }, "Link not opened: ");
}

/**
 * @param {App} app
 * @param {Listed} listed
 */
export function openListed(app, listed) {
  const mode = ["white", "black", "neither"].includes(listed.mode) ? listed.mode : "both";
  const changes = { mode, paused: mode === "neither", flipped: mode === "black" };
  const open = async () => switchTo(app, await app.savedGames.open(app.rules, listed), "Game opened.", changes);
  return app.act(open, NOT_LOADED);
}
