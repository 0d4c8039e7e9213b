// Runs the solver on a position, and walks through its proof against any defence.

import { PACE } from "../app/pace.js";
import { distance } from "../model/score.js";
import { opponent, sideName } from "../model/sides.js";

/** @import { Answer } from "../../../bindings/js/engine/jobs.js" */
/** @import { App } from "../app/app.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Exercise, Prompt } from "./exercise.js" */
/** @import { Side } from "../model/sides.js" */
/** @import { Node } from "../model/tree.js" */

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
  /** @type {{node: Node, answer: Answer | null}} */
  const proof = { node: game.current, answer: null };
  proofs.set(game, proof);
  if (app.exercise) app.setExercise(null);
  proof.answer = await app.jobs.run("proof", "solve", game.lineTo(proof.node), {});
  app.onChange();
}

/**
 * @param {App} app
 * @param {Node} start
 * @param {Side} winner
 */
export async function walkProof(app, start, winner) {
  await app.act(async () => {
    await app.game.show(start);
    app.setExercise(new Walk(app, start, winner));
  });
}

/** @implements {Exercise} */
class Walk {
  conceals = false;
  /** Undefined while it is sought, and null if none came. @type {Map<Node, Answer | null | undefined>} */
  #answers = new Map();
  /**
   * The position in which the defender has just moved. The proof replies then, but not to a look back.
   * @type {Node | null | undefined}
   */
  #defended;
  /** @type {Node | null} */
  #sought = null;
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
    const heading = `${winner} wins ${distance(turns ?? 0, exact)}`;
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
    const { game, supervisor } = this.#app;
    const { current, state } = game;
    if (supervisor.halted || state.result || !this.#isWithin) return;
    if (!this.#answers.has(current)) return void this.#lookUp(current);
    const { winner, bestmove } = this.#answers.get(current) ?? {};
    if (bestmove && winner === this.#winner && winner === state.side && this.#defended === current.parent) {
      this.#defended = undefined;
      setTimeout(() => this.#app.exercise === this && this.#play(current, bestmove), PACE);
    }
  }

  /** @param {Node} node */
  async #lookUp(node) {
    const { game, jobs } = this.#app;
    this.#answers.set(node, undefined);
    this.#sought = node;
    const answer = await jobs.run("answer", "solve", game.lineTo(node), { movetime: WALK_TIME });
    // If another look-up has cut this one short, forget it, so that `follow` starts it again.
    if (!answer?.winner && this.#sought !== node) this.#answers.delete(node);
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
