// Between the game on the board and its PGN.

import { Game } from "./game.js";
import { cleanFen } from "./notation.js";
import { readPgn, resultText, writePgn } from "./pgn.js";
import { lookOf } from "./variants.js";

/** @import { App } from "./app.js" */
/** @import { Referee, Side } from "./referee.js" */

/** The tags of an imported game that stay true whatever is then tried on the board. */
const KEPT = ["Event", "Site", "Date", "Round", "White", "Black"];

/** @param {string} name */
const bare = (name) =>
  name
    .toLowerCase()
    .replace(/×/g, "x")
    .replace(/[^a-z0-9]/g, "");

/**
 * @param {string} text
 * @param {Referee} referee
 * @param {string[]} variants
 * @param {string} assumed the variant of a game that names none
 */
export async function importGame(text, referee, variants, assumed) {
  const { tags, steps, more } = readPgn(text);
  if (!tags.size && !steps.length) throw new Error("there is no game in the text");
  const named = tags.get("variant") ?? assumed;
  const variant = variants.find((name) => [bare(name), bare(lookOf(name).title)].includes(bare(named)));
  if (!variant) throw new Error(`the engine has no variant “${named.slice(0, 40)}”`);

  const fen = tags.get("fen");
  const kept = KEPT.flatMap((name) => (tags.has(name.toLowerCase()) ? [[name, tags.get(name.toLowerCase())]] : []));
  const game = await Game.start(referee, { variant, fen: fen ? cleanFen(fen) : null, tags: Object.fromEntries(kept) });
  await game.play(steps);
  return { game, more };
}

/**
 * @param {App} app
 * @param {Side} side
 */
export function playerName(app, side) {
  if (!app.isPerson(side)) return `${app.about.name}, level ${app.settings.level}`;
  return app.game.tags[side === "white" ? "White" : "Black"] ?? "";
}

/**
 * The line being shown.
 * @param {App} app
 */
export function exportGame(app) {
  const { game } = app;
  const now = new Date();
  const date = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0"));
  const tags = {
    Event: "Casual game",
    Site: "?",
    Date: date.join("."),
    Round: "-",
    ...game.tags,
    White: playerName(app, "white") || "?",
    Black: playerName(app, "black") || "?",
    Result: resultText(game.last.state?.result ?? null),
    Variant: game.variant,
    ...(game.fen && { SetUp: "1", FEN: game.fen }),
  };
  return writePgn(tags, game.lineTo(game.last).turns, game.firstPly);
}
