"""Where the table is: headers, totals, footers and stray quotes, in text and in workbooks."""

import csv
import io
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from data import ReadOptions, prepare, read_table

RANDOM = np.random.default_rng(3)
VALUES = (RANDOM.uniform(0.5, 1.5, (18, 3)) * [40, 900, 7]).round(1)
NAMES = ["farm", "area", "output", "staff"]
ROWS = [[f"Farm {chr(65 + n)}", *row] for n, row in enumerate(VALUES.tolist())]


def as_csv(rows, delimiter=",", decimal="."):
    cells = (
        [str(cell).replace(".", decimal) if type(cell) is float else cell for cell in row] for row in rows
    )
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(cells)
    return file.getvalue().encode()


def as_xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.fixture(params=[as_csv, lambda rows: as_csv(rows, ";", ","), as_xlsx], ids=["csv", "german", "xlsx"])
def save(request):
    return request.param


def read(content, **options):
    table = read_table(content, "farms", ReadOptions(**options))
    if table.kind == "text":
        again = read_table(content, "farms", table.options)
        assert (again.frame.equals(table.frame), again.left_out_rows) == (True, table.left_out_rows)
    return table


def clustered(table):
    prepared = prepare(table)
    return prepared.original(prepared.X).round(6).tolist()


def remedied(content, table, label):
    changes = next(ways[label] for ways in table.remedies.values() if label in ways)
    return read_table(content, "farms", replace(ReadOptions(), **changes))


HEADERS = {
    "units": ([NAMES, ["", "ha", "t/year", "people"]], ["area (ha)", "output (t/year)", "staff (people)"]),
    "units in brackets": (
        [["Census"], [], NAMES, ["[-]", "[m²]", "[kg]", "[n]"]],
        ["area (m²)", "output (kg)", "staff (n)"],
    ),
    "questions": (
        [
            ["id", "V1", "V2", "V3"],
            ["Wer?", "Wie groß ist der Hof?", "Wie viel?", "Wie viele?"],
            ["{a}", "{b}", "{c}", "{d}"],
        ],
        ["V1", "V2", "V3"],
    ),
    "groups": (
        [["farm", "Wheat", "", "Rye"], ["", "min", "max", "min"]],
        ["Wheat min", "Wheat max", "Rye min"],
    ),
    "groups, named below": (
        [["", "Wheat", "", "Rye"], ["farm", "min", "max", "min"]],
        ["Wheat min", "Wheat max", "Rye min"],
    ),
    "years above": (
        [["", 2023, "", 2024], ["farm", "min", "max", "min"]],
        ["2023 min", "2023 max", "2024 min"],
    ),
    "one unit": ([NAMES, ["unit", *["mg/L"] * 3]], ["area (mg/L)", "output (mg/L)", "staff (mg/L)"]),
    "needless groups": ([["", "Land", "Work", ""], NAMES], NAMES[1:]),
    "wavelengths": ([["probe", 2254, 3280, 4405]], ["2254", "3280", "4405"]),
    "wavenumbers": ([["Run 7"], ["", 3999.5, 3500.5, 650.5]], ["3999.5", "3500.5", "650.5"]),
    "whole numbers": ([["dose", 30, 1000, 1001]], ["30", "1000", "1001"]),
    "a title above numbers": (
        [["", "Wavelength", "", ""], ["probe", 2254, 3280, 4405]],
        ["2254", "3280", "4405"],
    ),
    "hash": ([["Report", "", "", ""], ["# farm", *NAMES[1:]]], NAMES[1:]),
    "hash below a gap": ([["Report"], [], ["#farm", *NAMES[1:]]], NAMES[1:]),
    "classes": ([["farm", "<18", "18-65", ">65"]], ["<18", "18-65", ">65"]),
}


@pytest.mark.parametrize("kind", HEADERS)
def test_headers(kind, save):
    top, names = HEADERS[kind]
    table = read(save([*top, *ROWS]))
    assert [name.replace(",", ".") for name in list(table.frame)[1:]] == names
    assert (len(table.frame), clustered(table)) == (18, VALUES.tolist())


@pytest.mark.parametrize(
    "first",
    [["<0.1", "< 5", "≤1"], ["tbd"] * 3, ["<LOD", "BDL", "<1 mg"], ["NA", "<1", "n.d."], [7.5, "x", "y"]],
)
def test_an_odd_first_row_is_data(first, save):
    table = read(save([NAMES, ["Farm Z", *first], *ROWS]))
    assert (list(table.frame), len(table.frame)) == (NAMES, 19)


