import io

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans

import clusterlab
from algorithms import UserError
from data import By, labelled_csv, prepare, read_table, table_from_frame
from segments import FoundSegments, Partition, Segments


def accounts(count, seed):
    random, kind = np.random.default_rng(seed), np.arange(count) % 3
    return pd.DataFrame(
        {
            "visits": random.normal(30 + 20 * kind, 3).round().astype(int),
            "balance": random.lognormal(6 + kind, 0.8).round(),
            "share": random.beta(2 + kind, 3).round(2),
            "=member": random.random(count) < 0.5,
            "branch": random.choice(["01", "02", "03"], count),
        }
    )


def segments_of(rows, **how):
    return clusterlab.segment(
        rows, clusterer=KMeans(3, random_state=0), categories=["=member", "branch"], **how
    )


def as_file(frame, **options):
    return read_table(frame.to_csv(index=False, **options).encode(), "rows.csv")


@pytest.fixture(scope="module")
def segments():
    return Segments.from_bytes(segments_of(accounts(300, 0)).to_bytes())


@pytest.mark.parametrize(
    "how", [{}, {"scaling": "log", "missing": "impute"}, {"scaling": "z-score", "missing": "skip"}]
)
def test_absurd_rows_are_flagged_with_the_column_its_value_and_the_range(how):
    segments, later = segments_of(accounts(300, 0), **how), accounts(200, 1)
    assert segments.assign(later).unlike.mean() < 0.03
    later = later.astype(object)
    later.loc[0, "balance"], later.loc[1, "share"], later.loc[2, "visits"] = -500, 75, "banana"
    later.loc[3, "branch"], later.loc[4], later.loc[5], later.loc[6, "visits"] = "09", None, "banana", np.inf
    assigned = segments.assign(later)
    assert assigned.unlike[:7].all()
    assert assigned.why[1].startswith("“share” is 75, far from the range seen, 0.0")
    for row, words in {
        0: "“balance” is -500",
        2: "“banana”, which is not a number",
        3: "“09”, which is none of",
        4: "no values",
    }.items():
        assert words in assigned.why[row]
    assert ((assigned.why != "") == assigned.unlike).all()


def test_a_strange_mix_of_ordinary_values_names_a_column_and_rows_between_segments_are_borderline():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(np.repeat([[0, 0], [10, 10]], 100, axis=0)), columns=["x", "y"])
    assigned = clusterlab.segment(frame, k=2).assign(pd.DataFrame({"x": [0, 0], "y": [0, 8]}))
    assert assigned.why[0] == ""
    assert assigned.why[1].startswith("“y” is 8 (the range seen, -")
    line = clusterlab.segment(pd.DataFrame({"x": np.linspace(0, 10, 100)}), k=2)
    assert line.assign(pd.DataFrame({"x": [2.5, 4.9, 7]})).borderline.tolist() == [False, True, False]


def test_the_first_rows_are_borderline_when_assigned_as_they_are_among_the_members():
    frame = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (600, 2)), columns=["x", "y"])
    table, curved = table_from_frame(frame, "t"), (frame.y > frame.x**2).to_numpy(int)
    found = FoundSegments(table, prepare(table), Partition(curved, "a parabola"))
    marked = found.members().sort_index().borderline
    assert marked.sum() > 10
    assert Segments.from_bytes(found.to_bytes()).assign(frame).borderline.tolist() == marked.tolist()


def test_a_gap_is_filled_as_at_first_or_else_named(segments):
    later = accounts(30, 1)
    gappy = later.assign(balance=np.nan)
    assert not segments.assign(gappy).cluster.isna().any()
    assert b"balance = " in segments.assigned_csv(as_file(gappy))
    assert set(segments_of(accounts(300, 0), missing="skip").assign(gappy).why) == {"“balance” is missing"}


@pytest.mark.parametrize(
    ("column", "spell"),
    [
        ("balance", "{:,.0f}".format),
        ("balance", "${:,.2f}".format),
        ("balance", lambda number: f"{number:,.0f}".replace(",", " ")),
        ("balance", "{:.0f} kg".format),
        ("share", "{:.0%}".format),
        ("share", lambda number: str(number).replace(".", ",")),
        ("=member", int),
        ("=member", float),
        ("=member", {True: "Yes", False: "NO"}),
        ("branch", int),
        ("branch", float),
    ],
)
def test_rows_spelt_otherwise_are_assigned_alike(segments, column, spell):
    later = accounts(60, 1)
    respelt = later.assign(**{column: later[column].map(spell)})
    for rows in (respelt, as_file(respelt)):
        pd.testing.assert_frame_equal(segments.assign(rows), segments.assign(later))


