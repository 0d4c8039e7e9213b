// Shows what the engine has found: the best lines, the evaluation bar, and the advice on the board.

import { drawArrows, drawExactValues } from "./arrows.js";
import { make, part, setText } from "./dom.js";
import { numbered, plyOf } from "./notation.js";
import { exactValue, figure, summary, whiteShare } from "./score.js";
import { compact } from "./words.js";

/** @import { App } from "./app.js" */
/** @import { Board } from "./board.js" */
/** @import { State } from "./referee.js" */
/** @import { Info } from "./searcher.js" */

const RESULT_SHARES = { white: 1, draw: 0.5, black: 0 };

export class AnalysisView {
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
    app.analyst.onInfo = () => this.#schedule();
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
    const { entry, settings, hint, analyst, engineToMove, concealing, guide, game } = this.#app;
    const { exact, lines } = analyst.analysis;
    const fitting = lines.filter(({ turns }) => entry.leadsTo(turns[0]));

    document.body.classList.toggle("analysing", settings.analysis && !concealing);
    this.#drawHeading(lines[0], game.state, exact);
    this.#drawLines(exact ? fitting : lines, game.state, exact);
    drawExactValues(this.#board, entry, exact ? fitting : []);
    const pointed = this.#pointed?.isConnected ? this.#pointed.dataset.turn : undefined;
    const advice = [pointed, typeof hint === "string" ? hint : undefined, guide?.prompt().arrow, fitting[0]?.turns[0]];
    drawArrows(this.#board, entry, engineToMove ? undefined : advice.find((turn) => turn && entry.leadsTo(turn)));
  }

  /**
   * @param {Info | undefined} best
   * @param {State} state
   * @param {boolean} exact
   */
  #drawHeading(best, { side, result }, exact) {
    const { about, jobs, settings } = this.#app;
    const waits = settings.analysis && jobs.current;
    let [score, heading, detail] = ["", "Analysis", waits ? "Paused while the engine is busy" : about.name];
    if (best) {
      score = figure(best.score, side);
      heading = summary(best.score, side, exact);
      detail = exact ? "Exact, from the tables" : `Depth ${best.depth} · ${compact.format(best.speed)} nodes/s`;
    }
    setText(part("score"), score);
    setText(part("summary"), heading);
    setText(part("detail"), detail);

    // Between positions the bar keeps its place, rather than swing through the middle.
    const share = result ? RESULT_SHARES[result] : best && whiteShare(best.score, side);
    if (share === undefined) return;
    part("bar").style.setProperty("--share", String(share));
    part("bar").ariaValueNow = share.toFixed(2);
  }

  /**
   * Rows are reused, so that one can be clicked while its text changes.
   * @param {Info[]} lines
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
      row.dataset.turn = turns[0];
      chip.className = exact ? `exact-value ${exactValue(score).kind}` : "figure";
      setText(chip, exact ? exactValue(score).long : figure(score, side));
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
