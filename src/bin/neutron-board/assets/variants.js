// How each variant is presented: its name, its pieces' pictures and its rules in words.
// The list of variants comes from the engine; one that is not here still plays.

import { KING, NEUTRON } from "./notation.js";

/**
 * @typedef {object} Look
 * @property {string} title
 * @property {string[]} rules
 * @property {"home" | "far"} [goal] the rank on which a player wants the neutron
 * @property {boolean} [stones] pawns are the only men, and are drawn as discs
 */

const TURN = "A turn has two steps: move the neutron, then one of your own pieces. Nothing is captured.";
const OPENING = "White’s first turn is a piece move alone.";
const SLIDE = "Everything slides in one of the eight directions, as far as it can.";
const HOME =
  "You win when the neutron reaches your home rank, whoever moved it, or when your opponent has no complete turn.";

/** @type {Look} */
const NEUTRON_LOOK = { title: "Neutron", rules: [TURN, SLIDE, HOME, OPENING], goal: "home", stones: true };
const NEUTRAL_KING = [
  "Chess with no queens, no castling and one king, which belongs to neither side. Move one of your men or the king.",
  "You move the king sideways or away from your own side; to capture, or out of check, in any direction. " +
    "It takes men of both colours, and never steps to a square that either side attacks.",
  "You are in check when your opponent’s men attack the king. Checkmate wins. Pawns promote to rook, bishop or knight.",
];

/** @type {Map<string, Look>} */
const LOOKS = new Map([
  ["neutron", NEUTRON_LOOK],
  ["neutron-full", { ...NEUTRON_LOOK, title: "Neutron, full first turn", rules: [TURN, SLIDE, HOME] }],
  ["neutron7", { ...NEUTRON_LOOK, title: "Neutron 7×7" }],
  [
    "bobail",
    {
      ...NEUTRON_LOOK,
      title: "Bobail",
      rules: [
        TURN,
        "In any of the eight directions, the neutron steps one square and pieces slide as far as they can.",
        HOME,
        OPENING,
      ],
    },
  ],
  [
    "coneutron",
    {
      title: "CoNeutron",
      rules: [
        TURN,
        SLIDE,
        "You win when the neutron reaches your opponent’s home rank, whoever moved it, or when your opponent has no complete turn.",
      ],
      goal: "far",
      stones: true,
    },
  ],
  [
    "neutron45",
    {
      title: "Neutron 45",
      rules: [
        `${TURN} ${OPENING}`,
        "The neutron and Pawns slide along any of the eight lines as far as they can. Knights jump as in chess.",
        "A Hopper (the frog) goes along a line to the first piece and lands directly beyond it.",
        "A Castle slides until a piece stops it; that piece then changes to the square directly behind the Castle.",
        HOME,
      ],
      goal: "home",
    },
  ],
  ["neutralking", { title: "Neutral King Chess", rules: NEUTRAL_KING }],
  [
    "neutralking-ko",
    {
      title: "Neutral King Chess, ko",
      rules: [...NEUTRAL_KING, "Ko: after a king move that captured nothing, you may not move it straight back."],
    },
  ],
]);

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

/**
 * @param {string} variant
 * @returns {Look}
 */
export const lookOf = (variant) => LOOKS.get(variant) ?? { title: variant, rules: [] };

/**
 * @param {string} letter as in a FEN
 * @param {Look} look
 */
export function pieceOf(letter, look) {
  const kind = NAMES[letter.toLowerCase()] ?? "piece";
  const owner = letter === KING || letter === NEUTRON ? "neutral" : letter < "a" ? "white" : "black";
  const disc = kind === "piece" || (kind === "pawn" && look.stones);
  return { owner, kind, picture: disc ? "stone" : kind === "castle" ? "rook" : kind };
}

/**
 * The rank, from 0, on which `side` wants the neutron.
 * @param {import("./referee.js").Side} side
 * @param {Look} look
 * @param {number} size
 */
export function goalRank(side, look, size) {
  if (!look.goal) return null;
  return (side === "white") === (look.goal === "home") ? 0 : size - 1;
}
