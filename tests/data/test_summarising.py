import numpy as np
import pandas as pd
import pytest

from data import By, ReadOptions, one_row_each, prepare, read_table, table_from_frame, without_names
from data.columns import profile_columns
from data.preparing.leaving_out import likely_groups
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
    log = random_log(lines=400)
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


def shop(seed=0, lines=600):
    random = np.random.default_rng(seed)
    log = pd.DataFrame(
        {
            "Customer": [f"C{each:02}" for each in random.integers(60, size=lines)],
            "Date": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(200, size=lines), "D"),
            "Amount": random.lognormal(3, 0.5, lines).round(2),
        }
    )
    return log.drop_duplicates(["Customer", "Date"], ignore_index=True)


def summaries(log, **choices):
    """Of the frame, and of the file that it saves."""
    tables = table_from_frame(log, "log"), read_table(log.to_csv(index=False).encode(), "log.csv")
    return [one_row_each(table, By("Customer", **choices)) for table in tables]


def notice_of(summary, kind):
    (notice,) = (each for each in summary.notices if each.kind == kind)
    return notice


def measures(summary):
    return summary.frame.iloc[:, 1:6].to_numpy(float)


@pytest.mark.parametrize("clock", ["%H:%M:%S", "%I:%M %p", "%H%M%S", "1900-01-01 %H:%M:%S"])
def test_a_time_is_not_taken_for_the_date(clock):
    log = shop()
    times = pd.to_datetime(np.arange(len(log)) * 13 + 3600, unit="s").strftime(clock)
    for summary in summaries(log.assign(Time=times)[["Time", *log]]):
        assert summary.plan.by.date == "Date"


@pytest.mark.parametrize("other", ["Ship date", "Payment date", "updated_at"])
def test_the_order_dates_a_line_and_not_what_follows_it(other):
    log = shop().rename(columns={"Date": "created_at"})
    log.insert(0, other, log["created_at"] + pd.to_timedelta(log.index % 41, "D"))
    assert [summary.plan.by.date for summary in summaries(log)] == ["created_at"] * 2


@pytest.mark.parametrize("start", ["2024-01-01", "2024-10-01"])
def test_columns_of_year_month_and_day_are_one_date(start):
    log = shop()
    log["Date"] += pd.Timestamp(start) - log.Date.min()
    split = log.assign(Year=log.Date.dt.year, Month=log.Date.dt.strftime("%b"), Day=log.Date.dt.day)
    for summary in summaries(split.drop(columns="Date")):
        assert summary.frame.equals(one_row_each(log, "Customer").frame)
        assert summary.plan.apply(summary.log).frame.equals(summary.frame)


@pytest.mark.parametrize("placeholder", ["1900-01-01", "2099-12-31"])
def test_a_date_that_stands_for_none_counts_as_an_order_but_not_for_recency(placeholder):
    log = shop()
    filled = pd.concat([log, log[:50].assign(Date=pd.Timestamp(placeholder))], ignore_index=True)
    for summary in summaries(filled):
        assert summary.frame["Frequency"].sum() == len(filled)
        times = ["Recency (days)", "Tenure (days)"]
        assert summary.frame[times].equals(one_row_each(log, "Customer").frame[times])


def test_the_columns_of_a_summary_have_the_kinds_and_roles_of_what_they_measure():
    log = shop()
    number = log.Customer.str[1:].astype(int)
    log = log.assign(
        Country=np.array(["Peru", "Chile", "Cuba"])[number % 3],
        Gender=np.where((number % 2 == 0) ^ (log.index == 7), "Female", "Male"),
        Joined=pd.Timestamp("2020-01-01") + pd.to_timedelta(17 * number, "D"),
        Churn=(number % 3 == 0) & (log.Date == log.groupby("Customer").Date.transform("max")),
        Month=log.Date.dt.month_name(),
        Remark=[f"Left at door number {each}" for each in log.index],
    )
    summary = one_row_each(log, "Customer")
    profiles = {name: (each.kind, each.role) for name, each in profile_columns(summary).items()}
    assert {name: each for name, each in profiles.items() if each != ("number", "clustered")} == {
        "Customer": ("text", "ID"),
        "Tenure (days)": ("number", "describing"),  # Nobody is new.
        "Country": ("category", "clustered"),
        "Gender": ("category", "sensitive"),
        "Joined": ("date", "clustered"),
        "Churn": ("yes/no", "outcome"),
    } | {f"Month: {month}": ("number", "describing") for month in set(log.Month)}
    assert summary.frame["Churn"].sum() == 20
    assert notice_of(summary, "not summarised").columns == ("Remark",)


