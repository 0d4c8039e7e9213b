// The solver's card: its progress and its verdict.

import { enable, find, part, setText } from "../panels/dom.js";
import { numbering, plyOf, sideAt } from "../model/notation.js";
import { proofs, prove, walkProof } from "./proof.js";
import { distance } from "../model/score.js";
import { sideName } from "../model/sides.js";
import { compact } from "../model/words.js";

/** @import { Answer } from "../../../bindings/js/engine/jobs.js" */
/** @import { App } from "../app/app.js" */

/** @param {App} app */
export function listenToProof(app) {
  part("prove").onclick = () =>
    app.jobs.running("proof") ? app.jobs.stop("proof") : app.game.state.result || prove(app);
  part("walk").onclick = () => {
    const { node, answer } = proofs.get(app.game) ?? {};
    if (node && answer?.winner) walkProof(app, node, answer.winner);
  };
}

/** @param {App} app */
export function drawProof({ game, jobs }) {
  const job = jobs.running("proof");
  const proof = proofs.get(game);
  const node = proof?.node.isInTree ? proof.node : null;
  /** @type {Answer | null} */
  const answer = job ? job.progress : node && (proof?.answer ?? null);
  const place = node?.parent ? `After ${numbering(game.plyOf(node))}\u00a0${node.turn}` : "From the start";

  setText(part("prove"), job ? "Stop" : "Solve");
  enable("prove", job || !game.state.result);
  setText(part("proof-note"), job || answer ? place : "Who wins this position?");
  part("proof-result").hidden = !job && !answer;
  part("proof-progress").hidden = !job;
  const { refuted = 0, replies = 0 } = answer?.progress ?? {};
  find("proof-progress", HTMLProgressElement).value = replies && refuted / replies;
  setText(part("proof-verdict"), job ? progressOf(answer) : answer ? verdictOf(answer) : "");
  setText(part("proof-effort"), answer ? effortOf(answer) : "");
  part("walk").hidden = Boolean(job) || !answer?.winner;
}

/** @param {Answer | null} answer */
function progressOf(answer) {
  if (!answer?.progress) return "Solving…";
  const { leader, move, refuted, replies } = answer.progress;
  return `Looking for ${sideName(leader)}’s win${move ? ` with ${move}` : ""}: ${refuted} of ${replies} replies refuted.`;
}

/** @param {Answer} answer */
function verdictOf({ fen, winner, turns, bestmove, draw, exact }) {
  if (draw) return "Draw: with best play, neither side can win.";
  if (!winner) return "Not decided in that time.";
  const turn = sideAt(plyOf(fen)) === winner ? "The proof begins with" : "The longest known defence is";
  return `${sideName(winner)} wins ${distance(turns ?? 0, exact)}.${bestmove ? ` ${turn} ${bestmove}.` : ""}`;
}

/** @param {Answer} answer */
const effortOf = ({ exact, nodes, seconds }) =>
  exact ? "Exact" : `${compact.format(nodes)} positions in ${seconds.toFixed(1)} s`;
