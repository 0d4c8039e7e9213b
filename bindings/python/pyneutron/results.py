"""What the engine's jobs return. A result has the fields that the shell prints with `--json`, as Python's values."""

from __future__ import annotations

import copy
from typing import Any

from ._core import Move
from .scores import WHITE, Score

Fields = dict[str, Any]


class Result:
    """The fields of a job's JSON, as attributes that cannot be changed."""

    _fields: Fields

    def __init__(self, fields: Fields, **converted: object) -> None:
        vars(self).update(fields, _fields=fields, **converted)

    def as_dict(self) -> Fields:
        """The fields just as the shell's JSON has them."""
        return copy.deepcopy(self._fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"cannot set {name!r}: a result does not change")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(sorted((name, value) for name, value in self._fields.items() if isinstance(value, str))))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._summary()}>"

    def _summary(self) -> str:
        return str(self._fields)


class Line(Result):
    """A turn's score, and the play expected from it on. With `lower_bound` the turn is at least that good."""

    score: Score
    #: The score for people, such as "White wins in at most 9 turns".
    words: str
    pv: list[Move]
    lower_bound: bool

    def __init__(self, fields: Fields, turn: bool, **converted: object) -> None:
        score, pv = _score(fields["score"], turn, is_over=not fields["pv"]), _moves(fields["pv"])
        super().__init__(fields, score=score, pv=pv, lower_bound=fields["lowerbound"], **converted)

    def _summary(self) -> str:
        return " ".join([f"{self.words}:", *map(str, self.pv)])


class Report(Line):
    """A search's result. What it has as a `Line` is that of the first of its `lines`."""

    variant: str
    fen: str
    #: `None` without a legal turn.
    bestmove: Move | None
    lines: list[Line]
    #: Whether a distance is the true one, and a score of 0 a draw.
    exact: bool
    depth: int
    nodes: int
    #: In seconds.
    time: float
    warnings: list[str]

    def __init__(self, fields: Fields, turn: bool) -> None:
        lines = [Line(line, turn) for line in fields["lines"]]
        super().__init__(fields, turn, bestmove=_move(fields["bestmove"]), lines=lines, time=fields["time"] / 1000)

    def _summary(self) -> str:
        return f"{self.bestmove or 'no turn'}, {self.words} at depth {self.depth}"


class TurnValue(Result):
    """What one turn leads to. With neither a `winner` nor `draw` it is undecided."""

    move: Move
    winner: bool | None
    draw: bool
    turns: int | None
    exact: bool

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields, move=Move(fields["move"]), winner=_color(fields["winner"]))


class Answer(Result):
    """What solving has found. `winner` wins within `turns`; with neither a winner nor `draw` it is undecided.
    If it is then `exact`, the `winner` that was asked for is proved to lose."""

    variant: str
    fen: str
    winner: bool | None
    turns: int | None
    bestmove: Move | None
    draw: bool
    exact: bool
    #: The turns that the move limit or the fifty-move rule leaves, and a win that takes more.
    turns_until_draw: int | None
    without_limits: Fields | None
    #: How the search stands, while it is undecided.
    progress: Fields | None
    nodes: int
    seconds: float
    verdict: str
    #: The best first, if they were asked for.
    every_turn: list[TurnValue] | None

    def __init__(self, fields: Fields) -> None:
        values = [TurnValue(value) for value in fields["every_turn"]] if "every_turn" in fields else None
        super().__init__(fields, winner=_color(fields["winner"]), bestmove=_move(fields["bestmove"]), every_turn=values)

    def _summary(self) -> str:
        return self.verdict


class Drawing(Result):
    """The `lanes` and `squares` that show a theme in the position `fen`, to which `moves` lead."""

    fen: str
    moves: list[Move]
    lanes: list[list[str]]
    squares: list[str]

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields, moves=_moves(fields["moves"]))


