"""A fitted preparation: plain numbers and words that turn any rows into coordinates to cluster."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from algorithms import UserError, Variable
from algorithms.variables import VariableKind

from ..columns.circles import PERIODS, circle_positions, position_in_words
from ..columns.tags import has_tag
from ..columns.values import days_in, is_on_globe, numbers_in, ticked, yes_or_no
from ..columns.words import loose_key, word_key, words_of
from ..reading.dates import YEAR, DateOrder, iso_date, read_hours
from ..table import is_number_column
from ..wording import named, quoted, shown
from .globe import Place
from .likeness import near_rows

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
LARGEST = 1e140
"""Sums of squared distances stay finite below this, and above zero beyond its inverse."""
FENCE = 3.0
"""Robust scaling is linear up to this many interquartile ranges from the median, and logarithmic beyond."""
UNKNOWN = -1.0
"""What a word reads as when it is none of a rule's levels."""
_BLOCK = 16_384


@dataclass(frozen=True)
class Rule:
    """How a column's cells become one value a row, and how that value becomes coordinates.

    A number or an ordered word has one coordinate, a category one a level, and a circle two. A column has
    several rules where it has several values a row: one for each tag, or a date's age and its weekday.
    """

    column: str
    kind: Literal["number", "ordered", "category", "circle"] = "number"
    levels: tuple[str, ...] = ()
    fill: float | None = None
    """What a missing value reads as. With None, the stand-ins fill it, or else its row is left out."""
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
    """Numbers or days that stand for a missing value, such as -999."""
    unit: str = ""
    """A percent sign if the cells had one, or else as in `ColumnProfile`."""
    seen: tuple[float, ...] = ()
    """The lowest, mean and highest number, less absurd ones, to hold new rows against."""
    holds: str = ""
    """The column's kind, a key of `KINDS`, where `kind` does not say it all."""
    part: str = ""
    """Which of the column's values it takes: a tag; a date's "weekday", "month" or "hour"; or "depth"."""
    date_order: DateOrder | None = None
    reference: float = 0.0
    """The day, counted from 1970, up to which a date's age is counted."""
    pooled: bool = False
    """Whether the last level stands for all the rarer words."""
    given_weight: float | None = None
    """The weight, if the user gave it."""
    currency: str = ""
    """That of the first rows' amounts, if they named one."""
    strays: tuple[str, ...] = ()
    """In lower case, what the first rows had for a missing value, such as "unknown"."""

    @property
    def name(self) -> str:
        """Of its value. No two rules of a recipe have the same."""
        if self.holds == "tags":
            return f"{self.column}: {self.part}"
        if self.part or self.holds == "date":
            return f"{self.column} ({self.part or 'days ago'})"
        return self.column

    @property
    def column_kind(self) -> str:
        """A key of `KINDS`."""
        return self.holds or self.kind

    @property
    def reads_numbers(self) -> bool:
        """Whether its value is the cell's own number."""
        return self.kind == "number" and self.holds != "date"

    @property
    def period(self) -> float:
        """Once round, or 0 if it is no circle."""
        return PERIODS[self.part or self.holds] if self.kind == "circle" else 0.0

    @property
    def marked(self) -> tuple[str, ...]:
        """The levels of a category that have a coordinate. Of two, the second says it all."""
        return self.levels[len(self.levels) == 2 :] if self.kind == "category" else ()

    @property
    def coordinates(self) -> tuple[str, ...]:
        if self.kind == "circle":
            return f"{self.name}, cosine", f"{self.name}, sine"
        if self.holds in ("tick", "tags"):
            return (self.name,)
        return tuple(f"{self.column}: {level}" for level in self.marked) or (self.name,)

    def read(self, cells: pd.Series) -> Floats:
        """The cells as numbers, with NaN for a missing value. A word is its level's number, from 1."""
        if self.holds == "date":
            return np.asarray(self._of_dates(cells), np.float64)
        if self.kind == "circle":
            return circle_positions(self.holds, cells, self.unit)
        if self.kind == "number":
            return numbers_in(cells, self.unit, self.codes)
        if self.holds == "tags":
            return np.where(has_tag(cells, self.unit, self.part), 2.0, 1.0)
        if self.holds == "tick":
            return np.where(ticked(cells), 2.0, 1.0)
        codes, words = words_of(cells)
        if self.holds == "yes/no":
            answers = yes_or_no(pd.Series(words, dtype=object))
            return np.append(np.nan_to_num(1 + answers, nan=UNKNOWN), np.nan)[codes]
        places = {word_key(level): place for place, level in enumerate(self.levels, 1)}
        alike = {loose_key(level): place for place, level in enumerate(self.levels, 1)}
        other = len(self.levels) if self.pooled else UNKNOWN
        found = (places.get(word_key(word)) or alike.get(loose_key(word), other) for word in words)
        return np.array([*found, np.nan])[codes]

    def _of_dates(self, cells: pd.Series) -> ArrayLike:
        if self.part == "hour" and is_number_column(cells):
            return np.full(len(cells), np.nan)
        days = days_in(cells, self.date_order, self.codes)
        if self.part == "hour":
            return np.where(np.isnan(days), np.nan, read_hours(cells))
        if self.part == "weekday":
            return (days + 3) % 7 + 1  # 1970 began on a Thursday.
        if self.part == "month":
            return days % YEAR / YEAR * 12 + 0.5
        return self.reference - days

    def in_words(self, value: float) -> str:
        """One of its values as a reader would have it: a word, a date, a time of day or a number."""
        if self.levels:
            return self.levels[int(value) - 1]
        if self.kind == "circle" and (self.part or self.holds == "hour"):
            return position_in_words(self.part or self.holds, value)
        if self.holds == "date":
            return iso_date(round(self.reference - value))
        return f"{value:.0f}" if self.holds == "year" else shown(value)

    def measures(self, values: Floats) -> Iterator[Floats]:
        """Each coordinate in its own unit: the number, its cosine and sine, or 1 for having a level."""
        if self.kind == "circle":
            yield np.cos(2 * np.pi * values / self.period)
            yield np.sin(2 * np.pi * values / self.period)
        elif self.kind == "category":
            for level in self.marked:
                yield (values == self.levels.index(level) + 1).astype(np.float64)
        else:
            yield values

    def encode(self, values: Floats) -> Iterator[Floats]:
        """Each coordinate as it is clustered, with NaN for a missing value."""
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


