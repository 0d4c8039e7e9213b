// White's chances over a reviewed line. A click shows the position under it.

import { NARROW, find, isStale, shape } from "../panels/dom.js";
import { markSigned } from "../model/marks.js";
import { numbering } from "../model/notation.js";
import { summary, whiteShare } from "../model/score.js";

/** @import { App } from "../app/app.js" */
/** @import { Judged } from "../model/judgement.js" */
/** @import { Score } from "../model/score.js" */
/** @import { Side } from "../model/sides.js" */

const [WIDTH, MARGIN] = [300, 7];
/** The part of each half that is left to proved wins. */
const PROVED = 0.35;

/**
 * From 0 to 1. A nearer win stands further out, so that a game decided from the start still has a shape.
 * @param {Score} score
 * @param {Side} mover
 */
function heightOf(score, mover) {
  const reach = 1 - PROVED + (score.mate ? PROVED * Math.exp(-Math.abs(score.value) / 20) : 0);
  return 0.5 + reach * (whiteShare(score, mover) - 0.5);
}

/**
 * @param {App} app
 * @param {Judged[]} line
 */
export function drawGraph(app, line) {
  const { game } = app;
  const graph = find("graph", SVGSVGElement);
  const height = NARROW.matches ? 44 : 110;
  const nodes = [game.root, ...line.map(({ node }) => node)];
  const pitch = (WIDTH - 2 * MARGIN) / line.length;
  const xAt = (/** @type {number} */ index) => MARGIN + index * pitch;

  if (isStale(graph, game.version, nodes.at(-1), NARROW.matches)) {
    const first = line[0].judgement;
    const shares = [{ ...first, score: first.bestScore }, ...line.map(({ judgement }) => judgement)];
    const ys = shares.map(({ score, side }) => MARGIN + (1 - heightOf(score, side)) * (height - 2 * MARGIN));
    const curve = `0,${ys[0]} ${ys.map((y, index) => `${xAt(index)},${y}`).join(" ")} ${WIDTH},${ys.at(-1)}`;
    const dots = line.flatMap(({ judgement: { mark } }, index) =>
      mark
        ? shape("circle", { class: `mark ${markSigned(mark)?.name}`, cx: xAt(index + 1), cy: ys[index + 1], r: 4.5 })
        : [],
    );
    const columns = nodes.map((node, index) => {
      const column = shape("rect", { x: xAt(index - 0.5), width: pitch, height });
      const title = column.appendChild(shape("title", {}));
      const turn = index ? `${numbering(game.plyOf(node))} ${node.turn}${shares[index].mark ?? ""}` : "Start";
      title.textContent = `${turn}: ${summary(shares[index].score, shares[index].side, shares[index].exact)}`;
      column.onclick = () => app.go(() => node);
      return column;
    });
    graph.setAttribute("viewBox", `0 0 ${WIDTH} ${height}`);
    graph.replaceChildren(
      shape("polygon", { points: `0,${height} ${curve} ${WIDTH},${height}` }),
      shape("path", { class: "level", d: `M0 ${height / 2}H${WIDTH}` }),
      shape("path", { class: "cursor" }),
      ...dots,
      ...columns,
    );
  }
  const shown = nodes.indexOf(game.current);
  graph.querySelector(".cursor")?.setAttribute("d", shown < 0 ? "" : `M${xAt(shown)} 0V${height}`);
}
