// A position while it is being set up. Whether it is legal is for the engine to say.

import { KING, MISSING, NEUTRON, boardField, layoutOf } from "./notation.js";
import { sideName } from "./sides.js";
import { messageOf } from "./words.js";

/** @import { Scene } from "../board/board.js" */
/** @import { Game } from "./game.js" */
/** @import { Gestures } from "../board/pointer.js" */
/** @import { RulesClient } from "../../../bindings/js/engine/rules-client.js" */
/** @import { Side } from "./sides.js" */
/** @typedef {{game: Game, rules: RulesClient, refresh: () => void}} Host what the editor needs of the app */

/** The tools besides the pieces' letters. */
export const MOVE = "move";
export const ERASE = "erase";

/** @implements {Gestures} */
export class Editor {
  /** What a tap does: `MOVE`, `ERASE`, or put down a piece with this letter. */
  tool = MOVE;
  /** The engine's word on the latest set-up that it has seen. */
  legality = { legal: true, text: "" };
  layout = layoutOf("");
  /** @type {Side} */
  side = "white";
  neutronDue = false;
  /** @type {string | null} */
  #selected = null;
  #source = "";
  #app;

  /**
   * @param {Host} app
   * @param {string} fen which need not be legal
   */
  constructor(app, fen) {
    this.#app = app;
    this.variant = app.game.variant;
    /** Only a game with a neutron has turns of two steps. */
    this.hasPhases = this.variant.start.includes(NEUTRON);
    this.copy(fen);
  }

  /** Counters and rights belong to the position that was copied, so another one has those of the start. */
  get fen() {
    const own = [boardField(this.layout), this.side[0], ...(this.hasPhases ? [this.neutronDue ? "n" : "p"] : [])];
    if (this.#source.startsWith(`${own.join(" ")} `)) return this.#source;
    return [...own, ...this.variant.start.split(" ").slice(own.length)].join(" ");
  }

  /** @returns {Scene} */
  get scene() {
    const { layout, side } = this;
    const origins = new Set([...layout.cells.keys()].filter((square) => this.canLift(square)));
    return { layout, origins, selected: this.#selected, targets: [], trail: [], check: false, choices: [], side };
  }

  /** @param {string} fen */
  copy(fen) {
    const [, side, phase] = fen.split(" ");
    this.#source = fen;
    this.change({ layout: layoutOf(fen), side: side === "w" ? "white" : "black", neutronDue: phase === "n" });
  }

  clear() {
    const cells = new Map([...this.layout.cells].filter(([, letter]) => letter === MISSING));
    this.change({ layout: { ...this.layout, cells } });
  }

  /**
   * @param {string} square
   * @param {string} letter
   */
  put(square, letter) {
    const { cells } = this.layout;
    // A game has one neutral piece, so this moves it.
    if (letter === NEUTRON || letter === KING) cells.forEach((old, at) => old === letter && cells.delete(at));
    cells.set(square, letter);
    this.change({});
  }

  /** @param {string} square */
  canLift(square) {
    return (this.layout.cells.get(square) ?? MISSING) !== MISSING;
  }

  lift() {}

  /**
   * @param {string} from
   * @param {string | null} to null for off the board
   */
  drop(from, to) {
    const letter = this.layout.cells.get(from);
    this.layout.cells.delete(from);
    if (to && letter) this.put(to, letter);
    else this.change({});
  }

  /** @param {string | null} square */
  tap(square) {
    if (!square) return;
    if (this.tool === ERASE || this.tool === this.layout.cells.get(square)) return this.drop(square, null);
    if (this.tool !== MOVE) return this.put(square, this.tool);
    if (this.#selected) return this.drop(this.#selected, square);
    this.#selected = this.canLift(square) ? square : null;
    this.#app.refresh();
  }

  /** @param {Partial<Pick<Editor, "layout" | "side" | "neutronDue" | "tool">>} changes */
  async change(changes) {
    Object.assign(this, changes);
    this.#selected = null;
    const { fen } = this;
    this.#app.refresh();
    const legality = await this.#app.rules.describe({ ...this.#app.game.naming, fen, turns: [] }).then(
      ({ result, reason }) => {
        const end = result === "draw" ? "is drawn" : `is won by ${result && sideName(result)}`;
        return { legal: true, text: result ? `Legal, but the game ${end} already: ${reason}` : "A legal position" };
      },
      (error) => ({ legal: false, text: messageOf(error) }),
    );
    if (fen === this.fen) this.legality = legality;
    this.#app.refresh();
  }
}
