"""CSV and its relatives: finding the separator and splitting the lines."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from algorithms import UserError

from ..limits import MAX_COLUMNS, check_shape
from ..table import DELIMITERS, Table
from .assembly import table_of_grid
from .grid import Grid, Line, Reading, Row, batches, gather, within_columns
from .layout import HEAD_ROWS, find_layout, has_content, usual_width
from .spelling import PLAIN, is_number, is_word

_NOT_A_TABLE = "This does not look like a table. It needs a row for each point, with numbers in columns."
_BLOCK = 2**20
_JUDGED_CELLS = 2 * MAX_COLUMNS
_DECLARED = re.compile(rb'"?sep=([,;\t| ])"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_SPACED_CELL = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_POINT = re.compile(rf"\( *({PLAIN}(?: *, *{PLAIN})+) *\)[\s,;]*".encode())
_REMARK = re.compile(r"(#+|%|//)[^\W\d]*")
_ONE_COLUMN = "\0"
"""No text has this separator, since NULs are removed."""


def read_delimited(text: bytes, reading: Reading) -> Table:
    if text.lstrip()[:1] == b"(" and len(text) < _BLOCK and not _POINT.sub(b"", text).strip():
        text = _POINT.sub(rb"\1\n", text)  # Points as a textbook prints them: (1, 2) (3, 4).
    if b"\n" not in text and b"\r" not in text:
        text = text.replace("\u2028".encode(), b"\n").replace("\x85".encode(), b"\n")
    _check_line_lengths(text)
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    skip, given = reading.options.skip_rows or 0, reading.options.delimiter
    head = _head(text, skip)
    aligned = reading.options.aligned
    if aligned is None:
        aligned = reading.rules.full_layout and _is_aligned_by_tabs(head)
    if aligned := aligned and given in (None, "\t"):
        text, given = re.sub(rb"(?m)^\t+|(?<=\t)\t+", b"", text), "\t"
        head = _head(text, skip)
        reading.add("Several tabs in a row were read as one.")
    delimiter = given or (declared[1].decode() if declared else _detect_delimiter(head, reading))
    reading.use(delimiter=delimiter, sheet=None, aligned=aligned)

    padded = _has_padded_quotes(text, delimiter)
    rows = [(line, within_columns(row)) for line, row in _rows(head, delimiter, padded, skip + 1)]
    if delimiter == " ":
        rows = _with_aligned_names(rows, head)
    above = list(_rows(islice(_lines(text), min(skip, HEAD_ROWS)), delimiter, padded))
    layout = find_layout(rows, reading, above, spaced=delimiter == " ")
    grid = _split(text, layout.first_line, layout.width, padded, reading)
    if layout.width > 1:
        reading.add(f"Separator: {DELIMITERS[delimiter].lower()}.")
    is_loose = delimiter == " " or layout.width == 1
    if not given and is_loose and not len(grid.lines):
        raise UserError(_NOT_A_TABLE)
    table = table_of_grid(grid, layout, reading, "text")
    if not given and _is_prose(table, grid, layout.width, is_loose):
        raise UserError(_NOT_A_TABLE)
    return table


def _is_prose(table: Table, grid: Grid, width: int, is_loose: bool) -> bool:
    uneven, numbers = np.mean(grid.lengths == width) < 0.9, table.frame.select_dtypes("number").count().sum()
    if is_loose:
        return numbers < 0.25 * grid.lengths.sum() and (
            uneven or numbers < len(grid.lines) or len(grid.lines) < 3
        )
    return not numbers and (
        uneven or all(cell[0] == " " for cell in grid.columns[-1][:20].to_pylist() if cell)
    )


def _is_aligned_by_tabs(head: list[str]) -> bool:
    """Rows of differing lengths that all hold as many values. A missing value would leave fewer."""
    rows = [line.rstrip("\r\n").split("\t") for line in head if "\t" in line.strip() and line[0] != "#"]
    is_uneven = len(set(map(len, rows))) > 1 and any("\t\t" in line.strip() for line in head)
    return is_uneven and 2 * len(rows) > len(head) and len({len(row) - row.count("") for row in rows}) == 1


def _check_line_lengths(text: bytes) -> None:
    """Splitting a line of many megabytes would take many times its size."""
    for start in range(0, len(text) - _BLOCK, _BLOCK):
        block = text[start : start + _BLOCK]
        if b"\n" not in block and b"\r" not in block:
            check_shape(columns=max(block.count(delimiter.encode()) for delimiter in DELIMITERS))
            raise UserError(f"One line is over a megabyte long. {_NOT_A_TABLE}")


def _lines(text: bytes, start: int = 0) -> Iterator[str]:
    file = io.BytesIO(text)
    file.seek(start)
    return io.TextIOWrapper(file, encoding="utf-8", newline="")


def _below(text: bytes, n_lines: int) -> int:
    """Where the text goes on after some lines. A slice would copy it."""
    return sum(len(line.encode()) for line in islice(_lines(text), n_lines))


def _head(text: bytes, skip: int) -> list[str]:
    """The first lines; blank ones and comments, of which instruments write hundreds, come free."""
    lines: list[str] = []
    size = counted = 0
    for line in islice(_lines(text, _below(text, skip)), 20 * HEAD_ROWS):
        lines.append(line)
        size += len(line)
        counted += not line.isspace() and not line.startswith("#")
        if counted >= HEAD_ROWS or (counted >= 20 and size > _BLOCK // 8) or size > 2 * _BLOCK:
            break
    return lines


def _rows(
    lines: Iterable[str], delimiter: str, padded: bool, number: int = 1, strays: list[int] | None = None
) -> Iterator[Line]:
    """A quoted cell may span lines, unless its quote never closes or those lines are rows themselves."""
    source, again, taken = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line

    for first in feed():
        row = None
        if '"' in first and delimiter != " ":
            again.appendleft(taken.pop())
            with suppress(csv.Error):
                row = next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=padded, strict=True))
            if row is None or (len(taken) > 1 and _are_rows(taken, delimiter)):
                if strays is not None and first.count('"') % 2:
                    strays.append(number)
                again.extendleft(reversed(taken[1:]))
                row, taken[1:] = None, []
        yield number, row or _split_line(first, delimiter)
        number += len(taken)
        taken.clear()


def _are_rows(lines: list[str], delimiter: str) -> bool:
    rows = [_split_line(line, delimiter) for line in lines[:50] if not line.isspace()]
    even = [row for row in rows if len(row) == len(rows[-1]) > 1]
    numbers = (sum(map(is_number, cells)) for cells in zip(*even, strict=True))
    return len(even) > max(1, 0.7 * len(rows)) and max(numbers) > 0.7 * len(even)


def _with_aligned_names(rows: list[Line], head: list[str]) -> list[Line]:
    """In aligned text, a single space may stand inside a column's name."""
    width = usual_width([row for _, row in rows])
    aligned = (re.split(r"\s{2,}|\t", line.strip()) for line in head)
    return [
        (line, names if len(row) > len(names) == width and all(map(is_word, names)) else row)
        for (line, row), names in zip(rows, aligned, strict=True)
    ]


