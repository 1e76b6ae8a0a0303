"""Collecting rows of text into compact columns, within the limits, and making the table of them."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from algorithms import UserError

from ..limits import MAX_COLUMNS, check_shape
from ..table import ReadOptions, Table, unique_names
from ..wording import Notes, counted, listed, quoted
from .layout import Layout, Row
from .numbers import type_columns
from .spelling import COMMENT_START, is_comment

_BATCH_CELLS = 100_000


@dataclass(frozen=True)
class Batch:
    columns: list[Any]
    lengths: NDArray[np.int32]
    """How many cells each row had before short ones were padded."""


@dataclass(frozen=True)
class Grid(Batch):
    n_blank: int = 0
    n_comments: int = 0
    exact: Container[int] = ()
    """The positions of columns whose fractions the format stored as numbers."""


def batches(rows: Iterable[Row]) -> Iterator[Batch]:
    """Turn rows into Arrow columns a few at a time, so that Python strings never pile up."""
    held: list[Row] = []
    widest = 1
    for row in filter(None, rows):
        if len(row) > widest:
            row = within_columns(row)
            widest = max(widest, len(row))
        held.append(row)
        if len(held) * widest >= _BATCH_CELLS:
            yield _transposed(held)
            held = []
    if held:
        yield _transposed(held)


def within_columns(row: Row) -> Row:
    """The row without any bare separators past the column limit; one with values there is refused."""
    if len(row) > MAX_COLUMNS and any(row[MAX_COLUMNS:]):
        check_shape(columns=len(row))
    return row[:MAX_COLUMNS]


def _transposed(rows: list[Row]) -> Batch:
    columns = [pa.array(cells, pa.string()) for cells in zip_longest(*rows, fillvalue="")]
    return Batch(columns, np.fromiter(map(len, rows), np.int32, len(rows)))


def gather(parts: Iterable[Batch], tidy: bool = True) -> Grid:
    """Join batches, stopping at a limit. `tidy` drops blank and comment rows."""
    kept: list[Batch] = []
    n_rows = n_blank = n_comments = width = 0
    for batch in parts:
        columns, lengths = batch.columns, batch.lengths
        if tidy:
            blank, comments = _blank_rows(columns), _comment_rows(columns)
            n_blank, n_comments = n_blank + int(blank.sum()), n_comments + int(comments.sum())
            if not (keep := ~(blank | comments)).all():
                columns, lengths = [column.filter(keep) for column in columns], lengths[keep]
        while columns and _is_empty(columns[-1]):
            columns = columns[:-1]
        n_rows, width = n_rows + len(lengths), max(width, len(columns))
        check_shape(n_rows, width)
        kept.append(Batch(columns, lengths))
    joined = [
        pa.concat_arrays(
            [part.columns[at] if at < len(part.columns) else _blanks(len(part.lengths)) for part in kept]
        )
        for at in range(width)
    ]
    lengths = np.concatenate([part.lengths for part in kept] or [np.empty(0, np.int32)])
    return Grid(joined, lengths, n_blank, n_comments)


def _blanks(count: int) -> Any:
    return pa.repeat(pa.scalar(""), count)


def _filled(column: Any) -> NDArray[np.bool_]:
    return pc.binary_length(pc.utf8_trim_whitespace(column)).to_numpy() > 0


def _is_empty(column: Any) -> bool:
    return not _filled(column[:10]).any() and not _filled(column).any()


def _blank_rows(columns: list[Any]) -> NDArray[np.bool_]:
    blank = np.ones(len(columns[0]), dtype=bool)
    for column in columns:
        blank &= ~_filled(column)
        if not blank.any():
            break
    return blank


def _comment_rows(columns: list[Any]) -> NDArray[np.bool_]:
    # A Markdown table's ruled line starts in the second cell.
    start = pc.binary_join_element_wise(*columns[:2], "")
    suspects = np.flatnonzero(pc.match_substring_regex(start, COMMENT_START).to_numpy(zero_copy_only=False))
    comments = np.zeros(len(start), dtype=bool)
    if len(suspects):
        rows = zip(*(column.take(suspects).to_pylist() for column in columns), strict=True)
        comments[suspects] = list(map(is_comment, rows))
    return comments


def note_ragged(grid: Grid, layout: Layout, notes: Notes) -> None:
    """Warn of rows whose cells may have slipped into the wrong columns."""
    headers = layout.headers
    expected = layout.width if headers is None else len(headers)
    needed = _named_width(headers or []) or min(expected, len(grid.columns))
    long = np.zeros(len(grid.lengths), dtype=bool)
    for column in grid.columns[expected:]:
        long |= _filled(column)
    for rows, than, outcome in (
        (grid.lengths < needed, "fewer", "The cells at the end were read as missing."),
        (long, "more", "Check for a separator inside a value; the extra cells are in new columns."),
    ):
        if len(found := np.flatnonzero(rows)):
            first = f"{'row' if len(found) == 1 else 'the first is row'} {found[0] + 1:,}"
            have = "has" if len(found) == 1 else "have"
            notes.warn(
                f"{counted(len(found), 'row')} {have} {than} than {expected} cells ({first}). {outcome}"
            )


def make_table(
    grid: Grid, headers: Row | None, name: str, kind: str, used: ReadOptions, notes: Notes
) -> Table:
    if not grid.columns:
        raise UserError(
            "The table has no rows of data. It needs at least one row of numbers below the header."
        )
    positions, typed_headers, columns = zip(*_columns(grid, headers or []), strict=True)
    names = unique_names(typed_headers)
    if headers is not None:
        note_renamed(list(typed_headers), names, notes)
    dropped = [
        counted(n, row) for n, row in ((grid.n_blank, "empty row"), (grid.n_comments, "comment row")) if n
    ]
    if dropped:
        notes.add(f"Ignored {listed(dropped)}.")
    exact = {name for name, position in zip(names, positions, strict=True) if position in grid.exact}
    frame, decimal, strays = type_columns(dict(zip(names, columns, strict=True)), used, notes, exact)
    source = pa.table(list(columns), names=names if headers is None else list(typed_headers))
    options = replace(used, decimal=decimal)
    return Table(frame, name, kind, tuple(notes.all), tuple(notes.warnings), options, (), strays, source)


def _columns(grid: Grid, headers: Row) -> list[tuple[int, str, Any]]:
    """The position, header and cells of each column, less the nameless, empty ones at either side."""
    width = max(len(grid.columns), _named_width(headers))
    check_shape(len(grid.lengths), width)
    headers = headers + [""] * (width - len(headers))
    cells = grid.columns + [_blanks(len(grid.lengths))] * (width - len(grid.columns))
    first = next((at for at in range(width) if headers[at].strip() or not _is_empty(cells[at])), 0)
    return [(at, headers[at], cells[at]) for at in range(first, width)]


def _named_width(headers: Row) -> int:
    return max((position for position, header in enumerate(headers, 1) if header.strip()), default=0)


def note_renamed(headers: Row, names: list[str], notes: Notes) -> None:
    tidy = (unique_names([header])[0] if header.strip() else "" for header in headers)
    if renamed := [quoted(name) for name, old in zip(names, tidy, strict=True) if name != old]:
        notes.add(f"Columns with an empty or repeated name are called {listed(renamed)}.")
