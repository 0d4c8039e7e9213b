// A game: its start, its tree of turns and the position on show. What is deleted from it can be restored.

import { plyOf, tagOf } from "./notation.js";
import { Node } from "./tree.js";

/** @import { Line } from "../../../bindings/js/engine/connection.js" */
/** @import { RulesClient, State, Variant } from "../../../bindings/js/engine/rules-client.js" */
/** @import { TimeControl } from "./clock.js" */
/** @import { Drawing } from "./judgement.js" */
/** @import { Outcome } from "./result.js" */
/** @import { Notes } from "./tree.js" */
/**
 * @typedef {object} Heading
 * @property {string} variant
 * @property {string | null} [definition]
 * @property {string | null} fen null for the usual start
 * @property {[name: string, value: string][]} tags
 * @property {TimeControl | null} [timeControl]
 * @property {Puzzle} [puzzle]
 * @property {{best: string[], avoid: string[]}} [test] the turns that an EPD names
 */
/**
 * @typedef {object} Puzzle
 * @property {string} solution
 * @property {number | null} turns that the win takes at most; with null, the solution saves a draw
 * @property {string} [task]
 * @property {string | null} [why]
 * @property {Drawing | null} [drawing]
 */
/** @typedef {{index: number, rivals: number}} Place where a deleted turn stood, and among how many others */
/**
 * @typedef {object} SavedTree
 * @property {(Notes & {parent: number, turn: string})[]} nodes the start first, and each after its parent
 * @property {(Place & {node: number})[]} deleted the latest last
 */
/** @typedef {Heading & SavedTree} SavedGame */

const MAX_LINE = 2000;
const MAX_TURNS = 20_000;
const MAX_NESTING = 64;
const MAX_MOVE_LIMIT = 1_000_000;

export class Game {
  root = new Node(null, "", {});
  current = this.root;
  /** Rises with each change to what `save` gives. */
  version = 0;
  /** @type {(Place & {node: Node})[]} */
  deleted = [];
  #rules;

  /**
   * @param {RulesClient} rules
   * @param {Variant} variant
   * @param {Heading} heading
   */
  constructor(rules, variant, { fen, tags, timeControl, puzzle, test }) {
    this.#rules = rules;
    this.variant = variant;
    this.fen = fen;
    this.tags = tags;
    this.timeControl = timeControl ?? undefined;
    this.puzzle = puzzle;
    this.test = test;
  }

  /**
   * @param {RulesClient} rules
   * @param {Heading} heading
   */
  static async start(rules, heading) {
    const variant = await rules.variant({ variant: heading.variant, definition: heading.definition ?? null });
    const game = new Game(rules, variant, heading);
    const { fen } = await game.describe(game.root);
    game.fen = fen === variant.start ? null : fen;
    return game;
  }

  /**
   * @param {RulesClient} rules
   * @param {SavedGame} saved
   * @param {number} current the node to show
   */
  static async restore(rules, saved, current) {
    const game = await Game.start(rules, saved);
    /** @type {Node[]} */
    const nodes = [];
    for (const { parent, turn, ...notes } of saved.nodes) {
      nodes.push(nodes.length ? nodes[parent].append(turn, notes) : Object.assign(game.root, { notes }));
    }
    game.deleted = saved.deleted.map((place) => ({ ...place, node: nodes[place.node] }));
    for (const { node } of game.deleted) node.siblings.splice(node.siblings.indexOf(node), 1);
    await game.show(nodes[current]);
    return game;
  }

  /** @returns {{saved: SavedGame, numbers: Map<Node, number>}} with the place of each node in it */
  save() {
    const tops = [this.root, ...this.deleted.map(({ node }) => node).reverse()];
    const order = tops.flatMap((top) => top.subtree());
    const numbers = new Map(order.map((node, number) => [node, number]));
    const numberOf = (/** @type {Node | null} */ node) => (node && numbers.get(node)) ?? 0;
    const nodes = order.map(({ parent, turn, notes }) => ({ parent: numberOf(parent), turn, ...notes }));
    const deleted = this.deleted.map((place) => ({ ...place, node: numberOf(place.node) }));
    const { naming, fen, tags, timeControl, puzzle, test } = this;
    return { saved: { ...naming, fen, tags, timeControl, puzzle, test, nodes, deleted }, numbers };
  }

  get naming() {
    return { variant: this.variant.name, definition: this.variant.definition };
  }

  /** Whether there is nothing in it to lose. */
  get isBlank() {
    return !(this.fen || this.root.children.length || this.root.notes.comment || this.deleted.length || this.test);
  }

  /** The position on show, which `show` has always described. */
  get state() {
    return /** @type {State} */ (this.current.state);
  }

