import numpy as np
import pandas as pd
import pytest

from data import By, one_row_each, prepare, read_table, table_from_frame, without_names
from data.leaving_out import likely_groups
from data.summarising import repeating_id

LOG = pd.DataFrame(
    [
        ("Ann", "2024-01-05", 10.0),
        ("ann ", "2024-01-05", 5.0),
        ("Bob", "2024-02-20", 7.0),
        ("Ann", "2024-03-01", 25.0),
        ("Ann", "2024-03-11", -10.0),
        ("Cy", "2024-03-21", -4.0),
    ],
    columns=["Customer", "Date", "Amount"],
)
EXPECTED = {
    "Customer": ["Ann", "Bob", "Cy"],
    "Recency (days)": [20, 30, 0],
    "Frequency": [2, 1, 0],
    "Total Amount": [30, 7, -4],
    "Mean Amount": [15, 7, -4],
    "Tenure (days)": [76, 30, 0],
}


def random_log(seed=0, lines=900):
    random = np.random.default_rng(seed)
    customers = random.integers(100, size=lines)
    return pd.DataFrame(
        {
            "InvoiceNo": random.integers(3, size=lines) + 3 * customers,
            "CustomerID": customers,
            "InvoiceDate": pd.Timestamp("2023-01-01")
            + pd.to_timedelta(random.integers(500, size=lines), "D"),
            "Quantity": random.integers(1, 20, lines),
            "UnitPrice": random.uniform(1, 9, lines).round(2),
            "Shelf": np.where(random.random(lines) < 0.1 + 0.8 * (customers % 2), "Books", "Toys"),
            "Till": random.choice(["A", "B", "C"], lines),
            "Age": 20 + customers % 50,
        }
    )


def by_year():
    years = np.tile(np.arange(2010, 2016), 9)
    lands = np.repeat(np.arange(9), 6)
    score = lands + 0.5 * (lands - 4) * (years - 2010)
    return pd.DataFrame({"Nation": [f"Land {each}" for each in lands], "year": years, "Score": score + 0.1})


def test_refunds_lower_the_total_and_lines_of_one_day_are_one_order():
    summary = one_row_each(LOG, "Customer")
    assert summary.frame.to_dict("list") == EXPECTED
    assert "count from 2024-03-21" in summary.notes[0]
    assert list(summary.spread(summary.frame["Frequency"])) == [2, 2, 1, 2, 2, 0]
    assert prepare(summary).row_names.name == "Customer"


def test_refunds_may_be_marked_by_a_word():
    marked = LOG.assign(Amount=LOG.Amount.abs(), Kind=np.where(LOG.Amount < 0, "Refund", "Sale"))
    assert one_row_each(marked, "Customer").frame[list(EXPECTED)].to_dict("list") == EXPECTED


@pytest.mark.parametrize(
    "spelling",
    [
        *(
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%d.%m.%y",
            "%m/%d/%y 9:30 PM",
            "%d %b %Y",
            "%B %d, %Y",
            "%d-%b-%y",
            "%Y%m%d",
        ),
        *("%Y/%m/%d 23:59:59", "%Y-%m-%dT23:00:00-08:00", "%Y年%m月%d日", "%d%m%Y", "%a, %d %b %Y"),
        lambda dates: (dates - pd.Timestamp("1899-12-30")).dt.days + 0.5,
        lambda dates: (dates - pd.Timestamp("1970-01-01")).dt.total_seconds(),
        lambda dates: dates.dt.tz_localize("UTC"),
        lambda dates: dates.dt.strftime("%d/%m/%Y").where(
            dates.index % 2 == 0, dates.dt.strftime("%Y-%m-%d")
        ),
    ],
)
def test_dates_are_read_however_they_are_spelt(spelling):
    dates = pd.to_datetime(LOG.Date)
    log = LOG.assign(Date=spelling(dates) if callable(spelling) else dates.dt.strftime(spelling))
    for table in (log, read_table(log.to_csv(index=False).encode(), "log.csv")):
        assert one_row_each(table, "Customer").frame.to_dict("list") == EXPECTED


def test_dates_that_go_either_way_get_a_warning_that_can_be_settled():
    log = LOG.assign(
        Date=["01/02/2024", "01/02/2024", "01/03/2024", "01/04/2024", "01/05/2024", "01/06/2024"]
    )
    assert "either way round" in one_row_each(log, "Customer").warnings[0]
    settled = one_row_each(log, By("Customer", day_first=True))
    assert not settled.warnings
    assert settled.frame["Tenure (days)"][0] == 121


def test_recency_counts_from_a_stated_day_and_later_lines_are_left_out():
    summary = one_row_each(LOG, By("Customer", as_of="1 March 2024"))
    assert list(summary.frame["Recency (days)"]) == [0, 10]
    assert list(summary.row_of_line) == [0, 0, 1, 0, -1, -1]


def test_a_shop_export_agrees_with_pandas():
    log = random_log()
    summary = one_row_each(log, "CustomerID")
    frame, groups = summary.frame, log.assign(value=log.Quantity * log.UnitPrice).groupby("CustomerID")
    assert np.allclose(frame["Total value"], groups.value.sum())
    assert np.array_equal(frame["Frequency"], groups.InvoiceNo.nunique())
    assert np.array_equal(frame["Recency (days)"], (log.InvoiceDate.max() - groups.InvoiceDate.max()).dt.days)
    assert np.allclose(frame["Shelf: Toys"], groups.Shelf.agg(lambda words: (words == "Toys").mean()))
    assert np.array_equal(frame["Age"], groups.Age.first())
    chosen = prepare(summary, scaling="z-score").chosen
    assert "Shelf: Toys" in chosen
    assert "Till: A" in frame
    assert "Till: A" not in chosen
    shuffled = one_row_each(log.sample(frac=1, random_state=0), "CustomerID")
    pd.testing.assert_frame_equal(shuffled.frame, frame)


