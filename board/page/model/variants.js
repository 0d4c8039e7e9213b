// How a variant is presented. Its name, its rules in words and its goal all come from the engine.

import { KING, NEUTRON, layoutOf } from "./notation.js";

/** @import { Side } from "./sides.js" */
/** @import { Variant } from "../../../bindings/js/engine/rules-client.js" */

/** @type {Record<string, string>} */
const NAMES = {
  p: "pawn",
  n: "knight",
  b: "bishop",
  r: "rook",
  h: "hopper",
  c: "castle",
  [KING]: "king",
  [NEUTRON]: "neutron",
};

/** Where pawns are the only men, they are drawn as discs. @param {{start: string}} variant */
const hasStones = ({ start }) => /^[px*\d/]+ /i.test(start);

/**
 * The letters of the pieces that a position may have: White's, Black's and the neutral one.
 * @param {Variant} variant
 */
export function lettersOf({ start }) {
  const present = new Set(layoutOf(start).cells.values());
  // A pawn may have been promoted.
  if (present.has(KING)) for (const letter of "NBRnbr") present.add(letter);
  const kinds = Object.keys(NAMES).filter((letter) => letter !== KING && letter !== NEUTRON);
  const all = [...kinds.map((letter) => letter.toUpperCase()), ...kinds, KING, NEUTRON];
  return all.filter((letter) => present.has(letter));
}

/**
 * @param {string} letter as in a FEN
 * @param {{start: string}} variant
 */
export function pieceOf(letter, variant) {
  const kind = NAMES[letter.toLowerCase()] ?? "piece";
  const owner = letter === KING || letter === NEUTRON ? "neutral" : letter < "a" ? "white" : "black";
  const disc = kind === "piece" || (kind === "pawn" && hasStones(variant));
  return { owner, kind, picture: disc ? "stone" : kind === "castle" ? "rook" : kind };
}

/**
 * The rank, from 0, on which `side` wants the neutron.
 * @param {Side} side
 * @param {Variant} variant
 * @param {number} ranks
 */
export function goalRank(side, variant, ranks) {
  if (!variant.goal) return null;
  return (side === "white") === (variant.goal === "home") ? 0 : ranks - 1;
}

/** @param {Variant} variant */
export const namingOf = ({ name, definition }) => ({ variant: name, definition });
