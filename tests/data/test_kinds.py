"""How each kind of column becomes coordinates."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import haversine_distances

from data import prepare

N = 300


def auto(frame, **options):
    return prepare(pd.DataFrame(frame), scaling="auto", missing="auto", **options)


def distance(prepared, first, second):
    return np.linalg.norm(prepared.X[first] - prepared.X[second])


def days(offsets):
    return pd.Timestamp("2021-01-04") + pd.to_timedelta(offsets, "D")


@pytest.mark.parametrize(
    ("name", "turn"),
    [
        ("hour", list(range(24))),
        ("day", ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]),
        ("month", list(range(1, 13))),
        ("wind direction", ["N", "NE", "E", "SE", "S", "SW", "W", "NW"]),
    ],
)
def test_on_a_circle_the_last_value_lies_beside_the_first(name, turn):
    prepared = auto({name: turn * 10})
    assert distance(prepared, 0, len(turn) - 1) == pytest.approx(distance(prepared, 0, 1))
    assert distance(prepared, 0, len(turn) // 2) > 2 * distance(prepared, 0, 1)


@pytest.mark.parametrize("centre", [(52, 13), (-17, 180), (78, -40)])
def test_distances_between_places_are_true_anywhere(centre):
    north, east = np.random.default_rng(0).normal(centre, 1, (N, 2)).T
    prepared = auto({"lat": north, "lon": (east + 180) % 360 - 180})
    true = haversine_distances(np.radians(np.column_stack([north, east])))[0, 1:]
    ratios = np.linalg.norm(prepared.X[1:] - prepared.X[0], axis=1) / true
    assert np.ptp(ratios) < 0.01 * ratios.mean()
    np.testing.assert_allclose(prepared.original(prepared.X)[:, 0], north, atol=1e-6)


def test_zero_zero_is_an_unknown_place():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal((52, 13, 70), 1, (N, 3)), columns=["lat", "lon", "rent"])
    frame.loc[:9, ["lat", "lon"]] = 0
    prepared = auto(frame)
    assert prepared.imputed["lat"].tolist() == list(range(10))
    assert not prepared.known[:10, :2].any()
    assert prepared.original(prepared.X)[:, 0].min() > 45


def test_a_date_counts_by_its_age_and_later_rows_by_the_same_day():
    offsets = np.random.default_rng(2).integers(1000, size=N)
    prepared = auto({"joined": days(offsets)})
    assert prepared.columns == ("joined (days ago)",)
    np.testing.assert_allclose(prepared.original(prepared.X)[:, 0], offsets.max() - offsets, atol=1e-6)
    later = prepared.recipe.apply(pd.DataFrame({"joined": days(offsets[:3]).strftime("%Y-%m-%d")}))
    np.testing.assert_allclose(later.X, prepared.X[:3])


@pytest.mark.parametrize(
    ("effect", "parts"),
    [
        (lambda offsets: 0, []),
        (lambda offsets: offsets / 100, []),
        (lambda offsets: 4 * (offsets % 7 >= 5), ["weekday"]),
        (lambda offsets: 3 * np.cos(2 * np.pi * offsets / 365.25), ["month"]),
    ],
    ids=["none", "trend", "weekend", "season"],
)
def test_a_weekday_or_season_counts_only_where_another_column_goes_with_it(effect, parts):
    random = np.random.default_rng(3)
    offsets = random.integers(1100, size=N)
    prepared = auto({"sold": days(offsets), "level": random.normal(effect(offsets), 1, N)})
    assert [rule.part for rule in prepared.recipe.rules if rule.part] == parts


def test_dates_that_read_either_way_are_asked_about():
    dates = [f"{day:02}/{month:02}/2024" for day, month in np.random.default_rng(4).integers(1, 13, (N, 2))]
    (doubt,) = (each for each in auto({"seen": dates}).notices if each.severity == "doubt")
    answers = [auto({"seen": dates}, **remedy.preparing) for remedy in doubt.remedies]
    assert not any(each.warnings for each in answers)
    assert not np.allclose(answers[0].X, answers[1].X)


def test_a_blank_tick_box_means_no_and_is_not_filled_in():
    prepared = auto({"paper": ["x", None, None] * 20, "web": [None, "x", "x", "x"] * 15})
    assert (prepared.n_imputed, prepared.n_skipped) == (0, 0)
    assert prepared.original(prepared.X)[:3].round(9).tolist() == [[1, 0], [0, 1], [0, 1]]


def test_tags_count_in_any_order_and_case():
    prepared = auto({"music": ["jazz; folk", "Folk;Jazz", "rock; jazz", "folk; rock", "rock", None] * 10})
    assert [name.lower() for name in prepared.columns] == ["music: folk", "music: jazz", "music: rock"]
    assert distance(prepared, 0, 1) == 0
    assert prepared.original(prepared.X)[5].round(9).tolist() == [0, 0, 0]


def test_the_rarer_of_many_levels_are_pooled_and_so_is_a_new_one():
    brands = [*np.resize(["Acme", "Bolt", "Core"], 540), *(f"Rare {n}" for n in range(60))]
    prepared = auto({"brand": brands})
    assert prepared.columns == ("brand: Acme", "brand: Bolt", "brand: Core", "brand: (any other)")
    later = prepared.recipe.apply(pd.DataFrame({"brand": ["Unheard of"]}))
    np.testing.assert_array_equal(later.X, prepared.X[-1:])


def test_a_sensitive_column_is_clustered_only_if_the_user_chooses():
    random = np.random.default_rng(5)
    frame = {"spend": random.normal(50, 9, N), "Sex": random.choice(["F", "M"], N)}
    assert auto(frame).chosen == ("spend",)
    (decision,) = (each for each in auto(frame).decisions if each.kind == "sensitive")
    assert auto(frame, **decision.change).chosen == auto(frame, columns=list(frame)).chosen == tuple(frame)


def test_no_log_draws_in_no_value_and_keeps_a_code_missing():
    spend = np.append(np.random.default_rng(6).lognormal(4, 1.5, N), [-999, -999])
    frame = {"spend": spend, "age": np.random.default_rng(7).normal(40, 9, N + 2)}
    (log,) = (each for each in auto(frame).decisions if each.kind == "log")
    prepared = auto(frame, **log.change)
    assert np.corrcoef(prepared.X[:N, 0], spend[:N])[0, 1] == pytest.approx(1)
    assert prepared.n_imputed == 2