@pytest.mark.parametrize("spelling", ["RM{:.2f}", "{:.2f} MXN", "Fr. {:.2f}", "{:.2f} руб.", "{:.2f} usd"])
def test_an_amount_in_any_currency_is_read_and_beside_another_is_not_summed(spelling):
    log = shop()
    for summary in summaries(log.assign(Amount=log.Amount.map(spelling.format))):
        assert np.allclose(measures(summary), measures(one_row_each(log, "Customer")))
    mixed = log.Amount.map(spelling.format).mask(log.index % 3 == 0, log.Amount.map("£{:.2f}".format))
    for summary in summaries(log.assign(Amount=mixed)):
        assert "Total Amount" not in summary.frame
        assert len(summary.currencies) == 2


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_a_unix_clock_in_any_unit_is_the_date(unit):
    log = shop()
    clock = pd.to_datetime(log.Date).dt.as_unit(unit).astype("int64")
    summary = one_row_each(log.drop(columns="Date").assign(created_at=clock), "Customer")
    assert np.allclose(measures(summary), measures(one_row_each(log, "Customer")))


def test_an_amount_that_was_converted_is_used_whatever_was_paid_in():
    log = shop().assign(Currency=lambda log: np.where(log.index % 3, "Euro", "Japanese Yen"))
    assert "Total Amount" not in one_row_each(log, "Customer").frame
    summary = one_row_each(log.assign(**{"Amount (USD)": 2 * log.Amount}), "Customer")
    assert summary.frame["Total Amount (USD)"].sum() == pytest.approx(2 * log.Amount.sum())
    assert "Total Amount" not in summary.frame


def test_an_amount_that_cannot_be_read_is_named():
    log = shop()
    for summary in summaries(log.assign(Amount=log.Amount.map("{} doubloons".format))):
        assert notice_of(summary, "unread amount").columns == ("Amount",)


def test_a_date_column_that_cannot_be_read_is_named():
    log = shop()
    for summary in summaries(log.assign(Date=log.Date.dt.strftime("%d %B"))):
        assert notice_of(summary, "unread date").columns == ("Date",)


@pytest.mark.parametrize("slip", ["2042-03-09", "2025-03-09", "2004-03-09", "2024-11-03"])
def test_a_mistyped_year_is_set_aside_in_the_first_log_and_in_a_later_one(slip):
    log, clean = shop(), one_row_each(shop(), "Customer")
    typed = pd.concat([log, log[:1].assign(Date=pd.Timestamp(slip))], ignore_index=True)
    for summary in (*summaries(typed), clean.plan.apply(table_from_frame(typed, "later"))):
        assert np.allclose(measures(summary), measures(clean))
        assert slip in notice_of(summary, "far dates").text
        assert (summary.row_of_line[-1], slip in summary.line_reasons[-1]) == (-1, True)
    kept = one_row_each(typed, notice_of(summary, "far dates").remedies[0].preparing["by"])
    assert kept.frame["Frequency"].sum() == len(typed)


@pytest.mark.parametrize("written", [None, "n/a", "pending"])
def test_an_order_of_unknown_worth_is_in_the_frequency_and_out_of_the_mean(written):
    log = shop()
    lacking = (log.index % 7 == 0) | (log.Customer == "C05")
    known = log.Amount.mask(lacking).groupby(log.Customer)
    for summary in summaries(log.assign(Amount=log.Amount.astype(object).mask(lacking, written))):
        assert np.array_equal(summary.frame["Frequency"], known.size())
        assert np.allclose(summary.frame["Mean Amount"], known.mean(), equal_nan=True)
        assert np.allclose(summary.frame["Total Amount"], known.sum(min_count=1), equal_nan=True)
        assert f"{lacking.sum()} lines" in notice_of(summary, "unknown amount").text
        assert np.array_equal(summary.line_reasons != "", lacking)
        assert np.array_equal(summary.row_reasons != "", known.count() < known.size())


