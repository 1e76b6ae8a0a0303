"""xlsx, xlsb, xls and ods workbooks: choosing the sheet and finding the table on it."""

import io
import json
import re
import subprocess
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from algorithms import UserError

from ..limits import MAX_BYTES, MAX_CELLS, MAX_ROWS, TooLargeError, check_bytes, check_shape
from ..table import Table
from ..wording import counted, named, quoted
from .assembly import table_of_grid
from .formatting import DAMAGED, Formatting, read_formatting
from .grid import Line, Reading, batches, filled_width, gather
from .layout import HEAD_ROWS, Layout, find_layout
from .spelling import is_number

_PARTS = {"workbook.xml": "xlsx", "workbook.bin": "xlsb", "content.xml": "ods"}
_ASIDE = re.compile(
    r"summ|overview|pivot|code ?book|dictionary|legend|read ?me|notes|metadata|variables", re.I
)
_FAR_CELL = (
    "Empty cells count up to the last row and column in use: delete any stray cell far from the table."
)
_SWOLLEN = (
    f"Once unpacked, this sheet is past the limit of {MAX_CELLS:,} cells, or has too much text. {_FAR_CELL}"
)


def workbook_kind(content: bytes) -> str | None:
    if content.startswith(b"PK"):
        with suppress(BadZipFile, RuntimeError, ValueError):
            names = {name.rpartition("/")[2] for name in ZipFile(io.BytesIO(content)).namelist()}
            return next((kind for part, kind in _PARTS.items() if part in names), None)
    return "xls" if content.startswith(b"\xd0\xcf\x11\xe0") else None


class Workbook:
    def __init__(self, content: bytes) -> None:
        self.content, self.kind, size = content, workbook_kind(content) or "", len(content)
        if self.kind != "xls":
            size = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
        check_bytes(size, "Once unpacked, this workbook", 12 * MAX_BYTES)  # Sixty bytes of markup a cell.
        self._memory = min(45 * MAX_CELLS + 8 * size, 2 * 2**30)
        self._visible: dict[str, bool] = dict(*self._ask([]))
        self.sheets = tuple(self._visible)
        if not self.sheets:
            raise UserError("This workbook has no sheet of cells.")

    def _ask(self, sheets: list[str], most: int = 2 * MAX_ROWS) -> Generator[Any, None, None]:
        """The names of all sheets, then for each of these: its outline, batches of rows, and fractions."""
        script = Path(__file__).with_name("_calamine.py")
        arguments = [str(self._memory), str(most), json.dumps(sheets), self.kind]
        command = [sys.executable, "-P", str(script), *arguments]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as child:
            assert child.stdin and child.stdout and child.stderr  # noqa: PT018
            try:
                with suppress(BrokenPipeError), child.stdin:
                    child.stdin.write(self.content)
                size = 0
                for line in child.stdout:
                    check_bytes(size := size + len(line), "Once unpacked, this sheet", 5 * MAX_BYTES)
                    if line.endswith(b"\n"):
                        yield json.loads(line)
                complaint = child.stderr.read()
                if child.wait() and re.search(b"(?i)memory ?(allocation|error)|limit|exceed", complaint):
                    raise TooLargeError(_SWOLLEN)
                if child.returncode and self.kind == "ods":  # Calamine does not say which.
                    raise UserError(f"This workbook is too large, damaged or has a password. {_FAR_CELL}")
                if child.returncode:
                    locked = complaint.startswith(b"password")
                    raise UserError("This workbook has a password. Save it without." if locked else DAMAGED)
            finally:
                child.kill()

    def read(self, reading: Reading) -> Table:
        sheet = self._choose_sheet(reading) if reading.options.sheet is None else reading.options.sheet
        if sheet not in self.sheets:
            raise UserError(f"The workbook has no sheet {quoted(sheet)}. It has {named(self.sheets)}.")
        among = f", one of {len(self.sheets)}" if len(self.sheets) > 1 else ""
        reading.add(f"Read the sheet {quoted(sheet)}{among}.")
        reading.use(sheet=sheet, encoding=None, delimiter=None)
        formatting = read_formatting(self.content, self.kind, sheet)
        with closing(self._ask([sheet])) as answers:
            _, outline = islice(answers, 2)
            if self.kind != "xlsb" or reading.rules.merged_xlsb:
                formatting.merged += outline["merged"] or []
            fractions: set[int] = set()
            rows = formatting.applied(_rows(answers, fractions), reading)
            layout, body = _lay_out(rows, reading)
            titles = layout.first_line - 1
            check_shape(rows=formatting.n_rows - titles, cells=formatting.n_cells - titles * layout.width)
            grid = gather(batches(body), reading)
        table = table_of_grid(grid, layout, reading, self.kind, exact=fractions, sheets=self.sheets)
        _tell_of_formatting(table, formatting, reading)
        return table

    def _choose_sheet(self, reading: Reading) -> str:
        """The visible sheet with the most numbers, weighted towards those that hold little else."""
        names = ([name for name in self.sheets if self._visible[name]] or list(self.sheets))[:20]
        scores, counts = dict[str, float](), dict.fromkeys(names, 0)
        while len(names) > 1 and (waiting := [name for name in names if name not in scores]):
            try:
                answers = self._ask(waiting, 100)
                next(answers)
                for name in waiting:
                    height, top = next(answers)["height"], list(_rows(answers, set()))
                    corner = (cell for line, row in top if line <= 100 for cell in row[:100])
                    counts[name] = sum(map(is_number, corner))
                    scores[name] = _score(top, height) / (10 if _ASIDE.search(name) else 1)
            except UserError:
                scores[broken := next(name for name in waiting if name not in scores)] = 0.1
                reading.doubt(
                    "other tables", f"The sheet {quoted(broken)} is too large or too damaged to be read."
                )
        if len(names) == 1:
            return names[0]
        if enough := reading.rules.sheet_numbers:
            return max(names, key=lambda name: min(counts[name], enough))
        best = next(name for name in names if scores[name] >= 0.7 * max(scores.values()))
        if rivals := [name for name in names if name != best and scores[name] > scores[best] / 4]:
            reading.doubt(
                "other tables",
                f"Only the sheet {quoted(best)} is used, though numbers also fill {named(rivals)}.",
                remedies={f"Use {quoted(name, 24)}": {"sheet": name} for name in rivals[:3]},
            )
        return best


