// The two sides.

/** @typedef {"white" | "black"} Side */

/** @param {Side} side */
export const sideName = (side) => (side === "white" ? "White" : "Black");

/**
 * @param {Side} side
 * @returns {Side}
 */
export const opponent = (side) => (side === "white" ? "black" : "white");
