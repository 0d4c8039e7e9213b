// What the page needs of an exercise. This module has only types.

/** @typedef {{label: string, run: () => unknown}} Action */
/**
 * @typedef {object} Prompt
 * @property {string} heading
 * @property {string} text
 * @property {"good" | "bad" | "busy"} [tone]
 * @property {Action[]} actions the likeliest first
 * @property {string} [arrow] a turn to draw on the board
 */
/**
 * @typedef {object} Exercise
 * @property {boolean} conceals whether analysis, hints and the review's advice are held back
 * @property {() => Prompt} prompt
 * @property {(turn: string) => Promise<boolean>} accepts whether the page is to play a person's turn in the position on show
 * @property {() => void} [follow] called after each change
 */

export {};
