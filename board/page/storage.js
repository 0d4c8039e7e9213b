// What the browser keeps: each tab's session, and for all tabs the recent games, the theme and the level.

/** @import { SavedGame } from "./game.js" */
/** @import { Settings } from "./settings.js" */
/** @typedef {{id: string, saved: SavedGame, current: number}} Stored */
/** @typedef {Stored & {settings: Partial<Settings>}} Session */
/** @typedef {{time: number, mode: string, title: string, players: string, turns: number, result: string}} Label */
/** @typedef {Stored & Label} Recent */
/**
 * @typedef {object} FirstGame a game in the format `neutron-board/1`
 * @property {string} variant
 * @property {string | null} fen
 * @property {Record<string, string>} tags
 * @property {[parent: number, turn: string][]} nodes all but the start
 * @property {number} current
 */

const SESSION = "neutron-board/2";
const RECENT = "neutron-board/2/game/";
const FIRST_SESSION = "neutron-board/1";
const THEME = "neutron-board/theme";
const LEVEL = "neutron-board/level";

/**
 * A browser may forbid storage or run out of it, and the board works without.
 * @template T
 * @param {() => T} access
 */
function attempt(access) {
  try {
    return access();
  } catch {
    return null;
  }
}

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * Throws if what is stored is damaged.
 * @returns {Session | null}
 */
export function loadSession() {
  const [text, first] = [SESSION, FIRST_SESSION].map((key) => attempt(() => sessionStorage.getItem(key)));
  return text ? JSON.parse(text) : first ? upgrade(JSON.parse(first)) : null;
}

/**
 * The first format had no main line: the turn that was tried first in each position makes it.
 * @param {{game: FirstGame, settings: Settings}} first
 * @returns {Session}
 */
function upgrade({ game: { variant, fen, tags, nodes, current }, settings }) {
  const tree = [{ parent: 0, turn: "" }, ...nodes.map(([parent, turn]) => ({ parent, turn }))];
  const saved = { variant, fen, tags: Object.entries(tags), nodes: tree, deleted: [] };
  return { id: newId(), saved, current, settings };
}

/** @param {Session} session */
export const saveSession = (session) => attempt(() => sessionStorage.setItem(SESSION, JSON.stringify(session)));

/**
 * @param {string} id
 * @returns {Recent | null}
 */
export const loadRecent = (id) => attempt(() => JSON.parse(localStorage.getItem(RECENT + id) ?? "null"));

/**
 * Returns whether the browser took it.
 * @param {Recent} game
 */
export const saveRecent = (game) =>
  attempt(() => localStorage.setItem(RECENT + game.id, JSON.stringify(game))) !== null;

/** @param {string} id */
export const removeRecent = (id) => attempt(() => localStorage.removeItem(RECENT + id));

/** The latest first. */
export function listRecent() {
  const keys = (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(RECENT));
  const games = keys.flatMap((key) => loadRecent(key.slice(RECENT.length)) ?? []);
  return games.filter(({ saved, time }) => saved && time).sort((a, b) => b.time - a.time);
}

export const loadTheme = () => attempt(() => localStorage.getItem(THEME));
/** @param {string} theme */
export const saveTheme = (theme) => attempt(() => localStorage.setItem(THEME, theme));

/**
 * The settings with which a new tab begins.
 * @returns {Partial<Settings>}
 */
export function loadPreferences() {
  const level = attempt(() => localStorage.getItem(LEVEL)) ?? "";
  return /^(1?\d|20)$/.test(level) ? { level: Number(level) } : {};
}
/** @param {number} level */
export const saveLevel = (level) => attempt(() => localStorage.setItem(LEVEL, String(level)));
