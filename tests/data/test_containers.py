"""Workbooks of every kind, archives, ARFF and npy. LibreOffice saved the files in `samples/`."""

import bz2
import gzip
import io
import lzma
import struct
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pytest

from data import ReadOptions, limits, prepare, read_table
from data.reading import sheet_names

SAMPLES = Path(__file__).parent / "samples"
CSV = b"x,y\n1.5,2\n3.5,4\n"
POINTS = [[1.5, 2], [3.5, 4]]


def read(content, **options):
    return read_table(content, "upload", ReadOptions(**options))


def zipped(files):
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def npy(array, save=np.save):
    save(file := io.BytesIO(), array)
    return file.getvalue()


def xlsx(**sheets):
    with pd.ExcelWriter(file := io.BytesIO()) as writer:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(writer, sheet_name=name, index=False)
    return file.getvalue()


def xlsb(cells, hidden_row=None, hidden_column=None, merged=None):
    """The fewest records that make a binary workbook of numbers, by (row, column)."""

    def record(kind, body=b""):
        return (
            (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7]))
            + bytes([len(body)])
            + body
        )

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    sheet = record(0x94, bytes(16))
    if hidden_column is not None:
        sheet += record(60, struct.pack("<II8xH", hidden_column, hidden_column, 1))
    sheet += record(0x91)
    for (row, column), value in cells.items():
        sheet += record(0, struct.pack("<I7xB5x", row, 0x10 if row == hidden_row else 0)) + record(
            5, struct.pack("<I4xd", column, value)
        )
    sheet += record(0x92)
    if merged:
        sheet += record(177, struct.pack("<I", 1)) + record(176, struct.pack("<4I", *merged)) + record(178)
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="a" Type="{kinds}/%s" Target="%s"/></Relationships>'
    book = record(0x9C, struct.pack("<II", 0, 1) + text("a") + text("S")) + record(0x90) + record(0x9D)
    return zipped(
        {
            "_rels/.rels": link % ("officeDocument", "xl/workbook.bin"),
            "xl/workbook.bin": book,
            "xl/_rels/workbook.bin.rels": link % ("worksheet", "worksheets/sheet1.bin"),
            "xl/worksheets/sheet1.bin": sheet + record(0x82),
        }
    )


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_workbook_as_a_spreadsheet_saves_it(kind):
    content = (SAMPLES / f"orchard.{kind}").read_bytes()
    table = read(content)
    assert (table.kind, table.options.sheet, len(table.frame)) == (kind, "Trees", 6)
    assert table.frame.iloc[2].tolist() == ["North", "2020-03-15", 4, 1.5, 14.5]
    assert table.frame["plot"].tolist() == ["North"] * 3 + ["South"] * 3
    rows, columns = table.warnings
    assert "1 hidden row" in rows
    assert "hidden column of the sheet: “old”" in columns
    assert read(content, **table.remedies[rows]["Leave it out"]).left_out_rows == {1: "left out by you"}
    assert sheet_names(content) == ("About", "Trees", "Empty")


def test_xlsb():
    table = read(xlsb({(0, 0): 1.5, (0, 1): 2, (1, 0): 3.5, (1, 1): 4}))
    assert (table.kind, table.frame.to_numpy().tolist()) == ("xlsb", POINTS)
    assert not table.warnings


def test_merged_cells_of_an_xlsb_are_filled_unless_an_earlier_format_did_not():
    content = xlsb({(0, 0): 1.5, (0, 1): 2, (1, 1): 4, (2, 0): 7.5, (2, 1): 9}, merged=(0, 1, 0, 0))
    assert read(content).frame.iloc[:, 0].tolist() == [1.5, 1.5, 7.5]
    assert read(content, rules=3).frame.iloc[:, 0].count() == 2


def test_hidden_rows_and_columns_of_an_xlsb_are_told_of():
    table = read(xlsb({(row, at): row * row + at / 2 for row in range(4) for at in range(3)}, 2, 1))
    rows, columns = (each for each in table.notices if each.severity == "doubt")
    assert (rows.kind, rows.remedies[0].reading) == ("hidden rows", {"drop_rows": (3,)})
    assert columns.columns == ("column 2",)


