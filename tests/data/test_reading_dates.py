import numpy as np
import pandas as pd
import pytest

from data.reading.dates import far_dates, holds_dates, iso_date, read_dates, read_hours

MOMENTS = pd.Series(pd.Timestamp("2024-01-01 21:30") + pd.to_timedelta(np.arange(0, 400, 3), "D"))
DAYS = (MOMENTS - pd.Timestamp("1970-01-01")).dt.days.to_numpy(float)


def read(cells, order=None):
    return [None if np.isnan(day) else iso_date(day) for day in read_dates(pd.Series(cells), order).days]


@pytest.mark.parametrize(
    "date",
    [
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%Y-%m-%d",
        "%y-%m-%d",
        "%d.%m.%y",
        "%m/%d/%y",
        "%y/%m/%d",
        "%d %b %Y",
        "%B %d, %Y",
        "%d-%b-%y",
        "%y-%b-%d",
        "%Y年%m月%d日",
    ],
)
@pytest.mark.parametrize(
    "around",
    [
        "{}",
        "%a {}",
        "%H:%M {}",
        "%A, {} at %I:%M %p",
        "{} %H:%M:%S.%f+01:00",
        "%I:%M:%S %p, {}",
        "{} (%a)",
        " {} %H:%M UTC ",
    ],
)
def test_a_column_is_read_in_one_order_whatever_stands_around_its_dates(date, around):
    cells = MOMENTS.dt.strftime(around.format(date))
    dates = read_dates(cells)
    assert np.array_equal(dates.days, DAYS)
    assert not dates.rivals
    assert holds_dates(cells)
    assert np.array_equal(read_dates(cells[:1], dates.order).days, DAYS[:1])
    if ":%M" in around:
        assert np.all(read_hours(cells) == 21.5)


@pytest.mark.parametrize(
    "spelling",
    [
        *("%a %b %d %H:%M:%S %Y", "%a %b %d %H:%M:%S PST %Y", "%a %b %d %H:%M:%S +0000 %Y"),
        *("%d/%b/%Y:%H:%M:%S +0000", "%a %b %d %Y %H:%M:%S GMT+0100 (Central European Time)"),
        *(
            "%Y%m%d",
            "%d%m%Y",
            "%y%m%d",
            "%Y%m%dT%H%M%SZ",
            "%Y-%m-%dT%H:%M:%SZ",
            "%d.%m.%Y %H.%M",
            "%d/%m/%Y %Hh%M",
        ),
        *("%Y-%m-%d %H:%M:%S America/Argentina/Buenos_Aires", "%Y-%m-%dT%H:%M+05:30[Asia/Kolkata]"),
        *("%Y-%m-%d %H:%M UTC+8", "%Y-%m-%d %H:%M:%S -0700 MST", "%Y:%m:%d %H:%M:%S", "%Y-%m-%d+01:00"),
        *("%b %d, %Y, %I:%M\u202f%p", "%d/%m/%Y a las %H:%M", "%d-%b-%y %I.%M.%S.%f %p", '="%d/%m/%Y"'),
        *("seg. %d/%m/%Y", "%Y年%m月%d日 星期一 下午3:20", "\u200e%d/\u200e%m/\u200e%Y", "%d%b%Y:%H:%M:%S"),
    ],
)
def test_dates_as_programs_write_them(spelling):
    assert np.array_equal(read_dates(MOMENTS.dt.strftime(spelling)).days, DAYS)


@pytest.mark.parametrize(
    ("cells", "day"),
    [
        (["Q3 2024", "2024Q3", "2024-Q3", "3Q24", "Q3'24", "H2 2024", "3rd quarter 2024"], "2024-07-01"),
        (["2024M01", "Jan-24", "January 2024", "2024-01", "01/2024", "2024", "2024-W01"], "2024-01-01"),
        (["5. März 2024", "mar 5 mars 2024", "5 de marzo de 2024", "March 5th, 2024", "45356"], "2024-03-05"),
        (
            ["May", "3", "10:30", "31/02/2024", "Q5 2024", "1.2.3", "A-12-2024", "$2024", "10-20", "soon"],
            None,
        ),
        (["ORD-2024-03-12", "Lot 12-03-24", "Order 5 of 12/03/2024", "10:20:30:40"], None),
        (["5 fevrier 2024", "5 Şubat 2024", "5 lutego 2024", "seg., 5 fev 2024"], "2024-02-05"),
    ],
)
def test_periods_other_languages_and_what_is_no_date(cells, day):
    assert read(cells) == [day] * len(cells)


