"""Writing workbooks in memory. Text is never written as a formula or a link.

XlsxWriter writes all but the cells. For those it would either keep an object each, which
ten million cells cannot afford, or spool them to a temporary file, which an upload must never reach. So Arrow
spells out the rows, a block at a time, straight into the archive.
"""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from algorithms import UserError

from ..table import as_text, is_number_column
from .cells import Column, concatenated, join, looks_like_formula, spans

Sheet = tuple[list[str], list[Column]]
"""The headers and the columns."""
_LONGEST_CELL = 32_767
_MOST_COLUMNS = 16_384
_BLOCK_CELLS = 100_000
_ISO_DATE = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2}:[0-9]{2})?$"
_DAY_ZERO = pd.Timestamp("1899-12-30")
_UNWRITABLE = "[\x00-\x08\x0b-\x1f\ufffe\uffff]|_x[0-9a-fA-F]{4}_"
"""What XML cannot hold, and what would be taken for the escape of such a character."""


class _Styles(NamedTuple):
    """The numbers of the cells' formats."""

    header: str
    literal: str
    day: str
    moment: str


def frame_sheet(frame: pd.DataFrame) -> Sheet:
    """A small table, without its index."""
    columns = [
        Column(
            as_text(pa.array(values.astype("string"))),
            values.to_numpy(np.float64, na_value=np.nan) if is_number_column(values) else None,
        )
        for _, values in frame.items()
    ]
    return list(map(str, frame.columns)), columns


def write_xlsx(sheets: Mapping[str, Sheet], progress: Callable[[float, str], None] | None = None) -> bytes:
    """A workbook of these sheets, by title. `progress` gets the share done and a caption."""
    parts = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(sheets.values(), 1)}
    total, done = sum(_length(columns) * len(columns) for _, columns in parts.values()), 0
    pa.default_memory_pool().release_unused()  # What reading the table left behind makes room for the file.
    file = io.BytesIO()
    with ZipFile(_without_cells(sheets)) as bare, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as book:
        for name in bare.namelist():
            if name not in parts:
                book.writestr(name, bare.read(name))
                continue
            with book.open(name, "w") as part:
                for n_cells, xml in _filled(bare.read(name).decode(), *parts[name]):
                    part.write(xml)
                    done += n_cells
                    if progress and n_cells:
                        progress(done / total, "Writing the workbook")
    return file.getvalue()


def _length(columns: Sequence[Column]) -> int:
    return len(columns[0].text) if columns else 0


def _without_cells(sheets: Mapping[str, Sheet]) -> io.BytesIO:
    """Each sheet holds only a blank cell in each format of `_Styles`, which tells that format's number."""
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        styles = [
            book.add_format({"bold": True, "quote_prefix": True}),
            book.add_format({"quote_prefix": True}),
            book.add_format({"num_format": "yyyy-mm-dd"}),
            book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        ]
        for title, (headers, _) in sheets.items():
            if len(headers) > _MOST_COLUMNS:
                raise UserError(f"A sheet holds at most {_MOST_COLUMNS:,} columns. Download the CSV instead.")
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for column, header in enumerate(headers):
                sheet.set_column(column, column, min(max(len(header) + 3, 19), 40))
            for column, style in enumerate(styles):
                sheet.write_blank(0, column, None, style)
    return file


def _filled(bare: str, headers: list[str], columns: list[Column]) -> Iterator[tuple[int, Any]]:
    """A sheet's XML in pieces, each with its number of cells."""
    head, blanks, tail = re.split("</?sheetData>", bare)
    styles = _Styles(*re.findall(' s="([0-9]+)"', blanks))
    letters = [xl_col_to_name(column) for column in range(len(headers))]
    corner = xl_rowcol_to_cell(_length(columns), max(len(headers) - 1, 0))
    head = re.sub('<dimension ref="[^"]*"', f'<dimension ref="A1:{corner}"', head)
    names = _as_text(pa.array(headers, pa.string()), styles.header).to_pylist()
    first = "".join(f'<c r="{letter}1"{name}' for letter, name in zip(letters, names, strict=True))
    yield 0, f'{head}<sheetData><row r="1">{first}</row>'.encode()
    for start, stop in spans(columns, _BLOCK_CELLS):
        rows = as_text(pa.array(np.arange(start + 2, stop + 2)))
        cells = [
            pc.fill_null(join(f'<c r="{letter}', rows, '"', _cells(*column.block(start, stop), styles)), "")
            for letter, column in zip(letters, columns, strict=True)
        ]
        yield (stop - start) * len(columns), concatenated(join('<row r="', rows, '">', *cells, "</row>"))
    yield 0, f"</sheetData>{tail}".encode()