@pytest.mark.parametrize(
    ("heading", "signs"),
    [
        ("Status", {"Completed": 1, "Cancelled": 0, "Failed": 0}),
        ("financial_status", {"paid": 1, "voided": 0, "refunded": 0, "partially_refunded": 1}),
        ("State", {"wc-completed": 1, "Canceled by customer": 0, "PAYMENT_FAILED": 0}),
        ("Cancelled", {False: 1, True: 0}),
        ("is_return", {0: 1, 1: -1}),
        ("Cancelled at", {None: 1, "2024-09-01 10:00": 0}),
        ("Type", {"Sale": 1, "Refund": -1, "Return": -1, "Void": 0}),
        ("Type", {"Purchase": 1, "Refunded": -1, "Chargeback": -1}),
        ("Status", {"Shipped": 1, "Cancelled - out of stock": 0, "3 - Declined": 0, "Expired": 0}),
        ("Status", {"Shipped": 1, "Shipped - Returned to Seller": 0, "Shipping canceled": 0}),
        ("Status", {"Completed": 1, "Completed (refunded)": 0, "Delivered, no return": 1}),
        ("Type", {"Purchase": 1, "Purchase Return": -1}),
        ("Status", {"Paid": 1, "Paid (partial refund)": 1}),
        ("Ticket type", {"Day pass": 1, "Trip return": 1}),
        ("Fare", {"Economy": 1, "Economy - Return": 1}),
        ("Statut", {"Livrée": 1, "Annulee": 0, "Échouée": 0}),
        ("Transaction", {"Sale": 1, "Return (faulty)": -1, "Credit": -1, "Returned": -1}),
        ("is_successful", {1: 1, 0: 0}),
        ("Cancellation reason", {None: 1, "Out of stock": 0, "Changed mind": 0}),
        ("Status", {"Completed": 1, "Incomplete": 0}),
        ("Stage", {"Closed Won": 1, "Closed Lost": 0}),
        ("Cancellation", {"Not cancelled": 1, "Cancelled": 0}),
        ("is_deleted", {False: 1, True: 0}),
        ("Cancelled at", {"0000-00-00 00:00:00": 1, "2024-09-01 10:00": 0}),
        ("Cancelled on", {"1900-01-01": 1, "2024-09-01": 0}),
        ("Returned on", {"2024-09-01": 1, None: 1, "2024-09-02": 1}),
        ("Cancel by", {"2024-09-01": 1, "2024-09-02": 1}),
        ("Email status", {"Delivered": 1, "Failed": 1}),
        ("Insurance", {"Accepted": 1, "Declined": 1}),
        ("Export order status", {"Shipped": 1, "Cancelled": 0}),
        ("Returned", {"Not returned": 1, "Yes": 0}),
        ("product_deleted_at", {None: 1, "2024-09-01": 1}),
        ("Status", {"Active": 1, "Expired": 1}),
        ("Payment", {"Debit": 1, "Credit": 1}),
        ("Ticket", {"Single": 1, "Return": 1}),
        ("Note", {"Not cancelled": 1, "No return": 1, "Cancellation fee": 1}),
    ],
)
def test_cancelled_orders_are_left_out_and_every_kind_of_refund_lowers_the_total(heading, signs):
    log = shop()
    picks = np.where(log.Customer.duplicated() & (log.index % 5 == 0), 1 + log.index % (len(signs) - 1), 0)
    sign = np.array(list(signs.values()))[picks]
    marked = log.assign(**{heading: [list(signs)[at] for at in picks]})
    for summary in summaries(marked):
        assert np.allclose(summary.frame["Total Amount"], (log.Amount * sign).groupby(log.Customer).sum())
        assert np.array_equal(summary.frame["Frequency"], log.Customer[sign > 0].value_counts().sort_index())
        assert (summary.row_of_line >= 0).all()
    if 0 in sign:
        back = one_row_each(marked, notice_of(summary, "cancelled").remedies[0].preparing["by"])
        assert back.frame["Frequency"].sum() == (sign >= 0).sum()


