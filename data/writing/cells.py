"""Writing columns as CSV a block of rows at a time, with Arrow doing the work for each cell."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..table import as_text

_BLOCK_CELLS = 500_000
_FORMULA = r"^(\s*[-=+@＝＋－＠]|[\t\r])"
_HARMLESS = r"^ *(-+|[-+]\p{Sc}?[0-9.,][0-9.,' ]*([eE][-+]?[0-9]+)? ?[%\p{Sc}]?) *$"


@dataclass(frozen=True)
class Column:
    """Cells as typed, the numbers that they stand for, or both."""

    text: Any = None
    numbers: NDArray[Any] | None = None
    rows: NDArray[np.intp] | None = None
    """The rows that `numbers` are for, ascending, where there is no text; the others are blank."""

    def block(self, start: int, stop: int, decimal: str = ".") -> tuple[Any, NDArray[np.float64]]:
        """The text of some rows, and their numbers with NaN for anything else."""
        numbers = np.full(stop - start, np.nan)
        if self.numbers is not None and self.rows is not None:
            first, last = np.searchsorted(self.rows, [start, stop])
            numbers[self.rows[first:last] - start] = self.numbers[first:last]
            numbers = numbers.round(9) + 0.0
            text = as_text(pa.array(numbers, from_pandas=True))
            return (text if decimal == "." else pc.replace_substring(text, ".", decimal)), numbers
        if self.numbers is not None:
            numbers = self.numbers[start:stop]
        return as_text(self.text[start:stop]), numbers


def spans(columns: list[Column], cells: int) -> Iterator[tuple[int, int]]:
    n_rows = len(columns[0].text) if columns else 0
    step = max(1, cells // max(1, len(columns)))
    return ((start, min(start + step, n_rows)) for start in range(0, n_rows, step))


def join(*parts: Any, separator: str = "") -> Any:
    return pc.binary_join_element_wise(*parts, separator)


def concatenated(lines: Any) -> Any:
    """All the strings of an array as one buffer."""
    return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "")[0].as_buffer()


def looks_like_formula(text: Any) -> Any:
    """Cells that a spreadsheet would try to run. Signed numbers and dashes are not among them."""
    risky = pc.match_substring_regex(text, _FORMULA)
    return pc.and_not(risky, pc.match_substring_regex(text, _HARMLESS)) if pc.any(risky).as_py() else risky


def write_csv(headers: list[str], columns: list[Column], delimiter: str, decimal: str) -> bytes:
    file = io.BytesIO()
    names = _csv_cells(pa.array(headers, pa.string()), np.full(len(headers), np.nan), delimiter)
    file.write(f"{delimiter.join(names.to_pylist())}\r\n".encode())
    for start, stop in spans(columns, _BLOCK_CELLS):
        cells = [_csv_cells(*column.block(start, stop, decimal), delimiter) for column in columns]
        file.write(concatenated(join(join(*cells, separator=delimiter), "\r\n")))
    return file.getvalue()


def _csv_cells(text: Any, numbers: NDArray[np.float64], delimiter: str) -> Any:
    words = np.isnan(numbers)
    if words.any():
        text = pc.if_else(pc.and_(looks_like_formula(text), words), join("'", text), text)
    # Another spreadsheet may split on the other separator, and so start a cell with a formula.
    needs_quotes = pc.match_substring_regex(text, f'["\r\n{delimiter}]|[,;\t] *[-=+@]')
    if not pc.any(needs_quotes).as_py():
        return text
    return pc.if_else(needs_quotes, join('"', pc.replace_substring(text, '"', '""'), '"'), text)
