"""Workbooks of several sheets, read back by another library."""

import io
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
from python_calamine import CalamineWorkbook

from data.writing.xlsx import frame_sheet, write_xlsx


def test_several_sheets_with_progress(monkeypatch):
    monkeypatch.setattr("data.writing.xlsx._BLOCK_CELLS", 2000)
    small = pd.DataFrame({"name": ["=1+1", "https://example.org", "<r>x</r>"], "share": [0.5, np.nan, 1e-30]})
    long = pd.DataFrame({"day": "2024-01-31", "n": range(1500)})
    shares = []
    sheets = {"Small": frame_sheet(small), "Long": frame_sheet(long), "None": frame_sheet(small[:0])}
    book = openpyxl.load_workbook(io.BytesIO(write_xlsx(sheets, lambda share, _: shares.append(share))))
    assert book.sheetnames == list(sheets)
    assert list(book["Small"].values)[1:] == [
        ("=1+1", 0.5),
        ("https://example.org", None),
        ("<r>x</r>", 1e-30),
    ]
    assert {(cell.data_type, cell.hyperlink) for cell in book["Small"]["A"]} == {("s", None)}
    assert list(book["Long"].values)[-1] == (datetime(2024, 1, 31), 1499)
    assert list(book["None"].values) == [("name", "share")]
    assert (len(shares), shares[-1], sorted(shares)) == (3, 1, shares)


def test_awkward_text_and_dates_come_back_as_they_were():
    cells = ["a\x07b", "_x0041_", " padded ", "two\nlines", "&<>\"'", "2024-02-30", "1899-01-01", "日本語"]
    moments = ["2024-02-29 13:30:00", "2099-12-31"]
    content = write_xlsx({"Sheet": frame_sheet(pd.DataFrame({"<r>=&</r>": cells + moments}))})
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    (header,), *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert header == "<r>=&</r>"
    assert [cell for (cell,) in rows] == [*cells, datetime(2024, 2, 29, 13, 30), date(2099, 12, 31)]
