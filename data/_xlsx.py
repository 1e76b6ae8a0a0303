"""Writing workbooks in memory, with XlsxWriter. Text is never written as a formula or a link."""

import io
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from algorithms import UserError

from ._writing import Column, looks_like_formula, spans
from .table import as_text, is_number_column

Sheet = tuple[list[str], list[Column]]
"""The headers and the columns."""
_LONGEST_CELL = 32_767
_MOST_COLUMNS = 16_384
_BLOCK_CELLS = 20_000
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?")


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
    file = io.BytesIO()
    book = Workbook(file, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False})
    total, done = sum(len(columns[0].text) * len(columns) for _, columns in sheets.values() if columns), 0
    for title, (headers, columns) in sheets.items():
        if len(headers) > _MOST_COLUMNS:
            raise UserError(f"A sheet holds at most {_MOST_COLUMNS:,} columns. Download the CSV instead.")
        sheet = book.add_worksheet(title, _StreamedSheet)
        sheet.begin(book, headers)
        for start, stop in spans(columns, _BLOCK_CELLS):
            blocks = [_cells(*column.block(start, stop)) for column in columns]
            for row, cells in enumerate(zip(*blocks, strict=True), start + 1):
                sheet.append(row, cells)
            done += (stop - start) * len(columns)
            if progress:
                progress(done / total, "Writing the workbook")
    book.close()
    return file.getvalue()


def _cells(text: Any, numbers: NDArray[np.float64]) -> list[Any]:
    """A number, or else the text and whether a spreadsheet would run it once edited."""
    # A number cell would lose a currency sign, leading zeros or digits past the fifteenth.
    bare = pc.match_substring_regex(text, r"^\s*[-+−]?[0-9.,][0-9.,'’\pZ]*([eE][-+]?[0-9]+)?\s*$")
    coded = pc.match_substring_regex(text, r"^\s*[-+]?(0[0-9]+|[0-9]{16,})\s*$")
    is_number = pc.and_(pc.and_not(bare, coded), np.isfinite(numbers)).to_pylist()
    if all(is_number):
        return numbers.tolist()
    texts = zip(text.to_pylist(), looks_like_formula(text).to_pylist(), strict=True)
    return [number if use else cell for use, number, cell in zip(is_number, numbers, texts, strict=True)]


class _StreamedSheet(Worksheet):
    """XlsxWriter's constant-memory mode, with the rows in a buffer.

    As it comes, it either spools rows to a temporary file, which an upload must never reach, or keeps an
    object for each cell, which ten million cells cannot afford. It has no public way between the two,
    so requirements.txt holds it to the minor version that is tested.
    """

    def begin(self, book: Workbook, headers: list[str]) -> None:
        self.constant_memory, self.row_data_fh_closed = True, False
        self.fh = self._rows = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
        self._literal = book.add_format({"quote_prefix": True})
        self._dates = [book.add_format({"num_format": f"yyyy-mm-dd{time}"}) for time in ("", " hh:mm:ss")]
        self.freeze_panes(1, 0)
        bold = book.add_format({"bold": True, "quote_prefix": True})
        for column, header in enumerate(headers):
            self.set_column(column, column, min(max(len(header) + 3, 19), 40))
            self._text(0, column, header, bold)

    def append(self, row: int, cells: tuple[Any, ...]) -> None:
        for column, cell in enumerate(cells):
            if not isinstance(cell, tuple):
                self.write_number(row, column, cell)
            elif moment := _moment(cell[0]):
                self.write_datetime(row, column, moment, self._dates[" " in cell[0]])
            elif cell[0]:
                self._text(row, column, cell[0], self._literal if cell[1] else None)

    def _text(self, row: int, column: int, text: str, style: Any) -> None:
        if len(text) > _LONGEST_CELL:
            raise UserError(
                f"A cell is longer than xlsx allows, {_LONGEST_CELL:,} characters. Download the CSV."
            )
        self.write_string(row, column, text, style)

    def _write_optimized_sheet_data(self) -> None:
        self._rows.seek(0)
        self.fh.write(f"<sheetData>{self._rows.read()}</sheetData>")
        self._rows.close()


def _moment(text: str) -> datetime | None:
    # Excel miscounts before March 1900.
    with suppress(ValueError):
        return datetime.fromisoformat(text) if _ISO_DATE.fullmatch(text) and text > "1900-03" else None
    return None
