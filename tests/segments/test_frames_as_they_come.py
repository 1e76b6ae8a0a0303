"""Frames from databases and other readers, and what people write where a value is missing."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import clusterlab
from algorithms import UserError
from data import one_row_each, read_table

COUNT = 300
IS_LACKING = np.arange(COUNT) % 7 == 0


@pytest.fixture(scope="module")
def frame():
    random, kind = np.random.default_rng(0), np.arange(COUNT) % 3
    days = pd.to_timedelta(random.normal(200 * kind, 20).round(), "D")
    return pd.DataFrame(
        {
            "age": random.normal(np.array([25, 45, 65])[kind], 3).astype(int),
            "income": random.normal(np.array([30e3, 90e3, 50e3])[kind], 4e3).astype(int),
            "joined": (pd.Timestamp("2022-01-01") + days).strftime("%Y-%m-%d"),
        }
    )


@pytest.fixture(scope="module")
def found(frame):
    return clusterlab.segment(frame, k=3)


def with_cells(frame, column, text):
    written = frame.assign(**{column: frame[column].astype(str).mask(IS_LACKING, text)})
    return read_table(written.to_csv(index=False).encode(), "rows.csv")


@pytest.mark.parametrize(
    "typed",
    [
        lambda rows: rows.astype(str),
        lambda rows: rows.convert_dtypes(dtype_backend="pyarrow"),
        lambda rows: rows.assign(income=[Decimal(each) for each in rows["income"].tolist()]),
    ],
    ids=["text", "arrow", "decimal"],
)
def test_a_frames_types_make_no_difference(frame, found, typed):
    other = clusterlab.segment(typed(frame), k=3)
    assert repr(other) == repr(found)
    assert found.assign(typed(frame))["cluster"].equals(found.labels)


@pytest.mark.parametrize(
    ("column", "text"),
    [
        ("income", "Prefer not to say"),
        ("joined", "Never"),
        ("joined", "1900-01-01"),
        ("joined", "2099-12-31"),
    ],
)
def test_what_stands_for_a_missing_value_is_like_a_blank_in_the_table_and_against_itself(frame, column, text):
    table = with_cells(frame, column, text)
    found, blank = clusterlab.segment(table, k=3), clusterlab.segment(with_cells(frame, column, ""), k=3)
    assert np.array_equal(found.prepared.X, blank.prepared.X)
    assert found.profiles.equals(blank.profiles)
    assigned = found.assign(table)
    assert np.array_equal(assigned["filled"], IS_LACKING)
    assert not assigned["unlike"].any()
    assert found.compare(table).fits


@pytest.mark.parametrize(
    ("column", "text"), [("income", "-999"), ("income", "TBD"), ("joined", "1900-01-01")]
)
def test_only_later_rows_may_have_it_and_the_segments_still_fit(frame, found, column, text):
    later = with_cells(frame, column, text)
    assigned = found.assign(later)
    assert assigned["cluster"].equals(found.assign(with_cells(frame, column, ""))["cluster"])
    assert assigned["filled"][IS_LACKING].all()
    assert assigned["why"][IS_LACKING].str.contains(text).all()
    assert found.compare(later).fits


def test_other_text_and_a_new_price_are_not_excused(frame):
    found = clusterlab.segment(with_cells(frame, "joined", "Never"), k=3)
    assert found.assign(with_cells(frame, "joined", "2022-13-45"))["unlike"][IS_LACKING].all()
    assert not found.assign(frame.assign(age=frame["age"].mask(IS_LACKING, 999)))["filled"].any()


def test_long_decimal_ids_stay_apart():
    log = pd.DataFrame({"Customer": [Decimal(10**17 + at % 30) for at in range(90)], "Amount": range(90)})
    assert len(one_row_each(log, "Customer").frame) == 30


def test_a_sorted_mask_with_repeated_labels_is_refused(frame):
    twice = frame.set_axis(np.arange(COUNT) % 150)
    found = clusterlab.segment(twice, k=3)
    assert found.with_segment("Old", twice["age"] > 66).labels.eq(3).sum() == (twice["age"] > 66).sum()
    with pytest.raises(UserError, match="Labels repeat"):
        found.with_segment("Old", twice.sort_values("age")["age"] > 66)


def test_a_log_indexed_by_its_date_is_segmented_and_assigned(frame):
    log = frame.assign(Customer=np.arange(COUNT) % 60, Date=pd.to_datetime(frame["joined"]))
    log = log[["Customer", "Date"]].assign(Amount=frame["income"] / 1000)
    found = clusterlab.segment(log.set_index("Date"), by="Customer", k=3)
    assert list(found.labels) == list(clusterlab.segment(log, by="Customer", k=3).labels)
    assert list(found.assign(log.set_index("Date"))["cluster"]) == list(found.labels)
