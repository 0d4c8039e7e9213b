// The text of positions, turns and tags. Which turns are legal is for the engine to say.

/** @typedef {{files: number, ranks: number, cells: Map<string, string>}} Layout the FEN letter on each square that has one */

export const MISSING = "x";
export const NEUTRON = "*";
export const KING = "k";

/**
 * @param {number} file from 0
 * @param {number} rank from 0
 */
export const squareAt = (file, rank) => String.fromCharCode(97 + file) + (rank + 1);
/** @param {string} square */
export const fileOf = (square) => square.charCodeAt(0) - 97;
/** @param {string} square */
export const rankOf = (square) => Number(square[1]) - 1;

/** A turn is one or two steps, such as `c3a3` or `a7a8r`. @param {string} turn */
export const stepsOf = (turn) => turn.split(",");
/** @param {string} step */
export const origin = (step) => step.slice(0, 2);
/** @param {string} step */
export const target = (step) => step.slice(2, 4);
/** @param {string} step */
export const promotion = (step) => step.slice(4);

/**
 * @param {string} fen
 * @returns {Layout}
 */
export function layoutOf(fen) {
  const board = fen.split(" ")[0].replace(/\d/g, (gap) => " ".repeat(Number(gap)));
  const rows = board.split("/").reverse();
  const cells = new Map();
  rows.forEach((row, rank) => {
    [...row].forEach((letter, file) => {
      if (letter !== " ") cells.set(squareAt(file, rank), letter);
    });
  });
  return { files: rows[0].length, ranks: rows.length, cells };
}

/**
 * The board field of a FEN.
 * @param {Layout} layout
 */
export function boardField({ files, ranks, cells }) {
  const row = (/** @type {number} */ rank) =>
    Array.from({ length: files }, (_, file) => cells.get(squareAt(file, rank)) ?? " ").join("");
  const rows = Array.from({ length: ranks }, (_, rank) => row(rank)).reverse();
  return rows.join("/").replace(/ +/g, (gap) => String(gap.length));
}

/**
 * Turns since White's first, from a FEN's side and move number.
 * @param {string} fen
 */
export function plyOf(fen) {
  const fields = fen.split(" ");
  return 2 * ((Number(fields.at(-1)) || 1) - 1) + Number(fields[1] === "b");
}

/** @param {number} ply */
export const moveNumber = (ply) => Math.floor(ply / 2) + 1;

/** @param {number} ply */
export const sideAt = (ply) => (ply % 2 ? "black" : "white");

/** "3." before White's turn and "3…" before Black's. @param {number} ply */
export const numbering = (ply) => moveNumber(ply) + (ply % 2 ? "…" : ".");

/**
 * Turns with their move numbers: `3… c3a3,c1c4`, `4. a3e3,a5d2`, `e3d4,a1a5`.
 * @param {string[]} turns
 * @param {number} firstPly
 */
export function numbered(turns, firstPly) {
  return turns.map((turn, index) => {
    const ply = firstPly + index;
    return index === 0 || ply % 2 === 0 ? `${numbering(ply)} ${turn}` : turn;
  });
}

/**
 * Pasted text, made fit to be part of one command.
 * @param {string} text
 */
export function cleanFen(text) {
  const fen = text
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^"(.*)"$/, "$1");
  const stray = fen.match(/[^ -~]/u);
  if (!fen) throw new Error("the FEN is empty");
  if (fen.length > 200) throw new Error("a FEN is at most 200 characters long");
  if (stray) throw new Error(`“${stray[0]}” has no place in a FEN`);
  if (/\bmoves\b/i.test(fen)) throw new Error("a FEN holds no moves");
  return fen;
}

/**
 * A tag's value, or "" if it is missing or unknown.
 * @param {[string, string][]} tags
 * @param {string} name in lower case
 */
export function tagOf(tags, name) {
  const value = tags.find(([key]) => key.toLowerCase() === name)?.[1] ?? "";
  return /^[?.-]*$/.test(value) ? "" : value;
}
