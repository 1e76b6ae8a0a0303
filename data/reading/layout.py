"""Where a table starts among titles and comments, and whether it names its columns."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from algorithms import UserError

from ..table import ReadOptions
from ..wording import Notes, counted, quoted
from .spelling import CURRENCY, UNIT, is_comment, is_number, is_word

Row = list[str]
HEAD_ROWS = 300
"""How many rows from the top are looked at."""

_HEADER_MARK = re.compile(r"^\s*(?:#+|//|%(?= \w+ \w))\s*(?!of\b)(?=[^\W\d])")
_UNIT = re.compile(rf"[(\[].*[)\]]|{UNIT}|{CURRENCY}|[%VAWCFK]")


@dataclass(frozen=True)
class Layout:
    start: int
    """Position among the given rows of the header, or else of the first data row."""
    headers: Row | None
    width: int

    @property
    def first_data(self) -> int:
        return self.start + (self.headers is not None)


def usual_width(rows: list[Row]) -> int:
    """The length of the rows that hold most of the numbers, and failing that of most rows."""
    weights: Counter[int] = Counter()
    for row in rows:
        weights[len(row)] += 1 + 10 * sum(map(is_number, row[:50]))
    return max(weights, key=weights.__getitem__, default=0)


def has_content(row: Row) -> bool:
    return any(map(str.strip, row)) and not is_comment(row)


def find_layout(rows: list[Row], options: ReadOptions, notes: Notes, spaced: bool = False) -> Layout:
    """Lay out the first rows of a file, below any that `options.skip_rows` has already removed.

    `spaced` says that whitespace split the rows, so that a title also falls into many cells.
    """
    content = [position for position, row in enumerate(rows) if has_content(row)]
    if not content:
        below = " below the skipped rows" if options.skip_rows else ""
        raise UserError(f"No table was found{below}. It needs at least one row of numbers.")
    body = _Body([rows[position] for position in content], spaced)
    start = _find_start(rows, content, body) if options.skip_rows is None else content[0]
    below_start = [rows[position] for position in content if position > start]
    numbered = _are_numbered_names(rows[start], below_start)
    header = numbered or body.is_header(rows[start])

    # NumPy and many instruments write the column names as a comment.
    remarks = [position for position in range(start) if is_comment(rows[position])]
    if not header and options.header is not False and remarks:
        position = remarks[-1 if options.skip_rows is None else 0]
        names = _header_cells(rows[position], spaced)
        if len(names) == body.width and _HEADER_MARK.match(rows[position][0]) and body.is_header(names):
            start, header = position, True

    if options.header is not None:
        header = options.header
    elif numbered:
        notes.warn(
            "The first row holds numbers that look like column names. If it is data, turn the header off."
        )
    elif rows[start] == ["0", "1"] and _are_fractions(below_start):
        notes.warn("The first row, 0 and 1, was read as data. If it names the columns, turn the header on.")
    _note_skipped(rows[:start], options.skip_rows or 0, body, notes)
    notes.add("The first row names the columns." if header else "There is no header: the first row is data.")
    if not header:
        return Layout(start, None, body.width)
    return Layout(start, _aligned(_header_cells(rows[start], spaced), below_start, body), body.width)


class _Body:
    """What the data rows look like, to tell other rows from them."""

    def __init__(self, rows: list[Row], spaced: bool) -> None:
        self.spaced = spaced
        self.width = usual_width(rows)
        usual = [row for row in rows if len(row) == self.width]
        lower = usual[len(usual) // 2 :][-40:]
        columns = list(zip(*lower, strict=True))
        self.filled = sum(any(map(str.strip, cells)) for cells in columns)
        self.number_columns = [
            position
            for position, cells in enumerate(columns)
            if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))
        ]

    def tally(self, row: Row) -> tuple[int, int]:
        """How many numbers and how many words a row has in the number columns."""
        cells = [row[position] for position in self.number_columns if position < len(row)]
        return sum(map(is_number, cells)), sum(map(is_word, cells))

    def spans(self, row: Row) -> bool:
        """Whether a row reaches across the table, as a title does not."""
        if self.spaced:
            return len(row) == self.width or (len(row) == self.width - 1 and len(row) > 1)
        filled = sum(bool(cell.strip()) for cell in row)
        unnamed_index = len(row) == self.width == 2 and not row[0].strip()
        return unnamed_index or filled >= max(min(2, self.filled), self.filled / 2)

    def is_data(self, row: Row) -> bool:
        numbers, words = self.tally(row)
        return numbers > words and (self.spans(row) or not any(map(is_word, row)))

    def is_header(self, row: Row) -> bool:
        numbers, words = self.tally(row)
        if numbers or words:
            return words > numbers
        # Nothing stands above the numbers: only a row of missing values is data.
        return not self.number_columns or (len(row) < self.width and any(map(is_word, row)))


def _find_start(rows: list[Row], content: list[int], body: _Body) -> int:
    if not body.number_columns:
        return next((position for position in content if body.spans(rows[position])), content[0])
    first_data = next((position for position in content if body.is_data(rows[position])), content[-1])
    # Export details such as "Rows, 344" can pass for data; a gap and then a header give them away.
    for rank, position in enumerate(content[: min(30, len(content) // 2)]):
        row = rows[position]
        after_gap = position > first_data and content[rank - 1] < position - 1
        is_new_header = after_gap and body.spans(row) and body.is_header(row) and row not in rows[:position]
        if is_new_header and all(is_word(other[0]) for other in rows[:position] if body.is_data(other)):
            return position

    above = [position for position in content if position < first_data]
    spanning = [position for position in above if body.spans(rows[position])]
    if headers := [position for position in spanning if body.is_header(rows[position])]:
        # Above a lone number column, the second of two such rows is likelier a stray word than the header.
        lone = len(body.number_columns) == 1 and headers == [content[0], content[0] + 1]
        return max(
            headers if lone else headers[::-1], key=lambda position: _header_rank(rows[position], body)
        )
    start = first_data
    for position in reversed(above):
        row = rows[position]
        if len(row) != body.width:
            break
        if body.is_header(row):  # It names few of the columns; set apart from the data, it is a title.
            return position if position == start - 1 else start
        if any(map(is_word, row)) and not body.spans(row):
            break
        start = position
    return start


def _header_rank(row: Row, body: _Body) -> tuple[bool, bool, int]:
    """Column names fit the table, are not units, and differ more than a row of group names does."""
    words = [cell.strip() for cell in row if is_word(cell)]
    fits = len(row) >= body.width and not any(map(str.strip, row[body.width :]))
    return fits, not all(map(_UNIT.fullmatch, words)), len(set(words))


def _are_numbered_names(row: Row, below: list[Row]) -> bool:
    """Years, wavelengths or the 0, 1, 2 that pandas writes, above numbers that are unlike them."""
    named_first = not is_number(row[0])
    positions = [position for position, cell in enumerate(row) if is_number(cell)]
    cells = [row[position].strip() for position in positions]
    if len(cells) < 2 or not below or not all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells):
        return False
    numbers = list(map(int, cells))
    steps = {after - before for before, after in pairwise(numbers)}
    under = [below[0][position].strip() for position in positions if position < len(below[0])]
    if min(steps) > 0 and numbers[0] >= 1900 and numbers[-1] <= 2100 and (named_first or len(numbers) > 2):
        return not any(re.fullmatch("(19|20)[0-9]{2}", cell) for cell in under)
    counts_up = steps == {1} and numbers[0] <= 1
    if counts_up and not row[0].strip():
        return all(other[0].strip() for other in below)
    evenly_spaced = len(steps) == 1 and min(steps) > 0 and len(numbers) > (2 if counts_up else 3)
    return evenly_spaced and _are_fractions(below)


def _are_fractions(rows: list[Row]) -> bool:
    numbers = [cell.strip().lstrip("-") for row in rows[:20] for cell in row[:50] if is_number(cell)]
    return len(rows) > 4 and sum(map(str.isdigit, numbers)) < len(numbers) / 4


def _header_cells(row: Row, spaced: bool) -> Row:
    first = _HEADER_MARK.sub("", row[0])
    return first.split() if spaced and len(row) == 1 and first != row[0] else [first, *row[1:]]


def _aligned(headers: Row, below: list[Row], body: _Body) -> Row:
    """R and pandas leave out the header of the row names, which shifts the others left."""
    usual = [row for row in below if len(row) == body.width]
    if len(headers) != body.width - 1 or not any(row[-1].strip() for row in usual):
        return headers
    firsts = [row[0].strip() for row in usual]
    counts_up = any(firsts == [str(n) for n in range(one, len(firsts) + one)] for one in (0, 1))
    row_names = len(set(firsts)) == len(firsts) and not any(map(is_number, firsts))
    return ["", *headers] if counts_up or row_names else headers


def _note_skipped(rows: list[Row], already: int, body: _Body, notes: Notes) -> None:
    if not rows and not already:
        return
    first = next((cell for row in rows for cell in row if cell.strip()), None)
    skipped = f"Skipped {counted(already + len(rows), 'row')} above the table"
    sentence = f"{skipped}, starting with {quoted(first)}." if first and not already else f"{skipped}."
    if any(has_content(row) and len(row) == body.width and body.is_data(row) for row in rows):
        notes.warn(f"{sentence} If some of them are data, set the number of rows to skip.")
    else:
        notes.add(sentence)
