"""Streaming the cells of an xlsx file as text.

openpyxl's own reader is several times slower and holds shared text without bound, so only its
knowledge of dates and number formats is used here.
"""

import io
import posixpath
import re
from collections.abc import Iterator
from datetime import datetime, time
from functools import cached_property
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from algorithms import UserError

from ..limits import (
    MAX_BYTES,
    MAX_CELLS,
    TooLargeError,
    check_bytes,
    check_shape,
    check_unpacked_text,
)
from .cells import DAMAGED, LONG_CELL, Format, SharedTextReader, SheetReader, TextReader
from .layout import Row

_MAX_SHEET_XML = 12 * MAX_BYTES
"""Markup takes about sixty bytes a cell."""
_MAX_SHARED_XML = 3 * MAX_BYTES
_MAX_SMALL_XML = 16 * 2**20
_BLOCK = 2**18
_ROW_ENDS = (b"</c></row>", b"</x:c></x:row>")
_CELL_ENDS = (b"</c>", b"</x:c>")
_EAST_ASIAN_DATES = {*range(27, 37), *range(50, 59)}


class Workbook:
    def __init__(self, content: bytes) -> None:
        self._zip = ZipFile(io.BytesIO(content))
        paths = self._zip.namelist()
        main = next((path for path in paths if posixpath.basename(path) == "workbook.xml"), None)
        if main is None:
            raise UserError(
                "This is a zip archive or a document, not an xlsx workbook. Unpack it, or save the data as "
                "xlsx or CSV."
            )
        folder = posixpath.dirname(main)
        links = {
            link.attrib["Id"]: (
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
            )
            for link in self._tree(posixpath.join(folder, "_rels/workbook.xml.rels"))
        }
        self._parts = {kind: path for kind, path in links.values() if path in paths}
        root = self._tree(main)
        self.sheets: dict[str, str] = {}
        self.hidden: set[str] = set()
        for sheet in root.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
            kind, path = links.get(link, ("", ""))
            if kind == "worksheet":
                self.sheets[sheet.attrib["name"]] = path
                if sheet.get("state", "visible") != "visible":
                    self.hidden.add(sheet.attrib["name"])
        if not self.sheets:
            raise UserError("This workbook has no sheet of cells.")
        from_1904 = any(each.get("date1904") in ("1", "true") for each in root.iterfind("{*}workbookPr"))
        self._epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH

    def measure(self, sheet: str) -> tuple[int, int]:
        """At least how many rows and cells hold values: counted far faster than they could be parsed."""
        rows = cells = tags = 0
        tail = b""
        for block in self._blocks(self.sheets[sheet], _MAX_SHEET_XML):
            tags += block.count(b"<")
            joined = tail + block  # A tag may straddle two blocks.
            rows += _count(joined, _ROW_ENDS) - _count(tail, _ROW_ENDS)
            cells += _count(joined, _CELL_ENDS) - _count(tail, _CELL_ENDS)
            tail = block[-16:]
            check_shape(rows=rows // 2, cells=cells // 2)
        if tags > 8 * MAX_CELLS:
            raise TooLargeError("This sheet has too much formatting to read. Save it as CSV.")
        return rows, cells

    def reader(self) -> SheetReader:
        return SheetReader(lambda: self._shared_text, self._formats)

    def rows(self, sheet: str, reader: SheetReader) -> Iterator[Row]:
        """Every row from the first, empty ones too, with each cell as text."""
        for _ in self._parse(self.sheets[sheet], _MAX_SHEET_XML, reader):
            yield from reader.finished
            reader.finished.clear()

    @cached_property
    def _shared_text(self) -> list[str]:
        reader = SharedTextReader()
        for _ in self._parse(self._parts["sharedStrings"], _MAX_SHARED_XML, reader):
            check_shape(cells=len(reader.texts))
        return reader.texts

    @cached_property
    def _formats(self) -> dict[str, Format]:
        """For each style that shows a number as a date or a padded code, how to write it."""
        if "styles" not in self._parts:
            return {}
        root = self._tree(self._parts["styles"])
        codes = {str(key): code for key, code in BUILTIN_FORMATS.items()}
        codes |= dict.fromkeys(map(str, _EAST_ASIAN_DATES), "yyyy-mm-dd")
        for each in root.iterfind("{*}numFmts/{*}numFmt"):
            codes[each.get("numFmtId", "")] = each.get("formatCode", "")[:255]
        formats = {key: _format(code, self._epoch) for key, code in codes.items()}
        styles = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
        return {str(at): found for at, style in styles if (found := formats.get(style.get("numFmtId", "0")))}

    def _blocks(self, path: str, limit: int) -> Iterator[bytes]:
        # zipfile never gives more than the declared size, so checking that is enough.
        check_bytes(self._zip.getinfo(path).file_size, "Once unpacked, a part of this workbook", limit)
        with self._zip.open(path) as part:
            while block := part.read(_BLOCK):
                if b"<!DOCTYPE" in block:  # Only there could entities multiply the text.
                    raise UserError(DAMAGED)
                if len(block) == _BLOCK and b"<" not in block:
                    raise TooLargeError(LONG_CELL)
                yield block

    def _tree(self, path: str) -> ElementTree.Element:
        return ElementTree.fromstring(b"".join(self._blocks(path, _MAX_SMALL_XML)))

    def _parse(self, path: str, limit: int, reader: TextReader) -> Iterator[None]:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
        parser.CharacterDataHandler = reader.pieces.append
        for block in self._blocks(path, limit):
            try:
                parser.Parse(block)
            except TooLargeError:
                raise
            except ValueError:  # A row number, cell address or text index that is not one.
                raise UserError(DAMAGED) from None
            check_unpacked_text(reader.size + sum(map(len, reader.pieces)))
            yield
        parser.Parse(b"", True)


def _count(xml: bytes, spellings: tuple[bytes, ...]) -> int:
    return next(filter(None, map(xml.count, spellings)), 0)


def _format(code: str, epoch: datetime) -> Format | None:
    if re.fullmatch("00+", code):
        return lambda value: value.zfill(len(code))
    if not is_date_format(code):
        return None
    duration = is_timedelta_format(code)

    def as_date(value: str) -> str:
        try:
            moment = from_excel(float(value), epoch, duration)
        except (ValueError, OverflowError):
            return value
        return str(moment.date() if isinstance(moment, datetime) and moment.time() == time() else moment)

    return as_date
