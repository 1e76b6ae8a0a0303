import json

import numpy as np
import pandas as pd
import pytest

from data import By
from segments import Segments, segment

CENTRES = np.array([[20.0, 20], [20, 80], [90, 50]])


def shoppers(kinds, seed=0):
    points = np.random.default_rng(seed).normal(CENTRES[kinds], 5)
    frame = pd.DataFrame(points, columns=["income", "spending"])
    return frame.assign(**{"Customer ID": [f"C{number:04}" for number in range(len(frame))]})


KINDS = np.tile([0, 1, 2], 200)


@pytest.fixture(scope="module")
def found():
    return segment(shoppers(KINDS), k=3, scaling="z-score").rename(["Thrifty", "Spenders", "Well off"])


def test_fresh_rows_of_the_same_kind_show_no_change(found):
    alarms = 0
    for seed in range(1, 21):
        kinds = np.random.default_rng(seed).integers(3, size=40 * seed)
        changes = found.compare(shoppers(kinds, seed))
        assert changes.fits
        assert "still fit" in changes.sentence
        alarms += changes.shares["differs"].any() or bool(changes.drifted)
    assert alarms <= 1


def test_shares_that_moved_are_told_from_those_that_did_not(found):
    changes = found.compare(shoppers(np.repeat([0, 1, 2], [100, 200, 300]), 1))
    shares = changes.shares
    assert shares["then"].tolist() == pytest.approx([1 / 3] * 3)
    assert shares["now"].tolist() == pytest.approx([1 / 6, 1 / 3, 1 / 2])
    assert shares["differs"].tolist() == [True, False, True]
    assert ((shares["low"] < shares["change"]) & (shares["change"] < shares["high"])).all()
    assert "“Well off” grew from 33% to 50%" in changes.headline
    assert changes.fits
    assert changes.drifted[0] == "income"


@pytest.mark.parametrize(("rise", "reason"), [(8, "middles"), (60, "unlike")])
def test_segments_that_no_longer_fit_should_be_found_anew(found, rise, reason):
    later = shoppers(KINDS, 1)
    changes = found.compare(later.assign(income=later["income"] + rise))
    assert changes.drifted == ["income"]
    assert changes.drift.loc["income", "now"] == pytest.approx(later["income"].mean() + rise)
    assert changes.fits is False
    assert "anew" in changes.sentence
    assert reason == "middles" or reason in changes.sentence


def test_a_few_rows_prove_nothing(found):
    changes = found.compare(shoppers(KINDS[:5], 1))
    assert changes.fits is None
    assert not changes.shares["differs"].any()


def test_who_moved_is_matched_by_id_in_any_order_and_case(found):
    kinds = KINDS.copy()
    kinds[[0, 3]] = 2
    later = shoppers(kinds, 1)[:-6].sample(frac=1, random_state=0)
    later["Customer ID"] = later["Customer ID"].str.lower().replace("c0001", "stranger")
    changes = found.compare(later)
    assert changes.moves[["then", "now"]].to_dict("index") == {
        name: {"then": "Thrifty", "now": "Well off"} for name in ("C0000", "C0003")
    }
    assert (changes.flows["Gone"].sum(), changes.flows.loc["New"].sum()) == (7, 1)
    assert changes.findings[-1].startswith("Of 593 customers in both periods, 2 changed segment")
    assert len(changes.everyone) == 601
    assert "Who moved where" in found.report(changes=changes)


def test_loaded_segments_compare_alike_and_need_the_earlier_rows_for_moves(found):
    content, later = found.to_bytes(), shoppers(np.roll(KINDS, 1)[:500], 1)
    assert b"C0001" not in content
    assert json.loads(content)
    loaded, own = Segments.from_bytes(content), found.compare(later)
    pd.testing.assert_frame_equal(loaded.compare(later).shares, own.shares)
    pd.testing.assert_frame_equal(loaded.compare(later).drift, own.drift)
    assert loaded.compare(later).moves is None
    pd.testing.assert_frame_equal(loaded.compare(later, before=shoppers(KINDS)).moves, own.moves)


def test_row_numbers_are_no_ids():
    first, later = (shoppers(KINDS, seed).drop(columns="Customer ID").reset_index() for seed in (0, 1))
    changes = segment(first, k=3).compare(later)
    assert changes.moves is None
    assert "no column of IDs" in changes.warnings[0]


def test_an_index_of_ids_serves_and_so_does_a_number_written_as_text():
    first, later = (shoppers(KINDS, seed).drop(columns="Customer ID") for seed in (0, 1))
    found = segment(first.rename_axis("Member"), k=3)
    later = later[::-1].assign(member=[f"{number:04}" for number in range(600)])
    assert len(found.compare(later).moves) == 400


def test_what_cannot_be_compared_says_why(found):
    later = shoppers(KINDS, 1)
    assert "more than once" in found.compare(pd.concat([later, later])).warnings[0]
    with pytest.raises(ValueError, match="lack the column “income”"):
        found.compare(later.drop(columns="income"))
    with pytest.raises(ValueError, match="nothing to compare"):
        found.compare(later[:0])
    with pytest.raises(ValueError, match="Give the rows"):
        found.compare()


def test_a_log_is_compared_with_its_own_later_lines():
    random = np.random.default_rng(0)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(366, size=3000), "D")
    log = pd.DataFrame({"Customer": random.integers(400, size=3000), "Date": days})
    log["Amount"] = random.gamma(2, 20, 3000).round(2)
    found = segment(log, k=3, by=By("Customer", as_of="2024-07-01"))
    changes = found.compare()
    pd.testing.assert_frame_equal(changes.everyone, found.compare(log[days > "2024-07-01"]).everyone)
    assert len(changes.everyone) == log["Customer"].nunique()
    assert changes.fits
    assert not changes.warnings
    assert "same length" in found.compare(log[days > "2024-12-01"]).warnings[0]
