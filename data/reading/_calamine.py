"""Runs python-calamine in a process of its own: a workbook on standard input, lines of JSON out.

Calamine fills the whole rectangle around a sheet's values, and aborts its process if it cannot. One far-off
cell would otherwise take the server down. Arguments: the memory cap, the most rows to give, the sheets, and
the workbook's kind.
"""

import io
import json
import sys
from contextlib import suppress
from itertools import islice
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum


def send(value: Any) -> None:
    print(json.dumps(value), flush=True)


def text(cell: Any) -> str:
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def number(cell: float) -> str:
    """Less the dust that a formula leaves past Excel's 15 digits: 247175.32999999996 is 247175.33."""
    written = repr(cell)
    if len(written) > 16 and cell % 1 and (rounded := float(f"{cell:.15g}")) == float(f"{cell:.12g}"):
        written = repr(rounded)
    return written.removesuffix(".0")


def main(cap: int, most: int, names: list[str], kind: str) -> None:
    with suppress(ImportError, ValueError):  # Windows has no caps, and a lower one may already hold.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    send({sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets})
    merges = kind != "ods"  # Calamine has no merged cells for those.
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        margin, fractions = (sheet.start or (0, 0))[1], set[int]()
        send({"height": sheet.height, "merged": sheet.merged_cell_ranges if merges else []})
        every = enumerate(sheet.iter_rows() if sheet.start else (), 1)
        rows = islice(((line, row) for line, row in every if row.count("") < len(row)), most)
        while batch := list(islice(rows, 1 + 20_000 // (sheet.width + 1))):
            lines, cells = zip(*batch, strict=True)
            columns = [[""] * len(lines)] * margin
            for at, column in enumerate(zip(*cells, strict=True), margin):
                if at not in fractions and any(type(cell) is float and cell % 1 for cell in column):
                    fractions.add(at)
                columns.append([number(cell) if type(cell) is float else text(cell) for cell in column])
            send([lines, *columns])
        send({"fractions": sorted(fractions)})


if __name__ == "__main__":
    try:
        main(int(sys.argv[1]), int(sys.argv[2]), json.loads(sys.argv[3]), sys.argv[4])
    except PasswordError:
        sys.exit("password")
