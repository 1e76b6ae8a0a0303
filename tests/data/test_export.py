"""Labelled rows, profiles and homework tables, read back by other libraries."""

import codecs
import csv
import io
import tempfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from data import (
    cluster_profiles,
    frame_csv,
    frame_latex,
    labelled_csv,
    labelled_xlsx,
    prepare,
    read_table,
    table_from_frame,
)
from data.writing import cells as _writing
from data.writing import xlsx as _xlsx

SOURCE = 'code, x ,y,note\n007,1.50,-2,"a, ""b""\nc"\n008,NA,oops,\n009,$3.00,-4e1,<b>&_x0041_\n'
LABELS = [1, -1]
MEMBERSHIPS = [[0.25, 0.75], [1.0, 0.0]]
REASON = "missing or not a number: x and 1 more"


def load(text, columns=None):
    table = read_table(text.encode(), "table.csv")
    return table, prepare(table, columns)


def csv_rows(content, delimiter=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def sheet(content):
    return openpyxl.load_workbook(io.BytesIO(content)).active


@pytest.fixture(params=[1, 1000], ids=["row by row", "one block"])
def any_block_size(request, monkeypatch):
    for module in (_writing, _xlsx):
        monkeypatch.setattr(module, "_BLOCK_CELLS", request.param)


@pytest.mark.usefixtures("any_block_size")
def test_csv_has_every_row_as_typed():
    assert csv_rows(labelled_csv(*load(SOURCE), LABELS, MEMBERSHIPS)) == [
        ["code", " x ", "y", "note", "cluster", "membership_0", "membership_1", "left_out_reason"],
        ["007", "1.50", "-2", 'a, "b"\nc', "1", "0.25", "0.75", ""],
        ["008", "NA", "oops", "", "", "", "", REASON],
        ["009", "$3.00", "-4e1", "<b>&_x0041_", "-1", "1", "0", ""],
    ]


@pytest.mark.usefixtures("any_block_size")
def test_xlsx_has_numbers_as_numbers_and_codes_as_text():
    content = labelled_xlsx(*load(SOURCE), LABELS, MEMBERSHIPS)
    rows = list(sheet(content).values)
    assert rows[:3] == [
        ("code", " x ", "y", "note", "cluster", "membership_0", "membership_1", "left_out_reason"),
        ("007", 1.5, -2, 'a, "b"\nc', 1, 0.25, 0.75, None),
        ("008", "NA", "oops", None, None, None, None, REASON),
    ]
    assert rows[3][:3] == ("009", "$3.00", -40)
    assert read_table(content, "back.xlsx").frame["note"][2] == "<b>&_x0041_"


def test_xlsx_keeps_long_numbers_control_characters_and_dates():
    frame = pd.DataFrame(
        {
            "card": [1234567890123456789, 5],
            "x": [0.1 + 0.2, 1e-30],
            "odd": ["\x1b[0m\r", "2024-02-30"],
            "day": pd.to_datetime(["2024-01-31", "1999-12-31"]),
            "moment": pd.to_datetime(["2024-01-31 09:30", None]),
        }
    )
    table = read_table(frame.to_parquet(), "a.parquet")
    content = labelled_xlsx(table, prepare(table, ["x"]), [0, 1])
    _, first, second = sheet(content).values
    assert first[:2] == ("1234567890123456789", 0.3)
    assert first[3:5] == (datetime(2024, 1, 31), datetime(2024, 1, 31, 9, 30))
    assert second[:3] == (5, 1e-30, "2024-02-30")
    assert read_table(content, "back.xlsx").text["odd"][0].as_py() == "\x1b[0m\r"


@pytest.mark.parametrize(
    "cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "-cmd|' /C calc'!A0", "＝1"]
)
def test_formulas_stay_text(cell):
    table = table_from_frame(pd.DataFrame({"x": [-1.5, 2], "=head": [cell, "-5"]}), "test")
    arguments = table, prepare(table), [0, 1]
    expected = [["x", "'=head"], ["-1.5", f"'{cell}"], ["2", "-5"]]
    assert [row[:2] for row in csv_rows(labelled_csv(*arguments))] == expected
    assert [row[1] for row in csv_rows(frame_csv(table.frame))] == [row[1] for row in expected]
    cells = sheet(labelled_xlsx(*arguments))
    assert [(cells[at].value, cells[at].data_type) for at in ("B1", "B2", "A2")] == [
        ("=head", "s"),
        (cell, "s"),
        (-1.5, "n"),
    ]


def test_a_formula_among_numbers_is_protected_and_negative_amounts_are_not():
    rows = csv_rows(labelled_csv(*load("x;y\n-1,5 EUR;1\n=A1;2\n-2,5 EUR;3\n-;4\n"), [0, 1]), ";")
    assert [row[0] for row in rows[1:]] == ["-1,5 EUR", "'=A1", "-2,5 EUR", "-"]


def test_csv_suits_the_spreadsheet_that_the_file_came_from():
    german = labelled_csv(*load("Größe;y\n1,5;2\n"), [0], [[0.25, 0.75]])
    assert (
        german
        == codecs.BOM_UTF8 + "Größe;y;cluster;membership_0;membership_1\r\n1,5;2;0;0,25;0,75\r\n".encode()
    )
    assert labelled_csv(*load("x\ty\n1.5\t2\n"), [0]) == b"x,y,cluster\r\n1.5,2,0\r\n"
    assert labelled_csv(*load("x\ty\n1,5\t2\n"), [0]) == b"x;y;cluster\r\n1,5;2;0\r\n"


def test_added_columns_never_clash_and_an_export_reads_back_the_same():
    table, prepared = load("x,x,,Cluster\n1.5,2,a,7\n2.5,NA,b,8\n3.5,1,c,7\n")
    content = labelled_csv(table, prepared, [0, 1], MEMBERSHIPS)
    assert csv_rows(content)[0][:5] == ["x", "x", "", "Cluster", "cluster (2)"]
    assert prepare(read_table(content, "again.csv")).X.tolist() == prepared.X.tolist()


def test_a_row_of_totals_gets_its_reason():
    rows = csv_rows(labelled_csv(*load("shop,x\nA,1\nB,3\nTotal,4\n"), [0, 1]))
    assert rows[-1] == ["Total", "4", "", "row of totals"]


def test_nothing_is_written_to_disk(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert len(read_table(labelled_xlsx(*load(SOURCE), LABELS), "back.xlsx").frame) == 3


@pytest.mark.parametrize("export", [labelled_csv, labelled_xlsx])
def test_results_must_fit_the_rows(export):
    table, prepared = load(SOURCE)
    with pytest.raises(ValueError, match="labels must be 2"):
        export(table, prepared, [0, 1, 2])
    with pytest.raises(ValueError, match="memberships must have 2"):
        export(table, prepared, LABELS, [0.5, 0.5])
    with pytest.raises(ValueError, match="another table"):
        export(load("x,y\n1,2\n")[0], prepared, LABELS)


def test_profiles_are_in_original_units():
    _, prepared = load("size,b,c\n1,10,5\n3,30,5.5\n8,20,7\n100,0,0\n")
    profiles = cluster_profiles(prepared, [2, 2, 0, -1])
    assert prepared.scaling == "z-score"
    assert list(profiles) == ["cluster", "size", "share", "size (2)", "b", "c"]
    expected = [[0, 1, 0.25, 8, 20, 7], [2, 2, 0.5, 2, 20, 5.25], [-1, 1, 0.25, 100, 0, 0]]
    np.testing.assert_allclose(profiles, expected, atol=1e-12)


def test_homework_tables():
    frame = pd.DataFrame({"row": [0, 17], "τ_1 & 5%": [-1e-9, -0.0835021], "note": ["[a]\\$", None]})
    assert csv_rows(frame_csv(frame))[1:] == [["0", "0.000000", "[a]\\$"], ["17", "-0.083502", ""]]
    assert frame_latex(frame).splitlines() == [
        r"\begin{tabular}{rrl}",
        r"\hline",
        r"row & $\tau$\_1 \& 5\% & note \\",
        r"\hline",
        r"0 & 0.000000 & {[}a{]}\textbackslash{}\$ \\",
        r"17 & $-$0.083502 &  \\",
        r"\hline",
        r"\end{tabular}",
    ]
    assert frame_csv(frame[["row"]][:0]) == b"row\r\n"