def _has_padded_quotes(text: bytes, delimiter: str) -> bool:
    """Whether spaces stand before an opening quote. Only then is padding not kept as typed."""
    return b' "' in text and re.search(f'[{delimiter}\n] +"(?!"[^{delimiter}])'.encode(), text) is not None


def _split_line(line: str, delimiter: str) -> Row:
    """Split one line alone, taking unpaired quotes literally."""
    line = line.rstrip("\r\n")
    quoted = '"' in line and line.count('"') % 2 == 0
    if delimiter != " ":
        if quoted:
            with suppress(csv.Error):
                return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        return line.split(delimiter)
    if quoted:
        cells = [bare or inside.replace('""', '"') for inside, bare in _SPACED_CELL.findall(line)]
    else:
        cells = line.split()
    return [line.strip()] if cells and cells[0][:1] in "#%/" and _REMARK.fullmatch(cells[0]) else cells


def _detect_delimiter(head: list[str], reading: Reading) -> str:
    """The separator that leaves most digits in cells that are numbers, and then the most even rows."""
    head = [line for line in head if not line.isspace()]
    splits = {}
    for delimiter in ("\t", ";", "|", ",", " ", _ONE_COLUMN):
        padded = _has_padded_quotes("".join(head).encode(), delimiter)
        rows = [row[:_JUDGED_CELLS] for _, row in _rows(head, delimiter, padded) if has_content(row)]
        width = usual_width(rows)
        if width > 1 or delimiter == _ONE_COLUMN:
            splits[delimiter] = (rows, [row for row in rows if len(row) == width])
    # Spaces, or no separator at all, must explain any other that splits most rows evenly.
    for delimiter in sorted(splits.keys() - {" ", _ONE_COLUMN}):
        rows, even = splits[delimiter]
        split = [row for row in rows if len(row) >= len(even[0])]
        in_numbers = delimiter == "," and all(_commas_are_in_numbers(",".join(row)) for row in split)
        if 2 * len(even) >= len(rows) and not in_numbers:
            splits.pop(_ONE_COLUMN, None)
            mixed_with_tabs = delimiter == "\t" and any(map(_has_spaced_numbers, rows))
            if not (mixed_with_tabs and len(splits.get(" ", ([], []))[1]) >= len(even)):
                splits.pop(" ", None)

    def score(delimiter: str) -> tuple[int, int]:
        rows, even = splits[delimiter]
        numbers = [cell for row in rows for cell in row if is_number(cell)]
        if delimiter == _ONE_COLUMN and " " in splits:
            numbers = [cell for cell in numbers if not re.search("[0-9] +[0-9]", cell)]
        return len(re.findall("[0-9]", "".join(numbers))), len(even)

    best = max(splits, key=score)
    if best != _ONE_COLUMN:
        return best
    if "," in splits and len(splits[","][1]) >= len(splits[best][0]) - 1 > 0:
        sentence = "Each line was read as one number with a decimal comma, not as two with a separator."
        reading.doubt("delimiter", sentence, remedies={"Split at the commas": {"delimiter": ","}})
    return min(",\t;|", key=lambda delimiter: sum(delimiter in line for line in head))


