"""A frame's doubtful cells, treated as the reader would treat them in a file."""

from collections.abc import Container
from dataclasses import replace

import pandas as pd

from ..table import ReadOptions, Table, is_number_column
from ..wording import counted, quoted
from .grid import Reading
from .numbers import type_columns

_PEEKED = 200


def with_numbers_read(table: Table, besides: Container[str] = ()) -> Table:
    """The table of a frame, with text such as "$1,200", or numbers among a few "?", as number columns."""
    spelt = [name for name, cells in table.frame.items() if name not in besides and _may_be_numbers(cells)]
    if not spelt:
        return table
    reading, text = Reading(table.name, ReadOptions()), table.text
    values, strays = type_columns({name: text[name].combine_chunks() for name in spelt}, reading, ())
    numbers = {name: column for name, cells in values.items() if is_number_column(column := pd.Series(cells))}
    for name, rows in strays.items():
        reading.warn(
            f"{quoted(name)} has text in {counted(int(rows.sum()), 'row')}, which is read as missing."
        )
    return replace(
        table,
        frame=pd.DataFrame(dict(table.frame.items()) | numbers),
        source=text,
        options=reading.used,
        notes=tuple(reading.all),
        warnings=tuple(reading.warnings),
        strays={name: int(rows.sum()) for name, rows in strays.items()},
    )


def _may_be_numbers(cells: pd.Series) -> bool:
    """Plain digits that were kept as text are codes, or they would have been made numbers."""
    if not pd.api.types.is_string_dtype(cells.dtype):
        return False
    first = cells.iloc[:_PEEKED].dropna().astype(str)
    has_digits = first.str.fullmatch(r"\D{0,4}\d[\d.,' ]*\D{0,6}").mean() > 0.5
    return bool(has_digits) and not cells.dropna().astype(str).str.isdigit().all()
