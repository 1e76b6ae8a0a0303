"""What rows can be described by: a column, or a part of one such as a date's weekday or a single tag."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from data.preparing.recipe import Floats

from ..arrays import Mask

Kind = Literal[
    "number", "year", "date", "latitude", "longitude",
    "ordered", "category", "flag", "tag",
    "hour", "weekday", "month", "direction",
]  # fmt: skip
Role = Literal["clustered", "describing", "aside", "possible outcome", "outcome"]
"""Only the first two may name a segment or be part of its rule.

An aside, such as a sensitive column, is only a trait. The outcome has figures of its own.
"""
NAMING = ("clustered", "describing")
Word = Literal["", "very low", "low", "mid", "high", "very high", "missing"]
CIRCLES = ("hour", "weekday", "month", "direction")
PLACES = ("latitude", "longitude")
USUAL_ARCS: dict[str, dict[tuple[int, int], str]] = {
    "weekday": {(5, 2): "weekends", (0, 5): "weekdays"},
    "hour": {(0, 6): "nights", (6, 6): "mornings", (12, 6): "afternoons", (18, 6): "evenings"}
    | {(6, 12): "daytime", (18, 12): "evenings and nights"},
}
"""The parts of a circle that have a name, by their first level and their length."""
OTHER = "(any other)"
"""The level that stands for all the rare ones, of which nothing is claimed."""


def is_denial(level: str) -> bool:
    """Such as "No" and "No internet service"."""
    return level.casefold().split()[:1] == ["no"]


@dataclass(frozen=True)
class Attribute:
    column: str
    kind: Kind = "number"
    role: Role = "clustered"
    levels: tuple[str, ...] = ()
    """Empty for numbers. Those of a flag or a tag are "no" and "yes"."""
    part: str = ""
    """The tag, or "weekday", "hour" or "month" of a date."""
    spread: float = 1.0
    """How far ordinary values lie apart, which decides how many digits are worth showing."""
    is_whole: bool = False
    unit: str = ""
    """What a duration is counted in."""

    @property
    def name(self) -> str:
        if not self.part:
            return self.column
        return f"{self.column}: {self.part}" if self.kind == "tag" else f"{self.column} ({self.part})"

    def decimals(self, value: float) -> int:
        """For three significant digits, or more where the values lie close together far from zero."""
        size = min(abs(value), 10 * self.spread) or abs(value) or 1
        return max(0, 2 - math.floor(math.log10(size)))


@dataclass(frozen=True, eq=False)
class Values:
    attribute: Attribute
    numbers: Floats
    """For each row of the table, as measured: NaN if missing. A level is its position, and a date its day."""


@dataclass(frozen=True)
class Condition:
    """A single bound is strict ("over 70"), and a pair of bounds is not ("from 40 to 70")."""

    attribute: Attribute
    low: float | None = None
    high: float | None = None
    levels: tuple[str, ...] = ()
    negated: bool = False
    word: Word = ""
    """What is said in place of the bounds."""

    @property
    def column(self) -> str:
        return self.attribute.column

    @property
    def is_exact(self) -> bool:
        return self.low is not None and self.low == self.high

    @property
    def is_high(self) -> bool:
        return self.word in ("high", "very high")

    @property
    def is_extreme(self) -> bool:
        return self.word in ("very low", "very high")

    def holds(self, numbers: Floats) -> Mask:
        """A missing value meets no condition but "missing"."""
        if self.word == "missing":
            return np.isnan(numbers)
        if self.levels:
            listed = np.zeros(len(numbers), dtype=bool)
            for level in self.levels:
                listed |= numbers == self.attribute.levels.index(level)
            return ~listed & ~np.isnan(numbers) if self.negated else listed
        if self.low is None:
            return numbers < (math.inf if self.high is None else self.high)
        if self.high is None:
            return numbers > self.low
        return (self.low <= numbers) & (numbers <= self.high)