def test_an_unknown_status_is_named_and_the_user_can_say_what_it_means():
    log = shop()
    log["Status"] = np.array(["Done", "Done", "Done", "ZX", "Shipped"])[log.index % 5]
    notice = notice_of(one_row_each(log, "Customer"), "unknown status")
    assert notice.text == f"Counted as orders: {(log.Status == 'ZX').sum()} lines where “Status” is “ZX”."
    for by, sign in ((notice.remedies[0].preparing["by"], 0), (By("Customer", refunds="zx"), -1)):
        summary = one_row_each(log, by)
        worth = log.Amount * np.where(log.Status == "ZX", sign, 1)
        assert summary.frame["Total Amount"].sum() == pytest.approx(worth.sum())
        assert "unknown status" not in {each.kind for each in summary.notices}
    with pytest.raises(ValueError, match="No column marks a line as “ZZ”"):
        one_row_each(log, By("Customer", cancelled="ZZ"))


def test_the_status_of_an_account_leaves_no_order_out():
    log = shop()
    for summary in summaries(log.assign(Status=np.where(log.Customer < "C20", "Cancelled", "Active"))):
        assert (summary.frame["Frequency"].sum(), len(summary.frame["Status"])) == (len(log), 60)


def test_a_later_log_may_bring_new_words_or_no_status():
    log = shop()
    plan = one_row_each(log.assign(Status="Paid"), "Customer").plan
    later = log.assign(Status=np.where(log.index < 9, "Declined", "Paid"))
    counts = [plan.apply(table_from_frame(each, "")).frame["Frequency"].sum() for each in (later, log)]
    assert counts == [len(log) - 9, len(log)]


def total(summary):
    return summary.frame.iloc[:, 3].sum()


@pytest.mark.parametrize(
    ("amount", "other"),
    [
        ("Order value", "Total weight (kg)"),
        ("Amount", "Tip amount"),
        ("Amount", "Total cost"),
        ("Amount", "Amount due"),
        ("Paid", "Running total"),
        ("Unit price", "Unit cost"),
        ("Fare", "Tip amount"),
        ("Total cost", "Price"),
        ("Gift amount", "Item value"),
        ("Total incl. tip", "Tip"),
        ("Commission amount", "Commission rate"),
        ("Net sales", "Gross sales"),
        ("Debit", "Balance"),
    ],
)
@pytest.mark.parametrize("place", [2, 3])
def test_the_amount_goes_by_its_heading_and_not_by_its_place(amount, other, place):
    log = shop().rename(columns={"Amount": amount})
    log.insert(place, other, np.random.default_rng(1).uniform(0, 9, len(log)).round(2))
    summary = one_row_each(log, "Customer")
    assert summary.plan.by.amount == amount
    assert "which amount" not in {each.kind for each in summary.notices}


def test_of_two_amounts_that_differ_the_user_is_asked():
    log = shop().assign(
        Gross=lambda rows: rows.Amount * 1.2, Revenue=lambda rows: rows.Amount[::-1].to_numpy()
    )
    notice = notice_of(one_row_each(log, "Customer"), "which amount")
    assert (notice.severity, notice.columns) == ("doubt", ("Amount", "Revenue"))
    for remedy, amount in zip(notice.remedies, ("Revenue", "Amount"), strict=True):
        summary = one_row_each(log, remedy.preparing["by"])
        assert (summary.plan.by.amount, {each.severity for each in summary.notices}) == (amount, {"note"})


@pytest.mark.parametrize("heading", ["Dollars", "Euro", "Pounds"])
def test_an_earlier_format_takes_a_currencys_name_for_the_amount(heading):
    log = shop().rename(columns={"Amount": heading}).assign(Price=lambda rows: rows[heading] / 3)
    table = read_table(log.to_csv(index=False).encode(), "log.csv", ReadOptions(rules=3))
    assert one_row_each(table, "Customer").plan.by.amount == heading


