"""A table as it was read, and the options that say how to read one."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algorithms import UserError

from .limits import MAX_ROWS, check_shape
from .wording import quoted

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16, big-endian",
    "utf-32": "UTF-32",
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "mac-roman": "Mac Roman",
    "gbk": "GBK (Simplified Chinese)",
    "cp950": "Big5 (Traditional Chinese)",
    "cp932": "Shift JIS (Japanese)",
    "cp949": "EUC-KR (Korean)",
}
DELIMITERS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Spaces"}
DECIMALS = {".": "Point (1,234.5)", ",": "Comma (1.234,5)"}


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for `read_table`. None means "detect"; an option that a format lacks is ignored."""

    encoding: str | None = None
    delimiter: str | None = None
    """A key of `DELIMITERS`; a space stands for any run of whitespace."""
    decimal: str | None = None
    """The decimal mark for numbers that could be read either way, such as 1,234."""
    header: bool | None = None
    skip_rows: int | None = None
    """Lines or sheet rows above the table, blank ones included."""
    sheet: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("encoding", ENCODINGS), ("delimiter", DELIMITERS), ("decimal", DECIMALS)):
            value = getattr(self, name)
            known = isinstance(value, str) and value in choices
            self._require(name, known, f"one of {', '.join(map(repr, choices))}")
        self._require("header", isinstance(self.header, bool), "true or false")
        in_range = type(self.skip_rows) is int and 0 <= self.skip_rows <= MAX_ROWS
        self._require("skip_rows", in_range, f"a whole number from 0 to {MAX_ROWS:,}")
        self._require("sheet", isinstance(self.sheet, str) and len(self.sheet) <= 255, "the name of a sheet")

    def _require(self, name: str, valid: bool, expected: str) -> None:
        if not valid and (value := getattr(self, name)) is not None:
            raise UserError(f"The option {name} must be {expected}; got {quoted(value)}.")


@dataclass(frozen=True, eq=False)
class Table:
    """Every row and column of a source. Treat `frame` as read-only: visitors may share one table."""

    frame: pd.DataFrame = field(repr=False)
    """Unique, non-empty column names; number columns are numeric, with NaN for missing and stray cells."""
    name: str
    kind: str = "text"
    """The format: text, xlsx, parquet or json."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """The notes that need the user's attention."""
    options: ReadOptions = ReadOptions()
    """The options as used; passing them back reproduces the table."""
    sheets: tuple[str, ...] = ()
    strays: Mapping[str, int] = field(default_factory=dict)
    """For each number column that has any, how many cells hold something else."""
    source: pa.Table | None = field(default=None, repr=False)
    """The original headers and cells, where `frame` does not say it all."""

    @cached_property
    def text(self) -> pa.Table:
        """The cells as typed, as Arrow strings without nulls, under the original headers."""
        if self.source is None:
            return pa.table({name: as_text(_to_arrow(values)) for name, values in self.frame.items()})
        return pa.table([as_text(column) for column in self.source.columns], names=self.source.column_names)


def table_from_frame(frame: pd.DataFrame, name: str) -> Table:
    """Wrap rows that are already typed, such as an example or a drawing. It may have no rows."""
    check_shape(*frame.shape)
    names = unique_names("" if column is None else str(column) for column in frame.columns)
    return Table(frame.set_axis(names, axis=1).reset_index(drop=True).infer_objects(), name)


def unique_names(headers: Iterable[str]) -> list[str]:
    """Tidy headers: no padding, "column 3" for an empty one and "x (2)" for a repeat."""
    tidy = [" ".join(unicodedata.normalize("NFC", header).split()) for header in headers]
    taken, names = set(tidy), list[str]()
    for position, name in enumerate(tidy, 1):
        if not name or name in names:
            name = free_name(name or f"column {position}", taken)
            taken.add(name)
        names.append(name)
    return names


def free_name(name: str, taken: Iterable[str]) -> str:
    """`name`, or "name (2)" and so on if it is taken. Spreadsheets ignore case, so this does too."""
    used = {other.casefold() for other in taken}
    candidate, copy = name, 1
    while candidate.casefold() in used:
        copy += 1
        candidate = f"{name} ({copy})"
    return candidate


def is_number_column(values: pd.Series) -> bool:
    return values.dtype.kind in "iuf"


def text_series(cells: Any) -> pd.Series:
    """Arrow strings as a pandas column, without making a Python object of each."""
    return cells.to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"))


def as_text(column: Any) -> Any:
    """Any Arrow column as one array of strings, with "" for null."""
    try:
        text = pc.cast(column, pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # Lists, records and raw bytes.
        text = pa.array([None if cell is None else str(cell) for cell in column.to_pylist()], pa.string())
    if pa.types.is_timestamp(column.type):
        text = pc.replace_substring_regex(text, r"\.0+(Z|[+-]\d+)?$", r"\1")
        if pc.all(pc.ends_with(text, " 00:00:00")).as_py():
            text = pc.replace_substring(text, " 00:00:00", "")
    if isinstance(text, pa.ChunkedArray):
        text = text.chunk(0) if text.num_chunks == 1 else text.combine_chunks()
    return text.fill_null("") if text.null_count else text


def _to_arrow(values: pd.Series) -> Any:
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # Objects of mixed types.
        return pa.array(values.map(str, na_action="ignore"), pa.string(), from_pandas=True)
