// PGN's numbered glyphs, and the signs that people read.

/** @import { Notes } from "./tree.js" */

/** The signs that judge a turn, of which it has one at most. */
export const MARKS = [
  { glyph: 3, sign: "!!", name: "brilliant" },
  { glyph: 1, sign: "!", name: "good" },
  { glyph: 5, sign: "!?", name: "interesting" },
  { glyph: 6, sign: "?!", name: "inaccuracy" },
  { glyph: 2, sign: "?", name: "mistake" },
  { glyph: 4, sign: "??", name: "blunder" },
];

/** @type {Record<number, string>} */
const OTHERS = { 7: "□", 10: "=", 13: "∞", 14: "+=", 15: "=+", 16: "±", 17: "∓", 18: "+−", 19: "−+" };

/** @param {number} glyph */
export const markOf = (glyph) => MARKS.find((mark) => mark.glyph === glyph);

/** @param {string | null | undefined} sign */
export const markSigned = (sign) => MARKS.find((mark) => mark.sign === sign);

/** @param {number} glyph */
export const signOf = (glyph) => markOf(glyph)?.sign ?? ` ${OTHERS[glyph] ?? `$${glyph}`}`;

/**
 * A turn's own glyphs, and the review's mark unless the turn has one.
 * @param {Notes} notes
 */
export function glyphsOf({ glyphs = [], judgement }) {
  const reviewed = markSigned(judgement?.mark);
  return reviewed && !glyphs.some(markOf) ? [reviewed.glyph, ...glyphs] : glyphs;
}
