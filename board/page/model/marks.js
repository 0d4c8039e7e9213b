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
 * A turn's glyphs, with one mark at most: its own, or else the review's.
 * @param {Notes} notes
 */
export function glyphsOf({ glyphs = [], judgement, unmarked }) {
  const mark = glyphs.find(markOf) ?? (unmarked ? undefined : markSigned(judgement?.mark)?.glyph);
  return [...(mark ? [mark] : []), ...new Set(glyphs.filter((glyph) => !markOf(glyph)))];
}

/**
 * The changes that remove a glyph if the turn shows it, and otherwise add it.
 * @param {Notes} notes
 * @param {number} glyph
 * @returns {Notes}
 */
export function toggled(notes, glyph) {
  const { glyphs = [] } = notes;
  const others = glyphs.filter((other) => (markOf(glyph) ? !markOf(other) : other !== glyph));
  if (!glyphsOf(notes).includes(glyph)) return { glyphs: [glyph, ...others] };
  return markOf(glyph) ? { glyphs: others, unmarked: true } : { glyphs: others };
}