  /**
   * How the game has ended in the position on show, if it has.
   * @returns {Outcome | null}
   */
  get outcome() {
    return this.current.outcome;
  }

  /**
   * The turns since White's first that come before the one that leads to `node`.
   * @param {Node} node
   */
  plyOf(node) {
    return plyOf(this.fen ?? this.variant.start) + node.depth - 1;
  }

  /**
   * @param {Node} node
   * @returns {Line}
   */
  lineTo(node) {
    const limit = tagOf(this.tags, "movelimit");
    const moveLimit = /^\s*\d+\s*$/.test(limit) ? Math.min(Number(limit), MAX_MOVE_LIMIT) : undefined;
    return { ...this.naming, fen: this.fen, turns: node.path().map(({ turn }) => turn), moveLimit };
  }

  /** @param {Node} node */
  async describe(node) {
    return (node.state ??= await this.#rules.describe(this.lineTo(node)));
  }

  /** @param {Node} node */
  async show(node) {
    if (!node.isInTree) throw new Error("that turn has been deleted; Restore brings it back");
    await this.describe(node);
    this.current = node;
  }

  /**
   * Refuses a tree that is past the limits, or would be with more turns after the position on show.
   * @param {number} more
   */
  checkSize(more) {
    const nodes = this.root.subtree();
    if (this.current.depth + more > MAX_LINE || nodes.some(({ depth }) => depth > MAX_LINE)) {
      throw new Error(`a line has at most ${MAX_LINE} turns`);
    }
    if (nodes.length - 1 + more > MAX_TURNS) throw new Error(`a game has at most ${MAX_TURNS} turns in all its lines`);
  }

  /**
   * Plays legal turns from the position on show. Those that the tree has are followed, and the rest added.
   * @param {string[]} turns
   * @param {Notes} notes for the new ones
   */
  async play(turns, notes = {}) {
    let [node, known] = [this.current, 0];
    for (let next; (next = node.child(turns[known])); known++) node = next;
    const fresh = turns.slice(known);
    if (!fresh.length) return this.show(node);
    this.checkSize(turns.length);
    if (node.children.length && node.forks().length >= MAX_NESTING) {
      throw new Error(`variations are at most ${MAX_NESTING} deep`);
    }
    // The tree changes only once the engine has answered.
    const line = this.lineTo(node);
    const state = await this.#rules.describe({ ...line, turns: [...line.turns, ...fresh] });
    for (const turn of fresh) node = node.append(turn, { ...notes });
    node.state = state;
    this.current = node;
    this.version++;
  }

  /**
   * @param {Node} node
   * @param {Notes} changes
   */
  annotate(node, changes) {
    Object.assign(node.notes, changes);
    this.version++;
  }

  /** Moves the variation on show up one place. */
  promote() {
    const fork = this.current.forks().at(-1);
    fork?.moveTo(fork.siblings.indexOf(fork) - 1);
    this.version++;
  }

  makeMainLine() {
    for (const fork of this.current.forks()) fork.moveTo(0);
    this.version++;
  }

  /**
   * Deletes a turn with all that follows it, and shows the position before.
   * @param {Node} node
   */
  async delete(node) {
    if (!node.parent) return;
    await this.show(node.parent);
    const index = node.siblings.indexOf(node);
    node.siblings.splice(index, 1);
    this.deleted.push({ node, index, rivals: node.siblings.length });
    this.version++;
  }

  /** Brings back what was deleted last. It does not displace a turn that has been played there since, or repeat it. */
  async undelete() {
    const last = this.deleted.at(-1);
    if (!last) return;
    const { node, index, rivals } = last;
    const { end, siblings } = node;
    const state = await this.describe(end);
    this.deleted.pop();
    /** @type {Map<Node, Node>} */
    const heirs = new Map();
    const same = node.parent?.child(node.turn);
    if (same) same.absorb(node, heirs);
    else siblings.splice(siblings.length === rivals ? index : siblings.length, 0, node);
    for (const { node } of this.deleted) node.parent = (node.parent && heirs.get(node.parent)) ?? node.parent;
    this.current = Object.assign(heirs.get(end) ?? end, { state });
    this.version++;
  }

  /**
   * Goes back so many turns, and deletes those of them from which nothing else follows.
   * @param {number} count
   */
  async takeBack(count) {
    const turns = this.current.path().slice(-count).reverse();
    const shared = turns.findIndex((node, index) => node.children.length > Math.min(index, 1));
    const lone = (shared < 0 ? turns : turns.slice(0, shared)).at(-1);
    const before = turns.at(-1)?.parent ?? this.root;
    await this.describe(before);
    if (lone) await this.delete(lone);
    this.current = before;
  }
}
