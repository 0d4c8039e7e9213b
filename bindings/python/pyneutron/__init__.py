"""Rules, engine and solver for Neutron, Bobail and other board games with a neutral piece."""

from . import svg
from ._core import (
    Analysis,
    Answer,
    Board,
    Engine,
    Judgement,
    Line,
    Move,
    Node,
    Outcome,
    Record,
    Report,
    Review,
    Score,
    Value,
    Variant,
    load_variants,
    parse_records,
    read_records,
    variants,
)

WHITE = True
BLACK = False

__all__ = [
    "BLACK",
    "WHITE",
    "Analysis",
    "Answer",
    "Board",
    "Engine",
    "Judgement",
    "Line",
    "Move",
    "Node",
    "Outcome",
    "Record",
    "Report",
    "Review",
    "Score",
    "Value",
    "Variant",
    "load_variants",
    "parse_records",
    "read_records",
    "svg",
    "variants",
]
