"""Where a table stands among titles, comments and footnotes, and which rows name its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from algorithms import UserError

from ..table import Margin
from ..wording import counted, quoted
from .grid import Grid, Line, Reading, Row
from .headers import are_numbered_names, are_units, are_unlike, header_rank, is_above_index, joined_names
from .spelling import as_judged, is_comment, is_number, is_word

HEAD_ROWS = 300
"""How many rows from the top are looked at."""
_TAIL_ROWS = 40
_HEADER_MARK = re.compile(r"^\s*(?:#+|//|%(?= \w+ \w))\s*(?!of\b)(?=[^\W\d])")
_REMARK = re.compile(r"^\s*[*©†(]|[:：]( |$)|(\S+ +){3}")


@dataclass(frozen=True)
class Layout:
    headers: Row | None
    first_line: int = 1
    """Of the data."""
    width: int = 0
    margins: list[Margin] = field(default_factory=list)
    body: "_Body | None" = None

    def without_footer(self, grid: Grid, reading: Reading, ragged: bool) -> tuple[Grid, list[Margin]]:
        """The rows down to the last of the data, and the first of those below it."""
        last = reading.options.last_row
        if last is None and reading.options.footer is not False and reading.rules.full_layout and self.body:
            tail = grid.take(slice(-_TAIL_ROWS, None))
            rows = zip(tail.rows(), tail.lengths, strict=False)
            last = self.body.last_line([(line, row[:n] if ragged else row) for (line, row), n in rows])
        end = len(grid.lines) if last is None else int(np.searchsorted(grid.lines, last, "right"))
        if not (footer := grid.take(slice(end, end + _TAIL_ROWS)).rows()):
            reading.use(footer=False)
            return grid, []
        first = next((cell for cell in footer[0][1] if cell.strip()), "")
        sentence = f"Skipped {counted(len(grid.lines) - end, 'row')} below the table, from {quoted(first)}."
        if reading.options.last_row is None and any(is_number(cell) for _, row in footer for cell in row):
            reading.doubt("footer", sentence, remedies={"Read to the end": {"last_row": int(grid.lines[-1])}})
        else:
            reading.add(sentence)
        reading.use(last_row=last)
        return grid.take(slice(end)), [(line, "below", row) for line, row in footer]


def usual_width(rows: list[Row]) -> int:
    """The length of the rows that hold most of the numbers, and failing that of most rows."""
    weights: Counter[int] = Counter()
    for row in rows:
        weights[len(row)] += 1 + 10 * sum(map(is_number, row[:50]))
    return max(weights, key=weights.__getitem__, default=0)


def has_content(row: Row) -> bool:
    return any(map(str.strip, row)) and not is_comment(row)


def find_layout(
    head: list[Line],
    reading: Reading,
    above: Sequence[Line] = (),
    spaced: bool = False,
    from_top: bool = False,
) -> Layout:
    """Lay out the first rows of a file. `above` has those that the option `skip_rows` removed.

    `spaced` says that whitespace split the rows, so that a title also falls into many cells.
    """
    options, typed = reading.options, [row for _, row in head]
    rows = [list(map(as_judged, row)) for row in typed] if reading.rules.full_layout else typed
    content = [position for position, row in enumerate(rows) if has_content(row)]
    if not content:
        below = " below the skipped rows" if options.skip_rows else ""
        raise UserError(f"No table was found{below}. It needs at least one row of numbers.")
    body, free = _Body([rows[at] for at in content], spaced), options.skip_rows is None and not from_top
    start = _find_start(rows, content, body) if free else content[0]

    def is_numbered(at: int) -> bool:
        under = [rows[position] for position in content if position > at]
        may_be_unlike = reading.rules.full_layout and not body.is_header(rows[at])
        return are_numbered_names(rows[at], under) or (may_be_unlike and are_unlike(rows[at], under))

    following = next((position for position in content if position > start), start)
    is_partial = (
        reading.rules.full_layout and free and body.is_header(rows[start]) and not body.names_all(rows[start])
    )
    start = following if is_partial and is_numbered(following) else start  # "Wavelength" above 450, 532, 660.
    numbered = is_numbered(start)
    header = numbered or body.is_header(rows[start])
    if not header and reading.rules.header_above_index:
        header = is_above_index(rows[start], [rows[at] for at in content if at > start], body.number_columns)

    # NumPy and many instruments write the column names as a comment.
    is_title = reading.rules.full_layout and free and not numbered and not body.spans(rows[start])
    remarks = [at for at in range(following if is_title else start) if is_comment(rows[at])]
    if remarks and options.header is not False and (not header or is_title):
        position = remarks[-1 if free else 0]
        names = _header_cells(rows[position], spaced)
        if len(names) == body.width and _HEADER_MARK.match(rows[position][0]) and body.is_header(names):
            start, header = position, True

    end = min(start + (options.header_rows or 1), len(rows))
    if reading.rules.full_layout and not options.header_rows and options.header is not False:
        start, end = _header_block(rows, typed, start, body, free)
    under = [rows[position] for position in content if position >= end]
    header |= end > start + 1
    if options.header is not None or options.header_rows:
        header = options.header is not False
    elif numbered and end == start + 1:
        sentence = "The first row holds numbers that look like column names, so it was read as the header."
        reading.warn("header", sentence, remedies={"It is data": {"header": False}})
    elif end > start + 1 and body.names_all(rows[start]) and _may_be_data(rows[end - 1]):
        sentence = f"Line {head[end - 1][0]:,} has no numbers, so it was read as part of the header."
        reading.warn(
            "header",
            sentence,
            remedies={"It is data": {"skip_rows": head[start][0] - 1, "header_rows": end - start - 1}},
        )
    elif rows[start] == ["0", "1"] and are_numbered_names(["0", "1", "2"], under):
        reading.warn(
            "header",
            "The first row, 0 and 1, was read as data.",
            remedies={"It names the columns": {"header": True}},
        )

    end, skipped = end if header else start, [*above, *head[:start]]
    reading.use(header=header, skip_rows=head[start][0] - 1, header_rows=end - start or None)
    _note_top(skipped, body, reading)
    margins = [(line, "above", row) for line, row in skipped if any(map(str.strip, row))]
    margins += [(line, "header", row) for line, row in head[start:end]]
    names = joined_names([_header_cells(row, spaced) for row in typed[start:end] if row] or [[]])
    first_line = head[end][0] if end < len(head) else head[-1][0] + 1 + "".join(typed[-1]).count("\n")
    return Layout(_aligned(names, under, body) if header else None, first_line, body.width, margins, body)


def _header_block(
    rows: list[Row], typed: list[Row], start: int, body: "_Body", free: bool
) -> tuple[int, int]:
    """The rows of the header: names, any units or questions below, and groups above if they need them."""

    def belongs(at: int) -> bool:
        row, (numbers, words) = rows[at], body.tally(rows[at])
        is_unnamed = len(row) > len(body.number_columns) and not row[0]
        is_caption = is_unnamed or are_units(row)
        fits = (len(row) == body.width or not body.spaced) and not is_comment(row) and row != rows[start]
        return (
            fits
            and words > numbers
            and (is_caption or (len(set(body.number_cells(row))) > 1 and not numbers))
        )

    # Years above "min, max" can pass for the first row of data.
    is_data = not body.is_header(rows[start]) and not is_comment(rows[start])
    if is_data and (body.names_all(rows[start]) or len(rows) < start + 4 or not belongs(start + 1)):
        return start, start + 1
    top, end = start, start + 1
    while end < min(start + 4, len(rows) - 1) and belongs(end):
        end += 1
    if not free or (body.spaced and not are_units(rows[start])):
        return start, end
    while top > max(start - 2, 0) and has_content(rows[top - 1]) and sum(map(bool, rows[top - 1])) > 1:
        top -= 1
    named = [at for at in range(top, end) if at == start or belongs(at)]
    best = max(named, key=lambda at: (not are_units(rows[at]), header_rank(typed[at], body.width)))
    return (best if body.names_all(rows[best]) and body.is_header(rows[best]) else top), end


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

    def number_cells(self, row: Row) -> Row:
        """What a row has in the number columns."""
        return [row[at] for at in self.number_columns if at < len(row)]

    def tally(self, row: Row) -> tuple[int, int]:
        """How many numbers and how many words a row has in the number columns."""
        cells = self.number_cells(row)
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

    def names_all(self, row: Row) -> bool:
        """Whether each number column has a cell of its own."""
        return len(set(self.number_cells(row)) - {""}) == len(self.number_columns)

    def last_line(self, tail: list[Line]) -> int | None:
        """Where the data ends, if remarks follow it: they are set apart, or written as remarks are."""
        if not self.number_columns:
            return None
        step, last = min((after[0] - before[0] for before, after in pairwise(tail)), default=1), None
        for (before, _), (line, row) in reversed(list(pairwise(tail))):
            cells = [as_judged(cell) for cell in row if cell.strip()]
            numbers, words = self.tally(list(map(as_judged, row)))
            if 2 * numbers > len(self.number_columns) or not any(map(is_word, cells)):
                break
            is_short = len(cells) < self.filled and (words or len(row) == 1 or _REMARK.search(cells[0]))
            if line > before + step or (not numbers and (is_short or re.search("[:：] ", cells[0]))):
                last = before
        return last


def _find_start(rows: list[Row], content: list[int], body: _Body) -> int:
    if not body.number_columns:
        return next((position for position in content if body.spans(rows[position])), content[0])
    first_data = next((position for position in content if body.is_data(rows[position])), content[-1])
    # Export details such as "Rows, 344" can pass for data; a blank line and then a header give them away.
    for rank, position in enumerate(content[: min(30, len(content) // 2)]):
        row = rows[position]
        after_blank = position > first_data and content[rank - 1] < position - 1
        is_new_header = after_blank and body.spans(row) and body.is_header(row) and row not in rows[:position]
        if is_new_header and all(is_word(other[0]) for other in rows[:position] if body.is_data(other)):
            return position

    above = [position for position in content if position < first_data]
    spanning = [position for position in above if body.spans(rows[position])]
    if headers := [position for position in spanning if body.is_header(rows[position])]:
        # Above a lone number column, the second of two such rows is likelier a stray word than the header.
        lone = len(body.number_columns) == 1 and headers == [content[0], content[0] + 1]
        return max(
            headers if lone else headers[::-1],
            key=lambda position: header_rank(rows[position], body.width)[:3],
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


def _may_be_data(row: Row) -> bool:
    """Short words in every cell, unlike units, questions or an instrument's tags."""
    return all(re.fullmatch(r"[\w .-]{1,12}", cell) for cell in row) and not are_units(row)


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


def _note_top(lines: list[Line], body: _Body, reading: Reading) -> None:
    span = reading.used.header_rows or 0
    usual = ("There is no header: the first row is data.", "The first row names the columns.")
    reading.add(usual[span] if span < 2 else f"The first {span} rows name the columns.")
    if count := reading.used.skip_rows:
        first = next((cell for _, row in lines for cell in row if cell.strip()), None)
        sentence = f"Skipped {counted(count, 'row')} above the table"
        if first:
            sentence += f", from {quoted(first)}"
        has_data = any(has_content(row) and len(row) == body.width and body.is_data(row) for _, row in lines)
        if has_data and reading.options.skip_rows is None:
            reading.doubt(
                "skipped rows",
                f"{sentence}, though some hold numbers.",
                remedies={"Read from the top": {"skip_rows": 0}},
            )
        else:
            reading.add(f"{sentence}.")
