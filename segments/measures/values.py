"""The table's columns as attributes, by which any of its rows can be described."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from algorithms.classifiers import FEWEST_ROWS
from data import Prepared, Table
from data.columns import ColumnProfile, typed_values
from data.columns.circles import PERIODS, word_position
from data.columns.profile import MAX_LEVELS
from data.columns.values import NO_YES
from data.columns.vocabulary import COMPASS_POINTS, MONTHS, WEEKDAYS
from data.conditions import as_numbers
from data.preparing.recipe import Floats, Rule
from data.view import sample_rows

from .attributes import OTHER, Attribute, Kind, Role, Values

_ROWS_FOR_SPREAD, _MOST_TAGS = 5000, 30
_CIRCLES: dict[str, tuple[Kind, tuple[str, ...], float]] = {
    "hour": ("hour", tuple(f"{hour}:00" for hour in range(24)), 0.0),
    "weekday": ("weekday", WEEKDAYS, 0.5),
    "month": ("month", MONTHS, 0.5),
    "compass": ("direction", COMPASS_POINTS[::2], -22.5),
}
"""By a profile's kind: the attribute's kind, its levels, and the position at which the first level begins."""
_NUMBERS: dict[str, Kind] = {"year": "year", "latitude": "latitude", "longitude": "longitude"}
_ROLES: dict[str, Role] = {"clustered": "clustered", "sensitive": "aside", "outcome": "possible outcome"}
_KNOWN: WeakKeyDictionary[Prepared, tuple[Values, ...]] = WeakKeyDictionary()
"""Edits and other answers share their prepared table, and so need not read it again."""


def values_of(table: Table, prepared: Prepared) -> tuple[Values, ...]:
    """In the table's order. IDs, free text and columns that hold one value are not among them."""
    if prepared not in _KNOWN:
        _KNOWN[prepared] = tuple(_all_values(table, prepared))
    return _KNOWN[prepared]


def _all_values(table: Table, prepared: Prepared) -> Iterator[Values]:
    sample = prepared.rows[sample_rows(len(prepared.rows), _ROWS_FOR_SPREAD)]
    for name, profile in prepared.profiles.items():
        role = _ROLES.get(profile.role, "describing")
        if profile.role == "known groups" and profile.numeric:  # Its codes would make a name of no meaning.
            role, profile = "aside", replace(profile, kind="category")
        if prepared.outcome and name == prepared.outcome.column:
            role = "outcome"
        if not profile.describes and role != "clustered":
            continue
        parts = {rule.part for rule in prepared.recipe.rules if rule.column == name}
        for values in _read(table.frame, profile, role, parts):
            known = values.numbers[sample]
            known = known[~np.isnan(known)]
            if values.attribute.role == "clustered" or (len(known) and np.ptp(known)):
                yield values if values.attribute.levels else _with_spread(values, known)


def _read(frame: pd.DataFrame, profile: ColumnProfile, role: Role, parts: set[str]) -> Iterator[Values]:
    """`parts` are the tags, or the parts of a date, that were clustered."""
    cells, kind = typed_values(frame, profile), profile.kind
    attribute = Attribute(profile.name, _NUMBERS.get(kind, "number"), role)

    def of_part(part: str) -> Attribute:
        is_aside = role == "clustered" and part not in parts
        return replace(attribute, part=part, role="describing" if is_aside else role)

    if kind == "tags":
        codes, lists = pd.factorize(cells.to_numpy())
        for tag in _common_tags(cells, parts):
            has = np.array([tag in each for each in lists], dtype=np.float32)
            yield Values(replace(of_part(tag), kind="tag", levels=NO_YES), has[codes])
    elif kind == "date":
        yield Values(replace(attribute, kind="date"), days := as_numbers(cells))
        positions = {
            "weekday": (days + 3) % 7 + 1,  # 1970 began on a Thursday.
            "month": cells.dt.month.to_numpy(np.float64, na_value=np.nan),
            "hour": Rule(profile.name, "circle", holds="date", part="hour").read(frame[profile.name]),
        }
        # Within one year, the month is the date over again.
        if "month" not in parts and not cells.max() - cells.min() > pd.Timedelta(days=550):
            del positions["month"]
        yield from (_on_circle(of_part(part), part, each) for part, each in positions.items())
    elif isinstance(cells.dtype, pd.CategoricalDtype):
        yield _of_levels(attribute, kind, cells.cat.codes.to_numpy(), tuple(cells.cat.categories))
    elif kind in _CIRCLES:
        yield _on_circle(attribute, kind, cells.to_numpy())
    else:
        numbers = cells.to_numpy(np.float64)
        if (typed := frame[profile.name]).dtype == np.float64 and typed.equals(cells):
            numbers = typed.to_numpy()  # The table's own, so that a large one is not held twice.
        is_flag = cells.min() == 0 and cells.max() == 1 and not (numbers % 1 > 0).any()
        if is_flag:
            attribute = replace(attribute, kind="flag", levels=NO_YES)
        yield Values(replace(attribute, unit=profile.unit), numbers)


def _common_tags(cells: pd.Series, clustered: set[str]) -> list[str]:
    counts = Counter(tag for tags in cells.iloc[sample_rows(len(cells), _ROWS_FOR_SPREAD)] for tag in tags)
    return sorted(clustered | {tag for tag, _ in counts.most_common(_MOST_TAGS)})


def _on_circle(attribute: Attribute, kind: str, positions: Floats) -> Values:
    own_kind, levels, start = _CIRCLES[kind]
    places = (positions - start) // (PERIODS[kind] / len(levels)) % len(levels)
    return Values(replace(attribute, kind=own_kind, levels=levels), places.astype(np.float32))


def _of_levels(attribute: Attribute, kind: str, codes: np.ndarray, levels: tuple[str, ...]) -> Values:
    # Weekdays that are numbered stay so, as nothing tells which day is the first.
    if kind in _CIRCLES and not np.isnan(positions := [word_position(kind, each) for each in levels]).any():
        return _on_circle(attribute, kind, np.append(positions, np.nan)[codes])
    places = np.arange(len(levels))
    if len(levels) > MAX_LEVELS:
        counts = np.bincount(codes[codes >= 0], minlength=len(levels))
        kept = np.sort(np.argsort(-counts, kind="stable")[: MAX_LEVELS - 1])
        kept = kept[counts[kept] >= FEWEST_ROWS]  # A rarer one could name a person in a saved file.
        places = np.where(np.isin(places, kept), np.searchsorted(kept, places), len(kept))
        levels = (*(levels[at] for at in kept), OTHER)
    own_kind: Kind = "ordered" if kind == "ordered" else "category"
    if tuple(each.lower() for each in levels) in (NO_YES, ("false", "true")):
        own_kind, levels = "flag", NO_YES
    numbers = np.append(places, np.nan).astype(np.float32)[codes]
    return Values(replace(attribute, kind=own_kind, levels=levels), numbers)


def _with_spread(values: Values, known: Floats) -> Values:
    if not len(known):
        return values
    low, high = np.quantile(known, [0.16, 0.84])
    spread, is_whole = float((high - low) / 2 or known.std()), not (known % 1).any()
    return Values(replace(values.attribute, spread=spread, is_whole=is_whole), values.numbers)