def test_short_forms_are_settled_by_the_whole_column():
    assert read(["2010-11", "2011-12", "2012-13"]) == ["2010-01-01", "2011-01-01", "2012-01-01"]
    assert read([202401, 202412]) == ["2024-01-01", "2024-12-01"]
    assert not holds_dates(MOMENTS.dt.strftime("%b %d"))
    assert not holds_dates(MOMENTS.dt.strftime("%H:%M:%S"))
    assert not holds_dates(pd.Series(["20240105", "20240106"]))


def test_an_order_that_cannot_be_told_is_a_doubt_until_it_is_given():
    cells = pd.Series(["01/03/2024", "02/03/2024", "09/03/2024"])
    dates = read_dates(cells)
    assert (dates.order, dates.rivals) == ("dmy", ("mdy",))
    assert "either way round" in dates.doubt("Date")
    assert not read_dates(cells, "mdy").rivals
    assert read(cells, "mdy")[0] == "2024-01-03"
    assert read(["12/25/2024", "01/03/2024"], "dmy") == ["2024-12-25", "2024-01-03"]


def test_short_years_of_birth_stay_in_one_run():
    years = range(1938, 2006)
    assert read([f"25/03/{year % 100:02}" for year in years]) == [f"{year}-03-25" for year in years]


@pytest.mark.parametrize(
    ("heading", "years"),
    [
        ("Date of birth", range(1925, 1949)),
        ("DOB", [1945]),
        ("DOB", [1938, *range(1975, 2006)]),
        ("birthday", range(1931, 2020)),
        ("born", range(2001, 2024)),
        ("Matures", range(2025, 2049)),
    ],
)
def test_nobody_is_born_in_the_future(heading, years):
    cells = pd.Series([f"25/03/{year % 100:02}" for year in years], name=heading)
    assert list(map(iso_date, read_dates(cells, "dmy").days)) == [f"{year}-03-25" for year in years]


def test_one_cell_in_another_order_is_no_date():
    assert read([*MOMENTS.dt.strftime("%d/%m/%Y"), "03/25/2024"])[-1] is None


@pytest.mark.parametrize(
    "slips", [["2042-03-09"], ["2026-03-09"], ["2014-03-09"], ["1900-01-01", "2204-05-05"]]
)
def test_a_mistyped_year_is_far(slips):
    days = np.append(DAYS, read_dates(pd.Series(slips)).days)
    assert np.flatnonzero(far_dates(days)).tolist() == list(range(len(DAYS), len(days)))


@pytest.mark.parametrize(("n_lines", "are_far"), [(1, True), (4, False)])
def test_a_mistyped_month_is_far_but_not_the_first_lines_after_a_holiday(n_lines, are_far):
    days = np.append(np.arange(365.0).repeat(3), np.full(n_lines, 395))
    assert far_dates(days).sum() == are_far


def test_honest_dates_are_not_far():
    random = np.random.default_rng(0)
    for size in (6, 30, 200, 5000):
        for days in (
            random.uniform(0, 900, size),
            -random.exponential(120, size),
            365 * random.integers(9, size=size),
        ):
            assert not far_dates(np.floor(days)).any()


def test_times_of_day():
    hours = read_hours(pd.Series(["00:30", "12:15 AM", "12:00 pm", "3 PM", "7:06:36", "25:00", "x", None]))
    assert np.allclose(hours, [0.5, 0.25, 12, 15, 7.11, np.nan, np.nan, np.nan], equal_nan=True)
    assert np.isnan(read_hours(pd.Series([None, None], dtype="str"))).all()


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_unix_time_in_any_unit(unit):
    counts = pd.Series(MOMENTS.to_numpy().astype(f"datetime64[{unit}]").astype(np.int64))
    assert np.array_equal(read_dates(counts).days, DAYS)


@pytest.mark.parametrize(
    ("short", "years"),
    [
        ("38 46 52 85 02", [1938, 1946, 1952, 1985, 2002]),
        ("24 24 25 54", [2024, 2024, 2025, 1954]),
        ("99 20 45", [1999, 2020, 2045]),
    ],
)
def test_years_of_two_digits_stay_close_together(short, years):
    days = read_dates(pd.Series([f"13 Mar {year}" for year in short.split()]), "dmy").days
    assert pd.to_datetime(days, unit="D").year.tolist() == years
