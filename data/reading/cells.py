"""Handlers that turn the XML of a workbook's sheets and shared text into strings as it streams past."""

import re
from collections.abc import Callable
from string import digits
from typing import Any

from openpyxl.utils import column_index_from_string

from algorithms import UserError

from ..limits import MAX_COLUMNS, TooLargeError, check_shape
from .layout import Row

DAMAGED = "This xlsx workbook or zip file is damaged or cut short. Save it again, as xlsx or CSV."
LONG_CELL = "A cell in this workbook is larger than a spreadsheet allows. Shorten it."
_LONGEST_CELL = 2**15
_LAST_ROW = 2**20
_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f]|005[Ff])_")

Format = Callable[[str], str]


class _LocalNames(dict[str, str]):
    def __missing__(self, tag: str) -> str:
        return self.setdefault(tag, tag.rpartition(":")[2])


class TextReader:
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
                raise TooLargeError(LONG_CELL)
            self._text += _ESCAPE.sub(lambda match: chr(int(match[1], 16)), run) if "_x" in run else run
        elif name == "rPh":
            self._text = self._before_guide


class SharedTextReader(TextReader):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []

    def end(self, tag: str) -> None:
        if self._names[tag] == "si":
            self.texts.append(self._text)
            self._text = ""
        else:
            super().end(tag)


class SheetReader(TextReader):
    def __init__(self, shared_text: Callable[[], list[str]], formats: dict[str, Format]) -> None:
        super().__init__()
        self.finished: list[Row] = []
        self.fraction_columns: set[int] = set()
        self.has_unsaved_formulas = False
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
                        raise UserError(DAMAGED)
                    self._row += [""] * (self._column - len(self._row) - 1)
                self._row.append(self._text)
            elif self._has_formula and self._cell.get("t") != "str":
                self.has_unsaved_formulas = True
        elif name == "row":
            self.finished.append(self._row)
        else:
            super().end(tag)

    def _value(self, value: str) -> str:
        kind = self._cell.get("t", "n")
        if not value:
            return value
        if kind == "n":
            if "." in value:
                self.fraction_columns.add(self._column - 1)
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
