"""Rules, engine and solver for Neutron, Bobail and other board games with a neutral piece."""

from typing import TYPE_CHECKING

from . import svg
from ._core import Board, Move, Node, Outcome, Record, Variant, load_variants, parse_records, read_records, variants
from .engine import Analysis, Engine
from .results import Answer, Assessment, Drawing, Judgement, Line, Puzzle, Report, Result, Review, Training, TurnValue
from .scores import BLACK, WHITE, Score, Value

if TYPE_CHECKING:
    from .learning import Batch as Batch
    from .learning import Labels as Labels
else:

    def __getattr__(name: str) -> type:
        """Only these two need NumPy, so they are imported when they are first used."""
        if name not in ("Batch", "Labels"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import learning

        return getattr(learning, name)


__all__ = [
    "BLACK",
    "WHITE",
    "Analysis",
    "Answer",
    "Assessment",
    "Board",
    "Drawing",
    "Engine",
    "Judgement",
    "Line",
    "Move",
    "Node",
    "Outcome",
    "Puzzle",
    "Record",
    "Report",
    "Result",
    "Review",
    "Score",
    "Training",
    "TurnValue",
    "Value",
    "Variant",
    "load_variants",
    "parse_records",
    "read_records",
    "svg",
    "variants",
]