@pytest.mark.parametrize("first", [[40.0, 900.0, 7.0], [5.5, 9000.5, 6.5], [9.5, 500.5, 1400.5]])
def test_a_first_row_like_the_others_is_no_header(first):
    assert len(read(as_csv([["Farm Z", *first], *ROWS])).frame) == 19


def test_a_second_row_of_words_is_flagged():
    content = as_csv([NAMES, ["Farm Z", "sold", "lost", "gone"], *ROWS])
    assert len(remedied(content, read(content), "It is data").frame) == 19


def test_bounds_can_be_read_as_their_limits():
    content = as_csv([NAMES, ["Farm Z", "<0.1", "> 5000", 2.5], *ROWS])
    assert clustered(remedied(content, read(content), "Read <5 as 5"))[0] == [0.1, 5000, 2.5]


def total(name, rows):
    return [name, *(round(sum(row[at] for row in rows), 1) for at in (1, 2, 3))]


A, B, C = ROWS[:5], ROWS[5:7], ROWS[7:]
TOTALS = {
    "last": [*ROWS, total("Yhteensä", ROWS)],
    "first": [total("World", ROWS), *ROWS],
    "in the middle": [*A, total("EU-27", ROWS), *B, *C],
    "unnamed, after a gap": [*ROWS, [], total("", ROWS)],
    "rounded": [*ROWS, ["All", *(float(round(cell)) for cell in total("", ROWS)[1:])]],
    "one column of it": [*ROWS, ["All", "", total("", ROWS)[2], ""]],
    "subtotals": [*A, total("North", A), *B, total("East", B), *C, total("West", C)],
    "subtotals and total": [*A, total("N", A), *B, total("E", B), *C, total("W", C), total("All", ROWS)],
    "subtotals above": [total("All", ROWS), total("N", A), *A, total("E", B), *B, total("W", C), *C],
    "total above, subtotals below": [total("All", ROWS), *A, total("N", A), *B, *C, total("S", B + C)],
    "a group of one": [*A, total("N", A), B[0], total("E", B[:1]), B[1], *C, total("W", [B[1], *C])],
    "one subtotal": [*A, *B, total("East", B), *C],
    "subtotals at the end": [*ROWS, total("Odd", ROWS[::2]), total("Even", ROWS[1::2])],
    "average": [*ROWS, ["Average", *VALUES.mean(axis=0).round(2).tolist()], total("Sum", ROWS)],
    "and a source": [*ROWS, total("Gesamt", ROWS), ["Quelle: Amt für Statistik", "", "", ""]],
    "repeated header": [*A, NAMES, *B, *C],
}


@pytest.mark.parametrize("kind", TOTALS)
@pytest.mark.parametrize("save", [as_csv, lambda rows: as_csv(rows, ";", ",")], ids=["csv", "german"])
def test_totals_are_left_out_with_a_warning(kind, save):
    table = read(save([NAMES, *TOTALS[kind]]))
    assert clustered(table) == VALUES.tolist()
    assert ["Left out" in warning for warning in table.warnings] == [True]


def test_totals_in_a_workbook_beside_row_numbers():
    rows = [[n, *row[1:]] for n, row in enumerate(ROWS, 1)]
    table = read(as_xlsx([["no", *NAMES[1:]], *rows, total("Total", rows)]))
    assert (clustered(table), table.strays, table.left_out_rows) == (
        VALUES.tolist(),
        {},
        {18: "row of totals"},
    )


def test_a_total_can_be_kept_and_a_row_that_is_only_called_one_dropped():
    content = as_csv([NAMES, *TOTALS["last"]])
    assert len(clustered(remedied(content, read(content), "Keep it"))) == 19
    content = as_csv([NAMES, *A, ["Total", 41.5, 800.5, 6.5], *B, *C])
    assert len(clustered(read(content))) == 19
    assert clustered(remedied(content, read(content), "Leave it out")) == VALUES.tolist()


def test_a_total_stays_out_whichever_row_is_dropped():
    content = as_csv([NAMES, *ROWS, total("All", ROWS)])
    assert clustered(read(content, drop_rows=[2])) == VALUES[1:].tolist()
    content = as_csv([NAMES, *A, ["test", 5e3, 5e4, 5e2], *B, *C, total("All", ROWS)])
    assert clustered(read(content, drop_rows=[7])) == VALUES.tolist()