def test_an_earlier_format_keeps_the_amount_after_which_it_named_its_columns():
    content = (
        shop()
        .assign(Paid=lambda rows: 5 * rows.Amount)
        .rename(columns={"Amount": "Tip amount"})
        .to_csv(index=False)
        .encode()
    )
    tables = [read_table(content, "log.csv", ReadOptions(rules=rules)) for rules in (3, 4)]
    assert [one_row_each(each, "Customer").plan.by.amount for each in tables] == ["Tip amount", "Paid"]


@pytest.mark.parametrize(
    ("amount", "count", "is_multiplied"),
    [
        ("Sales price", "Quantity", True),
        ("Rate", "Qty", True),
        ("Einzelpreis", "Menge", True),
        ("Unit price", "Pcs", True),
        ("Price per night", "Nights", True),
        ("Unit price", "No. of Items", True),
        ("unit_price", "item_count", True),
        ("Ticket price", "Tickets", True),
        ("Price per box", "Boxes shipped", True),
        ("Price", "Amount", True),
        ("Price", "Items in stock", False),
        ("Price", "Order count", False),
        ("Cost", "Items", False),
        ("Price", "Review count", False),
        ("Total price", "Quantity", False),
        ("Extended price", "Quantity", False),
        ("Sales", "Quantity", False),
    ],
)
def test_only_a_price_is_multiplied(amount, count, is_multiplied):
    log = shop().rename(columns={"Amount": amount}).assign(**{count: lambda rows: 1 + rows.index % 4})
    worth = log[amount] * (log[count] if is_multiplied else 1)
    assert total(one_row_each(log, "Customer")) == pytest.approx(worth.sum())


@pytest.mark.parametrize("heading", ["item-price", "Line price", "Shipment cost"])
def test_a_price_that_grows_with_the_quantity_is_the_whole_lines(heading):
    log = shop().assign(Quantity=lambda rows: 1 + rows.index % 4)
    log[heading] = log.pop("Amount") * log.Quantity
    assert total(one_row_each(log, "Customer")) == pytest.approx(log[heading].sum())


def item_lines(orders):
    return (
        orders.assign(Order=orders.index + 1000)
        .loc[orders.index.repeat(1 + orders.index % 3)]
        .reset_index(drop=True)
    )


@pytest.mark.parametrize(("heading", "is_total"), [("Order total", True), ("Amount", True), ("Price", False)])
def test_an_amount_on_every_line_of_its_order_counts_once_unless_it_is_a_price(heading, is_total):
    orders = shop().rename(columns={"Amount": heading})
    lines = item_lines(orders)
    for summary in summaries(lines):
        assert total(summary) == pytest.approx((orders if is_total else lines)[heading].sum())
    if is_total:
        back = one_row_each(lines, notice_of(summary, "order total").remedies[0].preparing["by"])
        assert total(back) == pytest.approx(lines[heading].sum())


def test_instalments_and_tickets_are_no_totals():
    lines = item_lines(shop())
    instalments = lines.assign(Date=lines.Date + pd.to_timedelta(30 * lines.groupby("Order").cumcount(), "D"))
    tickets = lines.assign(Amount=np.array([15.0, 25.0, 40.0, 55.0])[lines.Order % 4])
    for log in (instalments, tickets):
        assert total(one_row_each(log, "Customer")) == pytest.approx(log.Amount.sum())


def test_a_refund_is_taken_off_once():
    log = shop().assign(Refund=lambda rows: (rows.Amount / 4).round(2).where(rows.index % 6 == 1, 0))
    lines = item_lines(log)
    forms = (
        log.rename(columns={"Amount": "Subtotal"}).assign(Total=log.Amount - log.Refund),
        pd.concat([log, log[log.Refund > 0].assign(Amount=lambda rows: -rows.Refund, Refund=0)]),
        log.assign(**{"Refunded date": log.Date.where(log.Refund > 0)}),
        lines,
        lines.assign(Refund=lines.Refund.where(lines.Order.duplicated(), 0)),
    )
    for form in forms:
        assert total(one_row_each(form, "Customer")) == pytest.approx(log.Amount.sum() - log.Refund.sum())


