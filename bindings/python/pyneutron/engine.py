"""The engine. Its long calls are the jobs that the shell and the protocol run too."""

from __future__ import annotations

import contextlib
import functools
import json
import operator
import os
import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypedDict, Union

from ._core import Board, Move, NativeEngine, Task, Variant, before_fork
from ._requests import ReviewLimits, SearchLimits, limit_fields, milliseconds
from .results import Answer, Assessment, Fields, Puzzle, Report, Review, Training
from .scores import Score, Value

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=before_fork)

Path = Union[str, "os.PathLike[str]"]


class Options(TypedDict, total=False):
    threads: int
    hash: int
    skill_level: int
    seed: int
    table_path: Path | None
    use_tables: bool
    eval_file: Path | None
    proof_file: Path | None


class Engine:
    """Searches, solves and reviews, in any variant. It takes the keywords of `configure`.

    Calls from several threads are served in turn. A copy, a pickle or a forked process gets a fresh engine with the
    same options.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        self._options: dict[str, Any] = {}
        self._engines = {os.getpid(): NativeEngine()}
        self.configure(**options)

    def configure(self, **options: Unpack[Options]) -> None:
        """Sets `threads`, `hash` (megabytes), `skill_level`, `seed`, `table_path`, `use_tables`, `eval_file` or
        `proof_file`."""
        for name, value in options.items():
            self._native.configure({name: value})
            # A copy may be made in another folder.
            self._options[name] = os.path.abspath(value) if isinstance(value, (str, os.PathLike)) else value

    def clear(self) -> None:
        """Forgets what earlier searches have learned."""
        self._native.clear()

    def search(self, board: Board, **limits: Unpack[SearchLimits]) -> Report:
        """Finds the best turn, in half a second unless there is a limit. Times are in seconds."""
        request, turn = limit_fields(board, limits, SearchLimits.__annotations__), board.turn
        return Report(self.run("search", board, **request), turn)

    def analysis(self, board: Board, **limits: Unpack[SearchLimits]) -> Analysis:
        """Begins a search in the background, which without a limit goes on until it is stopped."""
        request = {**limit_fields(board, limits, SearchLimits.__annotations__), "infinite": True}
        return Analysis(self._native.start(board, "search", json.dumps(request), True), board.turn)

    def solve(
        self,
        board: Board,
        *,
        time: float | None = None,
        nodes: int | None = None,
        winner: bool | None = None,
        every_turn: bool = False,
        proof: Path | None = None,
        using: Path | Iterable[Path] = (),
        checkpoint: Path | None = None,
        default_checkpoint: bool | None = None,
    ) -> Answer:
        """Proves who wins, as `neutron solve` does. Without a limit, a draw in a large game may never return."""
        limits = limit_fields(board, {"time": time, "nodes": nodes}, ReviewLimits.__annotations__)
        side = None if winner is None else "white" if winner else "black"
        proofs = [using] if isinstance(using, (str, os.PathLike)) else list(using)
        files: Fields = {"proof": proof, "using": proofs, "checkpoint": checkpoint}
        files["default_checkpoint"] = default_checkpoint
        return Answer(self.run("solve", board, winner=side, every_turn=every_turn, **files, **limits))

    def assess(
        self,
        game: Board | Variant | str,
        *,
        time: float | None = None,
        games: int | None = None,
        nodes: int | None = None,
    ) -> Assessment:
        """Says who wins a variant and whether it is fair, as `neutron assess` does."""
        board = _board(game)
        limits = limit_fields(board, {"time": time, "nodes": nodes}, ReviewLimits.__annotations__)
        return Assessment(self.run("assess", board, games=games, **limits))

    def review(self, board: Board, *, opening: int = 0, **limits: Unpack[ReviewLimits]) -> Review:
        """Judges each turn of the board's game, with `time`, `nodes` or `depth` for each search. The first `opening`
        turns get no marks."""
        request = limit_fields(board, limits, ReviewLimits.__annotations__)
        return Review(self.run("review", board, opening=opening, **request))

    def puzzles(
        self,
        variant: Variant | str,
        count: int = 10,
        *,
        theme: str | None = None,
        difficulty: str | None = None,
        seed: int = 1,
    ) -> list[Puzzle]:
        """Positions with exactly one turn that wins or saves the draw. There may be fewer than `count`."""
        found = self.run("puzzles", Board(variant), count=count, theme=theme, difficulty=difficulty, seed=seed)
        return [Puzzle(puzzle) for puzzle in found["puzzles"]]

    def train(
        self,
        game: Board | Variant | str,
        *,
        time: float,
        output: Path | None = None,
        work: Path | None = None,
        start: Path | None = None,
        threads: int | None = None,
        progress: Callable[[Fields], object] | None = None,
    ) -> Training:
        """Learns a variant, or the games that follow a board's position, for `time` seconds, as `neutron train` does.

        `start` is the network to begin with: a file, or "none" to begin as a new variant does.
        """
        request = {
            "time": milliseconds("time", time),
            "output": output,
            "work": work,
            "from": start,
            "threads": threads,
        }
        return Training(self.run("train", _board(game), progress, **request))

    def run(
        self, job: str, board: Board, /, progress: Callable[[Fields], object] | None = None, **request: Any
    ) -> Fields:
        """Runs any job of the protocol on a board's game, with the fields of its request, and returns its JSON."""
        task = self._native.start(board, job, json.dumps(request, default=_plain), False)
        try:
            for is_result, text in task:
                if is_result:
                    return _with_warnings(json.loads(text))
                if progress:
                    progress(json.loads(text))
        finally:
            # After Ctrl-C the job must still get to save its work.
            task.stop()
            with contextlib.suppress(ValueError, RuntimeError):
                list(task)
        raise RuntimeError("the engine ended without an answer")

    def probe(self, board: Board) -> Value | None:
        """The position's exact value, or `None` if no table has it."""
        value = self._native.probe(board)
        return None if value is None else Value(*value)

    def probe_moves(self, board: Board) -> list[tuple[Move, Value]] | None:
        """Every legal turn with its exact value for the mover, best first; or `None` if no table has the position."""
        turns = self._native.probe_moves(board)
        return None if turns is None else [(turn, Value(*value)) for turn, value in turns]

    def static_score(self, board: Board) -> Score | None:
        """The evaluation without a search. `None` if only a piece is to move, or the rules decide at a glance."""
        score = self._native.static_score(board)
        return None if score is None else Score(0, score, board.turn)

    def __reduce__(self) -> tuple[Callable[[], Engine], tuple[()]]:
        return functools.partial(type(self), **self._options), ()

    @property
    def _native(self) -> NativeEngine:
        """This process's own, since the threads of the parent's engine are not in a forked child."""
        if os.getpid() not in self._engines:
            native = NativeEngine()
            native.configure(self._options)
            self._engines = {os.getpid(): native}
        return self._engines[os.getpid()]


class Analysis:
    """A search in the background. It yields a report after each iteration, and is stopped at the end of a `with`."""

    def __init__(self, task: Task, turn: bool) -> None:
        self._task, self._turn = task, turn
        self._last: Report | None = None

    def stop(self) -> None:
        self._task.stop()

    def wait(self) -> Report:
        """Waits for the end, and returns the last report."""
        for _ in self:
            pass
        if self._last is None:
            raise RuntimeError("the engine ended without an answer")
        return self._last

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Report:
        _, text = next(self._task)
        self._last = Report(_with_warnings(json.loads(text)), self._turn)
        return self._last

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.stop()


def _board(game: Board | Variant | str) -> Board:
    return game if isinstance(game, Board) else Board(game)


def _plain(value: Any) -> str | int:
    """The JSON of a path, a turn or one of NumPy's integers."""
    if isinstance(value, Move):
        return str(value)
    return os.fsdecode(value) if isinstance(value, os.PathLike) else operator.index(value)


def _with_warnings(fields: Fields) -> Fields:
    for warning in fields.get("warnings", ()):
        warnings.warn(warning, RuntimeWarning, stacklevel=4)
    return fields
