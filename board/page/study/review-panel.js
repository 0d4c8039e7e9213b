// The review's card: its progress, the graph, and each player's marks.

import { NARROW, enable, find, isStale, make, makeButton, part, setText } from "../panels/dom.js";
import { markSigned } from "../model/marks.js";
import { drawGraph } from "./graph.js";
import { numbering } from "../model/notation.js";
import { reviewedLine, turningPoint } from "../model/judgement.js";
import { findBetter, isReviewed, review, showDrawing } from "./review.js";
import { merit } from "../model/score.js";
import { sideName } from "../model/sides.js";

/** @import { App } from "../app/app.js" */
/** @import { Judged } from "../model/judgement.js" */

const COUNTED = { "?!": "Inaccuracies", "?": "Mistakes", "??": "Blunders" };

/** @param {App} app */
export function listenToReview(app) {
  part("review").onclick = () => (app.jobs.running("review") ? app.jobs.stop("review") : review(app));
  part("review-game").onclick = () => {
    review(app);
    if (!NARROW.matches) part("review-card").scrollIntoView({ block: "nearest" });
  };
  // On a phone the review's card is far from the board, and the graph is of use only beside it.
  const placeGraph = () =>
    NARROW.matches ? part("table").after(part("chart")) : part("review-note").closest(".job")?.after(part("chart"));
  NARROW.onchange = placeGraph;
  placeGraph();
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
  const inVariation = !app.exercise && game.current.forks().length > 0;
  const { done = 0, total = 1 } = job?.progress ?? {};
  setText(part("review"), job ? "Stop" : isReviewed(app) ? "Look deeper" : inVariation ? "Review line" : "Review");
  enable("review", job || game.root.children.length);
  part("review-game").hidden = !game.outcome || Boolean(job || app.exercise) || !game.current.parent || isReviewed(app);
  part("review-progress").hidden = !job;
  find("review-progress", HTMLProgressElement).value = done / total;
  setText(part("review-note"), job ? (job.progress ? `Turn ${done} of ${total}` : "Starting…") : noteOn(app, line));

  part("review-result").hidden = !line.length;
  part("practise").hidden = !line.some(({ judgement }) => judgement.mark);
  find("graph", SVGSVGElement).toggleAttribute("hidden", !line.length);
  part("chart").hidden = !job && !line.length;
  if (line.length) drawGraph(app, line);
  if (isStale(part("tally"), game.version, line.at(-1)?.node)) part("tally").replaceChildren(...tally(line));

  const { current: node, version } = game;
  const advice = () => (node.notes.judgement ? adviceOn(app, { node, judgement: node.notes.judgement }) : []);
  if (isStale(part("coach"), node, version)) part("coach").replaceChildren(...advice());
}

/**
 * What the review has against a turn, if anything.
 * @param {App} app
 * @param {Judged} judged
 */
export function adviceOn(app, judged) {
  const { node, judgement } = judged;
  const { mark, fault, why, drawing } = judgement;
  if (!mark) return [];
  const advice = make("div", "advice", make("b", "", `${fault}. `), why ? make("span", "why", `${why} `) : "");
  const start = node.parent ?? app.game.root;
  if (drawing)
    advice.append(
      makeButton("link why", "Show why", () => showDrawing(app, start, drawing)),
      " ",
    );
  advice.append(makeButton("link", "Find the better turn", () => findBetter(app, judged)));
  return [advice];
}

/**
 * @param {App} app
 * @param {Judged[]} line
 */
function noteOn({ game }, line) {
  if (!line.length) return "Find the game’s mistakes";
  const { node, judgement } = turningPoint(line) ?? {};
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