def _cells(text: Any, numbers: NDArray[np.float64], styles: _Styles) -> Any:
    """The XML that follows each cell's address, or null for an empty one."""
    is_number = np.isfinite(numbers)
    if is_number.any():
        # A number cell would lose a currency sign, leading zeros or digits past the fifteenth.
        bare = pc.match_substring_regex(text, r"^\s*[-+−]?[0-9.,][0-9.,'’\pZ]*([eE][-+]?[0-9]+)?\s*$")
        coded = pc.match_substring_regex(text, r"^\s*[-+]?(0[0-9]+|[0-9]{16,})\s*$")
        is_number &= np.asarray(pc.and_not(bare, coded))
    cells = join("><v>", _digits(numbers, is_number), "</v></c>")
    if is_number.all():
        return cells
    words = _as_text(text, pc.if_else(looks_like_formula(text), styles.literal, "0"))
    return pc.coalesce(cells, _as_dates(text, styles), pc.if_else(pc.equal(text, ""), None, words))


def _digits(numbers: NDArray[np.float64], is_number: NDArray[np.bool_]) -> Any:
    """At most sixteen, as spreadsheets write them. The seventeenth is noise, as in 0.30000000000000004."""
    digits = pa.array(numbers, mask=~is_number).cast(pa.string())
    is_long = np.asarray(pc.fill_null(pc.greater(pc.binary_length(digits), 17), False))
    shorter = pa.array([f"{number:.16g}" for number in numbers[is_long].tolist()], pa.string())
    return pc.replace_with_mask(digits, is_long, shorter)


def _as_text(text: Any, style: Any) -> Any:
    if (pc.max(pc.utf8_length(text)).as_py() or 0) > _LONGEST_CELL:
        raise UserError(f"A cell is longer than xlsx allows, {_LONGEST_CELL:,} characters. Download the CSV.")
    if pc.any(pc.match_substring_regex(text, _UNWRITABLE)).as_py():
        text = pa.array([re.sub(_UNWRITABLE, _escaped, cell) for cell in text.to_pylist()], pa.string())
    for character, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")):
        text = pc.replace_substring(text, character, entity)
    return join(' s="', style, '" t="inlineStr"><is><t xml:space="preserve">', text, "</t></is></c>")


def _escaped(found: re.Match[str]) -> str:
    return f"_x{ord(found[0][0]):04X}_{found[0][1:]}"


def _as_dates(text: Any, styles: _Styles) -> Any:
    """Null for a cell that is no ISO date. Excel miscounts before March 1900."""
    is_date = pc.and_(pc.match_substring_regex(text, _ISO_DATE), pc.greater(text, "1900-03"))
    if not pc.any(is_date).as_py():
        return pa.nulls(len(text), pa.string())
    # Not by `if_else`, which in Arrow 17 garbles a slice of strings.
    dates = text.to_pandas().where(np.asarray(pc.fill_null(is_date, False)))
    moments = pd.to_datetime(dates, format="ISO8601", errors="coerce")
    days = (moments.dt.as_unit("s") - _DAY_ZERO.as_unit("s")) / pd.Timedelta(days=1).as_unit("s")
    style = pc.if_else(pc.match_substring(text, " "), styles.moment, styles.day)
    return join(' s="', style, '"><v>', pa.array(days, from_pandas=True).cast(pa.string()), "</v></c>")
