// One position in which a person looks for the right turn. Only a right one is added to the game.

import { PACE } from "./pace.js";

/** @import { App } from "./app.js" */
/** @import { Action, Guide, Prompt } from "./guide.js" */
/** @import { Node } from "./tree.js" */
/**
 * @typedef {object} Question
 * @property {Node} node
 * @property {string} heading
 * @property {string} task
 * @property {string} solution
 * @property {string} explanation of the solution
 * @property {(turn: string) => Promise<{right: boolean, text: string}>} judge for any other turn
 * @property {Action[]} afterwards
 */

/** @implements {Guide} */
export class Quiz {
  /** @type {"asking" | "judging" | "wrong" | "right" | "shown"} */
  #phase = "asking";
  #remark = "";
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
    const text = this.#remark;
    if (this.#phase === "right") return { heading: "Well done", text, tone: "good", actions: afterwards };
    if (this.#phase === "shown") return { heading: "The solution", text, actions: afterwards };
    if (this.#phase === "judging") return { heading, text: "Checking your turn…", tone: "busy", actions: [] };
    if (this.#app.game.current !== node) {
      const back = { label: "Back to the question", run: () => this.#app.go(() => node) };
      return { heading, text: "The board shows another position.", actions: [back] };
    }
    const actions = [{ label: "Show the solution", run: () => this.#show() }];
    if (this.#phase === "wrong") return { heading, text: `${text} Try again.`, tone: "bad", actions };
    return { heading, text: task, actions };
  }

  /** @param {string} turn */
  async accepts(turn) {
    const { node, solution, explanation, judge } = this.#question;
    if (!this.conceals || this.#app.game.current !== node) return true;
    this.#phase = "judging";
    this.#app.onChange();
    const { right, text } = turn === solution ? { right: true, text: explanation } : await judge(turn);
    [this.#phase, this.#remark] = [right ? "right" : "wrong", text];
    this.#app.onChange();
    // A wrong turn stays long enough to be seen.
    if (!right) await new Promise((done) => setTimeout(done, PACE));
    return right;
  }

  async #show() {
    const { node, solution, explanation } = this.#question;
    if (!(await this.#app.play(node, solution, {}))) return;
    [this.#phase, this.#remark] = ["shown", explanation];
    this.#app.refresh();
  }
}