def test_a_plan_treats_a_part_of_its_log_as_before_and_a_later_log_from_its_own_end():
    plan = one_row_each(LOG, "Customer").plan
    part = plan.apply(table_from_frame(LOG[2:3].rename(columns=str.upper), "part"))
    assert list(part.frame["Recency (days)"]) == [30]
    later = plan.apply(table_from_frame(LOG.assign(Date=LOG.Date.str.replace("2024", "2028")), "later"))
    assert later.frame.to_dict("list") == EXPECTED


def test_a_table_by_year_gives_the_mean_or_the_latest_and_the_trend():
    table = by_year()[::-1]
    frame = one_row_each(table, "Nation").frame
    assert np.allclose(frame["Score"], table.groupby("Nation").Score.mean())
    assert np.allclose(frame["Score trend"], 0.5 * (np.arange(9) - 4), atol=0.001)
    latest = one_row_each(table, By("Nation", level="latest")).frame
    assert np.allclose(latest["Score"], table[table.year == 2015].Score[::-1])


def test_lines_without_an_id_or_a_date_are_told_of():
    log = LOG.assign(Customer=["Ann", "", None, "Ann", "Bob", "Bob"], Date=[*LOG.Date[:5], "soon"])
    summary = one_row_each(log, By("Customer", date="Date"))
    assert list(summary.ids) == ["Ann", "Bob"]
    assert "2 lines with no “Customer”" in summary.warnings[0]
    assert "“soon”" in summary.warnings[1]


@pytest.mark.parametrize(
    ("by", "message"),
    [
        ("Client", "no column “Client”"),
        (By("Date", date="Customer"), "does not hold dates"),
        (By("Customer", as_of="2001-01-01"), "No line is left"),
        (By("Customer", amount="Date"), "should hold numbers"),
    ],
)
def test_bad_choices_name_their_cause(by, message):
    with pytest.raises(ValueError, match=message):
        one_row_each(LOG, by)


def test_an_id_that_repeats_is_noticed_and_a_category_is_not():
    log = random_log()
    customers = log.drop_duplicates("CustomerID")
    found = [repeating_id(table_from_frame(each, "")) for each in (log, by_year(), customers)]
    assert [each and each.column for each in found] == ["CustomerID", "Nation", None]
    assert repeating_id(table_from_frame(log.drop(columns=["CustomerID", "InvoiceNo"]), "")) is None
    assert repeating_id(one_row_each(log, "CustomerID")) is None


def test_rows_are_left_out_by_name_and_groups_are_suggested():
    names = ["World", "Euro area", "East Asia & Pacific", "South Africa", "United States", "American Samoa"]
    frame = pd.DataFrame({"Country": [*names, *(f"Land {n}" for n in range(9))], "x": np.arange(15) ** 1.5})
    groups = likely_groups(list(frame.Country))
    assert sorted(groups) == sorted(names[:3])
    table = table_from_frame(frame, "")
    assert list(prepare(without_names(table, groups)).rows) == list(range(3, 15))
    with pytest.raises(ValueError, match="No row is called “Wrld”"):
        without_names(table, ["Wrld"])


def test_a_warning_quotes_the_name_of_its_row():
    table = read_table(b"town,x,y\nUlm,1,2\nGap,oops,3\nRye,4,1\nAyr,2,2\nEly,7,3\nHof,3,9\n", "towns.csv")
    assert "row 1 (line 3) “Gap”" in table.warnings[0]
    table = read_table(b"town,x\nUlm,1\nTotal,50\nRye,4\nAyr,2\nEly,7\n", "towns.csv")
    assert "“Total”" in table.warnings[0]
    assert not without_names(table, ["Total"], "town").warnings


def test_tenure_is_not_clustered_where_all_began_together():
    log = random_log()
    assert "Tenure (days)" in prepare(one_row_each(log, "CustomerID")).chosen
    log.loc[~log.CustomerID.duplicated(), "InvoiceDate"] = pd.to_datetime("2022-12-31")
    log.loc[0, "InvoiceDate"] = pd.to_datetime("2022-12-20")
    assert "Tenure (days)" not in prepare(one_row_each(log, "CustomerID")).chosen


def test_an_amount_may_be_text_or_a_fee_that_never_changes():
    in_words = LOG.assign(Amount=[f"{'-' * (each < 0)}${abs(each):.2f}" for each in LOG.Amount])
    assert one_row_each(in_words, "Customer").frame.to_dict("list") == EXPECTED
    fees = LOG.assign(Amount=[5, 5, 9, 5, 5, 2])
    assert list(one_row_each(fees, "Customer").frame["Total Amount"]) == [20, 9, 2]


def test_repeated_measurements_with_no_date_give_their_means_and_later_ones_are_known_for_a_log():
    trials = by_year().drop(columns="year")
    summary = one_row_each(trials, "Nation")
    assert np.allclose(summary.frame.Score, trials.groupby("Nation").Score.mean())
    assert (summary.plan.reads(trials), summary.plan.reads(summary.frame)) == (True, False)
