"""Workbooks of several sheets, read back by another library."""

import io
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd

from data._xlsx import frame_sheet, write_xlsx


def test_several_sheets_with_progress():
    small = pd.DataFrame({"name": ["=1+1", "https://example.org", "<r>x</r>"], "share": [0.5, np.nan, 1e-30]})
    long = pd.DataFrame({"day": "2024-01-31", "n": range(15_000)})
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
    assert list(book["Long"].values)[-1] == (datetime(2024, 1, 31), 14_999)
    assert list(book["None"].values) == [("name", "share")]
    assert (len(shares), shares[-1], sorted(shares)) == (3, 1, shares)
