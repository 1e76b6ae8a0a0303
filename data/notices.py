"""One type for every doubt and every automatic decision, from reading a file to judging its segments."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Severity = Literal["note", "warning", "doubt"]
"""A note tells what was done, a warning limits the answer, and a doubt could change it, so it comes first."""


@dataclass(frozen=True)
class Remedy:
    label: str
    """The words on its button."""
    preparing: Mapping[str, Any] = field(default_factory=dict)
    """Fields of `Preparation` to change, as `Preparation.changed` takes them."""
    reading: Mapping[str, Any] = field(default_factory=dict)
    """Fields of `ReadOptions` to change."""


@dataclass(frozen=True)
class Notice:
    kind: str
    """What it is about, such as "repeated ID". Code looks at this, and never at the text."""
    severity: Severity
    columns: tuple[str, ...]
    text: str
    remedies: tuple[Remedy, ...] = ()
