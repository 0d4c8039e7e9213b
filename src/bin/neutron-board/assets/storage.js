// What outlasts a reload. Each tab has its own game; the theme is shared.

/** @import { Settings } from "./app.js" */
/** @import { SavedGame } from "./game.js" */
/** @typedef {{game: SavedGame, settings: Settings}} Session */

const SESSION = "neutron-board/1";
const THEME = "neutron-board/theme";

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

/** @returns {Session | null} */
export const loadSession = () => attempt(() => JSON.parse(sessionStorage.getItem(SESSION) ?? "null"));
/** @param {Session} session */
export const saveSession = (session) => attempt(() => sessionStorage.setItem(SESSION, JSON.stringify(session)));

export const loadTheme = () => attempt(() => localStorage.getItem(THEME));
/** @param {string} theme */
export const saveTheme = (theme) => attempt(() => localStorage.setItem(THEME, theme));
