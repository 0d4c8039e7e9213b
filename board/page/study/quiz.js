// One position in which a person looks for the right turn. Only a right one is added to the game.

import { PACE } from "../app/pace.js";

/** @import { App } from "../app/app.js" */
/** @import { Node } from "../model/tree.js" */
/** @import { Action, Exercise, Prompt } from "./exercise.js" */
/** @typedef {{right: boolean, text: string}} Verdict */
/**
 * @typedef {object} Question
 * @property {Node} node
 * @property {string} heading
 * @property {string} task
 * @property {string} solution
 * @property {string} explanation of the solution
 * @property {(turn: string) => Promise<Verdict>} judge for any other turn
 * @property {Action[]} afterwards
 * @property {(right: boolean) => void} [onFirstTry] asking for the solution counts as a wrong one
 */

/** @implements {Exercise} */
export class Quiz {
  /** @type {"asking" | "judging" | "wrong" | "right" | "shown"} */
  #phase = "asking";
  #remark = "";
  /** The turn that the remark is about, once there has been one. */
  #turn = "";
  #app;
  #question;

  /**
   * @param {App} app
   * @param {Question} question
   */
  constructor(app, question) {
    this.#app = app;
    this.#question = question;
  }

  get conceals() {
    return this.#phase !== "right" && this.#phase !== "shown";
  }

  /** @returns {Prompt} */
  prompt() {
    const { node, heading, task, afterwards } = this.#question;
    const [{ current }, text] = [this.#app.game, this.#remark];
    if (this.#phase === "judging") return { heading, text: "Checking your turn…", tone: "busy", actions: [] };
    if (!this.conceals) {
      const isAtAnswer = current.parent === node && current.turn === this.#turn;
      if (!isAtAnswer) return { heading, text: `The answer was ${this.#turn}. ${text}`, actions: afterwards };
      if (this.#phase === "shown") return { heading: "The solution", text, actions: afterwards };
      return { heading: "Well done", text, tone: "good", actions: afterwards };
    }
    if (current !== node) {
      const back = { label: "Back to the question", run: () => this.#app.go(() => node) };
      return { heading, text: "The board shows another position.", actions: [back] };
    }
    const actions = [{ label: "Show the solution", run: () => this.#show() }];
    if (this.#phase === "wrong") return { heading, text: `${text} Try again.`, tone: "bad", actions };
    return { heading, text: task, actions };
  }

  /** A right answer is played here, so that the praise comes with it. @param {string} turn */
  async accepts(turn) {
    const { node, solution, explanation, judge } = this.#question;
    if (!this.conceals || this.#app.game.current !== node) return true;
    this.#phase = "judging";
    this.#app.onChange();
    const { right, text } = turn === solution ? { right: true, text: explanation } : await judge(turn);
    if (right && this.#app.exercise === this) await this.#app.play(node, turn, {});
    this.#conclude(right ? "right" : "wrong", turn, text);
    // A wrong turn stays long enough to be seen.
    if (!right) await new Promise((done) => setTimeout(done, PACE));
    return false;
  }

  follow() {
    if (this.#phase === "wrong" && this.#app.game.current !== this.#question.node) this.#phase = "asking";
  }

  async #show() {
    const { node, solution, explanation } = this.#question;
    if (await this.#app.play(node, solution, {})) this.#conclude("shown", solution, explanation);
  }

  /**
   * @param {"wrong" | "right" | "shown"} phase
   * @param {string} turn
   * @param {string} remark
   */
  #conclude(phase, turn, remark) {
    if (!this.#turn) this.#question.onFirstTry?.(phase === "right");
    [this.#phase, this.#turn, this.#remark] = [phase, turn, remark];
    if (phase === "wrong") this.#app.onChange();
    else this.#app.refresh();
  }
}
