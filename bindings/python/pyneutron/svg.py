"""Pictures of boards."""

from __future__ import annotations

from collections.abc import Iterator

from ._core import Board

CELL = 48
MARGIN = 18
FILES = "abcdefgh"
LIGHT, DARK, MOVED, NEUTRAL, INK = "#eadfc8", "#c9b28a", "#cdd26a", "#d9482b", "#26221c"


def board(board: Board, *, flipped: bool = False) -> str:
    """The position as SVG, with the squares of the last turn marked. `flipped` puts Black at the bottom."""
    variant = board.variant
    files, ranks = list(FILES[: variant.files]), list(range(variant.ranks, 0, -1))
    if flipped:
        files.reverse()
        ranks.reverse()
    moved = {square for turn in board.move_stack[-1:] for step in turn.steps for square in step}
    width, height = MARGIN + CELL * len(files), CELL * len(ranks) + MARGIN
    parts = [text(MARGIN // 2, CELL * row + CELL // 2, str(rank), 12, "#888") for row, rank in enumerate(ranks)]
    for column, file in enumerate(files):
        x = MARGIN + CELL * column
        parts.append(text(x + CELL // 2, height - MARGIN // 2, file, 12, "#888"))
        for row, rank in enumerate(ranks):
            square, y = f"{file}{rank}", CELL * row
            if variant.has_square(square):
                fill = MOVED if square in moved else DARK if (FILES.index(file) + rank) % 2 else LIGHT
                parts.append(f'<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{fill}"/>')
                parts.extend(piece(x + CELL // 2, y + CELL // 2, board.piece_at(square)))
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><title>{board.fen()}</title>{"".join(parts)}</svg>'


def piece(x: int, y: int, letter: str | None) -> Iterator[str]:
    if letter is None:
        return
    fill, ink = (NEUTRAL, "#fff") if letter in "*kK" else ("#fff", INK) if letter.isupper() else (INK, "#fff")
    yield f'<circle cx="{x}" cy="{y}" r="{CELL * 3 // 8}" fill="{fill}" stroke="{INK}" stroke-width="1.5"/>'
    if letter not in "*pP":
        yield text(x, y, letter.upper(), 20, ink)


def text(x: int, y: int, label: str, size: int, color: str) -> str:
    style = f'font-family="sans-serif" font-size="{size}" fill="{color}"'
    return f'<text x="{x}" y="{y}" {style} text-anchor="middle" dominant-baseline="central">{label}</text>'