def _has_spaced_numbers(row: Row) -> bool:
    return any(
        not is_number(cell) and " " in cell.strip() and all(map(is_number, cell.split())) for cell in row
    )


def _commas_are_in_numbers(line: str) -> bool:
    return is_number(line) or all(is_number(cell) for cell in line.split() if "," in cell)


def _split(text: bytes, first: int, width: int, padded: bool, reading: Reading) -> Grid:
    delimiter, start = reading.used.delimiter or ",", _below(text, first - 1)
    if delimiter != " " and not padded:
        with suppress(pa.ArrowInvalid):  # Uneven rows, which the slower way pads.
            return gather(_even_batches(text, start, first, delimiter, width), reading)
    strays: list[int] = []
    grid = gather(batches(_rows(_lines(text, start), delimiter, padded, first, strays)), reading)
    if strays:
        reading.doubt(
            "quotation mark",
            f"The quotation mark on line {strays[0]:,} has no partner there, so it was read as text.",
        )
    return grid


def _even_batches(text: bytes, start: int, line: int, delimiter: str, width: int) -> Iterator[Grid]:
    """The fast way, for rows of one length and one line each."""
    names = list(map(str, range(width)))
    reader = pyarrow.csv.open_csv(
        pa.BufferReader(memoryview(text)[start:]),
        pyarrow.csv.ReadOptions(column_names=names, block_size=2 * _BLOCK, use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    has_quotes = text.find(b'"', start) >= 0
    for batch in reader:
        if has_quotes and any(re.search(rb"[\r\n]", cells.buffers()[2] or b"") for cells in batch.columns):
            raise pa.ArrowInvalid("A cell spans lines.")
        lines = np.arange(line, line := line + len(batch), dtype=np.int32)
        yield Grid(batch.columns, lines, np.full(len(batch), width, np.int32))