def test_a_later_log_may_have_no_returns():
    log = shop()
    plan = one_row_each(log.assign(Status=np.where(log.index % 9, None, "Returned")), "Customer").plan
    assert not any(plan.apply(table_from_frame(log.assign(Status=None), "")).row_reasons)


def test_a_status_on_the_first_line_holds_for_the_whole_order():
    lines = item_lines(shop().assign(Status=lambda rows: np.where(rows.index % 7, "paid", "voided")))
    lines["Amount"] += lines.index % 5
    sparse = lines.assign(Status=lines.Status.mask(lines.Order.duplicated()))
    named = sparse.assign(Name="#" + sparse.Order.astype(str)).drop(columns="Order")
    for summary in (*summaries(sparse), *summaries(named)):
        assert total(summary) == pytest.approx(lines.Amount[lines.Status == "paid"].sum())
        assert "is missing" not in "".join(summary.line_reasons)


@pytest.mark.parametrize(
    ("amount", "heading", "share", "is_taken_off"),
    [
        ("Amount", "Refunded amount", 1, True),
        ("Amount", "Refund", 0.25, True),
        ("Net amount", "Refund", 0.25, False),
        ("Amount", "Days to refund", 0.25, False),
    ],
)
def test_a_column_of_refunds_lowers_the_total(amount, heading, share, is_taken_off):
    log = shop().rename(columns={"Amount": amount})
    log[heading] = (share * log[amount]).where(log.index % 6 == 0)
    for summary in summaries(log):
        assert total(summary) == pytest.approx(log[amount].sum() - is_taken_off * log[heading].sum())


def test_among_codes_of_mixed_case_the_case_counts():
    log = shop()
    log["Customer"] = [
        f"0015g{'AbC' if int(each[1:]) % 2 else 'ABc'}{int(each[1:]) // 2:02}X" for each in log.Customer
    ]
    assert [len(summary.frame) for summary in summaries(log)] == [60, 60]


@pytest.mark.parametrize("form", ["signs", "column", "numbers"])
def test_several_currencies_are_summed_only_at_given_rates(form):
    log = shop()
    is_yen = log.index % 3 == 0
    paid = log.Amount.where(~is_yen, log.Amount * 100).round(2)
    if form == "signs":
        mixed = log.assign(
            Amount=[f"{'¥' if yen else '$'}{each}" for yen, each in zip(is_yen, paid, strict=True)]
        )
    else:
        codes = (392, 840) if form == "numbers" else ("JPY", "usd")
        mixed = log.assign(Amount=paid, Tax=paid / 10, Currency=np.where(is_yen, *codes))
    for summary in summaries(mixed):
        assert not [name for name in summary.frame if "Amount" in name or "Tax" in name]
        assert notice_of(summary, "needs rates").severity == "doubt"
    for summary in summaries(mixed, rates={"USD": 1, "¥": 0.01}):
        assert np.allclose(summary.frame["Total Amount"], log.groupby("Customer").Amount.sum())
        assert summary.warnings == summary.log.warnings == ()
    for summary in summaries(mixed, rates={"USD": 1}):
        assert np.array_equal(summary.line_reasons != "", is_yen)
        assert notice_of(summary, "no rate")
    in_dollars = one_row_each(mixed[~is_yen], "Customer").plan
    assert np.array_equal(in_dollars.apply(table_from_frame(mixed, "")).line_reasons != "", is_yen)


@pytest.mark.parametrize("rates", [{"USD": 0}, {"USD": "much"}, "USD", {"USD": float("nan")}])
def test_bad_rates_are_refused(rates):
    with pytest.raises(ValueError, match="positive number"):
        By("Customer", rates=rates)


def test_a_plan_that_was_cut_at_a_day_takes_later_logs_whole():
    log = shop()
    plan = one_row_each(log, By("Customer", as_of="2024-04-09")).plan
    later = log[log.Date > "2024-04-09"]
    summary = plan.apply(table_from_frame(later, ""))
    assert summary.frame.equals(one_row_each(later, "Customer").frame)


