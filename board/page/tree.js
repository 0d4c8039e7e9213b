// The turns of a game as a tree. A position's first child continues its line; the others begin variations.

/** @import { Judgement } from "./judgement.js" */
/** @import { State } from "./referee.js" */
/**
 * @typedef {object} Notes what a record says of a turn, besides its text
 * @property {string} [comment]
 * @property {string} [preface] the comment that opens a variation
 * @property {number[]} [glyphs] PGN's numbers for marks such as "!"
 * @property {string} [engine] the engine that chose the turn, unless a person did
 * @property {string} [result] how the game ended here, according to the record that it came from
 * @property {Judgement} [judgement]
 */

/** A position, reached by `turn`. */
export class Node {
  /** @type {Node[]} */
  children = [];
  /** The referee's description, once it has been asked for. @type {State | null} */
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

  /** @param {number} index its place among its siblings */
  moveTo(index) {
    const { siblings } = this;
    siblings.splice(index, 0, ...siblings.splice(siblings.indexOf(this), 1));
  }
}