def has_enough(missing: Mask) -> Mask:
    """Whether each row has the values to be judged by: a third of them, or fewer in a wide table."""
    width = missing.shape[1]
    return np.count_nonzero(~missing, axis=1) >= min(width / 3, np.sqrt(width))


@dataclass(frozen=True)
class Applied:
    X: Floats
    """The rows whose missing values, if any, could be filled."""
    complete: Mask
    """Which of all the rows those are."""
    unknown: Mask
    """Which of all the rows hold a word that the recipe has not met."""
    known: Mask
    """In the shape of X: False where a value was filled in, or is such a word."""


@dataclass(frozen=True)
class Recipe:
    rules: tuple[Rule, ...]
    stand_ins: tuple[tuple[float, ...], ...] = ()
    """Made-up rows with a value for each rule. A row takes what it lacks from one that is near."""
    decimal: str = "."
    """The first rows' decimal mark, for later cells that could be read either way."""
    places: tuple[Place, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns of the table that it reads."""
        return tuple(dict.fromkeys(rule.column for rule in self.rules))

    @property
    def coordinates(self) -> tuple[str, ...]:
        return tuple(name for rule in self.rules for name in rule.coordinates)

    def spans(self) -> Iterator[tuple[Rule, slice]]:
        """Each rule, with its columns of X."""
        start = 0
        for rule in self.rules:
            yield rule, slice(start, start := start + len(rule.coordinates))

    def grouped(self) -> Iterator[tuple[Variable, tuple[Rule, ...]]]:
        """Each variable of X with its rules. A place has two or three, and a list of tags one a tag."""
        place_of = {at: place for place in self.places for at in place.rules}

        def owner(numbered: tuple[int, tuple[Rule, slice]]) -> object:
            at, (rule, _) = numbered
            return rule.column if rule.holds == "tags" else place_of.get(at, at)

        for key, members in groupby(enumerate(self.spans()), owner):
            rules, spans = zip(*(pair for _, pair in members), strict=True)
            kind = "place" if isinstance(key, Place) else _variable_kind(rules[0])
            weight = 1.0 if rules[0].given_weight is None else rules[0].given_weight
            is_yes_no = rules[0].holds in ("yes/no", "tick")
            yield Variable(kind, spans[0].start, spans[-1].stop, weight, is_yes_no), rules

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(variable for variable, _ in self.grouped())

    def original(self, points: ArrayLike) -> Floats:
        """(n, m) points in the table's units. A level gives its share; ordered words count from 1."""
        points, spans = np.asarray(points, dtype=np.float64), list(self.spans())
        values = np.column_stack([rule.decode(points[:, span]) for rule, span in spans])
        for place in self.places:
            columns = [spans[at][1].start for at in place.rules]
            values[:, columns[:2]] = place.to_degrees(values[:, columns])
        return values

    def projected(self, values: Floats) -> Floats:
        """With each place in kilometres instead of degrees."""
        values = values.copy() if self.places else values
        for place in self.places:
            values[:, place.rules] = place.to_kilometres(values[:, place.rules[:2]])
        return values

    def encode(self, values: Floats) -> Floats:
        """From a column for each rule to a column for each coordinate."""
        X = np.empty((len(values), len(self.coordinates)))
        # In blocks, as writing a whole column of a long array in C order is slow.
        for start in range(0, len(X), _BLOCK):
            rows = slice(start, start + _BLOCK)
            with np.errstate(over="ignore"):
                columns = zip(self.rules, self.projected(values[rows]).T, strict=True)
                X[rows] = np.array([each for rule, column in columns for each in rule.encode(column)]).T
        return np.clip(X, -LARGEST, LARGEST, out=X)

    def known(self, values: Floats) -> Mask:
        """For values that are not yet filled, which of their coordinates are measured."""
        is_known = ~np.isnan(values)
        for at, rule in enumerate(self.rules):
            if rule.levels:
                is_known[:, at] &= values[:, at] != UNKNOWN
        if is_known.all():
            return np.broadcast_to(True, (len(values), len(self.coordinates)))
        return np.repeat(is_known, [len(rule.coordinates) for rule in self.rules], axis=1)

    def forget_unknown_places(self, values: Floats) -> None:
        """In place: half a place is no place, and nor is 0, 0."""
        for place in self.places:
            is_unknown = ~is_on_globe(values[:, place.rules[0]], values[:, place.rules[1]])
            values[np.ix_(is_unknown, np.array(place.rules))] = np.nan

    def filled(self, values: Floats) -> Floats:
        """`values`, a column for each rule, with NaN left only in the rows that cannot be used."""
        missing = np.isnan(values)
        if not missing.any():
            return values
        fills = np.array([rule.fill for rule in self.rules], dtype=np.float64)
        values = np.where(missing, fills, values)
        if self.stand_ins:
            rows = np.flatnonzero(missing.any(axis=1) & has_enough(missing))
            stand_ins = np.array(self.stand_ins)
            near = near_rows(self.encode(values[rows]), self.encode(stand_ins))
            values[rows] = np.where(missing[rows], stand_ins[near], values[rows])
        return values

    def read(self, frame: pd.DataFrame) -> Floats:
        """A column for each rule, with NaN where missing. They are found by name, in any order and case."""
        values = np.empty((len(frame), len(self.rules)), order="F")
        for rule, header, column in zip(self.rules, self.headers_in(frame), values.T, strict=True):
            cells = frame[header]
            column[:] = rule.read(cells)
            is_text = rule.reads_numbers and not is_number_column(cells)
            if is_text and np.isnan(column).all() and len(cells.dropna()) > 2:
                raise UserError(
                    f"{quoted(header)} should hold numbers, but holds only text. Check the column."
                )
        self.forget_unknown_places(values)
        return values

    def apply(self, frame: pd.DataFrame) -> Applied:
        """Prepare other rows in the same way."""
        read = self.read(frame)
        values = self.filled(read)
        complete = np.asarray(~np.isnan(values).any(axis=1))
        unknown = (values[:, [bool(rule.levels) for rule in self.rules]] == UNKNOWN).any(axis=1)
        if not complete.all():
            read, values = read[complete], values[complete]
        return Applied(self.encode(values), complete, unknown, self.known(read))

    def headers_in(self, frame: pd.DataFrame) -> list[str]:
        """What the frame calls each rule's column."""
        wanted, headers = [rule.column for rule in self.rules], list(frame.columns)

        def key(name: str) -> str:
            # Our exports put an apostrophe before a header that a spreadsheet would run.
            return word_key(name.replace("_", " ")).removeprefix("'")

        # A header that is another wanted column's exact name cannot stand in for this one.
        alike = {key(header): header for header in reversed(headers) if header not in wanted}
        found = [name if name in headers else alike.get(key(name)) for name in wanted]
        if lacking := list({name: 0 for name, header in zip(wanted, found, strict=True) if header is None}):
            raise UserError(
                f"The new rows lack the {'columns' if len(lacking) > 1 else 'column'} {named(lacking, 12)}. "
                f"They have {named(headers, most=12) if headers else 'none'}. Add or rename columns."
            )
        return [header for header in found if header is not None]


def _variable_kind(rule: Rule) -> VariableKind:
    if rule.holds == "tags":
        return "flags"
    if rule.kind == "category" or rule.holds == "yes/no":
        return "category"
    return "circle" if rule.kind == "circle" else "number"
