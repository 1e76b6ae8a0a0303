"""A table's own columns as the explorer shows them, by their profiles."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from data import Prepared, Table
from data.columns import ColumnProfile, typed_values
from data.conditions import as_numbers
from data.reading.dates import read_hours

from .packing import ColumnType, Heading

_NAME = " name"
_NUMBERS = ("number", "duration", "year", "hour", "latitude", "longitude")
_OWN_TYPES: dict[str, ColumnType] = {"date": "date", "tags": "tags", "text": "text"}


def table_headings(prepared: Prepared) -> Iterator[Heading]:
    names = prepared.row_names
    if names is not None and names.name not in prepared.profiles:  # A frame's index.
        yield Heading(_NAME, "Name", "text", "name", is_made=True)
    is_plane = prepared.keeps_units and len(prepared.chosen) == 2
    for name, profile in prepared.profiles.items():
        if names is not None and name == names.name:
            yield Heading(name, name, "text", "name")
        elif profile.role == "ID":
            yield Heading(name, name, "text", "ID")
        elif profile.role == "known groups" and profile.kind == "number":
            yield Heading(name, name, "levels")
        else:
            yield _heading(profile, "clustered" if is_plane and name in prepared.chosen else "")


def _heading(profile: ColumnProfile, unit: str) -> Heading:
    name, kind = profile.name, profile.kind
    if kind in ("latitude", "longitude") and profile.partner:
        return Heading(name, name, "number", kind, unit=min(name, profile.partner))
    if kind in _NUMBERS or (kind == "compass" and profile.numeric):
        title = f"{name} ({profile.unit})" if kind == "duration" and profile.unit else name
        return Heading(name, title, "number", is_year=kind == "year", is_hour=kind == "hour", unit=unit)
    if kind in _OWN_TYPES:
        return Heading(name, name, _OWN_TYPES[kind])
    return Heading(name, name, "levels", is_ordered=kind != "category" or profile.numeric)


def table_values(table: Table, prepared: Prepared, name: str) -> pd.Series:
    """For the clustered rows."""
    names, profile = prepared.row_names, prepared.profiles.get(name)
    if names is not None and (profile is None or name == names.name):
        return _as_names(names.iloc[prepared.rows])
    assert profile
    if profile.role == "ID":
        return _as_names(table.frame[name].iloc[prepared.rows])
    values = typed_values(table.frame, profile)
    if profile.role == "known groups" and profile.kind == "number":
        values = values.astype("category").cat.rename_categories("{:.15g}".format)
    if profile.kind == "date" and not profile.numeric:  # A row shows its time of day too.
        values = pd.Series(as_numbers(values) + np.nan_to_num(read_hours(table.frame[name])) / 24)
    return values.iloc[prepared.rows]


def _as_names(cells: pd.Series) -> pd.Series:
    text = cells.astype("string")
    return text.str.removesuffix(".0") if cells.dtype.kind == "f" else text
