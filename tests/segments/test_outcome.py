import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

from algorithms import guided_clusters
from data import prepare_for_outcome
from data.preparing.outcome import Outcome, read_outcome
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


def test_its_rates_hold_on_new_rows_that_lack_the_outcome():
    later, held = subscribers(20_000, 99), []
    for seed in range(10):
        found = segment(subscribers(seed=seed), outcome="churn")
        clusters = found.assign(later.drop(columns="churn"))["cluster"].astype(int)
        outcomes = found.outcomes.assign(later=later["churn"].groupby(clusters).mean())
        held += outcomes["later"].between(outcomes["low"], outcomes["high"]).tolist()
    assert np.mean(held) >= 0.85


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
    assert found.summary.telling()[0].attribute.name == "calls"


GIVEAWAYS = {
    "a fee": lambda left, noise: left * (20 + 70 * noise),
    "a noisy score": lambda left, noise: left * 40 + noise,
    "a copy with slips": lambda left, noise: np.where(left ^ (noise < 0.02), "gone", "here"),
    "blank for one answer": lambda left, noise: np.where(left, 30 * noise, np.nan),
    "blank for the other": lambda left, noise: np.where(left, np.nan, 30 * noise),
    "a refund for some": lambda left, noise: (left & (noise < 0.4)) * 50 * noise,
    "a status for most": lambda left, noise: np.where(
        left & (noise < 0.7), "closed", np.array(["active", "trial", "paused"])[(noise * 999).astype(int) % 3]
    ),
    "nothing paid by most": lambda left, noise: np.where(left & (noise < 0.7), 0, 10 + noise * 9000 % 90),
    "a reason": lambda left, noise: np.where(left, [f"reason {each:.0f}" for each in 12 * noise], "stayed"),
    "a date": lambda left, noise: pd.Series(pd.Timestamp("2024") + pd.to_timedelta(noise * 300, "D")).where(
        left
    ),
}


@pytest.mark.parametrize("form", GIVEAWAYS)
@pytest.mark.parametrize("guided", [True, False])
def test_a_column_that_gives_the_outcome_away_is_left_out_and_named(form, guided):
    frame = subscribers(800)
    frame["extra"] = GIVEAWAYS[form](frame["churn"], np.random.default_rng(3).random(800))
    prepared = prepare_for_outcome(frame, "churn", guided=guided, scaling="auto", missing="auto")
    assert prepared.left_out["extra"] == "gives the outcome away"
    assert [each.columns for each in prepared.notices if each.kind == "giveaway"] == [("extra",)]


def test_a_giveaway_that_is_asked_for_stays_with_a_doubt(found):
    frame = subscribers().assign(refund=lambda rows: 40 * rows["churn"] + rows["age"] / 50)
    assert segment(frame, outcome="churn").outcomes["mean"].max() < 0.8
    (back,) = prepare_for_outcome(frame, "churn").notices[0].remedies
    for asked in (back.preparing, {"columns": ["refund", "calls"]}):
        prepared = prepare_for_outcome(frame, "churn", **asked)
        assert "refund" in prepared.chosen
        assert (prepared.notices[0].kind, prepared.notices[0].severity) == ("giveaway", "doubt")
    assert not any(each.kind == "giveaway" for each in found.prepared.notices)


def test_a_column_whose_role_is_given_is_kept_though_it_tells_nothing():
    assert "height" in prepare_for_outcome(subscribers(), "churn", roles={"height": "clustered"}).chosen


def test_a_strong_sign_of_a_rare_outcome_is_no_giveaway():
    random = np.random.default_rng(0)
    fraud = random.random(60_000) < 0.005
    frame = pd.DataFrame(
        {"score": random.normal(3.5 * fraud), "age": random.normal(size=60_000), "fraud": fraud}
    )
    assert "score" in prepare_for_outcome(frame, "fraud").chosen


def test_absurd_cells_do_not_decide_an_outcomes_means():
    frame = subscribers(600).drop(columns="churn")
    frame["spend"] = 3 * frame["data"] + np.random.default_rng(0).normal(0, 20, 600)
    frame.loc[:5, "spend"] = 9.9e11
    found = segment(frame, k=3, outcome="spend")
    assert found.outcomes["mean"].between(100, 200).all()
    assert "6 values far beyond" in found.prepared.warnings[0]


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
    record["summary"]["outcomes"]["means"].pop()
    with pytest.raises(ValueError, match="altered"):
        Segments.from_bytes(json.dumps(record).encode())


@pytest.mark.parametrize("zeros", [0, 0.7])
@pytest.mark.parametrize("rows", [30, 150])
def test_intervals_of_a_skewed_amount_hold_its_mean(zeros, rows):
    random, labels, held = np.random.default_rng(0), np.arange(5 * rows) % 5, []
    for _ in range(80):
        values = random.lognormal(size=len(labels)) * (random.random(len(labels)) >= zeros)
        outcomes = measure_outcomes(Outcome("spend", None, values, np.zeros(len(labels), bool)), labels)
        truth = (1 - zeros) * np.e**0.5
        held += list((outcomes.lows <= truth) & (truth <= outcomes.highs))
    assert 0.935 < np.mean(held) < 0.995


def test_a_segment_of_equal_amounts_still_has_an_interval():
    values, labels = np.r_[np.zeros(20), np.arange(1.0, 40)], np.repeat([0, 1], [20, 39])
    outcomes = measure_outcomes(Outcome("spend", None, values, np.zeros(59, bool)), labels)
    assert (outcomes.lows[0], outcomes.highs[0]) == (0, pytest.approx(3))
