"""One reading's notices, and its rows of text collected into compact columns within the limits."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..limits import MAX_COLUMNS, check_shape
from ..migrations.reading_rules import READING_RULES
from ..notices import Notice, Remedy, Severity
from ..table import ReadOptions
from ..wording import counted
from .spelling import COMMENT_START, is_comment

Row = list[str]
Line = tuple[int, Row]
"""A row and its line in the file or sheet, from 1."""
_BATCH_CELLS = 100_000
_Column = TypeVar("_Column")


Remedies = Mapping[str, Mapping[str, Any]]
"""For the label of each way to settle a notice, the reading options that it changes."""


class Reading:
    """The options that were given, those that were used, and what the user is told."""

    def __init__(self, name: str = "", options: ReadOptions | None = None) -> None:
        self.name = name
        self.options = self.used = options or ReadOptions()
        self.rules = READING_RULES[self.options.rules]
        self.notices: list[Notice] = []

    def add(self, text: str, columns: Iterable[str] = ()) -> None:
        self.tell("reading", "note", text, columns)

    def warn(
        self, kind: str, text: str, columns: Iterable[str] = (), remedies: Remedies | None = None
    ) -> None:
        self.tell(kind, "warning", text, columns, remedies)

    def doubt(
        self, kind: str, text: str, columns: Iterable[str] = (), remedies: Remedies | None = None
    ) -> None:
        self.tell(kind, "doubt", text, columns, remedies)

    def tell(
        self,
        kind: str,
        severity: Severity,
        text: str,
        columns: Iterable[str] = (),
        remedies: Remedies | None = None,
    ) -> None:
        ways = tuple(Remedy(label, reading=change) for label, change in (remedies or {}).items())
        self.notices.append(Notice(kind, severity, tuple(columns), text, ways))

    def use(self, **found: Any) -> None:
        self.used = replace(self.used, **found)

    def adding(self, option: str, *more: Any) -> dict[str, Any]:
        """The change that adds to an option that lists rows or codes, for a remedy."""
        return {option: (*getattr(self.options, option), *more)}

    def leaving_out(self, lines: list[int]) -> Remedies:
        """The remedy that drops some rows."""
        return {"Leave it out" if len(lines) == 1 else "Leave them out": self.adding("drop_rows", *lines)}


@dataclass(frozen=True)
class Grid:
    columns: list[Any]
    lines: NDArray[np.int32]
    lengths: NDArray[np.int32]
    """How many cells each row had before short ones were padded."""

    def take(self, rows: Any) -> "Grid":
        """Some rows, by a mask or a slice, less the columns at the end that are then empty."""
        columns = [cells[rows] if isinstance(rows, slice) else cells.filter(rows) for cells in self.columns]
        while columns and is_empty(columns[-1]):
            columns.pop()
        return Grid(columns, self.lines[rows], self.lengths[rows])

    def padded(self, width: int) -> list[Any]:
        """The columns, with blank ones added up to `width`."""
        return self.columns + [pa.repeat(pa.scalar(""), len(self.lines))] * (width - len(self.columns))

    def rows(self) -> list[Line]:
        cells = zip(*(column.to_pylist() for column in self.columns), strict=True)
        return list(zip(self.lines.tolist(), map(list, cells), strict=False))


def batches(rows: Iterable[Line]) -> Iterator[Grid]:
    """Turn rows into Arrow columns a few at a time, so that Python strings never pile up."""
    held: list[Line] = []
    widest = 1
    for line, row in rows:
        if len(row) > widest:
            row = within_columns(row)
            widest = max(widest, len(row))
        if row:
            held.append((line, row))
        if len(held) * widest >= _BATCH_CELLS:
            yield _transposed(held)
            held = []
    if held:
        yield _transposed(held)


def within_columns(row: Row) -> Row:
    """The row without any bare separators past the column limit; one with values there is refused."""
    if any(row[MAX_COLUMNS:]):
        check_shape(columns=len(row))
    return row[:MAX_COLUMNS]


def _transposed(held: list[Line]) -> Grid:
    lines, rows = zip(*held, strict=True)
    columns = [pa.array(cells, pa.string()) for cells in zip_longest(*rows, fillvalue="")]
    return Grid(columns, np.array(lines, np.int32), np.fromiter(map(len, rows), np.int32, len(rows)))


def gather(parts: Iterable[Grid], reading: Reading | None = None) -> Grid:
    """Join batches, stopping at a limit. With a `reading`, blank and comment rows are dropped."""
    kept = [Grid([], np.empty(0, np.int32), np.empty(0, np.int32))]
    n_rows = n_comments = width = 0
    for part in parts:
        comments = _comment_rows(part.columns) if reading else np.False_
        unwanted = comments | _blank_rows(part.columns) if reading else comments
        kept.append(part.take(~unwanted if unwanted.any() else slice(None)))
        n_rows, width = n_rows + len(kept[-1].lines), max(width, len(kept[-1].columns))
        n_comments += int(comments.sum())
        check_shape(n_rows, width)
    if reading and n_comments:
        reading.add(f"Ignored {counted(n_comments, 'comment row')}.")
    lines, lengths = (np.concatenate([getattr(part, name) for part in kept]) for name in ("lines", "lengths"))
    pieces = list(zip(*(part.padded(width) for part in kept), strict=True))
    kept.clear()  # Each column's pieces can then go as soon as they are joined.
    return Grid([pa.concat_arrays(pieces.pop(0)) for _ in sparingly(range(width), n_rows)], lines, lengths)


def sparingly(columns: Iterable[_Column], n_rows: int) -> Iterator[_Column]:
    """After each long column, Arrow gives back its working memory, which would otherwise pile up."""
    for column in columns:
        yield column
        if n_rows > _BATCH_CELLS:
            pa.default_memory_pool().release_unused()


def filled_width(row: Row) -> int:
    """The length of a row without the empty cells at its end."""
    return max((at for at, cell in enumerate(row, 1) if cell.strip()), default=0)


def filled(column: Any) -> NDArray[np.bool_]:
    return pc.binary_length(pc.utf8_trim_whitespace(column)).to_numpy() > 0


def is_empty(column: Any) -> bool:
    return not filled(column[:10]).any() and not filled(column).any()


def _blank_rows(columns: list[Any]) -> NDArray[np.bool_]:
    blank = np.ones(len(columns[0]), dtype=bool)
    for column in columns:
        if blank.any():
            blank &= ~filled(column)
    return blank


def _comment_rows(columns: list[Any]) -> NDArray[np.bool_]:
    # A Markdown table's ruled line starts in the second cell.
    start = pc.binary_join_element_wise(*columns[:2], "")
    comments = pc.match_substring_regex(start, COMMENT_START).to_numpy(zero_copy_only=False)
    if comments.any():
        rows = zip(*(column.filter(comments).to_pylist() for column in columns), strict=True)
        comments[comments] = list(map(is_comment, rows))
    return comments
