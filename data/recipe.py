"""A fitted preparation: plain numbers and words that turn any rows into coordinates to cluster."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from algorithms import UserError

from .durations import SECONDS, in_seconds
from .likeness import near_rows
from .table import is_number_column
from .wording import named, quoted

Floats = NDArray[np.float64]
LARGEST = 1e140
"""Sums of squared distances stay finite below this, and above zero beyond its inverse."""
FENCE = 3.0
"""Robust scaling is linear up to this many interquartile ranges from the median, and logarithmic beyond."""
UNKNOWN = -1.0
"""What a word reads as when it is none of a rule's levels."""
_BLOCK = 16_384


def word_key(text: str) -> str:
    """Equal for words that differ only in case, spacing or the way an accent was typed."""
    return " ".join(unicodedata.normalize("NFC", text).split()).casefold()


def loose_key(text: str) -> str:
    """Equal too for what programs change in passing: True and 1, 01 and 1.0, '=x and =x."""
    key = word_key(text).removeprefix("'")
    key = {"true": "1", "yes": "1", "false": "0", "no": "0"}.get(key, key)
    return f"{float(key):.15g}" if re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]+)?", key) else key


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
    """What a gap reads as. With None, the recipe's stand-ins fill it, or else its row is left out."""
    curve: Literal["line", "log", "fence"] = "line"
    knee: float = 1.0
    """The log is asinh(x / knee), which is a straight line around zero and so takes any number."""
    offsets: tuple[float, ...] = (0.0,)
    scale: float = 1.0
    weight: float = 1.0
    """Multiplies the scaled coordinates."""
    bounds: tuple[float, ...] = ()
    """None, or the two values beyond which others are drawn in."""
    codes: tuple[float, ...] = ()
    """Values that stand for a gap, such as -999."""
    unit: str = ""
    """A percent sign if the cells had one, or what a duration is counted in: a key of `SECONDS`."""
    seen: tuple[float, ...] = ()
    """The lowest, mean and highest number, with far values at their bounds, to hold new rows against."""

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
            if not is_number_column(values):
                is_time = self.unit in SECONDS
                values = (
                    in_seconds(values) / SECONDS[self.unit] if is_time else pd.to_numeric(values, "coerce")
                )
            found = values.to_numpy(dtype=np.float64, na_value=np.nan)
            return np.where(np.isinf(found) | np.isin(found, self.codes), np.nan, found)
        codes, words = words_of(values)
        places = {word_key(level): place for place, level in enumerate(self.levels, 1)}
        alike = {loose_key(level): place for place, level in enumerate(self.levels, 1)}
        found = (places.get(word_key(word)) or alike.get(loose_key(word), UNKNOWN) for word in words)
        return np.array([*found, np.nan])[codes]

    def measures(self, values: Floats) -> Iterator[Floats]:
        """Each coordinate in its own unit: the number itself, or 1 where the row has the level and else 0."""
        if self.kind != "category":
            yield values
        for level in self.marked:
            yield (values == self.levels.index(level) + 1).astype(np.float64)

    def encode(self, values: Floats) -> Iterator[Floats]:
        """Each coordinate as it is clustered, with NaN for a gap."""
        for measure, offset in zip(self.measures(values), self.offsets, strict=True):
            curved = self._beyond_bounds(self._curved(measure), lambda far: np.log1p(np.log1p(far)))
            scaled = (curved - offset) / self.scale
            if self.curve == "fence":
                far = np.abs(scaled) > FENCE
                scaled[far] = np.sign(scaled[far]) * (FENCE + np.log1p(np.abs(scaled[far]) - FENCE))
            if self.levels:
                # An unknown word pulls no way: it gets the column's mean.
                scaled[values == UNKNOWN] = 0.0
                scaled[np.isnan(values)] = np.nan
            scaled *= self.weight
            yield scaled

    def decode(self, scaled: Floats) -> Floats:
        """From (n, coordinates) back to `measures`."""
        scaled = scaled / (self.weight or 1.0)
        if self.curve == "fence":
            beyond = np.maximum(np.abs(scaled) - FENCE, 0)
            scaled = scaled + np.sign(scaled) * (np.expm1(beyond) - beyond)
        values = self._beyond_bounds(
            scaled * self.scale + self.offsets, lambda far: np.expm1(np.expm1(np.minimum(far, 5.75)))
        )
        return self.knee * np.sinh(np.clip(values, -700, 700)) if self.curve == "log" else values

    def _curved(self, values: Floats) -> Floats:
        return np.arcsinh(values / self.knee) if self.curve == "log" else values

    def _beyond_bounds(self, curved: Floats, change: Callable[[Floats], Floats]) -> Floats:
        """Change how far values lie beyond the bounds, in tenths of the span between them."""
        if not self.bounds:
            return curved
        low, high = self._curved(np.array(self.bounds))
        within, tenth = np.clip(curved, low, high), (high - low) / 10
        far = (curved < low) | (curved > high)
        beyond = curved[far] - within[far]
        within[far] += np.sign(beyond) * change(np.abs(beyond) / tenth) * tenth
        return within


