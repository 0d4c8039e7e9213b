// Runs the solver on a position, and walks through its proof against any defence.

import { PACE } from "./pace.js";
import { opponent, sideName } from "./sides.js";
import { counted } from "./words.js";

/** @import { App } from "./app.js" */
/** @import { Game } from "./game.js" */
/** @import { Guide, Prompt } from "./guide.js" */
/** @import { Side } from "./sides.js" */
/** @import { Node } from "./tree.js" */
/**
 * @typedef {object} Answer
 * @property {Side | null} winner
 * @property {number | null} turns
 * @property {string | null} bestmove for the loser, the longest defence
 * @property {boolean} exact
 * @property {{leader: Side, move: string | null, refuted: number, replies: number} | null} progress
 * @property {number} nodes
 * @property {number} seconds
 * @property {string} verdict
 */

/** Within a proof the answer comes at once; this bounds the wait after a turn that has left it. */
const WALK_TIME = 10_000;

/** Each game's latest attempt. @type {WeakMap<Game, {node: Node, answer: Answer | null}>} */
export const proofs = new WeakMap();

/**
 * Solves the position on show, until it is decided or stopped.
 * @param {App} app
 */
export async function prove(app) {
  const { game } = app;
  const proof = { node: game.current, answer: null };
  proofs.set(game, proof);
  if (app.guide) app.lead(null);
  proof.answer = await app.jobs.run("proof", game, game.lineTo(proof.node), "solve");
  app.onChange();
}

/**
 * @param {App} app
 * @param {Node} start
 * @param {Side} winner
 */
export async function walkProof(app, start, winner) {
  if (await app.go(() => start)) app.lead(new Walk(app, start, winner));
}

/** @implements {Guide} */
class Walk {
  conceals = false;
  /** Undefined while it is sought, and null if none came. @type {Map<Node, Answer | null | undefined>} */
  #answers = new Map();
  /**
   * The position in which the defender has just moved. The proof replies then, but not to a look back.
   * @type {Node | null | undefined}
   */
  #defended;
  #app;
  #start;
  #winner;

  /**
   * @param {App} app
   * @param {Node} start
   * @param {Side} winner
   */
  constructor(app, start, winner) {
    this.#app = app;
    this.#start = start;
    this.#winner = winner;
    this.#defended = start.parent;
  }

  get #isWithin() {
    const { current } = this.#app.game;
    return !this.#start.parent || current.path().includes(this.#start);
  }

  /** @returns {Prompt} */
  prompt() {
    const { current, state } = this.#app.game;
    const [winner, loser] = [this.#winner, opponent(this.#winner)].map(sideName);
    const restart = { label: "Back to its start", run: () => walkProof(this.#app, this.#start, this.#winner) };
    const outside = { heading: "Outside the proof", text: `No win for ${winner} is proved here.`, actions: [restart] };
    if (!this.#isWithin || (state.result && state.result !== this.#winner)) return outside;
    if (state.result) {
      return {
        heading: `${winner} has won`,
        text: "Go back to try another defence.",
        tone: "good",
        actions: [restart],
      };
    }
    const answer = this.#answers.get(current);
    if (answer === undefined) return { heading: "The proof", text: "Looking it up…", tone: "busy", actions: [] };
    if (!answer?.bestmove || answer.winner !== this.#winner) return outside;

    const { bestmove, exact, turns } = answer;
    const heading = `${winner} wins ${exact ? "in" : "within"} ${counted(turns ?? 0, "turn")}`;
    const run = () => this.#play(current, bestmove);
    if (state.side === this.#winner) {
      return { heading, text: `The proof plays ${bestmove}.`, actions: [{ label: "Play it", run }], arrow: bestmove };
    }
    return {
      heading,
      text: `Try any defence for ${loser} on the board.`,
      actions: [{ label: "Longest defence", run }],
    };
  }

  async accepts() {
    this.#defended = this.#app.game.current;
    return true;
  }

  follow() {
    const { game, supervisor, jobs } = this.#app;
    const { current, state } = game;
    if (supervisor.halted || state.result || !this.#isWithin || jobs.running("puzzle")) return;
    if (!this.#answers.has(current)) return void this.#lookUp(current);
    const { winner, bestmove } = this.#answers.get(current) ?? {};
    if (bestmove && winner === this.#winner && winner === state.side && this.#defended === current.parent) {
      this.#defended = undefined;
      setTimeout(() => this.#app.guide === this && this.#play(current, bestmove), PACE);
    }
  }

  /** @param {Node} node */
  async #lookUp(node) {
    const { game, jobs } = this.#app;
    this.#answers.set(node, undefined);
    const answer = await jobs.run("walk", game, game.lineTo(node), `solve movetime ${WALK_TIME}`);
    // If another job has interrupted this look-up, forget it, so that `follow` starts it again.
    if (!answer && jobs.current) this.#answers.delete(node);
    else this.#answers.set(node, answer);
    this.#app.refresh();
  }

  /**
   * @param {Node} node
   * @param {string} turn
   */
  #play(node, turn) {
    this.#defended = node;
    return this.#app.play(node, turn, { engine: `${this.#app.about.name}, solver` });
  }
}
