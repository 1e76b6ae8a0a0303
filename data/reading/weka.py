"""ARFF. liac-arff reads a narrower dialect than Weka does, so each line is first put into that dialect."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

import arff
import pyarrow as pa
import pyarrow.compute as pc

from algorithms import UserError

from ..limits import MAX_COLUMNS, check_shape
from ..table import Table, text_series
from .assembly import NO_ROWS, make_table
from .grid import Reading, batches, gather
from .spelling import PLAIN

_QUOTED = r"""('(?:\\.|[^'\\])*+'?|"(?:\\.|[^"\\])*+"?)"""
_COMMENT = re.compile(rf"{_QUOTED}|(?<!\S)%.*")
_SEPARATOR = re.compile(rf"{_QUOTED}|\s*+,\s*+|\s++")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?P<kind>\{{.*\}}|\w+)", re.IGNORECASE)
_WEIGHT = re.compile(rf"[,\s]\s?\{{\s*{PLAIN}\s*\}}$")
_KINDS = {"integer": "numeric", "date": "string"}
"""The format makes no difference between integer and numeric, and the library knows no dates."""
_FAULTS = {
    arff.BadNominalValue: "a value is not among those that its @attribute lists",
    arff.BadNumericalValue: "a numeric attribute holds something other than a number",
    arff.BadDataFormat: "the row does not have one value for each @attribute",
    arff.BadAttributeType: "the type must be numeric, integer, real, string, date or a list in braces",
    arff.BadAttributeName: "two attributes have the same name",
}
_OTHER_FAULT = "it needs @relation, each @attribute, @data and then the rows, with any odd value in quotes"


def looks_like_arff(text: bytes) -> bool:
    return re.match(rb"(?:\s*+%[^\r\n]*)*+\s*@relation\s", text, re.IGNORECASE) is not None


def read_arff(text: bytes, reading: Reading) -> Table:
    lines = _Lines(text, reading)
    try:
        parsed = arff.load(lines, return_type=arff.DENSE_GEN)
        rows = (list(map(lines.cell, row, lines.levels)) for row in parsed["data"])
        grid = gather(batches(enumerate(rows, 1)))
    except UserError:
        raise
    except (arff.ArffException, ValueError, IndexError, csv.Error) as error:
        fault = _FAULTS.get(type(error), _OTHER_FAULT)
        raise UserError(f"This is not valid ARFF at line {lines.number:,}: {fault}.") from None
    if not grid.columns:
        raise UserError(NO_ROWS)
    names, kinds = zip(*parsed["attributes"], strict=True)
    columns = grid.padded(len(names))
    # A nominal attribute is a category, even if its values are 1, 2 and 3.
    nominal = (at for at, kind in enumerate(kinds) if isinstance(kind, list))
    typed = {at: text_series(pc.if_else(pc.equal(columns[at], ""), None, columns[at])) for at in nominal}
    reading.add("Read as ARFF.")
    return make_table(pa.table(columns, names=list(names)), reading, "arff", typed, range(MAX_COLUMNS))


class _Lines:
    """The lines without comments and weights, with commas between values, and with the library's types."""

    def __init__(self, text: bytes, reading: Reading) -> None:
        self.text, self.reading, self.number = text, reading, 0
        self.levels: list[dict[str, str]] = []
        """For each attribute, the other spellings of the numbers that it lists: 1.0 for 1, and 1 for 1.0."""

    def __iter__(self) -> Iterator[str]:
        in_data = False
        for line in io.TextIOWrapper(io.BytesIO(self.text), encoding="utf-8"):
            self.number += 1
            line = (_COMMENT.sub(r"\1", line) if "%" in line else line).strip()
            yield self._row(line) if in_data else self._declaration(line)
            in_data = in_data or line.lower().startswith("@data")

    def _declaration(self, line: str) -> str:
        if line.lower().startswith("@relation"):
            return "@relation unused"
        if not (attribute := _ATTRIBUTE.match(line)):
            return line
        kind, others = attribute["kind"], {}
        if kind.startswith("{"):
            listed = _with_commas(kind[1:-1].strip()).split(",")
            whole = (each for each in listed if re.fullmatch(r"-?[0-9]+(\.0)?", each))
            others = {each[:-2] if "." in each else f"{each}.0": each for each in whole}
            others = {other: others[other] for other in others.keys() - listed}
            kind = f"{{{','.join([*listed, *others])}}}"
        self.levels.append(others)
        check_shape(columns=len(self.levels))
        return f"@attribute {attribute[1]} {_KINDS.get(kind.lower(), kind)}"

    def _row(self, line: str) -> str:
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            line = line[: weight.start()].rstrip()
            if (sentence := "The rows' weights were ignored.") not in self.reading.warnings:
                self.reading.warn(sentence)
        return _with_commas(line) if re.search(r"\s", line) and line[0] != "{" else line

    def cell(self, value: Any, levels: dict[str, str]) -> str:
        text = "" if value is None else levels.get(value, str(value))
        return text.removesuffix(".0") if type(value) is float or self.reading.rules < 3 else text


def _with_commas(values: str) -> str:
    return _SEPARATOR.sub(lambda found: found[1] or ",", values)