def has_enough(gaps: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether each row has the values to be judged by: a third of them, or fewer in a wide table."""
    width = gaps.shape[1]
    return np.count_nonzero(~gaps, axis=1) >= min(width / 3, np.sqrt(width))


@dataclass(frozen=True)
class Applied:
    X: Floats
    """The rows whose gaps, if any, could be filled."""
    complete: NDArray[np.bool_]
    """Which of all the rows those are."""
    unknown: NDArray[np.bool_]
    """Which of all the rows hold a word that the recipe has not met."""


@dataclass(frozen=True)
class Recipe:
    rules: tuple[Rule, ...]
    stand_ins: tuple[tuple[float, ...], ...] = ()
    """Made-up rows with a value for each rule. A row takes what it lacks from one that is near."""
    decimal: str = "."
    """The first rows' decimal mark, for later cells that could be read either way."""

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

    def encode(self, values: Floats) -> Floats:
        """From a column for each rule to a column for each coordinate."""
        X = np.empty((len(values), len(self.coordinates)))
        # In blocks, as writing a whole column of a long array in C order is slow.
        for start in range(0, len(X), _BLOCK):
            rows = slice(start, start + _BLOCK)
            with np.errstate(over="ignore"):
                columns = zip(self.rules, values[rows].T, strict=True)
                X[rows] = np.array([each for rule, column in columns for each in rule.encode(column)]).T
        return np.clip(X, -LARGEST, LARGEST, out=X)

    def filled(self, values: Floats) -> Floats:
        """`values`, a column for each rule, with NaN left only in the rows that cannot be used."""
        gaps = np.isnan(values)
        if not gaps.any():
            return values
        fills = np.array([rule.fill for rule in self.rules], dtype=np.float64)
        values = np.where(gaps, fills, values)
        if self.stand_ins:
            rows, stand_ins = np.flatnonzero(gaps.any(axis=1) & has_enough(gaps)), np.array(self.stand_ins)
            near = near_rows(self.encode(values[rows]), self.encode(stand_ins))
            values[rows] = np.where(gaps[rows], stand_ins[near], values[rows])
        return values

    def read(self, frame: pd.DataFrame) -> Floats:
        """A column for each rule, with NaN for gaps. They are found by name, in any order and letter case."""
        values = np.empty((len(frame), len(self.rules)), order="F")
        for rule, header, column in zip(self.rules, self.headers_in(frame), values.T, strict=True):
            cells = frame[header]
            column[:] = rule.read(cells)
            is_text = rule.kind == "number" and not is_number_column(cells)
            if is_text and np.isnan(column).all() and len(cells.dropna()) > 2:
                raise UserError(
                    f"{quoted(header)} should hold numbers, but holds only text. Check the column."
                )
        return values

    def apply(self, frame: pd.DataFrame) -> Applied:
        """Prepare other rows in the same way."""
        values = self.filled(self.read(frame))
        complete = np.isnan(values).sum(axis=1) == 0
        unknown = (values[:, [bool(rule.levels) for rule in self.rules]] == UNKNOWN).sum(axis=1) > 0
        return Applied(self.encode(values if complete.all() else values[complete]), complete, unknown)

    def headers_in(self, frame: pd.DataFrame) -> list[str]:
        """What the frame calls each rule's column."""
        wanted, headers = [rule.column for rule in self.rules], list(frame.columns)

        def key(name: str) -> str:
            # Our exports put an apostrophe before a header that a spreadsheet would run.
            return word_key(name.replace("_", " ")).removeprefix("'")

        # A header that is another wanted column's exact name cannot stand in for this one.
        alike = {key(header): header for header in reversed(headers) if header not in wanted}
        found = [name if name in headers else alike.get(key(name)) for name in wanted]
        if lacking := [name for name, header in zip(wanted, found, strict=True) if header is None]:
            raise UserError(
                f"The new rows lack the column{'s' * (len(lacking) > 1)} {named(lacking, most=12)}. "
                f"They have {named(headers, most=12) if headers else 'none'}. Add or rename columns."
            )
        return [header for header in found if header is not None]
