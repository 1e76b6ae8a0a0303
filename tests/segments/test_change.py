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
    with pytest.raises(ValueError, match="same length"):
        found.compare(log[days > "2024-12-01"])


def orders(n_days, seed=0, customers=300):
    random = np.random.default_rng(seed)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(n_days, size=8 * n_days), "D")
    log = pd.DataFrame({"Customer": random.integers(customers, size=len(days)), "Date": days})
    return log.assign(Amount=random.gamma(2, 20, len(days)).round(2))


def test_a_longer_log_is_compared_by_its_last_days():
    log = orders(400)
    first, last = log[log.Date < "2024-04-10"], log[log.Date > log.Date.max() - pd.Timedelta(days=100)]
    found = segment(first, k=3, by="Customer")
    pd.testing.assert_frame_equal(found.compare(log).shares, found.compare(last).shares)
    cut = segment(log, k=3, by=By("Customer", as_of="2024-04-09"))
    pd.testing.assert_frame_equal(cut.compare().shares, found.compare(last).shares)


def test_segments_saved_from_the_first_half_take_later_lines():
    log = orders(200)
    found = segment(log, k=3, by=By("Customer", as_of="2024-04-09"))
    loaded, is_later = Segments.from_bytes(found.to_bytes()), log.Date > "2024-04-09"
    later, whole = loaded.assign(log[is_later])["cluster"], loaded.assign(log)["cluster"]
    assert later.notna().all()
    assert whole[is_later].tolist() == later.tolist()
    assert whole[~is_later].tolist() == found.labels[~is_later].tolist()
    pd.testing.assert_frame_equal(loaded.compare(log[is_later]).shares, found.compare().shares)


def test_lines_with_no_id_a_bad_date_or_no_amount_get_a_reason():
    log = orders(100)
    found = segment(log, k=3, by="Customer")
    later = log.astype(object).assign(Date=log.Date.dt.strftime("%Y-%m-%d"))
    later.loc[0, "Customer"], later.loc[1, "Date"], later.loc[2, "Date"] = None, "2024-02-31", "2042-02-01"
    later.loc[3, "Amount"] = "n/a"
    assigned = found.assign(later)
    for why, part in zip(
        assigned["why"], ["“Customer” is missing", "no date", "far from", "unknown"], strict=False
    ):
        assert part in why
    assert assigned["unlike"][4:].mean() < 0.05


def test_the_headline_leads_with_who_is_gone():
    log = orders(200)
    stays = (log.Date <= "2024-04-09") | (log.groupby("Customer").Amount.transform("size") > 7)
    found = segment(log[stays], k=3, by=By("Customer", as_of="2024-04-09"))
    changes = found.compare()
    n_gone = changes.flows["Gone"].sum()
    assert changes.headline.startswith(
        f"Of {changes.shares['n_then'].sum()} customers then, {n_gone} are gone"
    )
    assert "fell from" in changes.headline
    assert "grew" not in changes.headline


def test_a_share_that_rose_as_its_count_fell_did_not_grow(found):
    changes = Segments.from_bytes(found.to_bytes()).compare(shoppers(np.repeat([0, 1, 2], [10, 10, 150]), 1))
    assert "“Well off” fell from 200 to 150, though its share went from 33% to 88%" in changes.headline


def test_one_repeated_id_costs_only_itself(found):
    later = shoppers(np.roll(KINDS, 1), 1)
    changes = found.compare(pd.concat([later, later[1:2].assign(**{"Customer ID": "c0000 "})]))
    assert len(changes.moves) == 599
    assert [each.kind for each in changes.notices] == ["repeated ID"]
    first = pd.concat([shoppers(KINDS), shoppers(KINDS)[:1]], ignore_index=True)
    assert len(segment(first, k=3).compare(later).moves) == 600