def test_percentages_of_a_csv_file_meet_the_shares_of_its_workbook():
    first, later = accounts(300, 0), accounts(60, 1)
    segments = segments_of(as_file(first.assign(share=first.share.map("{:.0%}".format))))
    wanted = segments.assign(later.assign(share=(100 * later.share).round()))
    assert not wanted.why.str.contains("far from").any()
    later.rename(columns={"=member": "'=member"}).to_excel(workbook := io.BytesIO(), index=False)
    for rows in (
        read_table(workbook.getvalue(), "a.xlsx"),
        later.assign(share=later.share.map("{:.0%}".format)),
    ):
        pd.testing.assert_frame_equal(segments.assign(rows), wanted)
    with pytest.raises(UserError, match=r"“share” is ambiguous: 0\.05 could be 0\.05 or 5"):
        segments.assign(later[:1].assign(share=0.05))


def test_later_thousands_are_read_with_the_first_files_decimal_mark():
    first, later = accounts(300, 0), accounts(60, 1)
    segments = segments_of(as_file(first, sep=";", decimal=","))
    dotted = later.assign(balance=later.balance.map(lambda number: f"{number:,.0f}".replace(",", ".")))
    for rows in (dotted, as_file(dotted.assign(share=dotted.share.map("{:.0%}".format)), sep=";")):
        pd.testing.assert_frame_equal(segments.assign(rows), segments.assign(later))


def test_our_own_export_comes_back():
    found = clusterlab.segment(accounts(90, 0).rename(columns={"visits": "=visits"}), k=3)
    export = labelled_csv(found.table, found.prepared, found.clusters)
    assert b"'=visits" in export
    assert found.assign(read_table(export, "a.csv")).cluster.tolist() == found.clusters.tolist()


def test_every_row_whose_segment_rests_on_a_filled_value_is_marked(segments):
    later = accounts(40, 1)
    assert not segments.assign(later).filled.any()
    later.loc[3, "visits"] = None
    assigned = segments.assign(later)
    assert assigned.index[assigned.filled].tolist() == [3]
    assert assigned.why[3].startswith("“visits” is missing")
    assert not assigned.unlike[3]
    blank = segments.assign(later.assign(visits=None))
    assert blank.filled.all()
    assert blank.unlike.all()


def orders(count=900):
    random = np.random.default_rng(0)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(360, size=count), unit="D")
    return pd.DataFrame(
        {
            "Customer": [f"C{each}" for each in random.integers(80, size=count)],
            "Date": days.strftime("%Y-%m-%d"),
            "Amount": random.lognormal(3, 0.5, count).round(2),
        }
    )


def test_a_faulty_line_of_a_log_gets_its_reason():
    found, later = clusterlab.segment(orders(), by="Customer", k=3), orders().astype(object)
    later.loc[0, "Customer"], later.loc[1, "Date"], later.loc[2, "Amount"] = None, "2024-02-31", "n/a"
    assigned = found.assign(later)
    assert assigned.why[0] == "“Customer” is missing"
    assert "“2024-02-31”, which is no date" in assigned.why[1]
    assert "worth is unknown" in assigned.why[2]
    assert assigned.cluster[:3].isna().tolist() == [True, False, False]
    assert assigned.unlike[1:3].all()
    assert assigned.filled[later.Customer == later.Customer[2]].all()
    assert b"which is no date" in found.assigned_csv(as_file(later))


def test_segments_of_a_logs_first_half_take_its_later_lines():
    log = orders()
    found = clusterlab.segment(log, by=By("Customer", as_of="2024-06-28"), k=3)
    assigned, is_early = Segments.from_bytes(found.to_bytes()).assign(log), log.Date <= "2024-06-28"
    assert assigned.cluster.notna().all()
    assert assigned.cluster[is_early].equals(found.labels[is_early])


@pytest.mark.parametrize("form", ["signs", "column"])
def test_an_amount_in_another_currency_is_not_taken_at_its_face(form):
    rows = accounts(90, 0)[["visits", "balance"]]

    def paid_in(currencies):
        if form == "column":
            return rows.assign(Currency=currencies, balance=rows.balance.astype(str))
        return rows.assign(balance=rows.balance.astype(str) + " " + currencies)

    found = Segments.from_bytes(clusterlab.segment(paid_in("USD"), k=3).to_bytes())
    assert not found.assign(paid_in("$"))["unlike"].any()
    assigned = found.assign(paid_in(np.where(rows.index % 9, "USD", "JPY")))
    assert assigned.index[assigned["unlike"]].tolist() == list(range(0, 90, 9))
    assert assigned["why"][0] == "“balance” is in JPY, and not in USD"
    with pytest.raises(UserError, match="is in JPY, but the segments were found in USD"):
        found.assign(paid_in("JPY"))


def test_the_labelled_end_of_a_scale_is_read_in_a_single_later_row():
    rows = accounts(90, 0)[["visits"]].assign(children=np.resize(["0", "1", "2", "3+"], 90))
    assert clusterlab.segment(rows, k=3).assign(rows[3:4])["why"].tolist() == [""]
