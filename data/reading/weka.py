"""ARFF, dense or sparse, in the dialect that Weka reads."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from algorithms import UserError

from ..limits import MAX_COLUMNS, check_shape
from ..table import Table, text_series
from .assembly import NO_ROWS, make_table
from .grid import Reading, Row, batches, gather
from .spelling import PLAIN

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_COMMENT = re.compile(rf"({_QUOTED})|(?<!\S)%.*")
_VALUE = re.compile(rf"""({_QUOTED}|[^\s,'"{{}}]*+)(\s*+,\s*+|\s++|$)""")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*\}}|\w+)", re.IGNORECASE)
_WEIGHT = re.compile(rf"[,\s]\s?\{{\s*{PLAIN}\s*\}}$")
_NEEDS_CARE = re.compile(r"""[\s'"{}]""")
_ESCAPE = re.compile(r"\\([0-7]{1,3}|u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"t": "\t", "n": "\n", "r": "\r", "b": "\b", "f": "\f"} | {mark: mark for mark in "\\\"'%"}
_LONGEST_VALUE = 2**17
_MALFORMED = "it needs @relation, each @attribute, @data and then the rows, with any odd value in quotes"


class _FaultError(Exception):
    """What is wrong with the line that is being read."""


@dataclass(frozen=True)
class _Attribute:
    is_numeric: bool = False
    levels: dict[str, str] | None = None
    """For a nominal attribute, the listed value that each spelling stands for: 1.0 may be written for 1."""

    def cell(self, value: str | None) -> str:
        if value is None:
            return ""
        if self.is_numeric:
            try:
                return str(float(value)).removesuffix(".0")
            except ValueError:
                raise _FaultError("a numeric attribute holds something other than a number") from None
        if self.levels is not None and value not in self.levels:
            raise _FaultError("a value is not among those that its @attribute lists")
        return value if self.levels is None else self.levels[value]


def looks_like_arff(text: bytes) -> bool:
    return re.match(rb"(?:\s*+%[^\r\n]*)*+\s*@relation\s", text, re.IGNORECASE) is not None


def read_arff(text: bytes, reading: Reading) -> Table:
    number = 0

    def content() -> Iterator[str]:
        nonlocal number
        for line in io.TextIOWrapper(io.BytesIO(text), encoding="utf-8"):
            number += 1
            if line := (_COMMENT.sub(r"\1", line) if "%" in line else line).strip():
                yield line

    lines = content()
    try:
        attributes = _attributes(lines)
        grid = gather(batches(enumerate(_rows(lines, list(attributes.values()), reading), 1)))
    except _FaultError as fault:
        raise UserError(f"This is not valid ARFF at line {number:,}: {fault}.") from None
    if not grid.columns:
        raise UserError(NO_ROWS)
    columns = grid.padded(len(attributes))
    if not reading.rules.whole_arff_text:
        columns = [pc.replace_substring_regex(cells, r"\.0$", "") for cells in columns]
    # A nominal attribute is a category, even if its values are 1, 2 and 3.
    nominal = (at for at, attribute in enumerate(attributes.values()) if attribute.levels)
    typed = {at: text_series(pc.if_else(pc.equal(columns[at], ""), None, columns[at])) for at in nominal}
    reading.add("Read as ARFF.")
    return make_table(pa.table(columns, names=list(attributes)), reading, "arff", typed, range(MAX_COLUMNS))


def _attributes(lines: Iterator[str]) -> dict[str, _Attribute]:
    """Read from @relation to @data."""
    attributes: dict[str, _Attribute] = {}
    next(lines)
    for line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes
        if not (declared := _ATTRIBUTE.match(line)):
            if line.lower().startswith(("@attribute", "@relation", "@data")):
                break
            continue
        name = declared[1][1:-1] if re.fullmatch(_QUOTED, declared[1]) else declared[1]
        if name in attributes:
            raise _FaultError("two attributes have the same name")
        attributes[name] = _attribute(declared[2])
        check_shape(columns=len(attributes))
    raise _FaultError(_MALFORMED)


def _attribute(kind: str) -> _Attribute:
    if kind.lower() in ("numeric", "integer", "real", "string", "date"):
        return _Attribute(is_numeric=kind.lower() not in ("string", "date"))
    listed = [each for each in _values(kind[1:-1].strip()) if each is not None] if kind[0] == "{" else []
    if not listed:
        raise _FaultError("the type must be numeric, integer, real, string, date or a list in braces")
    levels = {each: each for each in listed}
    for each in listed:
        if re.fullmatch(r"-?[0-9]+(\.0)?", each):
            levels.setdefault(each[:-2] if "." in each else f"{each}.0", each)
    return _Attribute(levels=levels)


def _rows(lines: Iterator[str], attributes: list[_Attribute], reading: Reading) -> Iterator[Row]:
    unstated = [next(iter(each.levels)) if each.levels else "0" for each in attributes]
    has_weights = False
    for line in lines:
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            line, has_weights = line[: weight.start()].rstrip(), True
        if line.startswith("{") and line.endswith("}"):
            row, pairs = list(unstated), _values(line[1:-1].strip()) if line[1:-1].strip() else []
            places = [int(at) if at and at.isdecimal() and len(at) < 9 else len(row) for at in pairs[::2]]
            if len(pairs) % 2 or max(places, default=0) >= len(row):
                raise _FaultError("a sparse row needs the number of an @attribute before each value")
            for at, value in zip(places, pairs[1::2], strict=True):
                row[at] = attributes[at].cell(value)
            yield row
        elif len(values := _values(line)) == len(attributes):
            yield list(map(_Attribute.cell, attributes, values))
        else:
            raise _FaultError("the row does not have one value for each @attribute")
    if has_weights:
        reading.warn("weights", "The rows' weights were ignored.")


def _values(line: str) -> list[str | None]:
    """Split at commas or whitespace. None is a missing value."""
    if len(line) < _LONGEST_VALUE and not _NEEDS_CARE.search(line):
        return [None if value in ("", "?") else value for value in line.split(",")]
    values: list[str | None] = []
    position = 0
    while found := _VALUE.match(line, position):
        value, position = found[1], found.end()
        if len(value) > _LONGEST_VALUE:
            raise _FaultError("a value is too long")
        if value.startswith(("'", '"')):
            values.append(_ESCAPE.sub(_unescaped, value[1:-1]))
        else:
            values.append(None if value in ("", "?") else value)
        if not found[2]:
            return values
    raise _FaultError(_MALFORMED)


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    if len(code) == 5 and not 0xD800 <= int(code[1:], 16) <= 0xDFFF:
        return chr(int(code[1:], 16))
    if code not in _ESCAPED:
        raise _FaultError(f"\\{code} is no escape that ARFF knows")
    return _ESCAPED[code]
