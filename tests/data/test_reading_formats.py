"""xlsx, Parquet and JSON, and the limits in every format."""

import io
import json
from datetime import date, datetime
from decimal import Decimal
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from algorithms import UserError
from data import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, ReadOptions, limits, prepare, read_table

ROWS = [["name", "x", "y"], ["Ann", 1.234, 1200], ["Bob", -2.125, 30], ["Cy", 3.125, 7]]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SHEET = "xl/worksheets/sheet1.xml"


def workbook(edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def handmade(rows, shared="", prolog=""):
    """A workbook with this XML for its rows and its shared text."""
    links = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in (("worksheet", f"/{SHEET}"), ("sharedStrings", "sharedStrings.xml"))
    )
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        link = f'<Relationship Id="a" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        archive.writestr(
            "xl/workbook.xml",
            '<workbook xmlns:r="r"><sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>',
        )
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        archive.writestr("xl/sharedStrings.xml", f"<sst>{shared}</sst>")
        archive.writestr(SHEET, f'{prolog}<worksheet xmlns:x="x"><sheetData>{rows}</sheetData></worksheet>')
    return file.getvalue()


def parquet(columns, **options):
    pq.write_table(pa.table(columns), file := io.BytesIO(), **options)
    return file.getvalue()


def read(content, **options):
    table = read_table(content, "upload", ReadOptions(**options))
    assert read_table(content, "upload", table.options).frame.equals(table.frame)
    return table


