"""What was done to a table without being asked, each with the way to undo it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

AUTO = "auto"
MOST_NAMED = 12
"""Columns that one sentence names."""
Kind = Literal[
    "left out",
    "words",
    "codes",
    "gaps",
    "rows",
    "one unit",
    "log",
    "bounded",
    "repeats",
    "product",
    "damped",
    "outcome",
]


@dataclass(frozen=True)
class Decision:
    kind: Kind
    columns: tuple[str, ...]
    sentence: str
    undo: str = ""
    """The words for a button that makes `change`."""
    change: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of `prepare` that decide otherwise. Its `weights` and `curves` add to those given before."""
