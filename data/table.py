"""A table as it was read, and the options that say how to read one."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from algorithms import UserError

from .conditions import Narrowing
from .limits import MAX_COLUMNS, MAX_ROWS
from .migrations.reading_rules import READING_RULES
from .notices import Notice
from .wording import listed, quoted

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16, big-endian",
    "utf-32": "UTF-32",
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "mac-roman": "Mac Roman",
    "gbk": "GBK (Simplified Chinese)",
    "cp950": "Big5 (Traditional Chinese)",
    "cp932": "Shift JIS (Japanese)",
    "cp949": "EUC-KR (Korean)",
}
DELIMITERS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Spaces"}
DECIMALS = {".": "Point (1,234.5)", ",": "Comma (1.234,5)"}
RULES = max(READING_RULES)
Margin = tuple[int, str, list[str]]
"""A row outside the data: its line, whether it is "above", "header" or "below", and its cells."""
_LAST_LINE = 100 * MAX_ROWS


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
    header_rows: int | None = None
    """How many rows the header spans."""
    last_row: int | None = None
    """The line of the last row of data. Lines count from 1, as an editor or a spreadsheet shows them."""
    drop_rows: tuple[int, ...] = ()
    """Lines to leave out."""
    keep_rows: tuple[int, ...] = ()
    """Lines to use even if they look like totals or a repeated header."""
    missing_codes: tuple[tuple[str, str], ...] = ()
    """Pairs of a column and a value that means "missing" in it, such as ("depth", "-999")."""
    bounds: bool = False
    """Read <0.1 as 0.1, not as missing."""
    rules: int = RULES
    """1 to 3 read as the links and saved files of those formats expect."""
    footer: bool | None = None
    """False says that no remarks follow the table, where `last_row` is not given."""
    total_rows: tuple[int, ...] | None = None
    """The lines that hold totals of others."""
    aligned: bool | None = None
    """Whether several tabs in a row are one separator."""

    def __post_init__(self) -> None:
        for name, choices in (("encoding", ENCODINGS), ("delimiter", DELIMITERS), ("decimal", DECIMALS)):
            value = getattr(self, name)
            known = isinstance(value, str) and value in choices
            self._require(name, known, f"one of {', '.join(map(repr, choices))}")
        for name in ("header", "bounds", "footer", "aligned"):
            self._require(name, isinstance(getattr(self, name), bool), "true or false")
        in_range = type(self.skip_rows) is int and 0 <= self.skip_rows <= MAX_ROWS
        self._require("skip_rows", in_range, f"a whole number from 0 to {MAX_ROWS:,}")
        self._require("sheet", isinstance(self.sheet, str) and len(self.sheet) <= 255, "the name of a sheet")
        for name, most in (("header_rows", 10), ("last_row", _LAST_LINE)):
            self._require(name, _is_count(getattr(self, name), most), f"a whole number from 1 to {most:,}")
        for name in ("drop_rows", "keep_rows", "total_rows"):
            lines = getattr(self, name) or ()
            valid = isinstance(lines, list | tuple) and all(_is_count(line, _LAST_LINE) for line in lines)
            self._require(name, valid, "a list of line numbers")
            if name != "total_rows" or self.total_rows is not None:
                vars(self)[name] = tuple(sorted(set(lines)))
        codes = self.missing_codes or ()
        valid = isinstance(codes, list | tuple) and len(codes) <= MAX_COLUMNS and all(map(_is_pair, codes))
        self._require("missing_codes", valid, "pairs of a column's name and a value, both as text")
        self._require("rules", _is_count(self.rules, RULES), f"a whole number from 1 to {RULES}")
        rules = self.rules or RULES
        vars(self).update(missing_codes=tuple(map(tuple, codes)), bounds=bool(self.bounds), rules=rules)

    def _require(self, name: str, valid: bool, expected: str) -> None:
        if not valid and (value := getattr(self, name)) is not None:
            raise UserError(f"The option {name} must be {expected}; got {quoted(value)}.")


def _is_count(value: object, most: int) -> bool:
    return type(value) is int and 1 <= value <= most


def _is_pair(value: object) -> bool:
    return isinstance(value, list | tuple) and list(map(type, value)) == [str, str]


@dataclass(frozen=True, eq=False)
class Table:
    """Every row and column of a source. Treat `frame` as read-only: visitors may share one table."""

    frame: pd.DataFrame = field(repr=False)
    """Unique, non-empty column names; number columns are numeric, with NaN for missing and stray cells."""
    name: str
    kind: str = "text"
    """The format: text, xlsx, xlsb, xls, ods, parquet, json, arff or npy."""
    notices: tuple[Notice, ...] = ()
    """What was decided in reading it, and what is in doubt."""
    options: ReadOptions = ReadOptions()
    """The options as used; passing them back reproduces the table, with no encoding or layout guessed."""
    sheets: tuple[str, ...] = ()
    strays: Mapping[str, int] = field(default_factory=dict)
    """For each number column that has any, how many cells hold something else."""
    source: pa.Table | None = field(default=None, repr=False)
    """The original headers and cells, where `frame` does not say it all."""
    left_out_rows: Mapping[int, str] = field(default_factory=dict, repr=False)
    """The reason for each position in `frame` that is not data, such as a row of totals."""
    lines: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32), repr=False)
    """The line of each row in the file or sheet, from 1. In a format without lines, its number from 1."""
    margins: tuple[Margin, ...] = field(default=(), repr=False)
    first_column: int = 0
    """How many empty columns stood to the left."""
    known_columns: Mapping[str, str | None] = field(default_factory=dict, repr=False)
    """For columns that we made, why each is not clustered by default, or None if it is."""
    narrowing: Narrowing | None = field(default=None, repr=False)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(notice.text for notice in self.notices)

    @property
    def warnings(self) -> tuple[str, ...]:
        """The notes that need the user's attention."""
        return tuple(notice.text for notice in self.notices if notice.severity != "note")

    @property
    def remedies(self) -> dict[str, dict[str, Mapping[str, Any]]]:
        """For each warning that can be settled, the label of each way and the options that it changes."""
        return {
            notice.text: {remedy.label: remedy.reading or remedy.preparing for remedy in notice.remedies}
            for notice in self.notices
            if notice.remedies
        }

    def leaving_out(self, rows: Iterable[int], reason: str) -> Self:
        """With these positions in `frame` left out too, and without the notices that this settles."""
        left_out = dict.fromkeys(map(int, rows), reason) | dict(self.left_out_rows)
        gone = {*self.options.drop_rows, *(self.lines[list(left_out)].tolist() if len(self.lines) else ())}

        def is_settled(notice: Notice) -> bool:
            asked = [remedy.reading.get("drop_rows") for remedy in notice.remedies]
            return any(lines and gone.issuperset(lines) for lines in asked)

        notices = tuple(notice for notice in self.notices if not is_settled(notice))
        return replace(self, left_out_rows=left_out, notices=notices)

    @cached_property
    def is_data(self) -> NDArray[np.bool_]:
        """For each row of `frame`, whether it is not left out."""
        return ~np.isin(np.arange(len(self.frame)), list(self.left_out_rows))

    @property
    def data(self) -> pd.DataFrame:
        """`frame` without the rows that are left out."""
        return self.frame[self.is_data] if self.left_out_rows else self.frame

    @property
    def has_lines(self) -> bool:
        return len(self.lines) > 0 and self.kind not in ("parquet", "json", "arff", "npy")

    def places(self, rows: Any) -> str:
        """Some rows in words: by name, numbered from 0 as on every page, and by their lines in the file."""
        texts = (values for _, values in self.frame.items() if not is_number_column(values))
        # A word that many rows share, such as a species, names none of them.
        stride, few = 1 + len(self.frame) // 1000, min(12, len(self.frame) / 2)
        names = next((values for values in texts if values.iloc[::stride].astype(str).nunique() > few), None)
        shown = [
            f"row {row:,}"
            + (f" (line {self.lines[row]:,})" if self.has_lines else "")
            + ("" if names is None or pd.isna(names.iloc[row]) else f" {quoted(names.iloc[row])}")
            for row in rows[:3]
        ]
        return listed([*shown, f"{len(rows) - 3:,} more"] if len(rows) > 3 else shown)

    @cached_property
    def text(self) -> pa.Table:
        """The cells as typed, as Arrow strings without nulls, under the original headers."""
        if self.source is None:
            return pa.table({name: as_text(_to_arrow(values)) for name, values in self.frame.items()})
        return pa.table([as_text(column) for column in self.source.columns], names=self.source.column_names)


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
