"""What a sheet shows that python-calamine does not report: hidden and merged cells, and padded codes."""

import io
import lzma
import re
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

import numpy as np
import xlrd
from xlsxwriter.utility import xl_cell_to_rowcol

from algorithms import UserError

from ..limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_bytes, check_shape
from .grid import Line, Reading
from .spelling import is_number

DAMAGED = "This workbook is damaged or cut short, or is another kind of document. Save it as xlsx or CSV."
UNPACKING_ERRORS = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col)( [^<>]*)hidden="(?:1|true)"([^<>]*)')
_XLSB_ROW, _XLSB_COLUMNS, _XLSB_SHEET = 0, 60, 156
"""BrtRowHdr, BrtColInfo and BrtBundleSh in Microsoft's specification."""
_UNSAVED = re.compile(rb"</(?:\w+:)?f>(?:<v ?/>|<v></v>)?</")


@dataclass
class Formatting:
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[Any] = field(default_factory=list)
    """The first and last (row, column) of each range, from 0."""
    padded: dict[int, int] = field(default_factory=dict)
    """The digits of each column that shows 7 as 007."""
    has_unsaved_formulas: bool = False
    n_rows: int = 0
    n_cells: int = 0
    """At least how many rows and cells hold values."""

    def applied(self, rows: Iterable[Line], reading: Reading) -> Iterator[Line]:
        """The rows as they show. A merged number fills its range, and merged text its first column."""
        waiting = sorted(self.merged if reading.rules.full_layout else [], reverse=True)
        spread: dict[int, tuple[int, str]] = {}
        for line, row in rows:
            while waiting and waiting[-1][0][0] < line:
                (top, left), (bottom, right) = waiting.pop()
                if top == line - 1 and left < len(row):
                    last = min(right, MAX_COLUMNS) if is_number(row[left]) else left
                    spread |= dict.fromkeys(range(left, last + 1), (bottom + 1, row[left]))
            for at, (until, cell) in spread.items():
                if line <= until:
                    row += [""] * (at + 1 - len(row))
                    row[at] = cell
            for at, digits in self.padded.items():
                if at < len(row) and row[at].isdigit():
                    row[at] = row[at].zfill(digits)
            yield line, row


def read_formatting(content: bytes, kind: str, sheet: str) -> Formatting:
    found = Formatting()
    if kind == "xls":
        with suppress(Exception):  # xlrd raises anything at a file that calamine may still read.
            options = {"formatting_info": True, "on_demand": True, "ragged_rows": True}
            book = xlrd.open_workbook(None, io.StringIO(), file_contents=content, **options)
            cells = book.sheet_by_name(sheet)
            found.hidden_rows = {at + 1 for at, row in cells.rowinfo_map.items() if row.hidden}
            found.hidden_columns = {at for at, column in cells.colinfo_map.items() if column.hidden}
    else:
        try:
            {"xlsx": _scan_xlsx, "xlsb": _scan_xlsb, "ods": _scan_ods}[kind](
                ZipFile(io.BytesIO(content)), sheet, found
            )
        except UserError:
            raise
        except (*UNPACKING_ERRORS, LookupError, SyntaxError, ValueError, struct.error):
            raise UserError(DAMAGED) from None
    return found


def _parts(book: ZipFile, ending: str) -> list[str]:
    return [path for path in book.namelist() if f"/{path}".lower().endswith(f"/{ending}".lower())]


def _tags(book: ZipFile, ending: str, query: str) -> list[Any]:
    paths = _parts(book, ending)
    check_bytes(sum(book.getinfo(path).file_size for path in paths), "This workbook's formatting")
    return [tag for path in paths for tag in ElementTree.fromstring(book.read(path)).findall(query)]


def _sheet_part(book: ZipFile, links: str, link: str) -> str:
    target = {tag.get("Id"): tag.get("Target", "") for tag in _tags(book, links, "*")}[link]
    return _parts(book, target.lstrip("/."))[0]


def _scan_xlsb(book: ZipFile, sheet: str, found: Formatting) -> None:
    links = {}
    for _, body in _records(book, _parts(book, "workbook.bin")[0], {_XLSB_SHEET}):
        end = 12 + 2 * struct.unpack_from("<I", body, 8)[0]
        links[body[end + 4 :].decode("utf-16-le")] = body[12:end].decode("utf-16-le")
    part = _sheet_part(book, "workbook.bin.rels", links[sheet])
    for kind, body in _records(book, part, {_XLSB_ROW, _XLSB_COLUMNS}):
        first, last = struct.unpack_from("<II", body)
        if kind == _XLSB_ROW and body[11] & 0x10:
            found.hidden_rows.add(first + 1)
        elif kind == _XLSB_COLUMNS and body[16] & 1:
            found.hidden_columns.update(range(first, min(last + 1, MAX_COLUMNS)))