def test_ordinary_rows_are_never_totals():
    random = np.random.default_rng(0)
    makers = [
        lambda shape: random.integers(0, 6, shape),
        lambda shape: random.integers(0, 30, shape) * 100,
        lambda shape: random.poisson(0.3, shape),
        lambda shape: random.normal(size=shape).round(1),
        lambda shape: random.lognormal(3, 2, shape).round(),
        lambda shape: np.outer(np.arange(1, shape[0] + 1), random.uniform(1, 9, shape[1]).round(2)),
        lambda shape: random.uniform(0, 9, shape).round(3).repeat(2, axis=0),
    ]
    for trial in range(105):
        values = makers[trial % 7]((random.integers(3, 40), random.integers(1, 6)))
        assert (
            read_table(
                as_csv(values.round(3).tolist()), "a", ReadOptions(delimiter=",", header=False)
            ).left_out_rows
            == {}
        )


def test_points_of_a_lattice_are_not_totals():
    lattice = [[x + 0.15, y / 4] for x in range(5) for y in range(9)]
    assert read(as_csv([["x", "y"], *lattice, [0.123457, 1.765431]])).left_out_rows == {}


FOOTERS = [
    [["Source: own survey"]],
    [["* provisional", "", "", ""], ["© 2025"]],
    [[], ["Confidential"]],
    [[], ["Rows", 18], ["Exported by", "Ann"]],
    [["Figures are rounded", " and may not add up"]],
]


@pytest.mark.parametrize("footer", FOOTERS, ids=str)
def test_footers_are_not_rows(footer, save):
    table = read(save([NAMES, *ROWS, *footer]))
    assert (table.frame.shape, clustered(table)) == ((18, 4), VALUES.tolist())
    assert table.margins[-1][:2] == (19 + len(footer), "below")


@pytest.mark.parametrize(
    "last", [["Farm Z", "", "", ""], ["Farm Z", 1.5, "", ""], ["Farm Z", "?", "tbd", "?"]]
)
def test_a_last_row_with_gaps_is_a_row(last, save):
    assert len(read(save([NAMES, *ROWS, last])).frame) == 19


def test_corrections_by_line(save):
    content = save([["Farms"], [], NAMES, *ROWS])
    table = read(content, drop_rows=[5], last_row=8)
    assert (table.lines.tolist(), table.left_out_rows) == ([4, 5, 6, 7, 8], {1: "left out by you"})
    assert clustered(table) == VALUES[[0, 2, 3, 4]].tolist()
    assert [margin[:2] for margin in table.margins[:3]] == [(1, "above"), (3, "header"), (9, "below")]
    assert len(read(content, skip_rows=2, header_rows=3).frame) == 16


@pytest.mark.parametrize(("opens", "closes"), [(0, 1), (2, 9), (0, 17), (16, None)])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)], ids=["first", "last"])
def test_stray_quotes_swallow_no_rows(opens, closes, delimiter, order):
    rows = [list(row) for row in ROWS]
    rows[opens][0] = '"Hill'
    if closes:
        rows[closes][0] = 'Pipe 3"'
    table = read("\n".join(delimiter.join(map(str, row[order])) for row in [NAMES, *rows]).encode())
    assert table.frame[NAMES[1:]].to_numpy().tolist() == VALUES.tolist()
    assert f"quotation mark on line {opens + 2}" in table.warnings[0]


def test_a_cell_of_several_lines_is_one_cell():
    rows = [["1 High St, Leeds, LS1, UK\n2nd floor, rear", *ROWS[0][1:]], *ROWS[1:]]
    table = read(as_csv([NAMES, *rows]))
    assert (table.frame.to_numpy().tolist(), table.warnings, table.lines[1]) == (rows, (), 4)


def test_tabs_that_align_are_one_and_tabs_around_a_gap_are_two():
    aligned = "".join(("\t" * (1 + n % 3)).join(map(str, row)) + "\n" for n, row in enumerate([NAMES, *ROWS]))
    assert read(aligned.encode()).frame.to_numpy().tolist() == ROWS
    assert read(b"a\tb\tc\n1\t\t3\n4\t5\t6\n7\t8\n").frame["c"][0] == 3
