"""Games and labelled positions as NumPy arrays, for those who train players of their own."""

from __future__ import annotations

import copy
import os
import random
from dataclasses import dataclass
from typing import Any

try:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
except ModuleNotFoundError:
    raise ModuleNotFoundError("this part of pyneutron needs NumPy: pip install numpy", name="numpy") from None

from ._core import Board, NativeBatch, Variant, label_data_file
from ._requests import whole
from .engine import Engine, Path

MAX_GAMES = 1 << 22
MAX_POSITIONS = 100_000_000
MAX_SEED = 2**64 - 1


class Batch:
    """Many games of one variant, stepped together outside the GIL. A game that ends begins again.

    They begin at `fen`, or at the start. A Neutron game is drawn when its move number passes `move_limit`.
    """

    def __init__(
        self,
        variant: Variant | str,
        size: int,
        *,
        fen: str | None = None,
        move_limit: int | None = None,
        seed: int | None = None,
    ) -> None:
        self._start, self._size = Board(variant, fen), whole("size", size, 1, MAX_GAMES)
        if move_limit is not None:
            self._start.move_limit = move_limit
        self._games = NativeBatch(self._start, self._size)
        self._lots = random.Random(None if seed is None else whole("seed", seed, 0, MAX_SEED))

    @property
    def variant(self) -> Variant:
        return self._start.variant

    def __len__(self) -> int:
        return self._size

    def observations(self) -> NDArray[np.uint8]:
        """Each game's `Board.planes()`, by [game, plane, rank, file]."""
        return _planes(self._games.observations(), self.variant)

    def legal_mask(self) -> NDArray[np.bool_]:
        """Which actions are legal, by [game, action]."""
        return np.frombuffer(self._games.legal_mask(), np.bool_).reshape(self._size, -1)

    def turns(self) -> NDArray[np.bool_]:
        """Who is to move in each game: `WHITE` or `BLACK`."""
        return np.frombuffer(self._games.white_to_move(), np.bool_)

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, all equally likely. The batch's `seed` fixes them."""
        return np.frombuffer(self._games.random_actions(self._lots.getrandbits(64)), np.int64)

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Plays an action in each game. Returns the mover's reward (1, 0 or -1), and whether the game has ended.

        If an action is not legal, it raises `ValueError` and no game changes.
        """
        chosen = np.asarray(actions)
        if chosen.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, not {chosen.dtype}")
        rewards, done = self._games.step(chosen.astype(np.int64, copy=False).tobytes())
        return np.frombuffer(rewards, np.float32), np.frombuffer(done, np.bool_)

    def reset(self) -> None:
        """Begins every game again."""
        self._games.reset()

    def board(self, index: int) -> Board:
        """A copy of one game, with its turns so far."""
        return self._games.board(range(self._size)[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Batch) and self._compared() == other._compared()

    def _compared(self) -> tuple[object, ...]:
        return self._start, self._start.move_limit, self._games.played()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_games": self._games.played(), "_lots": copy.copy(self._lots)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _games=NativeBatch(state["_start"], state["_size"]))
        self._games.replay(state["_games"])


@dataclass(frozen=True, eq=False)
class Labels:
    """Positions with their labels. Each array has the same positions in the same order."""

    #: As `Board.planes()`, by [position, plane, rank, file].
    observations: NDArray[np.uint8]
    #: For the side to move: from -1, a loss, to 1, a win.
    values: NDArray[np.float32]
    #: The turns to a proved end, or -1.
    turns: NDArray[np.int16]
    #: The best action, or -1 if it is not known.
    actions: NDArray[np.int32]

    @classmethod
    def from_table(
        cls, variant: Variant | str, count: int, *, seed: int = 0, actions: bool = False, engine: Engine | None = None
    ) -> Labels:
        """Exact values, from random walks through the variant's table. Finding the best `actions` is much slower."""
        rules, count, seed = _checked(variant, count, seed)
        return cls._of(rules, (engine or Engine())._native.label_from_table(rules, count, seed, actions))

    @classmethod
    def from_self_play(
        cls, variant: Variant | str, count: int, *, seed: int = 0, nodes: int = 1000, engine: Engine | None = None
    ) -> Labels:
        """The positions of the engine's games from random openings, with the results of a search of so many `nodes`."""
        rules, count, seed = _checked(variant, count, seed)
        native = (engine or Engine())._native
        return cls._of(rules, native.label_by_self_play(rules, count, seed, whole("nodes", nodes)))

    @classmethod
    def from_file(cls, variant: Variant | str, path: Path) -> Labels:
        """The positions of a file of `neutron data generate`. It has values only, and White is always to move."""
        rules = Board(variant).variant
        return cls._of(rules, label_data_file(rules, os.fspath(path)))

    @classmethod
    def _of(cls, variant: Variant, arrays: list[bytearray]) -> Labels:
        planes, values, turns, actions = arrays
        return cls(
            _planes(planes, variant),
            np.frombuffer(values, np.float32),
            np.frombuffer(turns, np.int16),
            np.frombuffer(actions, np.int32),
        )

    def __len__(self) -> int:
        return len(self.values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Labels) and all(map(np.array_equal, vars(self).values(), vars(other).values()))


def _checked(variant: Variant | str, count: int, seed: int) -> tuple[Variant, int, int]:
    return Board(variant).variant, whole("count", count, 0, MAX_POSITIONS), whole("seed", seed, 0, MAX_SEED)


def _planes(data: bytearray, variant: Variant) -> NDArray[np.uint8]:
    return np.frombuffer(data, np.uint8).reshape(-1, *Board(variant).planes().shape or ())
