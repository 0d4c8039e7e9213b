// What a person has chosen, which lasts from one game to the next.

/**
 * @typedef {object} Settings
 * @property {string} mode who people play: "white", "black", "both" or "neither"
 * @property {string} players the mode that was last chosen, to which a new game returns
 * @property {number} level
 * @property {number} milliseconds the engine's time for a turn
 * @property {boolean} analysis
 * @property {boolean} flipped
 * @property {boolean} paused the engine makes no turns
 * @property {string} grade of puzzles
 */

/** @type {Settings} */
export const DEFAULTS = {
  mode: "white",
  players: "white",
  level: 5,
  milliseconds: 1000,
  analysis: false,
  flipped: false,
  paused: false,
  grade: "easy",
};
