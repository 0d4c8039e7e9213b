// The end of a game, in the player's terms.

import { opponent, sideName } from "./sides.js";
import { capitalised } from "./words.js";

/** @import { Side } from "./sides.js" */
/** @typedef {{result: Side | "draw", reason: string}} Outcome */
/** @typedef {{result: Side, reason: "resignation" | "time forfeit"}} Ending an outcome that is not the rules' */
/** @typedef {{you: Side | null, names: Record<Side, string>}} Players `you` is the side of a person who plays the engine */

export const RESULTS = { white: "1-0", black: "0-1", draw: "1/2-1/2" };

/** @type {Record<string, string>} */
const DRAWS = {
  "threefold repetition": "The same position has stood three times",
  "move limit": "The game has reached the move limit",
  "fifty moves": "Fifty moves without a capture or a pawn move",
  "insufficient material": "Neither side has enough men to checkmate",
  stalemate: "Stalemate: no legal move, and no check",
};

/** "White wins" for "1-0", and "" for an unfinished game. @param {string} result as in PGN */
export const winnerInWords = (result) =>
  ({ "1-0": "White wins", "0-1": "Black wins", "1/2-1/2": "Draw" })[result] ?? "";

/**
 * @param {Outcome} outcome
 * @param {Players} players
 * @param {"home" | "far" | null} goal
 * @returns {[heading: string, detail: string]}
 */
export function outcomeInWords({ result, reason }, { you, names }, goal) {
  if (result === "draw") return ["Draw", DRAWS[reason] ?? capitalised(reason)];
  const [winner, loser] = [result, opponent(result)].map((side) => {
    if (side === you) return { name: "you", whose: "your", has: "have", is: "are" };
    const name = you ? "the engine" : sideName(side);
    return { name, whose: `${name}’s`, has: "has", is: "is" };
  });
  /** @type {Record<string, string>} */
  const reasons = {
    "neutron on a home rank": `the neutron has reached ${(goal === "far" ? loser : winner).whose} home rank`,
    "no legal turn": `${loser.name} ${loser.has} no legal turn`,
    "three in a row": `${winner.name} ${winner.has} three in a row`,
    checkmate: `${loser.name} ${loser.is} checkmated`,
    resignation: `${loser.name} resigned`,
    "time forfeit": `${loser.name} ran out of time`,
  };
  const named = !you && names[result] ? `${names[result]} wins with ${sideName(result)}` : `${winner.name} wins`;
  return [result === you ? "You win" : capitalised(named), capitalised(reasons[reason] ?? reason)];
}
