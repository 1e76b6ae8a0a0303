"""A pandas frame as a table, with its doubtful cells treated as the reader would treat them in a file."""

from collections.abc import Container
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from ..limits import check_shape
from ..table import Table, is_number_column, unique_names
from ..wording import counted, quoted
from .currencies import doubt_currency_columns
from .grid import Reading
from .numbers import type_columns
from .surveys import tell_of_uniform_answers

_PEEKED = 200
_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}


def table_from_frame(frame: pd.DataFrame, name: str) -> Table:
    """Wrap rows that are already typed, such as an example or a drawing.

    Parameters
    ----------
    frame : pandas.DataFrame
        Its types are taken as they are, and its index is dropped. It may have no rows.
    name : str
        What outputs call the table.

    Returns
    -------
    Table

    Examples
    --------
    >>> table_from_frame(pd.DataFrame({" x ": [1, 2]}), "Points").frame.columns.tolist()
    ['x']
    """
    check_shape(*frame.shape)
    names = unique_names("" if column is None else str(column) for column in frame.columns)
    table = Table(frame.set_axis(names, axis=1).reset_index(drop=True).infer_objects(), name)
    for column, cells in table.frame.items():
        if isinstance(cells.dtype, pd.ArrowDtype) or cells.dtype == object:
            table.frame[column] = _as_numpy(cells)
    reading = Reading(name)
    doubt_currency_columns(table.frame, reading)
    tell_of_uniform_answers(table, reading)
    return replace(table, notices=tuple(reading.notices))


def _as_numpy(cells: pd.Series) -> pd.Series:
    """Arrow's types lack some of pandas' operations, and a database's decimals are no numbers to NumPy."""
    if pd.api.types.infer_dtype(cells) == "decimal":
        numbers = cells.astype("Float64").astype(float)
        if (numbers % 1 > 0).any():
            return numbers
        # An ID may have more digits than a float keeps.
        whole = [None if pd.isna(each) else int(each) for each in cells]
        return pd.Series(whole, dtype="Int64") if numbers.abs().max() < 2**63 else cells
    if isinstance(cells.dtype, pd.ArrowDtype):
        return pa.array(cells).to_pandas(date_as_object=False, types_mapper=_NULLABLE.get)
    return cells


def log_from_frame(frame: pd.DataFrame, name: str) -> Table:
    """As `table_from_frame`, with a named index as its last columns, since it is often the date or the ID."""
    levels = {
        str(level): frame.index.get_level_values(at)
        for at, level in enumerate(frame.index.names)
        if level is not None and level not in frame
    }
    return table_from_frame(frame.assign(**levels), name)


def with_numbers_read(table: Table, besides: Container[str] = ()) -> Table:
    """The table of a frame, with text such as "$1,200", or numbers among a few "?", as number columns."""
    is_typed = any(is_number_column(cells) for _, cells in table.frame.items())
    spelt = [
        name
        for name, cells in table.frame.items()
        if name not in besides and _may_be_numbers(cells, is_typed)
    ]
    if not spelt:
        return table
    reading, text = Reading(table.name), table.text
    values, strays = type_columns({name: text[name].combine_chunks() for name in spelt}, reading, ())
    numbers = {name: column for name, cells in values.items() if is_number_column(column := pd.Series(cells))}
    for name, rows in strays.items():
        sentence = f"{quoted(name)} has text in {counted(int(rows.sum()), 'row')}, which is read as missing."
        reading.warn("stray text", sentence, [name])
    return replace(
        table,
        frame=pd.DataFrame(dict(table.frame.items()) | numbers),
        source=text,
        options=reading.used,
        notices=(*table.notices, *reading.notices),
        strays={name: int(rows.sum()) for name, rows in strays.items()},
    )


def _may_be_numbers(cells: pd.Series, is_typed: bool) -> bool:
    """Where other columns were made numbers, plain digits that were kept as text are codes."""
    if not pd.api.types.is_string_dtype(cells.dtype):
        return False
    first = cells.iloc[:_PEEKED].dropna().astype(str)
    has_digits = first.str.fullmatch(r"\D{0,4}\d[\d.,' ]*\D{0,6}").mean() > 0.5
    return bool(has_digits) and not (is_typed and cells.dropna().astype(str).str.isdigit().all())
