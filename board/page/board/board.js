// Draws the squares and the pieces. A piece keeps its element from one position to the next, and so glides.

import { isStale, make, part, sprite } from "../panels/dom.js";
import { KING, MISSING, NEUTRON, fileOf, origin, promotion, rankOf, squareAt, target } from "../model/notation.js";
import { goalRank, pieceOf } from "../model/variants.js";

/** @import { Layout } from "../model/notation.js" */
/** @import { Side } from "../model/sides.js" */
/** @import { Variant } from "../../../bindings/js/engine/rules-client.js" */
/**
 * @typedef {object} Scene
 * @property {Layout} layout
 * @property {Set<string>} origins the squares whose piece can be picked up
 * @property {string | null} selected
 * @property {string[]} targets
 * @property {string[]} trail the steps to mark as just made
 * @property {boolean} check
 * @property {string[]} choices the promotions on offer
 * @property {Side} side who is to move
 */

export class Board {
  element = part("board");
  files = 0;
  ranks = 0;
  /** @type {(step: string) => void} */
  onPromote = () => {};
  #flipped = false;
  #frame = "";
  /** @type {Map<string, HTMLElement>} */
  #squares = new Map();
  /** @type {Map<string, HTMLElement>} */
  #pieces = new Map();

  /**
   * The column and row of a square, from the top left.
   * @param {string} square
   */
  place(square) {
    const [file, rank] = [fileOf(square), rankOf(square)];
    return this.#flipped ? { x: this.files - 1 - file, y: rank } : { x: file, y: this.ranks - 1 - rank };
  }

