// What a person has chosen, which lasts from one game to the next.

/**
 * @typedef {object} Settings
 * @property {string} mode who people play: "white", "black", "both" or "neither"
 * @property {string} players the mode that was last chosen, to which a new game returns
 * @property {number} level the engine's; White's when two engines play
 * @property {number} blackLevel Black's when two engines play
 * @property {number} milliseconds the engine's time for a turn
 * @property {string} clock for new games, in seconds, as "300+3"; "" for none
 * @property {boolean} analysis
 * @property {boolean} flipped
 * @property {boolean} paused the engine makes no turns
 * @property {string} grade the difficulty of puzzles; "" for any
 * @property {string} theme of puzzles; "" for any
 */

export const FULL_STRENGTH = 20;

/** @type {Settings} */
export const DEFAULTS = {
  mode: "white",
  players: "white",
  level: 5,
  blackLevel: 5,
  milliseconds: 1000,
  clock: "",
  analysis: false,
  flipped: false,
  paused: false,
  grade: "",
  theme: "",
};