def _rows(answers: Iterable[Any], fractions: set[int]) -> Iterator[Line]:
    for batch in answers:
        if isinstance(batch, dict):
            fractions.update(batch["fractions"])
            return
        lines, *columns = batch
        while columns and not any(columns[-1]):
            columns.pop()
        check_shape(columns=len(columns))
        yield from zip(lines, map(list, zip(*columns, strict=True)), strict=False)


def _lay_out(rows: Iterator[Line], reading: Reading) -> tuple[Layout, Iterator[Line]]:
    """The layout, judged on the top of the sheet with its blank rows put back, and the rows of data."""
    skip = reading.options.skip_rows or 0
    top = list(islice(rows, min(skip, HEAD_ROWS)))
    rows = dropwhile(lambda each: each[0] <= skip, chain(top, rows))
    head = dict(islice(rows, HEAD_ROWS))
    first, width = min(head, default=0), max(map(filled_width, head.values()), default=0)
    lines = range(first, min(first + HEAD_ROWS, max(head, default=-1) + 1))
    even = [(line, (head.get(line, []) + [""] * width)[:width]) for line in lines]
    layout = find_layout(even, reading, [each for each in top if each[0] <= skip])
    return layout, dropwhile(lambda each: each[0] < layout.first_line, chain(head.items(), rows))


def _score(top: list[Line], height: int) -> float:
    cells = [(at, is_number(cell)) for _, row in top for at, cell in enumerate(row[:100]) if cell]
    places = [at for at, number in cells if number]
    columns = sum(places.count(at) > len(top) / 3 for at in set(places))
    rows = height if len(top) == 100 else len(top)
    return rows * (min(columns, 5) if columns > 1 else 0.2) * len(places) / max(len(cells), 1)


def _tell_of_formatting(table: Table, formatting: Formatting, reading: Reading) -> None:
    used = set(table.lines.tolist()) - set(reading.options.drop_rows) if formatting.hidden_rows else set()
    if lines := sorted(used & formatting.hidden_rows):
        hidden = counted(len(lines), "hidden row")
        sentence = f"The data includes {hidden} of the sheet, from line {lines[0]:,}."
        reading.doubt("hidden rows", sentence, remedies=reading.leaving_out(lines))
    places = enumerate(table.frame, table.first_column)
    if names := [name for at, name in places if at in formatting.hidden_columns]:
        hidden = counted(len(names), "hidden column")
        reading.doubt("hidden columns", f"The table includes {hidden} of the sheet: {named(names)}.", names)
    if formatting.has_unsaved_formulas:
        reading.doubt(
            "formulas", "Formulas with no saved result are missing: open the workbook and save it again."
        )
