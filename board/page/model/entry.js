// A turn while it is being entered: the steps made so far, and the steps that the legal turns allow next.

import { NEUTRON, layoutOf, origin, stepsOf, target } from "./notation.js";

/** @import { Scene } from "../board/board.js" */
/** @import { State } from "../../../bindings/js/engine/rules-client.js" */

export class Entry {
  /** @type {string[]} */
  steps = [];
  /** Steps to one square that differ only in the promotion, while the player chooses. @type {string[]} */
  choices = [];
  /** Why the last tap or drag did nothing. @type {string | null} */
  refusal = null;
  /** @type {string | null} */
  #picked = null;

  /**
   * @param {State} state
   * @param {boolean} open whether a person may move now
   */
  constructor(state, open) {
    this.state = state;
    this.open = open;
  }

  /** The board with the steps so far. Whatever else a turn does shows when the engine has played it. */
  get layout() {
    const layout = layoutOf(this.state.fen);
    for (const step of [...this.steps, ...this.choices.slice(0, 1)]) {
      layout.cells.set(target(step), layout.cells.get(origin(step)) ?? "");
      layout.cells.delete(origin(step));
    }
    return layout;
  }

  /** Whether a turn starts with the steps so far. @param {string} turn */
  leadsTo(turn) {
    return this.steps.every((step, index) => stepsOf(turn)[index] === step);
  }

  /** The legal turns that start with the steps so far. */
  get turns() {
    return this.open ? this.state.turns.filter((turn) => this.leadsTo(turn)) : [];
  }

  get #nextSteps() {
    if (this.choices.length) return [];
    return [...new Set(this.turns.flatMap((turn) => stepsOf(turn)[this.steps.length] ?? []))];
  }

  /** The squares whose piece can make the next step. */
  get origins() {
    return new Set(this.#nextSteps.map(origin));
  }

  /** Whether the next step can only be the neutron's. */
  get neutronDue() {
    const [first, ...others] = this.origins;
    return !others.length && this.layout.cells.get(first) === NEUTRON;
  }

  /** The neutron needs no picking up when it is due. */
  get selected() {
    return this.neutronDue ? [...this.origins][0] : this.#picked;
  }

  /** The steps of the selected piece. */
  get offers() {
    const { selected } = this;
    return this.#nextSteps.filter((step) => origin(step) === selected);
  }

  /** The turn, once it is whole. */
  get turn() {
    const text = this.steps.join(",");
    return this.turns.includes(text) ? text : null;
  }

  get begun() {
    return this.steps.length + this.choices.length > 0;
  }

  /** @param {string | null} square */
  select(square) {
    this.#picked = square;
    this.refusal = null;
  }

  /**
   * Drops the selection after a try at a square that leads nowhere, and says why.
   * @param {string} square
   */
  refuse(square) {
    const { selected, neutronDue, open, layout } = this;
    this.select(null);
    if (!open || square === selected) return;
    if (neutronDue) this.refusal = "first move the neutron, to a marked square";
    else if (selected) this.refusal = "that piece can go only to its marked squares";
    else if (layout.cells.get(square) === NEUTRON) this.refusal = "the neutron stays for now: move a piece";
  }

  /**
   * Moves the selected piece, if it can go there.
   * @param {string} square
   */
  moveTo(square) {
    const steps = this.offers.filter((step) => target(step) === square);
    if (steps.length === 1) this.add(steps[0]);
    else this.choices = steps;
    return steps.length > 0;
  }

  /** @param {string} step */
  add(step) {
    this.steps.push(step);
    this.choices = [];
    this.select(null);
  }

  /**
   * Makes all the steps of a legal turn.
   * @param {string} turn
   */
  complete(turn) {
    this.retract();
    this.steps = stepsOf(turn);
  }

  /**
   * @param {string[]} lastSteps those of the turn before
   * @returns {Scene}
   */
  scene(lastSteps) {
    const { layout, origins, selected, choices, steps, state } = this;
    const [trail, check] = [steps.length ? steps : lastSteps, state.check && !this.begun];
    return { layout, origins, selected, targets: this.offers.map(target), trail, check, choices, side: state.side };
  }

  retract() {
    this.steps = [];
    this.choices = [];
    this.select(null);
  }
}
