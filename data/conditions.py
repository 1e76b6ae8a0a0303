"""Conditions on a table's columns, which pick rows and can be stored without them.

ui/web/explorer/conditions.js applies the same conditions in the browser, and a test holds the two equal.
"""

from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple, TypeAlias

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms import UserError

from .wording import quoted

Mask: TypeAlias = NDArray[np.bool_]
Ring: TypeAlias = Annotated[tuple[tuple[float, float], ...], msgspec.Meta(min_length=3, max_length=500)]


class _Condition(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, tag=str.lower):
    negated: bool = False
    """Picks all the other rows, those with a missing value included."""


class Range(_Condition, frozen=True):
    """From `low` to `high`, both included. None leaves that end open. A date counts as days since 1970."""

    column: str
    low: float | None = None
    high: float | None = None


class Levels(_Condition, frozen=True):
    """Any of these levels or tags. None stands for a missing value."""

    column: str
    levels: tuple[str | None, ...]


class Outline(_Condition, frozen=True):
    """Inside any of the polygons `rings`, whose corners are in the units of the columns `x` and `y`."""

    x: str
    y: str
    rings: Annotated[tuple[Ring, ...], msgspec.Meta(max_length=20)]
    log_x: bool = False
    """Whether it was drawn on a logarithmic axis, where its sides are straight."""
    log_y: bool = False


class Search(_Condition, frozen=True):
    """Each word of `text` is part of a cell in one of `columns`, in capitals or not."""

    text: Annotated[str, msgspec.Meta(max_length=200)]
    columns: tuple[str, ...] = ()
    """By default, all that hold words."""


Condition: TypeAlias = Range | Levels | Outline | Search
AnyOf: TypeAlias = tuple[tuple[Condition, ...], ...]
"""The rows that meet all the conditions of any one of these."""


class Narrowing(NamedTuple):
    """How a table was narrowed to some of its rows."""

    label: str
    any_of: AnyOf
    """It may have taken more than these, such as a segment or a lasso on the neighbour map."""


def opposite(condition: Condition) -> Condition:
    return msgspec.structs.replace(condition, negated=not condition.negated)


def columns_of(conditions: Iterable[Condition]) -> list[str]:
    """The columns that the conditions name, each once."""
    names: list[str] = []
    for condition in conditions:
        if isinstance(condition, Outline):
            names += [condition.x, condition.y]
        elif isinstance(condition, Search):
            names += condition.columns
        else:
            names.append(condition.column)
    return list(dict.fromkeys(names))


def matching(conditions: Iterable[Condition], values: pd.DataFrame) -> Mask:
    """Which rows meet all the conditions.

    `values` holds typed columns: numbers, dates, words (plain or categorical), or tuples of tags.
    """
    mask = np.ones(len(values), dtype=bool)
    for condition in conditions:
        for name in columns_of([condition]):
            if name not in values:
                raise UserError(f"These rows have no column {quoted(name)}, which a condition needs.")
        mask &= _meets(condition, values) != condition.negated
    return mask


def as_numbers(column: pd.Series) -> NDArray[np.float64]:
    """The numbers that a range or an outline is held against, with NaN for a missing value."""
    if column.dtype.kind == "M":
        column = (column.dt.tz_localize(None) - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(days=1)
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _meets(condition: Condition, values: pd.DataFrame) -> Mask:
    match condition:
        case Range(column, low, high):
            numbers = as_numbers(values[column])
            return (numbers >= (-np.inf if low is None else low)) & (
                numbers <= (np.inf if high is None else high)
            )
        case Levels(column, levels):
            return _has_level(values[column], levels)
        case Outline():
            return _in_outline(condition, as_numbers(values[condition.x]), as_numbers(values[condition.y]))
        case Search(text, columns):
            names = columns or [name for name in values if values[name].dtype.kind not in "iufM"]
            return _holds_words(text, values[list(names)])


def _has_level(column: pd.Series, levels: tuple[str | None, ...]) -> Mask:
    if column.dtype.kind in "iuf":  # Codes, which are 1 in one file and 1.0 in the next.
        wanted = pd.to_numeric(pd.Series(levels, dtype=object), errors="coerce").dropna()
        return np.asarray(column.isin(wanted) | (column.isna() & (None in levels)), dtype=bool)
    codes, cells = pd.factorize(column)
    chosen = set(levels)
    has = [not chosen.isdisjoint(_words_in(cell)) for cell in cells]
    return np.array([*has, None in chosen])[codes]


def _words_in(cell: Any) -> tuple[str, ...]:
    return cell if isinstance(cell, tuple) else (str(cell),)


def _holds_words(text: str, values: pd.DataFrame) -> Mask:
    words = text.lower().split()
    found = np.zeros((len(words), len(values)), dtype=bool)
    for _, column in values.items():
        codes, cells = pd.factorize(column)
        lowered = [", ".join(_words_in(cell)).lower() for cell in cells.tolist()]
        for rows, word in zip(found, words, strict=True):
            rows |= np.array([*(word in cell for cell in lowered), False])[codes]
    return np.asarray(found.all(axis=0))


def _in_outline(outline: Outline, x: NDArray[np.float64], y: NDArray[np.float64]) -> Mask:
    x, y = _on_axis(x, outline.log_x), _on_axis(y, outline.log_y)
    # In order of height, the rows that a side can cross are one slice.
    order = np.argsort(y)
    x, y = x[order], y[order]
    mask = np.zeros(len(x), dtype=bool)
    for ring in outline.rings:
        corners = np.array(ring, dtype=np.float64)
        xs, ys = _on_axis(corners[:, 0], outline.log_x), _on_axis(corners[:, 1], outline.log_y)
        inside = np.zeros(len(x), dtype=bool)
        for x0, y0, x1, y1 in zip(xs, ys, np.roll(xs, -1), np.roll(ys, -1), strict=True):
            if y0 != y1:
                level = slice(*np.searchsorted(y, sorted((y0, y1))))
                inside[level] ^= x[level] < x0 + (y[level] - y0) * ((x1 - x0) / (y1 - y0))
        mask[order[inside]] = True
    return mask


def _on_axis(numbers: NDArray[np.float64], is_log: bool) -> NDArray[np.float64]:
    return np.log10(np.where(numbers > 0, numbers, np.nan)) if is_log else numbers
