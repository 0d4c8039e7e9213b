// The turns of a game as a tree. A position's first child continues its line; the others begin variations.

/** @import { Judgement } from "./judgement.js" */
/** @import { Ending, Outcome } from "./result.js" */
/** @import { State } from "../../../bindings/js/engine/rules-client.js" */
/**
 * @typedef {object} Notes what a record says of a turn, besides its text
 * @property {string} [comment]
 * @property {string} [preface] the comment that opens a variation
 * @property {number[]} [glyphs] PGN's numbers for marks such as "!"
 * @property {string} [engine] the engine that chose the turn, unless a person did
 * @property {string} [result] how the game ended here, according to the record that it came from
 * @property {Ending} [ending] how it ended here on this board, if not by the rules
 * @property {number} [clock] the milliseconds that its player had left after it
 * @property {Judgement} [judgement]
 * @property {boolean} [unmarked] the review's mark has been removed
 */

/** A position, reached by `turn`. */
export class Node {
  /** @type {Node[]} */
  children = [];
  /** The engine's description, once it has been asked for. @type {State | null} */
  state = null;

  /**
   * @param {Node | null} parent
   * @param {string} turn
   * @param {Notes} notes
   */
  constructor(parent, turn, notes) {
    this.parent = parent;
    this.turn = turn;
    this.notes = notes;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /**
   * @param {string} turn
   * @param {Notes} notes
   */
  append(turn, notes) {
    const child = new Node(this, turn, notes);
    this.children.push(child);
    return child;
  }

  /** @param {string} turn */
  child(turn) {
    return this.children.find((child) => child.turn === turn);
  }

  /**
   * The node that some turns lead to, if the tree has it.
   * @param {string[]} turns
   */
  after(turns) {
    return turns.reduce((/** @type {Node | undefined} */ node, turn) => node?.child(turn), this);
  }

  /** The turns played from the same position, this one among them. @returns {Node[]} */
  get siblings() {
    return this.parent?.children ?? [this];
  }

  /** The variations that may replace this turn, if it continues its line. */
  get variations() {
    return this.siblings[0] === this ? this.siblings.slice(1) : [];
  }

  /** The nodes after the start, up to this one. */
  path() {
    const nodes = [];
    for (let node = /** @type {Node} */ (this); node.parent; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /** The first turns of the variations that this node lies in, outermost first. */
  forks() {
    return this.path().filter((node) => node.siblings[0] !== node);
  }

  /** The nodes after this one, to the end of its line. */
  continuation() {
    const nodes = [];
    for (let node = this.children[0]; node; node = node.children[0]) nodes.push(node);
    return nodes;
  }

  /** @returns {Node} */
  get end() {
    return this.continuation().at(-1) ?? this;
  }

  /**
   * How the game has ended here, as far as the position has been described.
   * @returns {Outcome | null}
   */
  get outcome() {
    const { result, reason = "" } = this.state ?? {};
    if (result) return { result, reason };
    return this.children.length ? null : (this.notes.ending ?? null);
  }

  /** This node and all that follow from it, each after its parent. */
  subtree() {
    /** @type {Node[]} */
    const nodes = [this];
    for (const node of nodes) nodes.push(...node.children);
    return nodes;
  }

  /** Whether it can be reached from the start, which a deleted turn and those after it cannot. */
  get isInTree() {
    return this.path().every((node) => node.siblings.includes(node));
  }

  /**
   * The next or previous choice at the latest position on the way here that has several.
   * @param {number} offset
   */
  neighbour(offset) {
    const fork = this.path().findLast(({ siblings }) => siblings.length > 1);
    return fork?.siblings.at((fork.siblings.indexOf(fork) + offset) % fork.siblings.length);
  }

  /**
   * Takes over the notes and the later turns of another node for the same turn.
   * @param {Node} twin
   * @param {Map<Node, Node>} heirs gains each node that is merged away, with the one that replaces it
   */
  absorb(twin, heirs) {
    heirs.set(twin, this);
    const comment = [...new Set([twin.notes.comment, this.notes.comment])].filter(Boolean).join(" ") || undefined;
    const own = Object.entries(this.notes).filter(([, value]) => value !== undefined);
    this.notes = { ...twin.notes, ...Object.fromEntries(own), comment };
    for (const child of twin.children) {
      const same = this.child(child.turn);
      if (same) same.absorb(child, heirs);
      else this.children.push(Object.assign(child, { parent: this }));
    }
  }

  /** @param {number} index its place among its siblings */
  moveTo(index) {
    const { siblings } = this;
    siblings.splice(index, 0, ...siblings.splice(siblings.indexOf(this), 1));
  }
}
