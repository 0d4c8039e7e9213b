// A position as a small picture.

import { MISSING, fileOf, layoutOf, rankOf, squareAt } from "../model/notation.js";
import { pieceOf } from "../model/variants.js";
import { shape } from "../panels/dom.js";

/** @param {string} fen or "" for an empty picture */
export function thumbnail(fen) {
  const { files, ranks, cells } = layoutOf(fen.slice(0, 200));
  const picture = shape("svg", { class: "thumbnail", viewBox: `0 0 ${files || 1} ${ranks}`, "aria-hidden": "true" });
  const squares = Array.from({ length: files * ranks }, (_, index) =>
    squareAt(index % files, Math.floor(index / files)),
  );
  for (const square of squares) {
    const [file, rank, letter] = [fileOf(square), rankOf(square), cells.get(square)];
    if (letter === MISSING) continue;
    const box = { x: file, y: ranks - 1 - rank, width: 1, height: 1 };
    picture.append(shape("rect", { ...box, class: (file + rank) % 2 ? "light" : "dark" }));
    if (!letter) continue;
    const piece = pieceOf(letter, { start: fen });
    const holder = picture.appendChild(shape("svg", { ...box, class: piece.owner }));
    holder.append(shape("use", { href: `#sprite-${piece.picture}` }));
  }
  return picture;
}
