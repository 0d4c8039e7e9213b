// Keeps an engine on the one search that is wanted, and collects what it finds.

import { merit } from "./score.js";

/** @import { Game } from "./game.js" */
/** @import { Info, Searcher } from "./searcher.js" */
/** @import { Node } from "./tree.js" */
/** @typedef {{kind: "play" | "hint" | "analyse", node: Node, level: number, milliseconds: number | null}} Errand */

const LINES = 3;

/** What is known about one position. */
class Analysis {
  exact = false;
  /** @type {Map<number, Info>} */
  #byMultipv = new Map();

  /** @param {Info} info */
  add(info) {
    // A turn that has changed places must not stand twice until its old place is reported again.
    for (const [multipv, old] of this.#byMultipv) if (old.turns[0] === info.turns[0]) this.#byMultipv.delete(multipv);
    this.#byMultipv.set(info.multipv, info);
  }

  /** Best first. */
  get lines() {
    const lines = [...this.#byMultipv.values()].sort((a, b) => a.multipv - b.multipv);
    return this.exact ? lines.sort((a, b) => merit(b.score) - merit(a.score)) : lines;
  }
}

export class Thinker {
  analysis = new Analysis();
  onInfo = () => {};
  /** @type {(errand: Errand, turn: string) => void} */
  onTurn = () => {};
  /** @type {(error: unknown) => void} */
  onError = () => {};
  /** @type {Errand | null} */
  #errand = null;
  #abort = new AbortController();
  #searcher;

  /** @param {Searcher} searcher */
  constructor(searcher) {
    this.#searcher = searcher;
  }

  /**
   * Goes on if this is the errand in hand; otherwise drops that one for this.
   * @param {Game} game
   * @param {Errand | null} errand
   */
  assign(game, errand) {
    const old = this.#errand;
    const sameWork =
      old?.kind === errand?.kind && old?.level === errand?.level && old?.milliseconds === errand?.milliseconds;
    if (sameWork && old?.node === errand?.node) return;
    this.rest();
    this.#errand = errand;
    if (errand) this.#start(game, errand, "best");
  }

  rest() {
    this.#abort.abort();
    this.#errand = null;
    this.analysis = new Analysis();
  }

  /**
   * A table answers for every turn at no cost, so exact lines are widened to all. After a repetition only the best
   * may be exact, and then the search goes back to those.
   * @param {Game} game
   * @param {Errand} errand
   * @param {"best" | "all" | "best only"} reach
   */
  async #start(game, errand, reach) {
    const { signal } = (this.#abort = new AbortController());
    const analysis = (this.analysis = new Analysis());
    const turnCount = errand.node.state?.turns.length ?? 0;
    const width = errand.kind !== "analyse" ? 1 : reach === "all" ? turnCount : LINES;
    const restart = (/** @type {typeof reach} */ other) => {
      this.#abort.abort();
      this.#start(game, errand, other);
    };
    const onExact = () => {
      if (errand.kind === "analyse" && reach === "best" && width < turnCount) restart("all");
      else analysis.exact = true;
    };
    const onInfo = (/** @type {Info} */ info) => {
      if (reach === "all" && !analysis.exact) return restart("best only");
      analysis.add(info);
      this.onInfo();
    };
    try {
      const line = game.lineTo(errand.node);
      const turn = await this.#searcher.search({ ...errand, game, line, width, signal, onInfo, onExact });
      if (turn === null) return;
      if (!errand.node.state?.turns.includes(turn)) throw new Error(`the engine chose “${turn}”, which is not legal`);
      this.onTurn(errand, turn);
    } catch (error) {
      if (!signal.aborted) this.onError(error);
    }
  }
}