class Judgement(Result):
    """What the review makes of one turn. Scores are for its player."""

    move_number: int
    side: bool
    #: The position before the turn.
    fen: str
    move: Move
    score: Score
    words: str
    pv: list[Move]
    bestmove: Move
    bestscore: Score
    bestwords: str
    bestpv: list[Move]
    #: The score, words and line of the turn, and those of the best one.
    played: Line
    best: Line
    exact: bool
    #: "??", "?" or "?!".
    mark: str | None
    #: Why it has "??" or "?", such as "threw_win".
    mistake: str | None
    #: Why it has "?!": "slowed_win" or "hastened_loss".
    inaccuracy: str | None
    fault: str | None
    #: The fault and the better turn, as a sentence.
    advice: str | None
    #: What is proved against the turn: in a sentence, in a word, and on a board.
    why: str | None
    theme: str | None
    drawing: Drawing | None

    def __init__(self, fields: Fields) -> None:
        side = fields["side"] == "white"
        played, best = (
            Line({"lowerbound": False, **{name: fields[prefix + name] for name in ("score", "words", "pv")}}, side)
            for prefix in ("", "best")
        )
        own = {"played": played, "move": played.pv[0], "score": played.score, "pv": played.pv}
        better = {"best": best, "bestmove": best.pv[0], "bestscore": best.score, "bestpv": best.pv}
        super().__init__(fields, side=side, drawing=_drawing(fields["drawing"]), **own, **better)

    def _summary(self) -> str:
        return f"{self.move}{self.mark or ''}"


class Review(Result):
    """A reviewed game."""

    variant: str
    result: str
    turns: list[Judgement]
    #: The index of the turn that did most to lose the game.
    turning_point: int | None
    players: dict[str, Fields]
    warnings: list[str]

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields, turns=[Judgement(turn) for turn in fields["turns"]])

    def _summary(self) -> str:
        return " ".join(turn._summary() for turn in self.turns)


class Puzzle(Result):
    """A position with one solution."""

    id: str
    variant: str
    fen: str
    #: Such as "White wins in 5 turns".
    task: str
    bestmove: Move
    pv: list[Move]
    #: `None` if the solution saves a draw.
    turns: int | None
    shortest: bool
    depth: int | None
    difficulty: str
    theme: str
    why: str
    drawing: Drawing | None

    def __init__(self, fields: Fields) -> None:
        pv = _moves(fields["pv"])
        super().__init__(fields, bestmove=pv[0], pv=pv, drawing=_drawing(fields["drawing"]))

    def _summary(self) -> str:
        return f"{self.fen}: {self.task}"


class Assessment(Result):
    """Whether a game is any good. It has `first_turns` if it is `solved`, and otherwise an `estimate` from games."""

    variant: str
    fen: str
    solved: bool
    winner: bool | None
    draw: bool
    turns: int | None
    exact: bool
    first_turns: dict[str, int] | None
    estimate: Fields | None
    verdict: str

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields, winner=_color(fields["winner"]))

    def _summary(self) -> str:
        return self.verdict


class Training(Result):
    """What a training run has made."""

    #: The file of its best network.
    network: str
    generations: int
    positions: int
    #: Its lead over the network that the run began with.
    elo: float
    #: Whether the network is where it was asked for. If not, it is no stronger than the one in use there.
    written: bool
    #: Whether engines now play this game with it, with no option set.
    in_use: bool
    #: The folder from which the same call goes on.
    work: str


def _score(score: dict[str, int], turn: bool, *, is_over: bool) -> Score:
    if "cp" in score:
        return Score(0, score["cp"], turn)
    # The JSON has `mate 1` for a game that is already won, since `mate 0` is one that is lost.
    return Score(1 if score["mate"] > 0 else -1, 0 if is_over else -score["mate"], turn)


def _move(text: str | None) -> Move | None:
    return None if text is None else Move(text)


def _moves(texts: list[str]) -> list[Move]:
    return [Move(text) for text in texts]


def _color(name: str | None) -> bool | None:
    return None if name is None else (name == "white") == WHITE


def _drawing(fields: Fields | None) -> Drawing | None:
    return None if fields is None else Drawing(fields)