DATA = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), columns=list("abc"))


@pytest.mark.parametrize(
    "other",
    [
        {"Kennzahl": list("abcdefgh"), "Wert": np.arange(8) * 2.5},
        {"variable": ["q1"] * 150, "code": list(range(1, 6)) * 30, "meaning": ["agree"] * 150},
        DATA.describe().reset_index(),
    ],
    ids=["key figures", "codebook", "statistics"],
)
def test_the_sheet_with_the_data_is_chosen(other):
    assert read(xlsx(Blatt1=other, Blatt2=DATA, Blatt3=other)).options.sheet == "Blatt2"


def test_of_like_sheets_the_first_is_read_and_the_others_offered():
    table = read(xlsx(May=DATA[:18], June=DATA))
    assert (table.options.sheet, *table.remedies.values()) == ("May", {"Use “June”": {"sheet": "June"}})


ARCHIVES = {
    "gzip": gzip.compress(CSV),
    "bzip2": bz2.compress(CSV),
    "xz": lzma.compress(CSV),
    "zip from a Mac": zipped({"d/": "", "d/a.csv": CSV, "__MACOSX/d/._a.csv": "x", "d/.DS_Store": "x"}),
    "zip with a readme": zipped({"README.txt": "Hello", "a.data": CSV, "a.names": "x"}),
    "zip of a workbook": zipped({"a.xlsx": xlsx(S=pd.DataFrame(POINTS, columns=["x", "y"]))}),
    "npy": npy(np.array(POINTS)),
    "npy by columns, big-endian": npy(np.asfortranarray(POINTS, ">f4")),
    "npy of records": npy(np.array([(1.5, 2), (3.5, 4)], [("x", float), ("y", int)])),
    "npz": npy(np.array(POINTS), np.savez_compressed),
}


@pytest.mark.parametrize("form", ARCHIVES)
def test_archives_and_arrays(form):
    assert read(ARCHIVES[form]).frame.to_numpy().tolist() == POINTS


ARFF = """% Weka's own style
@RELATION 'my trees'
@ATTRIBUTE 'trunk width'\tREAL
@attribute rings integer
@attribute seen date "yyyy-MM-dd"
@attribute note string
@attribute kind {1, 2}

@DATA
1.5, 20, "2024-01-31", 'a, é', 1
% a remark
?,30,"2024-02-01",b,2
2.5,35,?,c,2
"""


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_arff(line_end):
    table = read(ARFF.replace("\n", line_end).encode())
    prepared = prepare(table)
    assert table.frame.iloc[0].tolist() == [1.5, 20, "2024-01-31", "a, é", "1"]
    assert (prepared.columns, prepared.truth_column, prepared.n_skipped) == (
        ("trunk width", "rings"),
        "kind",
        1,
    )
    sparse = b"@relation r\n@attribute x numeric\n@attribute y numeric\n@data\n{0 1.5}\n{1 4}\n"
    assert read(sparse).frame.to_numpy().tolist() == [[1.5, 0], [0, 4]]


def arff(attributes, *rows):
    declared = "".join(f"@attribute {each}\n" for each in attributes)
    return read(f"@relation a b\n{declared}@data\n{chr(10).join(rows)}\n".encode())


@pytest.mark.parametrize("separator", [",", " , ", " ", "\t", "   "])
def test_arff_values_stay_whole_however_they_are_separated(separator):
    attributes = (
        "n INTEGER [0, 9]",
        "s string % a remark",
        f"level{{{separator.join(['1.0', '1.5', '2'])}}}",
    )
    rows = (["2.5", "v1.0", "1.0"], ["3", "'5 % off'", "1.5 % cheap"], ["-4", "50%", "2.0"], ["?", "?", "1"])
    table = arff(attributes, *map(separator.join, rows))
    assert table.text.to_pydict() == {
        "n": ["2.5", "3", "-4", ""],
        "s": ["v1.0", "5 % off", "50%", ""],
        "level": ["1.0", "1.5", "2", "1.0"],
    }


