import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

from algorithms import guided_clusters
from data.outcome import Outcome, read_outcome
from segments import Segments, segment
from segments.language.outcome import outcome_headline, outcome_lines
from segments.measures.outcomes import measure_outcomes


def subscribers(n=1500, seed=0):
    """Those with many calls, or abroad, leave. The clear groups in height have nothing to do with it."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(50, 10, (n, 4)).round(1), columns=["calls", "age", "data", "texts"])
    frame["height"] = random.normal(random.choice([150, 190], n), 3).round(1)
    frame["abroad"] = random.choice(["no", "yes"], n, p=[0.85, 0.15])
    risk = np.where((frame["calls"] > 60) | (frame["abroad"] == "yes"), 0.6, 0.05)
    return frame.assign(churn=random.random(n) < risk)


@pytest.fixture(scope="module")
def found():
    return segment(subscribers(), outcome="churn")


def test_the_outcome_picks_the_columns_and_is_not_one_of_them(found):
    assert {"calls", "abroad"} <= set(found.prepared.chosen) <= {"calls", "abroad", "age", "data", "texts"}
    outcomes = found.outcomes
    assert outcomes["size"].tolist() == found.labels.value_counts().sort_index().tolist()
    assert outcomes["mean"].min() < 0.1 < 0.5 < outcomes["mean"].max()
    assert outcomes["lift"].to_numpy() == pytest.approx(outcomes["mean"] / subscribers()["churn"].mean())
    assert outcomes["outcome_share"].sum() == pytest.approx(1)
    assert outcomes.sort_values("mean")["differs"].iloc[[0, -1]].all()


def test_its_rates_hold_on_new_rows_that_lack_the_outcome(found):
    later = subscribers(20_000, 1)
    rates = later["churn"].groupby(found.assign(later.drop(columns="churn"))["cluster"].astype(int)).mean()
    assert rates.between(found.outcomes["low"], found.outcomes["high"]).sum() >= found.k - 1


def test_the_figures_come_only_from_rows_that_had_no_say(found):
    outcome = found.prepared.outcome
    held = pd.Series(outcome.values[~outcome.shaping]).groupby(found.clusters[~outcome.shaping])
    assert found.outcomes["mean"].tolist() == pytest.approx(held.mean().tolist())
    assert found.outcomes["measured_on"].sum() == 750
    assert np.isnan(outcome.guide[~outcome.shaping]).all()
    assert np.array_equal(guided_clusters(found.prepared.X, outcome.guide), found.clusters)


def test_the_order_of_rows_and_columns_changes_nothing(found):
    shuffled = subscribers().sample(frac=1, random_state=0).iloc[:, ::-1]
    again = segment(shuffled, outcome="churn")
    assert sorted(again.outcomes["mean"]) == pytest.approx(sorted(found.outcomes["mean"]))


def test_a_random_outcome_makes_no_segment_differ():
    alarms = 0
    for seed in range(10):
        frame = subscribers(300, seed).assign(churn=np.random.default_rng(seed + 99).random(300) < 0.3)
        guided = segment(frame, outcome="churn")
        alarms += guided.outcomes["differs"].any()
    assert alarms == 0
    assert outcome_headline(guided.summary, guided.names).startswith("No segment differs in churn")


@pytest.mark.parametrize("draw", ["rare", "amounts"])
def test_chance_is_held_for_small_segments_and_skewed_outcomes(draw):
    random, labels = np.random.default_rng(0), np.repeat(np.arange(5), [3, 10, 30, 57, 200])
    alarms = 0
    for _ in range(300):
        values = (random.random(300) < 0.08) * (1.0 if draw == "rare" else random.lognormal(0, 2, 300))
        outcome = Outcome("y", "1" if draw == "rare" else None, values, np.zeros(300, dtype=bool))
        alarms += measure_outcomes(outcome, labels).differs.any()
    assert alarms <= 6


def test_unguided_segments_are_the_usual_ones_ranked_on_all_rows():
    frame = subscribers(400).assign(churn=lambda rows: rows["churn"].astype(int))
    ranked = segment(frame, k=2, outcome="churn", guided=False)
    assert ranked.labels.equals(segment(frame.drop(columns="churn"), k=2).labels)
    own = frame["churn"][ranked.labels == 0]
    interval = stats.binomtest(own.sum(), len(own)).proportion_ci(method="wilson")
    assert ranked.outcomes.loc[0, ["mean", "low", "high"]].tolist() == pytest.approx([own.mean(), *interval])


def test_a_number_has_means_and_shares_of_its_total():
    frame = subscribers(600).drop(columns="churn")
    frame["spend"] = 3 * frame["data"] + np.random.default_rng(0).normal(0, 20, 600)
    found = segment(frame, k=3, outcome="spend")
    assert found.k == 3
    assert found.outcomes["mean"].rank().tolist() == found.profiles["data"].rank().tolist()
    assert outcome_lines(found.summary)[0].endswith("% of the spend")


def test_a_table_of_words_and_a_log_can_have_an_outcome():
    frame = subscribers(400)
    assert segment(frame[["abroad", "churn"]], outcome="churn").outcomes["differs"].tolist() == [True, True]
    log = pd.concat([frame.assign(year=year, calls=frame["calls"] + year % 2) for year in (2023, 2024)])
    found = segment(log.rename_axis("Customer").reset_index(), by="Customer", outcome="churn")
    assert found.outcomes["size"].sum() == 400
    assert found.outcomes["differs"].any()


def test_named_columns_all_stay_but_for_the_outcome():
    found = segment(subscribers(600), ["churn", "calls", "height", "age"], (3, 4), outcome="churn")
    assert found.prepared.chosen == ("calls", "height", "age")
    assert found.k in (3, 4)
    assert found.summary.telling()[0].name == "calls"


def test_a_column_that_gives_the_outcome_away_is_named(found):
    frame, noise = subscribers(), np.random.default_rng(3).random(1500)
    frame = frame.assign(refund=frame["churn"] * 40 + noise, left=frame["churn"].map({True: "Y", False: "N"}))
    frame["notice"] = np.where(frame["churn"], 30 * noise, np.nan)
    leaky = segment(frame, outcome="churn")
    for column in ("refund", "left", "notice"):
        assert any(f"“{column}”" in each and "away" in each for each in leaky.prepared.warnings)
    assert not {"left", "notice"} & set(leaky.prepared.chosen)
    assert "refund" not in segment(frame, outcome="churn", ignoring=["refund"]).prepared.chosen
    assert not any("away" in each for each in found.prepared.warnings)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["Yes", "no", " YES", None, "N"], [1, 0, 1, np.nan, 0]),
        (["True.", "True.", "False."], [1, 1, 0]),
        (["stayed", "left", "stayed"], [0, 1, 0]),
        (["no", "churned", "churned"], [0, 1, 1]),
        ([1, 1, 0], [1, 1, 0]),
    ],
)
def test_the_event_is_the_yes_or_else_the_rarer_word(cells, values):
    np.testing.assert_array_equal(read_outcome(pd.Series(cells, name="y")).values, values)


def test_few_rows_are_only_ranked_and_unknown_outcomes_keep_their_segment():
    frame = subscribers(200)
    found = segment(
        frame.assign(churn=frame["churn"].astype(float).where(frame.index < 40)), k=2, outcome="churn"
    )
    assert not found.summary.outcomes.guided
    assert found.labels.notna().all()
    assert "too few to guide" in found.prepared.warnings[0]
    assert "missing in 160 of 200" in found.prepared.warnings[1]


@pytest.mark.parametrize(
    ("cells", "message"),
    [(list("abc") * 30, "3 different words"), ([1] * 90, "the same in every row"), (None, "no column “y”")],
)
def test_an_outcome_that_cannot_serve_says_why(cells, message):
    frame = subscribers(90)
    with pytest.raises(ValueError, match=message):
        segment(frame if cells is None else frame.assign(y=cells), outcome="y")


def test_it_is_saved_and_shown_with_the_names_as_text(found):
    named = found.rename({0: "<b>$x$</b>"})
    loaded = Segments.from_bytes(content := named.to_bytes())
    pd.testing.assert_frame_equal(loaded.outcomes, named.outcomes)
    assert loaded.figure("outcome").layout.title.text == "Churn in each segment"
    assert "Churn is highest in" in repr(loaded)
    assert "random data" not in loaded.verdict
    for page in (loaded._repr_html_(), named.report()):
        assert "of the churn" in page
        assert "<b>$x$" not in page
    assert "Outcome" in openpyxl.load_workbook(io.BytesIO(named.workbook())).sheetnames
    record = json.loads(content)
    record["outcomes"]["means"].pop()
    with pytest.raises(ValueError, match="altered"):
        Segments.from_bytes(json.dumps(record).encode())
