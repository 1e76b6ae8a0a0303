"""From cells to a `Table`: names, types, and the rows and values that are not data."""

from collections.abc import Container, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algorithms import UserError

from ..limits import check_shape
from ..table import Table, as_text, is_number_column, unique_names
from ..wording import counted, listed, named, quoted
from .codes import missing_codes
from .currencies import doubt_currency_columns
from .grid import Grid, Reading, Row, filled, filled_width, is_empty
from .layout import Layout
from .numbers import Mask, type_columns
from .spelling import BOUND, is_number
from .surveys import tell_of_uniform_answers
from .totals import find_totals

NO_ROWS = "The table has no rows of data. It needs at least one row of numbers below the header."
_MOST_WARNINGS = 5


def table_of_grid(grid: Grid, layout: Layout, reading: Reading, kind: str, **hints: Any) -> Table:
    """The table of the rows below a header. `hints` go to `make_table`."""
    grid, footer = layout.without_footer(grid, reading, ragged=kind == "text")
    if not grid.columns:
        raise UserError(NO_ROWS)
    headers = layout.headers or []
    if kind == "text":
        _warn_of_ragged_rows(grid, len(headers) or layout.width, filled_width(headers), reading)
    width = max(len(grid.columns), filled_width(headers))
    check_shape(len(grid.lines), width)
    headers, cells = (headers + [""] * width)[:width], grid.padded(width)
    first = next((at for at in range(width) if headers[at].strip() or not is_empty(cells[at])), 0)
    names = headers[first:] if layout.headers is not None else unique_names(headers[first:])
    margins = tuple((line, role, row[first:]) for line, role, row in (*layout.margins, *footer))
    source = pa.table(cells[first:], names=names)
    return make_table(source, reading, kind, lines=grid.lines, margins=margins, first_column=first, **hints)


def _warn_of_ragged_rows(grid: Grid, expected: int, named_width: int, reading: Reading) -> None:
    """Their cells may have slipped into the wrong columns."""
    long = np.any([np.zeros(len(grid.lines), bool), *map(filled, grid.columns[expected:])], axis=0)
    for rows, than, outcome in (
        (grid.lengths < (named_width or min(expected, len(grid.columns))), "fewer", "the rest are missing"),
        (long, "more", "check for a separator inside a value"),
    ):
        if lines := grid.lines[rows & ~np.isin(grid.lines, reading.options.drop_rows)].tolist():
            have = "has" if len(lines) == 1 else "have"
            where = f"line {lines[0]:,}" if len(lines) == 1 else f"from line {lines[0]:,}"
            sentence = (
                f"{counted(len(lines), 'row')} {have} {than} than {expected} cells ({where}): {outcome}."
            )
            reading.doubt("ragged rows", sentence, remedies=reading.leaving_out(lines))


