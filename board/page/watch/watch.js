// Follows a running match: its standings, and the games being played.

import { thumbnail } from "../board/thumbnail.js";
import { clockFace } from "../model/clock.js";
import { linkTo } from "../model/link.js";
import { numbering, plyOf } from "../model/notation.js";
import { winnerInWords } from "../model/result.js";
import { messageOf } from "../model/words.js";
import { isStale, loadSprites, make, part, setText } from "../panels/dom.js";
import { Store } from "../storage/store.js";

/**
 * @typedef {object} Live what `neutron match --live` writes
 * @property {number} version
 * @property {"running" | "finished" | "interrupted"} state
 * @property {number} updated
 * @property {string} variant
 * @property {string | null} definition
 * @property {number} move_limit
 * @property {number} total_games
 * @property {Results} results
 * @property {LiveGame[]} games
 */
/**
 * @typedef {object} Results
 * @property {number} games
 * @property {Standing[]} engines
 * @property {Record<string, Record<string, Record<"wins" | "draws" | "losses", number>>>} cross_table
 * @property {{llr: number, lower: number, upper: number} | null} sprt
 */
/**
 * @typedef {object} Standing
 * @property {string} name
 * @property {number} games
 * @property {number} points
 * @property {number} rating
 * @property {number | null} rating_error
 * @property {number} group
 */
/**
 * @typedef {object} LiveGame
 * @property {string} round
 * @property {string} white
 * @property {string} black
 * @property {string} fen
 * @property {string[]} moves
 * @property {string[]} comments
 * @property {string} position
 * @property {number | null} white_ms
 * @property {number | null} black_ms
 * @property {string} result
 * @property {string | null} reason
 */

const INTERVAL = 500;
/** A running match writes its file every two seconds at least. */
const SILENCE = 15_000;

/** @returns {Promise<Live | null>} null before the match has begun */
async function fetchLive() {
  const response = await fetch("live.json").catch(() => Promise.reject(new Error("the server is not running")));
  if (response.status === 204) return null;
  if (response.status === 404) throw new Error("start neutron-board with --watch FILE");
  if (!response.ok) throw new Error(await response.text());
  const live = await response.json().catch(() => null);
  if (live?.version !== 1) throw new Error("the file is not what this version’s “neutron match --live” writes");
  return live;
}

/** @param {Live} live */
function stateOf({ state, updated, variant, total_games, results }) {
  const isSilent = state === "running" && Date.now() - updated > SILENCE;
  const word = isSilent ? `no news since ${new Date(updated).toLocaleTimeString()}` : state;
  return `${variant} · ${results.games} of ${total_games} games · ${word}`;
}

/** A row for each engine, with its wins, draws and losses against each other one. @param {Results} results */
function standings({ engines, cross_table }) {
  const ranked = engines.toSorted((a, b) => a.group - b.group || b.rating - a.rating);
  const isSplit = ranked.some(({ group }) => group > 1);
  /** @type {(tag: "th" | "td", cells: (string | number)[]) => HTMLElement} */
  const row = (tag, cells) => make("tr", "", ...cells.map((cell) => make(tag, "", String(cell))));
  const rows = ranked.map(({ name, games, points, rating, rating_error, group }, index) => {
    const scores = ranked.map((other) => {
      const score = cross_table[name]?.[other.name];
      return score ? `+${score.wins} =${score.draws} −${score.losses}` : "";
    });
    const rated = games ? `${Math.round(rating)}${rating_error === null ? "" : ` ± ${Math.round(rating_error)}`}` : "";
    return row("td", [index + 1, isSplit ? `${name} (group ${group})` : name, rated, points, games, ...scores]);
  });
  return [
    row("th", ["", "Engine", "Rating", "Points", "Games", ...ranked.map((_, index) => `v ${index + 1}`)]),
    ...rows,
  ];
}

/**
 * Cards are reused, so that one can be clicked while its game goes on.
 * @param {HTMLAnchorElement} card
 * @param {LiveGame} game
 * @param {Live} live
 */
function drawGame(card, game, { variant, definition, move_limit: moveLimit }) {
  const { round, fen, moves, comments, position, result, reason } = game;
  if (!isStale(card, JSON.stringify(game))) return;
  const player = (/** @type {"white" | "black"} */ side) => {
    const left = game[`${side}_ms`];
    const clock = make("span", "clock", left === null ? "" : clockFace(Math.max(left, 0)));
    return make("div", "player", make("i", `token ${side}`), make("b", "who", game[side]), clock);
  };
  const last = moves.length
    ? `${numbering(plyOf(fen) + moves.length - 1)} ${moves.at(-1)} ${comments.at(-1) ?? ""}`
    : "";
  const news = make("small", "", `Round ${round} · ${result === "*" ? last : `${winnerInWords(result)}: ${reason}`}`);
  card.href = linkTo(
    new URL(".", location.href).href,
    { variant, definition, fen, turns: moves, moveLimit },
    moves.length,
  );
  card.replaceChildren(player("black"), thumbnail(position), player("white"), news);
}

/** @param {Live} live */
function draw(live) {
  const { results, games } = live;
  setText(part("match-state"), stateOf(live));
  if (isStale(part("standings"), JSON.stringify(results))) part("standings").replaceChildren(...standings(results));
  const { sprt } = results;
  const [llr, lower, upper] = sprt ? [sprt.llr, sprt.lower, sprt.upper].map((value) => value.toFixed(2)) : [];
  setText(part("sprt"), sprt ? `Sequential test: LLR ${llr}, which ends at ${lower} or ${upper}` : "");

  const list = part("live-games");
  while (list.children.length > games.length) list.lastChild?.remove();
  while (list.children.length < games.length) {
    list.append(Object.assign(make("a", "card padded"), { target: "_blank", title: "Open this game on the board" }));
  }
  games.forEach((game, index) => drawGame(/** @type {HTMLAnchorElement} */ (list.children[index]), game, live));
}

async function follow() {
  try {
    const live = await fetchLive();
    if (live) draw(live);
    else setText(part("match-state"), "Waiting for the match to begin…");
  } catch (error) {
    setText(part("match-state"), `The match cannot be followed: ${messageOf(error)}.`);
  }
  setTimeout(follow, INTERVAL);
}

document.documentElement.style.colorScheme = new Store(window).theme();
await loadSprites();
await follow();