FORMS = {
    "xlsx": workbook(Data=ROWS),
    "xlsx with a title and margins": workbook(Data=[["Report"], [], *([None, *row] for row in ROWS), [], []]),
    "xlsx with numbers as text": workbook(Data=[[str(cell) for cell in row] for row in ROWS]),
    "parquet": FRAME.to_parquet(),
    "parquet of text": FRAME.astype(str).to_parquet(),
    "parquet of categories": FRAME.astype("category").to_parquet(),
    "parquet in groups": FRAME.to_parquet(row_group_size=2),
    "json records": FRAME.to_json(orient="records", indent=2).encode(),
    "json in utf-16": FRAME.to_json(orient="records").encode("utf-16"),
    "json lines": FRAME.to_json(orient="records", lines=True).encode(),
    "json in a code fence": f"```json\n// data\n{FRAME.to_json(orient='records')}\n```\n".encode(),
    "json by column": FRAME.to_json().encode(),
    "json split": FRAME.to_json(orient="split").encode(),
    "json with a schema": FRAME.to_json(orient="table", index=False).encode(),
    "json lists": json.dumps(FRAME.to_dict("list")).encode(),
    "json rows": json.dumps(ROWS).encode(),
    "json wrapped": json.dumps({"count": 3, "result": {"items": FRAME.to_dict("records")}}).encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_table(form):
    table = read(FORMS[form])
    assert table.kind == form.split()[0]
    assert [list(table.frame), *table.frame.to_numpy().tolist()] == ROWS
    assert table.warnings == ()


@pytest.mark.parametrize("form", ["xlsx", "parquet", "json records"])
def test_damaged_files_give_a_table_or_a_plain_message(form):
    random = np.random.default_rng(0)
    with pytest.raises(ValueError, match=r"damaged|not valid JSON"):
        read(FORMS[form][:-9])
    errors = set()
    for _ in range(12 if form == "xlsx" else 60):
        content = bytearray(FORMS[form])
        content[random.integers(len(content))] = random.integers(256)
        try:
            assert read_table(bytes(content), "upload").text.num_rows
        except ValueError as error:
            errors.add(type(error))
    assert errors <= {UserError, limits.TooLargeError}


def test_choice_of_sheet():
    def hide(book):
        book["Old"].sheet_state = "hidden"

    content = workbook(hide, Cover=[["Version", 2]], Old=ROWS, Data=ROWS, More=[["a", "b"], [1, 2]], Empty=[])
    table = read(content)
    assert (table.options.sheet, table.sheets) == ("Data", ("Cover", "Old", "Data", "More", "Empty"))
    assert list(read(content, sheet="More").frame) == ["a", "b"]
    with pytest.raises(ValueError, match="no sheet “Gone”"):
        read(content, sheet="Gone")
    with pytest.raises(ValueError, match="No table"):
        read(content, sheet="Empty")


def test_cells_of_a_sheet_read_as_they_show():
    def pad(book):
        book["Data"]["A2"].number_format = "000"

    rows = [
        ["padded", "code", "day", "moment", "flag", "x", "comma"],
        [7, "007", date(2024, 1, 31), datetime(2024, 1, 31, 9, 30), True, "#DIV/0!", "1,5"],
        [120, "120", None, None, False, 0.1, 2.125],
    ]
    table = read(workbook(pad, Data=rows), decimal=",")
    first = ["007", "007", "2024-01-31", "2024-01-31 09:30:00", "TRUE", "", "1,5"]
    assert list(table.text.to_pylist()[0].values()) == first
    assert table.frame["comma"].tolist() == [1.5, 2.125]


def test_only_text_cells_of_a_sheet_can_have_thousands_points():
    table = read(workbook(Data=[["a", "b", "c"], *[["1.234,5", "82.749", 82.749]] * 3, [None, 950, 2]]))
    assert table.frame.iloc[0].tolist() == [1234.5, 82749, 82.749]


def test_formulas_without_a_result_are_reported():
    assert "no saved result" in read(workbook(Data=[*ROWS, ["Di", "=B2*2", 1]])).warnings[0]


def test_the_other_ways_to_write_a_sheet():
    shared = "<si><r><t>he</t></r> <r><t>ight</t></r><rPh><t>haito</t></rPh></si>"
    rows = (
        '<x:row><x:c t="s"><x:v>0</x:v></x:c><c t="inlineStr"><is><t>a_x000A_b</t></is></c></x:row>\n'
        "<row> <c><v>39.100000000000001</v></c> <c><f>1+1</f> <v>2</v></c> </row>"
        '<row r="900000"><c r="XFD900000" s="1"/></row>'
    )
    assert read(handmade(rows, shared)).text.to_pylist() == [{"height": "39.1", "a\nb": "2"}]


@pytest.mark.parametrize(
    "content",
    [
        handmade('<row><c t="s"><v>9</v></c></row>'),
        handmade('<row r="x"/>'),
        handmade("<row><c>"),
        handmade("<row><c><v>&a;</v></c></row>", prolog='<!DOCTYPE w [<!ENTITY a "1">]>'),
    ],
    ids=["text index", "row number", "unclosed", "entities"],
)
def test_broken_sheets(content):
    with pytest.raises(ValueError, match=r"damaged|No table"):
        read(content)


def test_other_zip_files():
    with ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
    with pytest.raises(ValueError, match="not a workbook"):
        read(file.getvalue())


def test_parquet_types():
    columns = {
        "small": pa.array([0.1, None], pa.float32()),
        "money": [Decimal("1.50"), Decimal("-2.25")],
        "endless": [np.inf, 1.0],
        "code": ["007", None],
        "day": pa.array([datetime(2024, 1, 31), None], pa.timestamp("ns")),
        "flag": [True, False],
        "tags": [["a", "b"], None],
        "raw": [b"\xff", b"a"],
        "nothing": [None, None],
    }
    table = read(parquet(columns))
    first = ["0.1", "1.50", "inf", "007", "2024-01-31", "true", "['a', 'b']", "b'\\xff'", ""]
    assert list(table.text.to_pylist()[0].values()) == first
    assert prepare(table, ["money"]).X.tolist() == [[1.5], [-2.25]]
    assert prepare(table, ["endless"]).rows.tolist() == [1]


def test_json_records_may_nest_and_differ():
    table = read(b'[{"at": {"x": 1.50, "y": NaN}, "ok": true}, null, {"at": {"y": "2,5"}, "tags": [1, "a"]}]')
    assert table.text.to_pydict() == {
        "at.x": ["1.50", "", ""],
        "at.y": ["NaN", "", "2,5"],
        "ok": ["true", "", ""],
        "tags": ["", "", "[1, a]"],
    }
    assert table.frame["at.y"][2] == 2.5


def test_json_points_keep_their_first_row():
    assert read(b"[[1, 2], [3, 4]]").frame.to_numpy().tolist() == [[1, 2], [3, 4]]
    assert read(b"[1.5, 2.5]").frame.to_numpy().tolist() == [[1.5], [2.5]]


@pytest.mark.parametrize(
    "content",
    [b"[]", b"{}", b"[{}]", b'[{"x": 1}, 2]', b'{"x": [1], "y": [1, 2]}', b"[" * 9999, b'[{"x": "\\ud800"}]'],
    ids=lambda content: content[:20].decode(),
)
def test_json_that_is_not_a_table(content):
    with pytest.raises(ValueError, match="JSON"):
        read(content)


def test_the_row_limit_is_exact():
    content = b"x,y\n" + b"1,2\n" * MAX_ROWS
    assert len(read_table(content + b",\n" * 9, "a.csv").frame) == MAX_ROWS
    with pytest.raises(ValueError, match="1,000,000 rows"):
        read_table(content + b"1,2\n", "a.csv")


def test_punctuation_inside_json_text_is_not_counted():
    content = json.dumps([{"x": 1, "note": '\\"' + "[," * 3_100_000}]).encode()
    assert read_table(content, "a.json").frame.shape == (1, 2)


def test_the_size_limit():
    with pytest.raises(ValueError, match="50 MB"):
        read_table(bytes(MAX_BYTES + 1), "a.csv")


WRITERS = {
    "csv": lambda frame: frame.to_csv(index=False).encode(),
    "quoted csv": lambda frame: frame.to_csv(index=False, quoting=1).encode(),
    "spaces": lambda frame: frame.to_csv(index=False, sep=" ").encode(),
    "xlsx": lambda frame: workbook(Data=[list(frame), *frame.to_numpy().tolist()]),
    "parquet": lambda frame: frame.to_parquet(),
    "json": lambda frame: frame.to_json(orient="records").encode(),
}


@pytest.mark.parametrize("form", WRITERS)
def test_every_format_keeps_to_the_limits(form, monkeypatch):
    def shape_read(rows, columns):
        frame = pd.DataFrame(np.full((rows, columns), 1.5)).add_prefix("v")
        return read_table(WRITERS[form](frame), "upload").frame.shape

    with pytest.raises(ValueError, match="1,000 columns"):
        shape_read(2, MAX_COLUMNS + 1)
    monkeypatch.setattr(limits, "MAX_ROWS", 20)
    monkeypatch.setattr(limits, "MAX_CELLS", 60)
    assert shape_read(20, 3) == (20, 3)
    with pytest.raises(ValueError, match="20 rows"):
        shape_read(21, 2)
    with pytest.raises(ValueError, match="60 cells"):
        shape_read(16, 4)


def test_the_widest_table_is_read():
    assert read_table(b",".join([b"1.5"] * MAX_COLUMNS), "a.csv").frame.shape == (1, MAX_COLUMNS)


ONE = "<c><v>1</v></c>"
LONG = "a" * 30_000
REPEATS = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), [LONG])
SWOLLEN = {
    "one long line": (lambda: b"1," * 2_000_000, "columns"),
    "sparse json": (lambda: json.dumps([{f"k{n % 999}": 1} for n in range(11_000)]).encode(), "cells"),
    "json of empty lists": (lambda: b"[" + b"[]," * 3_000_003 + b"[]]", "rows"),
    "long json list": (lambda: b'{"x": [' + b"1," * 1_000_001 + b"1]}", "rows"),
    "far cell": (lambda: handmade('<row><c><v>1</v></c><c r="XFD1"><v>1</v></c></row>'), "columns"),
    "far row": (
        lambda: handmade(f'<row>{ONE}</row><row r="999999"><c r="ALA999999"><v>1</v></c></row>'),
        "stray",
    ),
    "repeated xlsx text": (
        lambda: handmade('<row><c t="s"><v>0</v></c></row>' * 100_000, f"<si><t>{LONG}</t></si>"),
        "unpacked",
    ),
    "repeated parquet text": (lambda: parquet({"a": REPEATS}, store_schema=False), "unpacked"),
    "nested parquet text": (
        lambda: parquet({"a": pa.ListArray.from_arrays([0, len(REPEATS)], REPEATS)}, store_schema=False),
        "unpacked",
    ),
    "delta parquet text": (
        lambda: parquet({"a": [LONG] * 2_000}, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"),
        "unpacked",
    ),
}


@pytest.mark.parametrize("form", SWOLLEN)
def test_small_files_that_would_swell_are_refused(form):
    make, cause = SWOLLEN[form]
    with pytest.raises(limits.TooLargeError, match=cause):
        read_table(make(), "upload")


def test_a_formula_shows_without_its_dust_and_other_numbers_keep_every_digit():
    cells = ["247175.32999999996", "0.30000000000000004", "0.3333333333333333", "1000000000000001"]
    rows = "".join(f'<row r="{at}"><c r="A{at}"><v>{cell}</v></c></row>' for at, cell in enumerate(cells, 1))
    table = read_table(handmade(rows), "sums.xlsx", ReadOptions(header=False))
    assert table.text.column(0).to_pylist() == ["247175.33", "0.3", *cells[2:]]