def make_table(
    source: pa.Table,
    reading: Reading,
    kind: str,
    typed: Mapping[int, pd.Series] | None = None,
    exact: Container[int] = (),
    **place: Any,
) -> Table:
    """Type the columns of text in `source`, and mark what is not data.

    `typed` has the columns whose format gives their type, and `exact` the positions in the file of those
    whose fractions it stored as numbers. `place` has the fields of `Table` that say where the cells stood.
    """
    options, names, typed = reading.options, unique_names(source.column_names), typed or {}
    tidy = (unique_names([header])[0] if header.strip() else "" for header in source.column_names)
    if renamed := [name for name, old in zip(names, tidy, strict=True) if name != old]:
        reading.add(f"Columns with an empty or repeated name are called {named(renamed)}.")
    lines = place.setdefault("lines", np.arange(1, source.num_rows + 1))
    wanted = ~np.isin(lines, options.keep_rows)
    dropped = np.isin(lines, options.drop_rows)
    repeats = _repeated_headers(source, place.get("margins", ())) & wanted & reading.rules.full_layout
    hidden = dropped | repeats
    cells = {name: as_text(source[at]) for at, name in enumerate(names) if at not in typed}
    if hidden.any():
        # Their words must not spoil a column, but their numbers may be part of a total.
        for name, column in cells.items():
            words = hidden.copy()
            words[hidden] = [not is_number(cell) for cell in column.filter(hidden).to_pylist()]
            cells[name] = pc.if_else(words | repeats, "", column)
    stored = {name for at, name in enumerate(names, place.get("first_column", 0)) if at in exact}
    values, strays = type_columns(cells, reading, stored)
    columns = {name: typed[at] if at in typed else values[name] for at, name in enumerate(names)}
    frame, uncorrected = pd.DataFrame(columns, copy=False), pd.DataFrame(columns, copy=False)
    for name, code in options.missing_codes:
        if name in frame and (is_number(code) or not is_number_column(frame[name])):
            frame[name] = frame[name].mask(frame[name].isin([code, pd.to_numeric(code, errors="coerce")]))
            reading.add(f"{quoted(code)} in {quoted(name)} is read as missing.", [name])

    labels = [cells[name] for name in cells if name in strays or not is_number_column(frame[name])]
    if options.total_rows is not None:
        totals, suspects = np.isin(lines, options.total_rows), np.zeros(len(lines), dtype=bool)
    else:
        totals, suspects = find_totals(uncorrected, labels, reading.rules)
        if dropped.any() or options.missing_codes:
            totals = totals | find_totals(frame.mask(pd.Series(dropped), axis=0), labels, reading.rules)[0]
    totals = totals & wanted
    reading.use(total_rows=tuple(lines[totals].tolist()))
    reasons = {"row of totals": totals, "repeated header": repeats, "left out by you": dropped}
    left_out = {int(row): reason for reason, rows in reasons.items() for row in np.flatnonzero(rows)}
    strays = {name: rest for name, rows in strays.items() if (rest := rows & ~totals).any()}
    counts = {name: int(rows.sum()) for name, rows in strays.items()}
    table = Table(frame, reading.name, kind, strays=counts, source=source, left_out_rows=left_out, **place)
    _tell_of_rows(table, reasons, suspects & wanted & ~hidden & ~totals, reading)
    _warn_of_strays(table, cells, strays, reading)
    for name, code in missing_codes(table.data)[:_MOST_WARNINGS]:
        reading.doubt(
            "missing code",
            f"{code} in {quoted(name)} lies far from the other values and may be a code for “missing”.",
            [name],
            {"Treat it as missing": reading.adding("missing_codes", (name, code))},
        )
    doubt_currency_columns(table.data, reading)
    tell_of_uniform_answers(table, reading)
    return table


def _repeated_headers(source: pa.Table, margins: tuple[tuple[int, str, Row], ...]) -> Mask:
    """Pages of a report, and files that were joined, repeat the header."""
    header = next((row for _, role, row in margins if role == "header"), [])
    same = np.full(source.num_rows, len(header) > 1)
    for column, cell in zip(source.columns, header, strict=False):
        if same.any():
            same &= pc.equal(column, cell).to_numpy()
    return same


def _tell_of_rows(table: Table, reasons: dict[str, Mask], suspects: Mask, reading: Reading) -> None:
    for reason, what in (
        ("row of totals", "the totals of other rows"),
        ("repeated header", "the header again"),
    ):
        if len(rows := np.flatnonzero(reasons[reason] & ~reasons["left out by you"])):
            keep = reading.adding("keep_rows", *table.lines[rows].tolist())
            sentence = f"Left out for holding {what}: {table.places(rows)}."
            reading.warn(reason, sentence, remedies={"Keep it" if len(rows) == 1 else "Keep them": keep})
    if count := int(reasons["left out by you"].sum()):
        reading.add(f"You left out {counted(count, 'row')}.")
    if len(rows := np.flatnonzero(suspects)):
        sentence = f"Still among the data, but perhaps a total or average of others: {table.places(rows)}."
        reading.doubt("possible total", sentence, remedies=reading.leaving_out(table.lines[rows].tolist()))


def _warn_of_strays(table: Table, cells: dict[str, Any], strays: dict[str, Mask], reading: Reading) -> None:
    for name, stray in list(strays.items())[:_MOST_WARNINGS]:
        rows = np.flatnonzero(stray)
        shown = [f"{quoted(cells[name][int(row)].as_py())} in {table.places([row])}" for row in rows[:3]]
        examples = listed([*shown, f"{len(rows) - 3:,} more"] if len(rows) > 3 else shown)
        has_bounds = (
            reading.rules.marked_cells and pc.any(pc.match_substring_regex(cells[name], BOUND)).as_py()
        )
        reading.tell(
            "stray text",
            "doubt" if len(rows) > len(stray) / 20 else "warning",
            f"The number column {quoted(name)} has {counted(len(rows), 'other value')}, read as missing: "
            f"{examples}.",
            [name],
            {"Read <5 as 5": {"bounds": True}}
            if has_bounds
            else reading.leaving_out(table.lines[rows].tolist()),
        )
    if others := list(strays)[_MOST_WARNINGS:]:
        reading.warn(
            "stray text", f"Words among the numbers were also read as missing in {named(others)}.", others
        )
