"""What a column means: codes, dates, row numbers, ticked boxes, flags and missing values."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from data import ReadOptions, prepare, read_table

N = 30
RANDOM = np.random.default_rng(1)
MEASURED = {"length": RANDOM.normal(40, 5, N).round(1), "mass": RANDOM.normal(400, 80, N).round(2)}
DAYS = pd.Timestamp("2023-01-01") + pd.to_timedelta(RANDOM.integers(700, size=N), "D")
CODES = RANDOM.integers(1, 4, N)


def saved(name, values, sep=","):
    return pd.DataFrame({name: np.resize(values, N), **MEASURED}).to_csv(index=False, sep=sep).encode()


def read(name, values, sep=","):
    table = read_table(saved(name, values, sep), "a.csv")
    assert read_table(saved(name, values, sep), "a.csv", table.options).frame.equals(table.frame)
    return table


def remedied(name, values):
    (ways,) = read(name, values).remedies.values()
    return read_table(saved(name, values), "a.csv", replace(ReadOptions(), **next(iter(ways.values()))))


@pytest.mark.parametrize(
    ("name", "values", "reason", "warns"),
    [
        *(
            (name, CODES, "coded category", True)
            for name in ("Channel", "sales_region", "Geschlecht", "地区")
        ),
        ("Branch", CODES * 100 + 1, "coded category", True),
        ("q7", CODES, None, True),
        ("Werk", CODES * 10, None, True),
        *((name, CODES, None, False) for name in ("rating", "number of stores", "bedrooms", "team size")),
        ("region", RANDOM.normal(size=N), None, False),
        *(
            ("seen", DAYS.strftime(form).astype(int), "date", True)
            for form in ("%Y%m%d", "%d%m%Y", "%Y%m", "%y%m%d", "%Y%m%d0930")
        ),
        ("Datum", RANDOM.integers(45_000, 45_300, N), "date", True),
        ("turnover", RANDOM.integers(19_000_000, 21_000_000, N), None, False),
        ("price", RANDOM.integers(190, 210, N) * 1000, None, False),
        ("", np.cumsum(CODES), "looks like an ID", False),
        ("", RANDOM.permutation(500)[:N], "looks like an ID", False),
        ("lfd", np.cumsum(CODES), None, True),
        ("", RANDOM.normal(size=N), None, False),
        ("visitors", RANDOM.permutation(500)[:N], None, False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_numbers_that_may_not_be_measurements(name, values, reason, warns):
    table = read(name, values)
    name, prepared = name or "column 1", prepare(table, scaling="z-score")
    assert prepared.left_out.get(name) == reason
    assert any(name in warning for warning in prepared.warnings) == warns
    assert prepare(table, list(table.frame), scaling="z-score").warnings == ()


def test_a_survey_of_ratings_is_not_doubted():
    answers = pd.DataFrame(RANDOM.integers(1, 6, (N, 6))).add_prefix("q")
    assert prepare(answers).warnings == ()


@pytest.mark.parametrize("sep", ",;\t")
@pytest.mark.parametrize(
    "answers", [["1,3", "2", "2,4"], ["1,2,5", "3", "4,1"], ["3,1", "2,10", "1"], ["1,3", "2"]]
)
def test_ticked_boxes_are_not_decimals(answers, sep):
    table = read("uses", answers, sep)
    assert prepare(table).columns == tuple(MEASURED)
    assert "“uses”" in table.warnings[0]


def test_decimal_commas_are_not_ticked_boxes():
    assert read("v", ["1,3", "2,0", "0,7"]).frame["v"][:3].tolist() == [1.3, 2, 0.7]
    assert read_table(b"grade;size\n" + b"1,3;20,5\n2,7;31,25\n" * 4, "a").frame["grade"][1] == 2.7
    assert remedied("v", ["1,3", "2,4"]).frame["v"][1] == 2.4


@pytest.mark.parametrize("flag", ["*", " **", " p", " ep", "e", " (r)", "[1]", "†", " E"])
@pytest.mark.parametrize("others", [[], ["7.5", "8"]])
def test_flagged_numbers(flag, others):
    table = read("v", [f"12.5{flag}", f"-3.25{flag}", *others])
    assert table.frame["v"][:2].tolist() == [12.5, -3.25]
    assert ["marks" in warning for warning in table.warnings] == [True]


@pytest.mark.parametrize("cell", ["12.5k", "12.5 M", "12.5 bn", "12 kg", "12b", ":", ": c"])
def test_what_is_no_flag(cell):
    assert read("v", ["7.5", cell, "8", "9.5"]).frame["v"][:2].isna().tolist() == [False, True]


@pytest.mark.parametrize(
    ("usual", "code"),
    [
        (MEASURED["length"], -999),
        (MEASURED["mass"] * 50, -99),
        (CODES, 99),
        (MEASURED["mass"], 9999.9),
        (MEASURED["length"] - 40, -9999),
        (MEASURED["length"], -1),
    ],
    ids=lambda value: str(value)[:7],
)
def test_a_code_for_missing_is_flagged_and_can_be_settled(usual, code):
    values = np.where(np.arange(N) % 10 == 3, code, usual)
    assert f"{code} in “v”" in read("v", values).warnings[0]
    settled = remedied("v", values)
    assert (settled.frame["v"].isna().sum(), settled.warnings) == (3, ())


@pytest.mark.parametrize(
    "values", [[999, 499, 799, 249], [-1, 0, 1], [99, 60, 85, 72], [-999, -700, 20, 950]]
)
def test_values_that_only_resemble_codes(values):
    assert read("v", values).warnings == ()


def test_na_and_none_can_name_groups():
    assert prepare(read("class", ["EMEA", "NA", "APAC"])).truth_names == ("APAC", "EMEA", "NA")
    assert prepare(read("class", ["Mild", "None", "Severe"])).truth_names == ("Mild", "None", "Severe")
    assert prepare(remedied("class", ["Asia", "NA", "Europe"])).truth_names == ("Asia", "Europe")
    gaps = read_table(b"x,sex\n1,male\nNA,NA\n3,female\n4,NA\n", "a.csv")
    assert (gaps.frame["sex"].isna().sum(), gaps.warnings) == (2, ())
