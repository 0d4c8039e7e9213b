"""Python's keywords as the fields of a job's request. A bad value is refused in the words that the caller used."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, SupportsIndex, TypedDict

from ._core import Board, Move

if TYPE_CHECKING:
    from .results import Fields

YEAR = 365 * 86_400
MAX_LINES = 1024


class ReviewLimits(TypedDict, total=False):
    time: float | None
    nodes: int | None
    depth: int | None


class SearchLimits(ReviewLimits, total=False):
    mate: int | None
    clock: float | None
    increment: float | None
    moves_to_go: int | None
    root_moves: Iterable[Move | str] | None
    multipv: int | None


def whole(name: str, value: SupportsIndex, low: int = 0, high: int = 2**32 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {type(value)}") from None
    if not low <= number <= high:
        raise ValueError(f"{name} must be from {low} to {high}")
    return number


def milliseconds(name: str, seconds: float) -> int:
    if not hasattr(seconds, "__float__"):
        raise TypeError(f"{name} must be a number, not {type(seconds)}")
    if not 0 <= seconds <= YEAR:
        raise ValueError(f"{name} must be from 0 to {YEAR} seconds")
    return math.ceil(round(float(seconds) * 1000, 6))


def limit_fields(board: Board, limits: ReviewLimits, known: Iterable[str]) -> Fields:
    """A limit of `None` is left out."""
    for name in limits.keys() - set(known):
        raise TypeError(f"unknown keyword {name!r}; try {', '.join(known)}")
    return dict(_field(board, name, value) for name, value in limits.items() if value is not None)


def _field(board: Board, name: str, value: Any) -> tuple[str, object]:
    if name in ("time", "clock", "increment"):
        return "movetime" if name == "time" else name, milliseconds(name, value)
    if name == "root_moves":
        if isinstance(value, str):
            raise TypeError(f"{name} must be a list of turns, not {type(value)}")
        return "searchmoves", [str(board.parse_move(turn)) for turn in value]
    low, high = {"nodes": (0, 2**64 - 1), "multipv": (1, MAX_LINES)}.get(name, (0, 2**32 - 1))
    return name.replace("_", ""), whole(name, value, low, high)
