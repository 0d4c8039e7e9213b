// The forms in which games are stored, and the way from each older one to today's.
//
//   1  a tab's session alone, under `neutron-board/1`
//   2  sessions and listed games, under `neutron-board/2`
//   3  the same keys; a game has `version: 3`, clocks, and reviews of several lines

/** @import { SavedGame } from "../model/game.js" */
/** @import { Judgement } from "../model/judgement.js" */
/** @import { Settings } from "../model/settings.js" */
/** @typedef {{id: string, saved: SavedGame & {version?: number}, current: number}} Stored */
/**
 * @typedef {object} Tab what a tab has besides its game
 * @property {Partial<Settings>} settings
 * @property {boolean} [unlisted] the list of games lacks its latest changes
 * @property {number | null} [spent] on the turn that the clock is timing
 * @property {Record<string, string>} [drafts] the positions being set up, by their variants
 * @property {boolean} [editing]
 */
/** @typedef {Stored & Tab} Session */
/**
 * @typedef {object} Label what the list of games shows
 * @property {number} time
 * @property {string} mode
 * @property {string} title
 * @property {string} players
 * @property {number} turns
 * @property {string} result
 * @property {string} [position] the FEN at its end
 */
/** @typedef {Stored & Label} Listed */
/**
 * @typedef {object} FirstGame a game in format 1
 * @property {string} variant
 * @property {string | null} fen
 * @property {Record<string, string>} tags
 * @property {[parent: number, turn: string][]} nodes all but the start
 * @property {number} current
 */

export const VERSION = 3;
const ARCHIVE = "neutron-board games";
/** The least time that a review took for a search in format 2. */
const OLD_EFFORT = 150;

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * Format 1 had no main line: the turn that was tried first in each position makes it.
 * @param {{game: FirstGame, settings: Settings}} first
 * @returns {Session}
 */
export function fromFirstFormat({ game: { variant, fen, tags, nodes, current }, settings }) {
  const tree = [{ parent: 0, turn: "" }, ...nodes.map(([parent, turn]) => ({ parent, turn }))];
  const saved = { variant, fen, tags: Object.entries(tags), nodes: tree, deleted: [] };
  return { id: newId(), saved, current, settings };
}

/**
 * Brings a game up to today's format, in place. Throws if it is not one.
 * @template {Stored} T
 * @param {T} stored
 */
export function upgraded(stored) {
  if (!isWhole(stored)) throw new Error("it is damaged");
  const { saved } = stored;
  if ((saved.version ?? 0) > VERSION) throw new Error("a later version of the board has stored it");
  if (saved.version === VERSION) return stored;

  const depths = [0];
  for (const { parent } of saved.nodes.slice(1)) depths.push(depths[parent] + 1);
  /** @type {(Judgement & {turningPoint?: boolean} | undefined)[]} */
  const judgements = saved.nodes.map(({ judgement }) => judgement);
  const turningPoint = judgements.findIndex((judgement) => judgement?.turningPoint);
  for (const judgement of judgements.filter((judgement) => judgement !== undefined)) {
    delete judgement.turningPoint;
    Object.assign(judgement, { effort: OLD_EFFORT, turnedAt: turningPoint < 0 ? null : depths[turningPoint] - 1 });
    // Format 2's reviews said this of any turn whose win they had not found, and some of those turns win.
    if (judgement.fault === "Misses a forced win") Object.assign(judgement, { mark: null, fault: "" });
  }
  saved.version = VERSION;
  return stored;
}

/** @param {Stored} stored anything that JSON can hold */
function isWhole(stored) {
  const { variant, tags, nodes, deleted } = stored?.saved ?? {};
  if (typeof variant !== "string" || typeof stored.id !== "string") return false;
  if (![tags, nodes, deleted].every(Array.isArray) || !nodes[stored.current]) return false;
  return (
    tags.every((tag) => Array.isArray(tag) && tag.length === 2 && tag.every((text) => typeof text === "string")) &&
    nodes.every((node, index) => typeof node?.turn === "string" && nodes[node.parent] && node.parent < (index || 1)) &&
    deleted.every((place) => place?.node > 0 && nodes[place.node])
  );
}

/** All games as the text of a file. @param {Listed[]} games */
export const writeArchive = (games) => JSON.stringify({ format: ARCHIVE, version: 1, games });

/** @param {string} text */
export const isArchive = (text) => text.slice(0, 100).includes(`"${ARCHIVE}"`);

/**
 * Throws unless every game in it is whole.
 * @param {string} text
 * @returns {Listed[]}
 */
export function readArchive(text) {
  if (!isArchive(text)) throw new Error("this is no file that Export has made");
  const { version, games } = JSON.parse(text);
  if (version !== 1 || !Array.isArray(games)) throw new Error("a later version of the board has made this file");
  return games.map((game, index) => {
    if (!isWhole(game) || isNaN(new Date(game.time).getTime())) throw new Error(`game ${index + 1} is damaged`);
    return upgraded(game);
  });
}
