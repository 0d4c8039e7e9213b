"""What a position is worth."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import total_ordering

WHITE = True
BLACK = False


@total_ordering
@dataclass(frozen=True, repr=False)
class Score:
    """An estimate in centipawns, or a proved win or loss, for the player `turn`. Better scores compare greater."""

    #: 1 for a win, 0 for an estimate and -1 for a loss.
    _proved: int
    #: The centipawns, the turns to a loss, or minus those to a win.
    _amount: int
    turn: bool = field(compare=False)

    def score(self, *, mate_score: int | None = None) -> int | None:
        """The centipawns. A proved result is `None`, or `mate_score` less its turns."""
        if self._proved and mate_score is None:
            return None
        return self._proved * (mate_score or 0) + self._amount

    def mate(self) -> int | None:
        """The most turns to a proved win, or minus those to a loss; 0 once the game is over."""
        return -self._amount if self._proved else None

    def is_mate(self) -> bool:
        return self._proved != 0

    def pov(self, color: bool) -> Score:
        """The same score for `WHITE` or `BLACK`."""
        return self if color == self.turn else -self

    def white(self) -> Score:
        return self.pov(WHITE)

    def black(self) -> Score:
        return self.pov(BLACK)

    def __lt__(self, other: Score) -> bool:
        if not isinstance(other, Score):
            return NotImplemented
        return (self._proved, self._amount) < (other._proved, other._amount)

    def __neg__(self) -> Score:
        return Score(-self._proved, -self._amount, not self.turn)

    def __repr__(self) -> str:
        if not self._proved:
            return f"<Score {self._amount:+}>"
        return f"<Score {'win' if self._proved > 0 else 'loss'} in {abs(self._amount)}>"


@total_ordering
@dataclass(frozen=True)
class Value:
    """The result of perfect play for the side to move. Better values compare greater."""

    #: 1 for a win, 0 for a draw and -1 for a loss.
    wdl: int
    #: The turns until the game ends; `None` in a draw.
    turns: int | None

    def __lt__(self, other: Value) -> bool:
        if not isinstance(other, Value):
            return NotImplemented
        return (self.wdl, -self.wdl * (self.turns or 0)) < (other.wdl, -other.wdl * (other.turns or 0))
