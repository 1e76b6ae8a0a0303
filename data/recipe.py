"""A fitted preparation: plain numbers and words that turn any rows into coordinates to cluster."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from algorithms import UserError

from .table import is_number_column
from .wording import named, quoted

Floats = NDArray[np.float64]
LARGEST = 1e140
"""Sums of squared distances stay finite below this, and above zero beyond its inverse."""
FENCE = 3.0
"""Robust scaling is linear up to this many interquartile ranges from the median, and logarithmic beyond."""
UNKNOWN = -1.0
"""What a word reads as when it is none of a rule's levels."""


def word_key(text: str) -> str:
    """Equal for words that differ only in case, spacing or the way an accent was typed."""
    return " ".join(unicodedata.normalize("NFC", text).split()).casefold()


def words_of(values: pd.Series) -> tuple[NDArray[np.intp], tuple[str, ...]]:
    """Each cell's position among the column's sorted words, or -1 for a gap, and the words as typed."""
    if is_number_column(values):
        codes, numbers = pd.factorize(values, sort=True)
        return codes, tuple(f"{number:.15g}" for number in numbers)
    codes, found = pd.factorize(values.astype("string"))
    keys = [word_key(text) for text in found]
    spellings = {key: text.strip() for key, text in reversed(list(zip(keys, found, strict=True))) if key}
    places = {key: place for place, key in enumerate(sorted(spellings))}
    positions = np.array([*(places.get(key, -1) for key in keys), -1], dtype=np.intp)
    return positions[codes], tuple(spellings[key] for key in places)


@dataclass(frozen=True)
class Rule:
    """How one column of a table becomes one coordinate, or for a category one coordinate a level."""

    column: str
    kind: Literal["number", "ordered", "category"] = "number"
    levels: tuple[str, ...] = ()
    fill: float | None = None
    """What a gap reads as. With None, its row is left out."""
    curve: Literal["line", "log", "fence"] = "line"
    knee: float = 1.0
    """The log is asinh(x / knee), which is a straight line around zero and so takes any number."""
    offsets: tuple[float, ...] = (0.0,)
    scale: float = 1.0

    @property
    def marked(self) -> tuple[str, ...]:
        """The levels of a category that have a coordinate. Of two, the second says it all."""
        return self.levels[len(self.levels) == 2 :] if self.kind == "category" else ()

    @property
    def coordinates(self) -> tuple[str, ...]:
        return tuple(f"{self.column}: {level}" for level in self.marked) or (self.column,)

    def read(self, values: pd.Series) -> Floats:
        """The cells as numbers, with NaN for a gap. A word is its level's number, from 1."""
        if self.kind == "number":
            numbers = values if is_number_column(values) else pd.to_numeric(values, errors="coerce")
            found = numbers.to_numpy(dtype=np.float64, na_value=np.nan)
            return np.where(np.isinf(found), np.nan, found)
        codes, words = words_of(values)
        places = {word_key(level): place for place, level in enumerate(self.levels, 1)}
        return np.array([*(places.get(word_key(word), UNKNOWN) for word in words), np.nan])[codes]

    def measures(self, values: Floats) -> Iterator[Floats]:
        """Each coordinate in its own unit: the number itself, or 1 where the row has the level and else 0."""
        if self.kind != "category":
            yield values
        for level in self.marked:
            yield (values == self.levels.index(level) + 1).astype(np.float64)

    def encode(self, values: Floats) -> Iterator[Floats]:
        for measure, offset in zip(self.measures(values), self.offsets, strict=True):
            scaled = (
                (np.arcsinh(measure / self.knee) if self.curve == "log" else measure) - offset
            ) / self.scale
            if self.curve == "fence":
                far = np.abs(scaled) > FENCE
                scaled[far] = np.sign(scaled[far]) * (FENCE + np.log1p(np.abs(scaled[far]) - FENCE))
            # An unknown word pulls no way: it gets the column's mean.
            yield np.where(values == UNKNOWN, 0.0, scaled) if self.levels else scaled

    def decode(self, scaled: Floats) -> Floats:
        """From (n, coordinates) back to `measures`."""
        if self.curve == "fence":
            beyond = np.maximum(np.abs(scaled) - FENCE, 0)
            scaled = scaled + np.sign(scaled) * (np.expm1(beyond) - beyond)
        values = scaled * self.scale + self.offsets
        return self.knee * np.sinh(values) if self.curve == "log" else values


@dataclass(frozen=True)
class Applied:
    X: Floats
    """The rows without a gap."""
    complete: NDArray[np.bool_]
    """Which of all the rows those are."""
    unknown: NDArray[np.bool_]
    """Which of all the rows hold a word that the recipe has not met."""


@dataclass(frozen=True)
class Recipe:
    rules: tuple[Rule, ...]

    @property
    def coordinates(self) -> tuple[str, ...]:
        return tuple(name for rule in self.rules for name in rule.coordinates)

    def spans(self) -> Iterator[tuple[Rule, slice]]:
        """Each rule, with its columns of X."""
        start = 0
        for rule in self.rules:
            yield rule, slice(start, start := start + len(rule.offsets))

    def original(self, points: ArrayLike) -> Floats:
        """(n, m) points in the table's units. A level gives its share; ordered words count from 1."""
        points = np.asarray(points, dtype=np.float64)
        return np.column_stack([rule.decode(points[:, span]) for rule, span in self.spans()])

    def apply(self, frame: pd.DataFrame) -> Applied:
        """Prepare other rows in the same way. Columns are found by name, in any order and letter case."""
        headers = self.headers_in(frame)
        X = np.empty((len(frame), len(self.coordinates)), order="F")
        complete, unknown = np.ones(len(frame), dtype=bool), np.zeros(len(frame), dtype=bool)
        for (rule, span), header in zip(self.spans(), headers, strict=True):
            cells = frame[header]
            values = rule.read(cells)
            gaps = np.isnan(values)
            if (
                rule.kind == "number"
                and not is_number_column(cells)
                and gaps.all()
                and len(cells.dropna()) > 2
            ):
                raise UserError(
                    f"{quoted(header)} should hold numbers, but holds only text. Check the column."
                )
            if rule.fill is None:
                complete &= ~gaps
            else:
                values[gaps] = rule.fill
            if rule.levels:
                unknown |= values == UNKNOWN
            with np.errstate(over="ignore"):
                for column, scaled in zip(X.T[span], rule.encode(values), strict=True):
                    np.clip(scaled, -LARGEST, LARGEST, out=column)
        return Applied(X if complete.all() else X[complete], complete, unknown)

    def headers_in(self, frame: pd.DataFrame) -> list[str]:
        """What the frame calls each rule's column."""
        wanted, headers = [rule.column for rule in self.rules], list(frame.columns)

        def key(name: str) -> str:
            return word_key(name.replace("_", " "))

        # A header that is another wanted column's exact name cannot stand in for this one.
        alike = {key(header): header for header in reversed(headers) if header not in wanted}
        found = [name if name in headers else alike.get(key(name)) for name in wanted]
        if lacking := [name for name, header in zip(wanted, found, strict=True) if header is None]:
            raise UserError(
                f"The new rows lack the column{'s' * (len(lacking) > 1)} {named(lacking, most=12)}. "
                f"They have {named(headers, most=12) if headers else 'none'}. Add or rename columns."
            )
        return [header for header in found if header is not None]
