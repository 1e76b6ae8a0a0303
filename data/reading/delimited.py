"""CSV and its relatives: finding the separator and splitting the lines."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from algorithms import UserError

from ..limits import MAX_COLUMNS, check_shape
from ..table import DELIMITERS, ReadOptions, Table, is_number_column
from ..wording import Notes
from .grid import Batch, Grid, batches, gather, make_table, note_ragged, within_columns
from .layout import HEAD_ROWS, Row, find_layout, has_content, usual_width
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


def read_delimited(text: bytes, name: str, options: ReadOptions, notes: Notes) -> Table:
    if text.lstrip()[:1] == b"(" and len(text) < _BLOCK and not _POINT.sub(b"", text).strip():
        text = _POINT.sub(rb"\1\n", text)  # Points as a textbook prints them: (1, 2) (3, 4).
    if b"\n" not in text and b"\r" not in text:
        text = text.replace("\u2028".encode(), b"\n").replace("\x85".encode(), b"\n")
    _check_line_lengths(text)
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    text = _below(text, options.skip_rows or 0)
    head = _head(text)
    delimiter = options.delimiter or (declared[1].decode() if declared else _detect_delimiter(head, notes))

    rows, line_counts = _head_rows(head, delimiter)
    if delimiter == " ":
        rows = _with_aligned_names(rows, head)
    layout = find_layout([within_columns(row) for row in rows], options, notes, spaced=delimiter == " ")
    grid = _split(_below(text, line_counts[layout.first_data]), delimiter, layout.width, notes)
    if layout.width > 1:
        notes.add(f"Separator: {DELIMITERS[delimiter].lower()}.")
    note_ragged(grid, layout, notes)
    used = replace(
        options,
        delimiter=delimiter,
        header=layout.headers is not None,
        skip_rows=(options.skip_rows or 0) + line_counts[layout.start],
        sheet=None,
    )
    guessed = options.delimiter is None
    if guessed and not len(grid.lengths) and (delimiter == " " or layout.width == 1):
        raise UserError(_NOT_A_TABLE)
    table = make_table(grid, layout.headers, name, "text", used, notes)
    if guessed and _is_prose(table, grid, layout.width):
        raise UserError(_NOT_A_TABLE)
    return table


def _is_prose(table: Table, grid: Grid, width: int) -> bool:
    regular = np.mean(grid.lengths == width)
    numbers = sum(table.frame[name].count() for name in table.frame if is_number_column(table.frame[name]))
    if table.options.delimiter == " " or width == 1:
        mostly_words = numbers < 0.25 * grid.lengths.sum()
        return bool(
            mostly_words and (regular < 0.9 or numbers < len(grid.lengths) or table.frame.shape[0] < 3)
        )
    sentences = all(cell.startswith(" ") for cell in grid.columns[-1][:20].to_pylist() if cell)
    return bool(not numbers and (regular < 0.9 or sentences))


def _check_line_lengths(text: bytes) -> None:
    """Splitting a line of many megabytes would take many times its size."""
    for start in range(0, len(text) - _BLOCK, _BLOCK):
        block = text[start : start + _BLOCK]
        if b"\n" not in block and b"\r" not in block:
            check_shape(columns=max(block.count(delimiter.encode()) for delimiter in DELIMITERS))
            raise UserError(f"One line is over a megabyte long. {_NOT_A_TABLE}")


def _lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="")


def _below(text: bytes, n_lines: int) -> bytes:
    return text[sum(len(line.encode()) for line in islice(_lines(text), n_lines)) :]


def _head(text: bytes) -> list[str]:
    """The first lines; blank ones and comments, of which instruments write hundreds, come free."""
    lines: list[str] = []
    size = counted = 0
    for line in islice(_lines(text), 20 * HEAD_ROWS):
        lines.append(line)
        size += len(line)
        counted += not line.isspace() and not line.startswith("#")
        if counted >= HEAD_ROWS or (counted >= 20 and size > _BLOCK // 8) or size > 2 * _BLOCK:
            break
    return lines


def _head_rows(head: list[str], delimiter: str) -> tuple[list[Row], list[int]]:
    """The rows, and the number of lines above each and above the end: a quoted cell may span lines."""
    if delimiter != " ":
        padded = _has_padded_quotes("".join(head).encode(), delimiter)
        reader = csv.reader(head, delimiter=delimiter, skipinitialspace=padded, strict=True)
        rows, line_counts = [], [0]
        try:
            for row in reader:
                rows.append(row)
                line_counts.append(reader.line_num)
        except csv.Error:
            cut_inside_a_cell = reader.line_num == len(head) and len(rows) > 5
            if cut_inside_a_cell:
                return rows, line_counts
        else:
            return rows, line_counts
    return [_split_line(line, delimiter) for line in head], list(range(len(head) + 1))


def _with_aligned_names(rows: list[Row], head: list[str]) -> list[Row]:
    """In aligned text, a single space may stand inside a column's name."""
    width = usual_width(rows)
    aligned = (re.split(r"\s{2,}|\t", line.strip()) for line in head)
    return [
        names if len(row) > len(names) == width and all(map(is_word, names)) else row
        for row, names in zip(rows, aligned, strict=True)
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


def _detect_delimiter(head: list[str], notes: Notes) -> str:
    """The separator that leaves most digits in cells that are numbers, and then the most even rows."""
    head = [line for line in head if not line.isspace()]
    splits = {}
    for delimiter in ("\t", ";", "|", ",", " ", _ONE_COLUMN):
        rows = [row[:_JUDGED_CELLS] for row in _head_rows(head, delimiter)[0] if has_content(row)]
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
        notes.warn(
            "Each line was read as one number with a comma in it. "
            "If the commas separate columns, set the separator to a comma."
        )
    return min(",\t;|", key=lambda delimiter: sum(delimiter in line for line in head))


def _has_spaced_numbers(row: Row) -> bool:
    return any(
        not is_number(cell) and " " in cell.strip() and all(map(is_number, cell.split())) for cell in row
    )


def _commas_are_in_numbers(line: str) -> bool:
    return is_number(line) or all(is_number(cell) for cell in line.split() if "," in cell)


def _split(body: bytes, delimiter: str, width: int, notes: Notes) -> Grid:
    if delimiter == " ":
        return gather(batches(_split_line(line, " ") for line in _lines(body)))
    if b'"' not in body and width <= MAX_COLUMNS:
        with suppress(pa.ArrowInvalid):  # Uneven rows, which the slower way pads.
            return gather(_even_batches(body, delimiter, width))
    padded = _has_padded_quotes(body, delimiter)
    with suppress(csv.Error):
        rows = csv.reader(_lines(body), delimiter=delimiter, skipinitialspace=padded, strict=True)
        return gather(batches(rows))
    if any(line.count('"') % 2 for line in _lines(body)):
        notes.warn(
            "A quotation mark is never closed, so each line was read as one row. Check the text cells."
        )
    return gather(batches(_split_line(line, delimiter) for line in _lines(body)))


def _even_batches(body: bytes, delimiter: str, width: int) -> Iterable[Batch]:
    """The fast way, for rows of one length without quotes."""
    names = list(map(str, range(width)))
    reader = pyarrow.csv.open_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(column_names=names, block_size=2 * _BLOCK, use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=delimiter),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    return (Batch(batch.columns, np.full(len(batch), width, np.int32)) for batch in reader)