def test_a_blank_column_has_no_mean_and_leaves_the_fit_unjudged():
    found = segment(shoppers(KINDS), k=3)
    for segments in (found, Segments.from_bytes(found.to_bytes())):
        changes = segments.compare(shoppers(KINDS, 1).assign(income=np.nan))
        assert (changes.fits, changes.drifted) == (None, [])
        assert np.isnan(changes.drift.loc["income", "now"])
        assert "“income” is missing" in changes.sentence
        assert len(changes.figures()) >= 2
    later = shoppers(KINDS, 1)
    later.loc[::10, "income"] = np.nan
    assert found.compare(later).drift.loc["income", "now"] == pytest.approx(later["income"].mean())


@pytest.mark.parametrize("options", [{}, {"k": 5}, {"leave_out": ["C0001", "C0002"]}])
def test_a_table_against_its_own_segments_changes_nothing(options):
    frame = shoppers(KINDS)
    frame.loc[::3, "spending"] = np.nan
    frame["age"] = np.random.default_rng(0).integers(18, 80, len(frame))
    found = segment(frame, **options)
    changes = found.compare(frame)
    assert changes.shares["n_now"].tolist() == changes.shares["n_then"].tolist()
    assert (changes.fits, changes.drifted, len(changes.moves), changes.warnings) == (True, [], 0, [])
    assert Segments.from_bytes(found.to_bytes()).compare(frame).fits


def test_times_of_day_drift_as_one_column_and_absurd_cells_ruin_no_mean():
    random = np.random.default_rng(0)
    frame = shoppers(KINDS).assign(Hour=random.normal(23.5, 1, len(KINDS)) % 24)
    frame.loc[5, "income"] = 4e12
    later = frame.assign(Hour=(frame["Hour"] + 2) % 24)
    found = segment(frame, k=3)
    for segments in (found, Segments.from_bytes(found.to_bytes())):
        changes = segments.compare(later)
        assert changes.drifted == ["Hour"]
        assert changes.drift.loc["Hour", ["then", "now"]].tolist() == pytest.approx([23.5, 1.5], abs=0.1)
        assert "(23:29 to 01:29)" in changes.drift_sentence
        assert changes.drift.loc["income", "now"] < 100


def test_saved_segments_of_a_log_give_counts_and_flag_a_much_shorter_log():
    log = orders(200)
    log = log[(log.Date <= "2024-04-09") | (log.Customer < 100)]
    loaded = Segments.from_bytes(segment(log, k=3, by=By("Customer", as_of="2024-04-09")).to_bytes())
    changes = loaded.compare(log[log.Date > "2024-04-09"])
    n_then, n_now = changes.shares[["n_then", "n_now"]].sum()
    assert changes.headline.startswith(f"There were {n_then} customers then, and there are {n_now} now.")
    assert not loaded.assign(log)["filled"].any()
    for short in (log[log.Date.between("2024-03-01", "2024-03-20")], log[log.Date > "2024-07-01"]):
        assigned = loaded.assign(short)
        assert assigned["filled"].all()
        assert "were found in 100" in assigned["why"].iloc[0]


def test_a_clustered_date_that_only_went_on_is_named_as_the_cause():
    days = pd.to_timedelta(100 * KINDS + np.arange(len(KINDS)) % 20, "D")
    frame = shoppers(KINDS).assign(Seen=pd.Timestamp("2024-01-01") + days)
    found = segment(frame, k=3)
    assert not found.compare(frame).notices
    changes = found.compare(frame.assign(Seen=frame.Seen + pd.Timedelta(days=180)))
    assert [(each.kind, each.columns) for each in changes.notices] == [("later dates", ("Seen",))]
    assert "seen (2024-04-" in changes.drift_sentence


@pytest.mark.parametrize("heading", ["S.No", "Sl No", "Serial number"])
def test_row_numbers_tie_no_row_to_another_files(heading):
    rows = shoppers(KINDS)
    then, now = (each.reset_index(drop=True) for each in (rows, rows.sample(frac=1, random_state=0)))
    for each in (then, now):
        each.insert(0, heading, each.index + 1)
    changes = segment(then, k=3).compare(now)
    assert (len(changes.moves), changes.everyone.index.name) == (0, "Customer ID")