def _records(book: ZipFile, part: str, wanted: set[int]) -> Iterator[tuple[int, bytes]]:
    """Each record of an xlsb is its kind and its size, in bytes of seven bits, and then its body."""
    content, at = book.read(part), 0
    for _ in range(MAX_CELLS + 3 * MAX_ROWS):
        if at >= len(content):
            return
        kind, at = _seven_bit_number(content, at)
        size, at = _seven_bit_number(content, at)
        if kind in wanted:
            yield kind, content[at : at + size]
        at += size


def _seven_bit_number(content: bytes, at: int) -> tuple[int, int]:
    number = 0
    for shift in (0, 7, 14, 21):
        byte = content[at]
        number, at = number | (byte & 127) << shift, at + 1
        if byte < 128:
            break
    return number, at


def _scan_xlsx(book: ZipFile, sheet: str, found: Formatting) -> None:
    tags = partial(_tags, book)
    entry = {tag.get("name"): tag for tag in tags("workbook.xml", "{*}sheets/*")}[sheet]
    link = [value for key, value in entry.items() if key.endswith("}id")][-1]
    codes = {tag.get("numFmtId"): tag.get("formatCode", "") for tag in tags("styles.xml", "{*}numFmts/*")}
    styles = (codes.get(tag.get("numFmtId"), "") for tag in tags("styles.xml", "{*}cellXfs/*"))
    digits = {b"%d" % at: len(code) for at, code in enumerate(styles) if re.fullmatch("0{2,99}", code)}
    counts, n_rows = np.zeros(3, int), 0
    with book.open(_sheet_part(book, "workbook.xml.rels", link)) as file:
        # Blocks overlap, so that no tag is missed for straddling two.
        block = b""
        while more := file.read(2**22):
            block = (tail := block[-500:]) + more
            counts += [block.count(end) - tail.count(end) for end in (b"</row>", b"</c></row>", b"</c>")]
            n_rows, found.n_rows, found.n_cells = counts.tolist()
            check_shape(rows=found.n_rows - 1000, cells=found.n_cells - 10_000)  # Titles do not count.
            may_hide = b'hidden="1' in block or b'hidden="t' in block
            for tag, *around in _HIDDEN.findall(block) if may_hide else ():
                places = [int(n) for n in re.findall(rb' (?:r|min|max)="(\d+)"', b"".join(around))]
                if tag == b"row":
                    found.hidden_rows.update(places)
                elif places:
                    found.hidden_columns.update(range(min(places) - 1, min(max(places), MAX_COLUMNS)))
            cells = rb' r="([A-Z]+)\d+" s="(%b)"' % b"|".join(digits)
            for letters, style in set(re.findall(cells, block)) if digits else ():
                found.padded[xl_cell_to_rowcol(f"{letters.decode()}1")[1]] = digits[style]
            if b"f>" in block and (unsaved := _UNSAVED.search(block)):
                found.has_unsaved_formulas |= b't="str"' not in block[: unsaved.start()].rpartition(b"<c ")[2]
    check_shape(columns=found.n_cells // n_rows if n_rows else 0)


def _scan_ods(book: ZipFile, sheet: str, found: Formatting) -> None:
    with book.open("content.xml") as file:
        blocks = iter(lambda: file.read(2**22), b"")
        if not any(re.search(b"visibility=|spanned=", block) for block in blocks):
            return
    is_chosen, row, column = False, 0, 0
    for event, element in ElementTree.iterparse(book.open("content.xml"), ("start", "end")):
        tag, given = element.tag.rpartition("}")[2], {key.rpartition("}")[2]: v for key, v in element.items()}
        rows, columns = (int(given.get(f"number-{what}-repeated", 1)) for what in ("rows", "columns"))
        hidden = given.get("visibility", "visible") != "visible"
        if event == "end":
            row += rows * (tag == "table-row")
            element.clear()
        elif tag == "table":
            is_chosen, row, column = given.get("name") == sheet, 0, 0
        elif is_chosen and tag == "table-row":
            column = 0
            if hidden:
                found.hidden_rows.update(range(row + 1, min(row + 1 + rows, 2 * MAX_ROWS)))
        elif is_chosen and tag in ("table-column", "table-cell", "covered-table-cell"):
            if hidden:
                found.hidden_columns.update(range(column, min(column + columns, MAX_COLUMNS)))
            down, across = (int(given.get(f"number-{what}-spanned", 1)) - 1 for what in ("rows", "columns"))
            if down or across:
                found.merged.append([[row, column], [row + down, column + across]])
            column += columns
