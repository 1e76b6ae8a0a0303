"""What was done to a table without being asked, each with the way to undo it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

from ..notices import Notice, Remedy

AUTO = "auto"
MOST_NAMED = 12
"""Columns that one sentence names."""
Kind = Literal[
    "left out",
    "sensitive",
    "words",
    "read as",
    "dates",
    "circles",
    "places",
    "pooled",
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
DECISION_KINDS: tuple[str, ...] = get_args(Kind)


@dataclass(frozen=True)
class Decision:
    """A notice of an automatic choice, with its one remedy."""

    kind: Kind
    columns: tuple[str, ...]
    sentence: str
    undo: str = ""
    """The words for a button that makes `change`."""
    change: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of `prepare` that decide otherwise. Its mappings add to those given before."""

    @property
    def notice(self) -> Notice:
        remedies = (Remedy(self.undo, self.change),) if self.undo else ()
        return Notice(self.kind, "note", self.columns, self.sentence, remedies)

    @classmethod
    def of(cls, notice: Notice) -> Self:
        remedy = notice.remedies[0] if notice.remedies else Remedy("")
        return cls(notice.kind, notice.columns, notice.text, remedy.label, remedy.preparing)  # type: ignore[arg-type]
