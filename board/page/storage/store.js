// What the browser keeps: each tab's session, and for all tabs the games, the puzzles' progress and the preferences.

import { fromFirstFormat, upgraded } from "./formats.js";

/** @import { Settings } from "../model/settings.js" */
/** @import { Listed, Session } from "./formats.js" */
/** @typedef {Record<string, "solved" | "missed">} PuzzleProgress by each puzzle's FEN */

const SESSION = "neutron-board/2";
const GAME = "neutron-board/2/game/";
const FIRST_SESSION = "neutron-board/1";
const PUZZLES = "neutron-board/puzzles/1/";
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

export class Store {
  /** Called when this tab has listed or removed a game. @type {((id: string, game: Listed | null) => void) | undefined} */
  onGameChange;
  #scope;

  /** @param {{localStorage: Storage, sessionStorage: Storage}} scope the window */
  constructor(scope) {
    this.#scope = scope;
  }

  /** @param {string} key */
  #read(key) {
    return attempt(() => this.#scope.localStorage.getItem(key));
  }

  /**
   * Returns whether the browser took it.
   * @param {string} key
   * @param {string} text
   */
  #write(key, text) {
    return attempt(() => this.#scope.localStorage.setItem(key, text)) !== null;
  }

  /**
   * Throws if what is stored is damaged.
   * @returns {Session | null}
   */
  session() {
    const [text, first] = [SESSION, FIRST_SESSION].map((key) => attempt(() => this.#scope.sessionStorage.getItem(key)));
    return text ? upgraded(JSON.parse(text)) : first ? upgraded(fromFirstFormat(JSON.parse(first))) : null;
  }

  /** @param {Session} session */
  saveSession(session) {
    attempt(() => this.#scope.sessionStorage.setItem(SESSION, JSON.stringify(session)));
  }

  /**
   * @param {string} id
   * @returns {Listed | null}
   */
  game(id) {
    return attempt(() => upgraded(JSON.parse(this.#read(GAME + id) ?? "null")));
  }

  /** The latest first. */
  games() {
    const keys = (attempt(() => Object.keys(this.#scope.localStorage)) ?? []).filter((key) => key.startsWith(GAME));
    return keys.flatMap((key) => this.game(key.slice(GAME.length)) ?? []).sort((a, b) => b.time - a.time);
  }

  /** Returns whether the browser took it. @param {Listed} game */
  saveGame(game) {
    const isTaken = this.#write(GAME + game.id, JSON.stringify(game));
    if (isTaken) this.onGameChange?.(game.id, game);
    return isTaken;
  }

  /** @param {string} id */
  removeGame(id) {
    attempt(() => this.#scope.localStorage.removeItem(GAME + id));
    this.onGameChange?.(id, null);
  }

  /**
   * @param {string} variant
   * @returns {PuzzleProgress}
   */
  puzzles(variant) {
    return attempt(() => JSON.parse(this.#read(PUZZLES + variant) ?? "")) ?? {};
  }

  /**
   * A puzzle that has been solved stays so.
   * @param {string} variant
   * @param {string} fen
   * @param {"solved" | "missed"} outcome
   */
  savePuzzle(variant, fen, outcome) {
    const progress = this.puzzles(variant);
    if (progress[fen] !== "solved") this.#write(PUZZLES + variant, JSON.stringify({ ...progress, [fen]: outcome }));
  }

  theme() {
    return this.#read(THEME) ?? "";
  }

  /** @param {string} theme */
  saveTheme(theme) {
    this.#write(THEME, theme);
  }

  /**
   * The settings with which a new tab begins.
   * @returns {Partial<Settings>}
   */
  preferences() {
    const level = this.#read(LEVEL) ?? "";
    return /^(1?\d|20)$/.test(level) ? { level: Number(level) } : {};
  }

  /** @param {number} level */
  saveLevel(level) {
    this.#write(LEVEL, String(level));
  }
}
