"""Streaming the cells of an xlsx file as text.

openpyxl's own reader is several times slower and holds shared text without bound, so only its
knowledge of dates and number formats is used here.
"""

import io
import posixpath
import re
from collections.abc import Callable, Iterator
from datetime import datetime, time
from functools import cached_property
from string import digits
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from ..limits import (
    MAX_BYTES,
    MAX_CELLS,
    MAX_COLUMNS,
    TooLargeError,
    check_bytes,
    check_shape,
    check_unpacked_text,
)
from .layout import Row

DAMAGED = "This xlsx workbook or zip file is damaged or cut short. Save it again, as xlsx or CSV."
_MAX_SHEET_XML = 12 * MAX_BYTES
"""Markup takes about sixty bytes a cell."""
_MAX_SHARED_XML = 3 * MAX_BYTES
_MAX_SMALL_XML = 16 * 2**20
_LONG_CELL = "A cell in this workbook is larger than a spreadsheet allows. Shorten it."
_LONGEST_CELL = 2**15
_LAST_ROW = 2**20
_BLOCK = 2**18
_EAST_ASIAN_DATES = {*range(27, 37), *range(50, 59)}
_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f]|005[Ff])_")

Format = Callable[[str], str]


class Workbook:
    def __init__(self, content: bytes) -> None:
        self._zip = ZipFile(io.BytesIO(content))
        paths = self._zip.namelist()
        main = next((path for path in paths if posixpath.basename(path) == "workbook.xml"), None)
        if main is None:
            raise ValueError(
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
            raise ValueError("This workbook has no sheet of cells.")
        from_1904 = any(each.get("date1904") in ("1", "true") for each in root.iterfind("{*}workbookPr"))
        self._epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        self.n_unsaved_formulas = 0

    def measure(self, sheet: str) -> tuple[int, int]:
        """At least how many rows and cells hold values: counted far faster than they could be parsed."""
        rows = cells = tags = 0
        for block in self._blocks(self.sheets[sheet], _MAX_SHEET_XML):
            rows += block.count(b"</c></row>")
            cells += block.count(b"</c>")
            tags += block.count(b"<")
            check_shape(rows=rows // 2, cells=cells // 2)
        if tags > 8 * MAX_CELLS:
            raise TooLargeError("This sheet has too much formatting to read. Save it as CSV.")
        return rows, cells

    def rows(self, sheet: str) -> Iterator[Row]:
        """Every row from the first, empty ones too, with each cell as text."""
        reader = _SheetReader(lambda: self._shared_text, self._formats)
        for _ in self._parse(self.sheets[sheet], _MAX_SHEET_XML, reader):
            yield from reader.finished
            reader.finished.clear()
            self.n_unsaved_formulas = reader.n_unsaved_formulas

    @cached_property
    def _shared_text(self) -> list[str]:
        reader = _SharedTextReader()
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
                    raise ValueError(DAMAGED)
                if len(block) == _BLOCK and b"<" not in block:
                    raise TooLargeError(_LONG_CELL)
                yield block

    def _tree(self, path: str) -> ElementTree.Element:
        return ElementTree.fromstring(b"".join(self._blocks(path, _MAX_SMALL_XML)))

    def _parse(self, path: str, limit: int, reader: "_TextReader") -> Iterator[None]:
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
                raise ValueError(DAMAGED) from None
            check_unpacked_text(reader.size + sum(map(len, reader.pieces)))
            yield
        parser.Parse(b"", True)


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


class _LocalNames(dict[str, str]):
    def __missing__(self, tag: str) -> str:
        return self.setdefault(tag, tag.rpartition(":")[2])


class _TextReader:
    """Handlers for expat that collect the runs of one text, without its pronunciation guide."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.size = 0
        self._text = ""
        self._before_guide = ""
        self._names = _LocalNames()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.pieces.clear()
        if self._names[tag] == "rPh":
            self._before_guide = self._text

    def end(self, tag: str) -> None:
        name = self._names[tag]
        if name == "t":
            run = "".join(self.pieces)
            self.size += len(run)
            if len(self._text) > _LONGEST_CELL:
                raise TooLargeError(_LONG_CELL)
            self._text += _ESCAPE.sub(lambda match: chr(int(match[1], 16)), run) if "_x" in run else run
        elif name == "rPh":
            self._text = self._before_guide


class _SharedTextReader(_TextReader):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []

    def end(self, tag: str) -> None:
        if self._names[tag] == "si":
            self.texts.append(self._text)
            self._text = ""
        else:
            super().end(tag)


class _SheetReader(_TextReader):
    def __init__(self, shared_text: Callable[[], list[str]], formats: dict[str, Format]) -> None:
        super().__init__()
        self.finished: list[Row] = []
        self.n_unsaved_formulas = 0
        self._shared_text, self._formats = shared_text, formats
        self._row: Row = []
        self._cell: dict[str, Any] = {}
        self._n_rows = self._column = 0
        self._has_formula = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = self._names[tag]
        if name == "c":
            self._cell, self._text, self._has_formula = attributes, "", False
            address = attributes.get("r")
            self._column = column_index_from_string(address.rstrip(digits)) if address else self._column + 1
        elif name == "v":
            self.pieces.clear()
        elif name == "row":
            number = int(attributes.get("r", self._n_rows + 1))
            if number > _LAST_ROW:
                check_shape(rows=number)
            if number > self._n_rows + 1:
                self.finished += [[]] * (number - self._n_rows - 1)
            self._row, self._column, self._n_rows = [], 0, max(number, self._n_rows + 1)
        else:
            self._has_formula |= name == "f"
            super().start(tag, attributes)

    def end(self, tag: str) -> None:
        name = self._names[tag]
        if name == "v":
            self._text = self._value("".join(self.pieces))
        elif name == "c":
            if self._text:
                if self._column > MAX_COLUMNS:
                    check_shape(columns=self._column)
                if self._column != len(self._row) + 1:
                    if self._column <= len(self._row):
                        raise ValueError(DAMAGED)
                    self._row += [""] * (self._column - len(self._row) - 1)
                self._row.append(self._text)
            elif self._has_formula and self._cell.get("t") != "str":
                self.n_unsaved_formulas += 1
        elif name == "row":
            self.finished.append(self._row)
        else:
            super().end(tag)

    def _value(self, value: str) -> str:
        kind = self._cell.get("t", "n")
        if not value:
            return value
        if kind == "n":
            if len(value) > 15 and not value.isdigit():
                value = repr(float(value))  # Excel stores 39.1 as 39.100000000000001.
            show = self._formats.get(self._cell.get("s", "0"))
            value = show(value) if show else value
            if len(value) < 25:
                return value
        elif kind == "s":
            value = self._shared_text()[int(value)]
        elif kind == "b":
            return "TRUE" if value == "1" else "FALSE"
        self.size += len(value)
        return value