def series(step, periods, course, seed=0):
    random = np.random.default_rng(seed)
    kinds = np.arange(30) % 3 - 1
    sales = random.uniform(50, 400, (30, 1)) * (1 + np.outer(kinds, course(np.arange(periods))))
    dates = pd.date_range("2023-01-02", periods=periods, freq=step)
    sales *= random.normal(1, 0.04, sales.shape)
    return pd.DataFrame(
        {"Store": np.repeat(range(30), periods), "Date": np.tile(dates, 30), "Sales": sales.ravel()}
    )


@pytest.mark.parametrize(
    ("step", "periods", "cycle", "part"),
    [
        ("MS", 24, 12, "in Jan–Mar"),
        ("MS", 12, 12, "in Jan–Mar"),
        ("MS", 36, 3, "in Feb"),
        ("W", 104, 52, "in Jan–Mar"),
        ("QS", 8, 4, "in Apr–Jun"),
        ("D", 28, 7, "on Mondays"),
        ("h", 96, 24, "in 0–4 h"),
        ("YS", 20, 20, "in the middle third"),
    ],
)
def test_a_series_has_a_shape_where_the_ids_differ_in_it(step, periods, cycle, part):
    summary = one_row_each(series(step, periods, lambda at: 0.4 * np.cos(2 * np.pi * at / cycle)), "Store")
    shape = summary.frame[f"Sales {part} (% of usual)"]
    assert abs(np.corrcoef(shape, np.arange(30) % 3)[0, 1]) > 0.95
    for course in (lambda at: 0 * at, lambda at: 0.5 * at / periods):
        assert list(one_row_each(series(step, periods, course), "Store").frame) == [
            "Store",
            "Sales",
            "Sales trend",
        ]


def test_beside_shapes_the_level_is_clustered_only_where_it_has_groups():
    table = series("MS", 24, lambda at: 0.4 * np.cos(2 * np.pi * at / 12))
    two_sizes = table.assign(Sales=table.Sales * np.where(table.Store < 15, 1, 50))
    roles = [profile_columns(one_row_each(each, "Store"))["Sales"].role for each in (table, two_sizes)]
    assert roles == ["describing", "clustered"]


@pytest.mark.parametrize("nobody", ["Guest", "walk-in customer", "0", "-1"])
def test_an_id_that_stands_for_none_is_no_customer(nobody):
    log = shop()
    with_guests = pd.concat([log, log.assign(Customer=nobody)[::2]], ignore_index=True)
    for summary in summaries(with_guests):
        assert np.allclose(measures(summary), measures(one_row_each(log, "Customer")))
        assert nobody in summary.line_reasons[-1]
    kept = one_row_each(with_guests, notice_of(summary, "stand-in ID").remedies[0].preparing["by"])
    assert nobody in list(kept.frame["Customer"])


def test_a_customer_may_have_the_number_zero():
    assert 0 in list(one_row_each(random_log(), "CustomerID").frame["CustomerID"])


def test_an_amount_that_grows_with_the_price_is_money_even_if_small_and_whole():
    log = shop().assign(Price=lambda rows: 2 + rows.index % 4)
    log["Amount"] = log.Price * (1 + log.index % 3)
    assert total(one_row_each(log, "Customer")) == log.Amount.sum()


@pytest.mark.parametrize("index", ["Date", "Customer", ["Customer", "Date"]])
def test_a_named_index_is_a_column_of_the_log(index):
    indexed = one_row_each(shop().set_index(index), "Customer")
    assert np.allclose(measures(indexed), measures(one_row_each(shop(), "Customer")))


def test_round_sums_beside_a_price_are_money_and_a_country_may_be_called_no():
    log = shop().assign(Price=lambda rows: rows.Amount, Amount=lambda rows: 5 + 5 * (rows.index % 4))
    log["Customer"] = log.Customer.mask(log.index % 5 == 0, "NO")
    assert total(one_row_each(log, "Customer")) == log.Amount.sum()
