// Shows what the engine has found: the best lines, the evaluation bar, and the advice on the board.

import { drawArrows, drawExactValues, drawThreat } from "../board/arrows.js";
import { drawingOnShow } from "../model/judgement.js";
import { numbered, plyOf } from "../model/notation.js";
import { figure, merit, provedValue, summary, toScore, whiteShare } from "../model/score.js";
import { counted } from "../model/words.js";
import { make, part, setText } from "./dom.js";

/** @import { State } from "../../../bindings/js/engine/rules-client.js" */
/** @import { App } from "../app/app.js" */
/** @import { Board } from "../board/board.js" */
/** @import { Score } from "../model/score.js" */
/** @typedef {{score: Score, turns: string[]}} ScoredLine */

const RESULT_SHARES = { white: 1, draw: 0.5, black: 0 };

export class AnalysisPanel {
  #list = part("lines");
  /** The row under the mouse, whose turn takes over the arrows. @type {HTMLElement | null} */
  #pointed = null;
  #scheduled = false;
  #app;
  #board;

  /**
   * @param {App} app
   * @param {Board} board
   */
  constructor(app, board) {
    this.#app = app;
    this.#board = board;
    app.analyst.onReport = () => this.#schedule();
  }

  /** An engine can report far more often than a screen is drawn. */
  #schedule() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      this.draw();
    });
  }

  draw() {
    const { entry, settings, hint, analyst, engineToMove, concealing, exercise, game } = this.#app;
    const exact = analyst.report?.exact ?? false;
    const lines = (analyst.report?.lines ?? []).map(({ score, pv }) => ({ score: toScore(score), turns: pv }));
    if (exact) lines.sort((a, b) => merit(b.score) - merit(a.score));
    const fitting = lines.filter(({ turns }) => entry.leadsTo(turns[0]));

    document.body.classList.toggle("analysing", settings.analysis && !concealing);
    this.#drawHeading(lines[0], game.state, exact);
    this.#drawLines(exact ? fitting : lines, game.state, exact);
    drawExactValues(this.#board, entry, exact ? fitting : []);
    const threat = concealing || entry.begun ? null : drawingOnShow(game);
    drawThreat(this.#board, entry, threat);
    const pointed = this.#pointed?.isConnected ? this.#pointed.dataset.turn : undefined;
    const asked = [pointed, typeof hint === "string" ? hint : undefined, exercise?.prompt().arrow];
    const advice = [...asked, threat ? undefined : fitting[0]?.turns[0]];
    drawArrows(this.#board, entry, engineToMove ? undefined : advice.find((turn) => turn && entry.leadsTo(turn)));
  }

  /**
   * @param {ScoredLine | undefined} best
   * @param {State} state
   * @param {boolean} exact
   */
  #drawHeading(best, { side, result }, exact) {
    const { about, analyst } = this.#app;
    const isProved = exact || best?.score.mate;
    const effort = `Looking ${counted(analyst.report?.depth ?? 0, "turn")} ahead`;
    setText(part("score"), best && !isProved ? figure(best.score, side) : "");
    setText(part("summary"), best ? summary(best.score, side, exact) : "Analysis");
    setText(part("detail"), !best ? about.name : exact ? "Exact, with best play" : isProved ? "Proved" : effort);

    const share = result ? RESULT_SHARES[result] : best && whiteShare(best.score, side);
    part("bar").classList.toggle("unknown", share === undefined);
    part("bar").style.setProperty("--share", String(share ?? 0.5));
    part("bar").ariaValueNow = (share ?? 0.5).toFixed(2);
  }

  /**
   * Rows are reused, so that one can be clicked while its text changes.
   * @param {ScoredLine[]} lines
   * @param {State} state
   * @param {boolean} exact
   */
  #drawLines(lines, { side, fen }, exact) {
    const rows = this.#list.children;
    while (rows.length > lines.length) rows[rows.length - 1].remove();
    while (rows.length < lines.length) this.#list.append(this.#makeRow());
    if (lines.length) this.#list.classList.toggle("exact", exact);

    lines.forEach(({ score, turns }, index) => {
      const row = /** @type {HTMLElement} */ (rows[index]);
      const [chip, first, rest] = row.children;
      const proved = exact || score.mate ? provedValue(score, exact) : null;
      row.dataset.turn = turns[0];
      row.title = summary(score, side, exact);
      chip.className = proved ? `exact-value ${proved.kind}` : "figure";
      setText(chip, proved?.long ?? figure(score, side));
      setText(first, turns[0]);
      setText(rest, exact ? "" : numbered(turns, plyOf(fen)).slice(1, 8).join(" "));
    });
  }

  #makeRow() {
    const row = make("button", "line", make("span", ""), make("b", ""), make("span", "rest"));
    row.onclick = () => row.dataset.turn && this.#app.choose(row.dataset.turn);
    row.onpointerenter = row.onpointerleave = ({ type }) => {
      this.#pointed = type === "pointerenter" ? row : null;
      this.#schedule();
    };
    return row;
  }
}
