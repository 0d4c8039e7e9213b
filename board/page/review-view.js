// The review's card: its progress, the graph, and each player's marks.

import { enable, find, isStale, make, part, setText } from "./dom.js";
import { markSigned } from "./glyphs.js";
import { drawGraph } from "./graph.js";
import { numbering } from "./notation.js";
import { findBetter, isReviewed, review, reviewedLine } from "./review.js";
import { merit } from "./score.js";
import { sideName } from "./sides.js";

/** @import { App } from "./app.js" */
/** @import { Judged } from "./review.js" */

const COUNTED = { "?!": "Inaccuracies", "?": "Mistakes", "??": "Blunders" };

/** @param {App} app */
export function listenToReview(app) {
  part("review").onclick = () => (app.jobs.running("review") ? app.jobs.stop() : review(app));
  part("review-game").onclick = () => {
    review(app);
    part("review-card").scrollIntoView({ block: "nearest" });
  };
  part("practise").onclick = () => {
    const first = reviewedLine(app.game).find(({ judgement }) => judgement.mark);
    if (first) findBetter(app, first);
  };
}

/** @param {App} app */
export function drawReview(app) {
  const { game } = app;
  const job = app.jobs.running("review");
  const line = reviewedLine(game);
  const inVariation = !app.guide && game.current.forks().length > 0;
  const { done = 0, total = 1 } = job?.progress ?? {};
  setText(part("review"), job ? "Stop" : isReviewed(app) ? "Look deeper" : inVariation ? "Review line" : "Review");
  enable("review", job || game.root.children.length);
  part("review-game").hidden =
    !game.state.result || Boolean(job || app.guide) || !game.current.parent || isReviewed(app);
  part("review-progress").hidden = !job;
  find("review-progress", HTMLProgressElement).value = done / total;
  setText(part("review-note"), job ? (job.progress ? `Turn ${done} of ${total}` : "Starting…") : noteOn(app, line));

  part("review-result").hidden = !line.length;
  part("practise").hidden = !line.some(({ judgement }) => judgement.mark);
  if (line.length) drawGraph(app, line);
  if (isStale(part("tally"), game, game.version)) part("tally").replaceChildren(...tally(line));
}

/**
 * @param {App} app
 * @param {Judged[]} line
 */
function noteOn({ game }, line) {
  if (!line.length) return "Find the game’s mistakes";
  const { node, judgement } = line.find(({ judgement }) => judgement.turningPoint) ?? {};
  const verdict = judgement?.mark === "??" ? "It turned at" : "The worst turn was";
  if (node) return `${verdict} ${numbering(game.plyOf(node))}\u00a0${node.turn}${judgement?.mark ?? ""}`;
  return line.some(({ judgement }) => judgement.mark) ? "No one turn decided it" : "No mistakes found";
}

/** @param {Judged[]} line */
function tally(line) {
  const sides = /** @type {const} */ (["white", "black"]);
  const turns = sides.map((side) => line.map(({ judgement }) => judgement).filter((turn) => turn.side === side));
  const row = (/** @type {(string | Node)[]} */ label, /** @type {string[]} */ cells) =>
    make("tr", "", make("th", "", ...label), ...cells.map((cell) => make("td", "", cell)));
  const best = turns.map((own) => own.filter(({ score, bestScore }) => merit(score) >= merit(bestScore)));
  return [
    make("tr", "", make("td", ""), ...sides.map((side) => make("th", "", sideName(side)))),
    row(
      ["Best turns"],
      turns.map((own, index) => `${best[index].length} of ${own.length}`),
    ),
    ...Object.entries(COUNTED).map(([sign, name]) =>
      row(
        [name, make("b", `mark ${markSigned(sign)?.name}`, ` ${sign}`)],
        turns.map((own) => String(own.filter(({ mark }) => mark === sign).length)),
      ),
    ),
  ];
}