  /**
   * A pointer's place in squares from the top left, and the square under it.
   * @param {PointerEvent} event
   */
  locate({ clientX, clientY }) {
    const { left, top, width } = this.element.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top].map((offset) => (offset / width) * this.files);
    const under = (/** @type {string} */ name) => {
      const place = this.place(name);
      return place.x === Math.floor(x) && place.y === Math.floor(y);
    };
    return { x, y, square: [...this.#squares.keys()].find(under) ?? null };
  }

  /**
   * Holds the piece of a square under the pointer, or with null lets it settle.
   * @param {string} square
   * @param {{x: number, y: number, square: string | null} | null} point
   */
  drag(square, point) {
    const piece = this.#pieces.get(square);
    if (!piece) return;
    /** @type {(value: number, end: number) => number} */
    const within = (value, end) => Math.min(Math.max(value, 0.2), end - 0.2) - 0.5;
    piece.classList.toggle("dragged", point !== null);
    piece.classList.toggle("outside", point !== null && !point.square);
    position(piece, point ? { x: within(point.x, this.files), y: within(point.y, this.ranks) } : this.place(square));
  }

  /**
   * @param {Scene} scene
   * @param {Variant} variant
   * @param {boolean} flipped
   */
  draw(scene, variant, flipped) {
    const { layout, origins, selected, targets, trail, check } = scene;
    const frame = JSON.stringify([variant.name, variant.definition, flipped]);
    if (frame !== this.#frame) {
      [this.#frame, this.#flipped, this.files, this.ranks] = [frame, flipped, layout.files, layout.ranks];
      this.#drawSquares(layout, variant);
    }
    this.#drawPieces(layout, variant);
    this.#drawPromotion(scene, variant);

    for (const [name, square] of this.#squares) {
      const letter = layout.cells.get(name);
      const piece = letter && pieceOf(letter, variant);
      square.ariaLabel = piece ? `${name}, ${piece.owner} ${piece.kind}` : name;
      square.classList.toggle("occupied", Boolean(letter));
      square.classList.toggle("movable", origins.has(name));
      square.classList.toggle("selected", name === selected);
      square.classList.toggle("target", targets.includes(name));
      square.classList.toggle("left", trail.map(origin).includes(name));
      square.classList.toggle("reached", trail.map(target).includes(name));
      square.classList.toggle("check", check && letter === KING);
    }
  }

  /**
   * @param {Layout} layout
   * @param {Variant} variant
   */
  #drawSquares({ files, ranks, cells }, variant) {
    this.#squares.clear();
    this.#pieces.clear();
    const labels = [];
    const holes = [];
    for (let rank = 0; rank < ranks; rank++) {
      const goal = /** @type {const} */ (["white", "black"]).find((side) => goalRank(side, variant, ranks) === rank);
      for (let file = 0; file < files; file++) {
        const name = squareAt(file, rank);
        const place = this.place(name);
        if (rank === 0) labels.push(position(make("span", "file", name[0]), place));
        if (file === 0) labels.push(position(make("span", "rank", name[1]), place));
        if (cells.get(name) === MISSING) {
          // A missing corner is just the board's shape.
          if (file % (files - 1) || rank % (ranks - 1)) holes.push(position(make("div", "hole"), place));
          continue;
        }
        const square = position(make("div", `square ${(file + rank) % 2 ? "light" : "dark"}`), place);
        if (goal) square.append(make("i", `goal ${goal} ${place.y ? "bottom" : "top"}`));
        square.role = "img";
        square.dataset.square = name;
        this.#squares.set(name, square);
      }
    }
    document.body.style.setProperty("--files", String(files));
    document.body.style.setProperty("--ranks", String(ranks));
    part("squares").replaceChildren(...holes, ...this.#squares.values());
    part("coordinates").replaceChildren(...labels);
    part("pieces").replaceChildren();
  }

  /**
   * @param {Layout} layout
   * @param {Variant} variant
   */
  #drawPieces({ cells }, variant) {
    const lifted = new Map([...this.#pieces].filter(([square, piece]) => cells.get(square) !== piece.dataset.letter));
    for (const square of lifted.keys()) this.#pieces.delete(square);
    const arrivals = [...cells].filter(([square, letter]) => letter !== MISSING && !this.#pieces.has(square));
    const neutronMoves = arrivals.some(([, letter]) => letter === NEUTRON);

    for (const [square, letter] of arrivals) {
      const distance = (/** @type {string} */ from) =>
        Math.hypot(fileOf(from) - fileOf(square), rankOf(from) - rankOf(square));
      const alike = [...lifted.keys()].filter((from) => lifted.get(from)?.dataset.letter === letter);
      const [nearest] = alike.sort((a, b) => distance(a) - distance(b));
      const piece = lifted.get(nearest) ?? part("pieces").appendChild(makePiece(letter, variant));
      lifted.delete(nearest);
      piece.classList.toggle("second", neutronMoves && letter !== NEUTRON);
      piece.classList.remove("dragged");
      piece.dataset.at = square;
      this.#pieces.set(square, position(piece, this.place(square)));
    }
    for (const piece of lifted.values()) piece.remove();
  }

  /**
   * The choices stand in a column from the promotion square towards the middle.
   * @param {Scene} scene
   * @param {Variant} variant
   */
  #drawPromotion({ choices, side }, variant) {
    if (!isStale(part("promotion"), choices.join(), this.#frame)) return;
    const buttons = choices.map((step, index) => {
      const { kind, picture } = pieceOf(promotion(step), variant);
      const { x, y } = this.place(target(step));
      const button = make("button", "", sprite(picture, side));
      button.ariaLabel = button.title = `Promote to ${kind}`;
      // The tap that opens the choice ends in a click on it, so only a new press or a key may choose.
      let pressed = false;
      button.onpointerdown = () => (pressed = true);
      button.onclick = ({ detail }) => (pressed || detail === 0) && this.onPromote(step);
      return position(button, { x, y: y ? y - index : index });
    });
    part("promotion").replaceChildren(...buttons);
    part("promotion").hidden = !buttons.length;
  }
}

/**
 * @param {string} letter
 * @param {Variant} variant
 */
function makePiece(letter, variant) {
  const { owner, picture } = pieceOf(letter, variant);
  const piece = make("div", "piece", sprite(picture, owner));
  piece.dataset.letter = letter;
  return piece;
}

/**
 * @template {HTMLElement} T
 * @param {T} element
 * @param {{x: number, y: number}} place
 */
export function position(element, { x, y }) {
  element.style.setProperty("--x", String(x));
  element.style.setProperty("--y", String(y));
  return element;
}
