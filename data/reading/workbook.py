"""xlsx workbooks: choosing the sheet and finding the table on it."""

import zlib
from dataclasses import replace
from itertools import chain, islice
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile

from algorithms import UserError

from ..limits import check_shape
from ..table import ReadOptions, Table
from ..wording import Notes, named, quoted
from .cells import DAMAGED
from .grid import batches, gather, make_table
from .layout import HEAD_ROWS, Row, find_layout
from .sheets import Workbook
from .spelling import is_number

_ENOUGH_NUMBERS = 6
"""More than a cover sheet tends to hold."""


def read_workbook(content: bytes, name: str, options: ReadOptions) -> Table:
    try:
        return _read(Workbook(content), name, options)
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, LookupError, ParseError, ExpatError):
        raise UserError(DAMAGED) from None


def _read(book: Workbook, name: str, options: ReadOptions) -> Table:
    sheet = _choose_sheet(book) if options.sheet is None else options.sheet
    if sheet not in book.sheets:
        raise UserError(f"The workbook has no sheet {quoted(sheet)}. It has {named(list(book.sheets))}.")
    notes = Notes()
    others = f", one of {len(book.sheets)}" if len(book.sheets) > 1 else ""
    notes.add(f"Read the sheet {quoted(sheet)}{others}.")

    n_rows, n_cells = book.measure(sheet)
    reader = book.reader()
    rows = book.rows(sheet, reader)
    above = options.skip_rows or 0
    cells_above = sum(map(_count_filled, islice(rows, above)))
    head = list(islice(rows, HEAD_ROWS))
    width = max(map(len, head), default=0)
    layout = find_layout([row + [""] * (width - len(row)) for row in head], options, notes)
    titles = head[: layout.first_data]
    check_shape(
        rows=n_rows - above - sum(map(any, titles)),
        cells=n_cells - cells_above - sum(map(_count_filled, titles)),
    )
    grid = replace(gather(batches(chain(head[layout.first_data :], rows))), exact=reader.fraction_columns)
    if reader.has_unsaved_formulas:
        notes.warn(
            "Some formulas have no saved result and were read as missing. "
            "Open the workbook in a spreadsheet and save it again."
        )
    used = ReadOptions(
        decimal=options.decimal,
        header=layout.headers is not None,
        skip_rows=above + layout.start,
        sheet=sheet,
    )
    return replace(make_table(grid, layout.headers, name, "xlsx", used, notes), sheets=tuple(book.sheets))


def _count_filled(row: Row) -> int:
    return len(row) - row.count("")


def _choose_sheet(book: Workbook) -> str:
    """The first visible sheet with a fair number of numbers near its top, or else the one with most."""
    sheets = [sheet for sheet in book.sheets if sheet not in book.hidden] or list(book.sheets)
    if len(sheets) == 1:
        return sheets[0]
    counts = {}
    for sheet in sheets[:20]:
        top = islice(book.rows(sheet, book.reader()), 100)
        counts[sheet] = sum(is_number(cell) for row in top for cell in row[:100])
        if counts[sheet] >= _ENOUGH_NUMBERS:
            break
    return max(counts, key=counts.__getitem__)