def test_sparse_arff_starts_from_the_first_level_and_says_that_weights_are_ignored():
    table = arff(("x real", "kind {1,0}"), "{0 2}, {5}", "{1 0}", "3,0,{0.5}")
    assert table.frame.to_numpy().tolist() == [[2, "1"], [0, "0"], [3, "0"]]
    assert table.warnings == ("The rows' weights were ignored.",)


@pytest.mark.parametrize(
    ("attribute", "row", "cause"),
    [
        ("y real", "1,x", "line 5: a numeric"),
        ("y real", "1", "line 5: the row"),
        ("y {a,b}", "1,c", "line 5: a value is not among"),
        ("y relational", "1,2", "line 3: the type"),
        ("x real", "1,2", "line 3: two attributes"),
        ("y {}", "{0 1}", "line"),
        ("", "1,2", "line 3"),
        ("y string", r"1,'\q'", "line 5"),
        ("y string", "1,'open", "line 5"),
        ("y string", "1," + "a" * 200_000, "line 5"),
    ],
    ids=range(10),
)
def test_a_fault_in_arff_is_named_with_its_line(attribute, row, cause):
    with pytest.raises(ValueError, match=f"not valid ARFF at {cause}"):
        arff(("x real", attribute), row)


@pytest.mark.parametrize("name", ["./a.csv", "licenses_2024.csv", "x/readme_scores.tsv", "../a.txt"])
def test_a_zip_gives_its_table_whatever_that_is_called(name):
    beside = dict.fromkeys(["./README.txt", "LICENSE", "x/.DS_Store", "__MACOSX/._a.csv", "Thumbs.db"], b"no")
    for members in ({name: CSV}, {**beside, name: CSV}):
        assert read(zipped(members)).frame.to_numpy().tolist() == POINTS


def test_a_table_that_is_passed_over_in_a_zip_is_named():
    table = read(zipped({"licenses.csv": b"1,2", "a.csv": CSV}))
    assert table.warnings == ("Only “a.csv” is used, though the zip file also holds “licenses.csv”.",)


def test_parquet_periods_are_dates():
    frame = DATA.assign(month=pd.period_range("2024-01", periods=20, freq="M"))
    table = read(frame.to_parquet())
    assert (table.frame["month"][1], prepare(table).left_out) == ("2024-02-01", {"month": "date"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a.csv": CSV, "b.csv": CSV}), "“a.csv” and “b.csv”"),
        (gzip.compress(CSV)[:-9], "damaged"),
        (gzip.compress(bytes(257) + b"ustar" + bytes(250)), "unpacked first"),
        (npy(np.array([{"a": 1}])), "pickled"),
        (npy(np.zeros((2, 2, 2))), "shape"),
        (npy(np.zeros((2, 2), complex)), "complex"),
        (npy(np.zeros((2, 2))).replace(b"(2, 2), }" + b" " * 10, b"(99999999999, 2), }"), "damaged"),
        (ARFF.replace(",b,2", ",b").encode(), "ARFF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


SWOLLEN = {
    "xls": lambda: (SAMPLES / "far.xls").read_bytes(),
    "ods": lambda: (SAMPLES / "far.ods").read_bytes(),
    "xlsb": lambda: xlsb({(0, 0): 1, (1_000_000, 16_000): 2}),
    "gzip": lambda: gzip.compress(b"1,2\n" * 2**18) * 2000,
    "zip": lambda: zipped({"a.csv": bytes(limits.MAX_BYTES + 1)}),
}


@pytest.mark.parametrize("form", SWOLLEN)
def test_a_far_off_cell_or_a_swelling_archive_is_refused(form):
    with pytest.raises(ValueError, match=r"Once unpacked|stray cell"):
        read(SWOLLEN[form]())
