"""The search on tables of words, ticks and numbers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from algorithms import grade_partition, suggest_partition
from benchmarks.generated import WORD_KINDS, frame_without_groups
from data import prepare

COUNT = 360
GROUPS = np.arange(COUNT) % 3


def searched(frame, k=(2, 6), random_state=0):
    prepared = prepare(frame, scaling="auto", missing="auto")
    found = suggest_partition(
        prepared.X, k, variables=prepared.variables, known=prepared.known, random_state=random_state
    )
    return found, [rules[0].column for _, rules in prepared.recipe.grouped()]


def words(random, groups=GROUPS, count=5, faithful=0.9):
    def column():
        levels = np.where(random.rand(len(groups)) < faithful, groups, random.randint(3, size=len(groups)))
        return np.array(["red", "green", "blue"])[levels]

    return pd.DataFrame({f"choice {letter}": column() for letter in "abcdefgh"[:count]})


def numbers(random, centres, names, groups=GROUPS):
    return pd.DataFrame(random.normal(50 + np.array(centres)[groups]), columns=names).round(2)


def test_groups_in_words_are_not_drowned_by_idle_numbers_or_missing_values():
    random = np.random.RandomState(0)
    frame = words(random, count=6).mask(random.rand(COUNT, 6) < 0.1)
    found, names = searched(frame.join(numbers(random, np.zeros((3, 4)), list("pqrs"))))
    assert (found.method, found.trust.beats_chance) == ("latent classes", True)
    assert adjusted_rand_score(GROUPS, found.labels) > 0.9
    assert {names[at] for at in found.goes_by} == set(frame)


def test_groups_in_numbers_are_not_drowned_by_idle_words():
    random = np.random.RandomState(1)
    frame = numbers(random, [[0, 0], [0, 8], [8, 4]], ["visits", "basket"])
    found, _ = searched(frame.join(words(random, count=8, faithful=0)))
    assert adjusted_rand_score(GROUPS, found.labels) > 0.98


def test_a_category_does_not_hide_a_gap_between_slanted_groups():
    random = np.random.RandomState(2)
    frame = numbers(random, [[0, 0, 0], [6, -3, 0], [14, 14, 14]], ["length", "depth", "mass"])
    frame += 1.5 * random.randn(COUNT, 1)
    found, _ = searched(frame.join(words(random, GROUPS // 2, count=1, faithful=0.7)))
    assert adjusted_rand_score(GROUPS, found.labels) > 0.98


@pytest.mark.parametrize("kind", WORD_KINDS)
@pytest.mark.parametrize("rows", [60, 400])
def test_words_ticks_and_dates_without_groups_are_arbitrary(kind, rows):
    found, _ = searched(frame_without_groups(kind, rows, np.random.RandomState(rows)))
    assert found.trust.grade == "arbitrary"


@pytest.mark.parametrize("as_ticks", [False, True])
@pytest.mark.parametrize("together", [0, 1.5])
def test_a_continuum_is_told_from_noise(as_ticks, together):
    random = np.random.RandomState(3)
    values = together * random.randn(600, 1) + random.randn(600, 6)
    trust = searched(pd.DataFrame(values > 0.3 if as_ticks else values).add_prefix("v"))[0].trust
    assert (trust.grade, trust.is_continuum) == ("arbitrary", bool(together))
    assert ("random data" in trust.reason) != bool(together)


def test_a_core_and_its_long_tails_are_no_groups():
    random = np.random.RandomState(4)
    X = random.randn(800, 8) / np.sqrt(random.chisquare(4, (800, 1)) / 4)
    assert suggest_partition(X, (2, 4), random_state=0).trust.grade == "arbitrary"


def test_a_category_alone_is_no_finding():
    levels = np.eye(3)[GROUPS]
    prepared = prepare(words(np.random.RandomState(5), count=1, faithful=1), scaling="auto")
    assert not grade_partition(levels, GROUPS, variables=prepared.variables, random_state=0).beats_chance
    assert suggest_partition(levels, variables=prepared.variables, random_state=0).repeats == 0


def test_groups_that_differ_in_one_number_of_several_are_said_to_repeat_it():
    random, names = np.random.RandomState(9), ["visits", "basket", "minutes", "miles"]
    found, columns = searched(numbers(random, [[0, 0, 0, 0], [0, 9, 0, 0], [0, 18, 0, 0]], names))
    assert (found.k, columns[found.repeats]) == (3, "basket")
    assert searched(numbers(random, [[0, 0, 0, 0], [0, 9, 0, 0], [9, 0, 0, 0]], names))[0].repeats is None


def test_a_few_unusual_rows_are_noted_and_the_segments_lie_in_the_rest():
    random = np.random.RandomState(6)
    is_unusual = np.arange(600) < 15
    frame = pd.DataFrame(random.randn(600, 1) + random.randn(600, 4) + 15 * is_unusual[:, None])
    found, _ = searched(frame.add_prefix("v"))
    assert np.bincount(found.labels).max() < 0.9 * 600
    assert [(each.reason, each.share) for each in found.passed_over] == [
        ("unusual rows", pytest.approx(0.025))
    ]


def test_each_family_of_columns_gets_an_answer():
    random = np.random.RandomState(7)
    other = random.randint(2, size=COUNT)
    frame = words(random).join(numbers(random, [[0, 0], [4, 4]], ["income", "rent"], other))
    found, _ = searched(frame)
    offered = [found, *found.alternatives()]
    for truth in (GROUPS, other):
        assert max(adjusted_rand_score(truth, each.labels) for each in offered) > 0.9


def test_the_ladder_has_the_neighbouring_counts():
    found, _ = searched(numbers(np.random.RandomState(8), [[0, 0], [0, 8], [8, 4]], ["visits", "basket"]))
    assert [each.k for each in found.ladder()] == [2, 4, 5, 6]


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_neither_the_seed_nor_the_threads_decide_the_grade(load):
    frame = load(as_frame=True).data
    first, _ = searched(frame)
    with threadpool_limits(2):
        assert np.array_equal(searched(frame)[0].labels, first.labels)
    for seed in (1, 2, 3):
        again, _ = searched(frame, random_state=seed)
        assert (again.k, again.trust.grade) == (3, first.trust.grade)
        assert adjusted_rand_score(first.labels, again.labels) > 0.8


def clock(minutes):
    return [f"{each // 60:02}:{each % 60:02}" for each in (minutes % 1440).astype(int)]


ALONE = {
    "shifts": lambda random: {"Start": clock(random.normal(480 * GROUPS, 50))},
    "amounts": lambda random: {"Spend": random.normal(50 + 30 * GROUPS, 3)},
    "towns": lambda random: {
        "Latitude": random.normal(np.array([52.5, 48.1, 50.9])[GROUPS], 0.15),
        "Longitude": random.normal(np.array([13.4, 11.6, 6.9])[GROUPS], 0.2),
    },
}
IDLE = {
    "numbers": lambda random: numbers(random, np.zeros((3, 4)), list("pqrs")),
    "ratings": lambda random: pd.DataFrame(random.randint(1, 6, (COUNT, 3))).add_prefix("rating "),
    "words": lambda random: words(random, count=3, faithful=0),
    "two tags": lambda random: pd.DataFrame(
        {
            "Likes": [
                "; ".join(random.choice(["golf", "rap", "ski", "wine", "yoga"], 2, replace=False))
                for _ in GROUPS
            ]
        }
    ),
    "rush hours": lambda random: pd.DataFrame(
        {
            "Called": clock(
                random.normal(random.choice([510, 780, 1050], COUNT), random.choice([50, 110], COUNT))
            )
        }
    ),
    "times": lambda random: pd.DataFrame({"Called": clock(random.uniform(0, 1440, COUNT))}),
}


@pytest.mark.parametrize("idle", IDLE)
@pytest.mark.parametrize("alone", ALONE)
def test_one_variable_can_hold_groups_by_itself(alone, idle):
    random = np.random.RandomState(0)
    found, _ = searched(IDLE[idle](random).assign(**ALONE[alone](random)), k=(2, 12))
    assert adjusted_rand_score(GROUPS, found.labels) > 0.98
    assert found.trust.grade == "distinct groups"


def test_a_few_whole_hours_hold_groups_if_empty_hours_part_them():
    random, is_late = np.random.RandomState(0), GROUPS > 0
    frame = IDLE["numbers"](random).assign(Hour=(11 + 12 * is_late + random.randint(4, size=COUNT)) % 24)
    found, _ = searched(frame)
    assert (adjusted_rand_score(is_late, found.labels), found.trust.grade) == (1, "distinct groups")


def test_the_days_of_the_week_are_no_groups():
    days = np.random.RandomState(0).choice(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"], 600)
    assert searched(pd.DataFrame({"Weekday": days}), k=(2, 12))[0].trust.grade == "arbitrary"


@pytest.mark.parametrize("columns", [["Called"], ["Called", "Left"]])
def test_an_even_ring_is_no_structure(columns):
    random = np.random.RandomState(100)
    frame = pd.DataFrame({name: clock(random.uniform(0, 1440, 100)) for name in columns})
    assert searched(frame, k=(2, 12))[0].trust.grade == "arbitrary"


@pytest.mark.parametrize("drop_first", [False, True])
@pytest.mark.parametrize("apart", [0, 30])
def test_a_category_with_a_column_for_each_level_is_no_finding(apart, drop_first):
    random = np.random.RandomState(0)
    frame = words(random, count=2, faithful=0).assign(Spend=random.normal(50 + apart * GROUPS, 3))
    frame = frame.rename(columns={"choice a": "Region"})
    found, _ = searched(pd.get_dummies(frame, drop_first=drop_first, dtype=int))
    assert found.trust.beats_chance == bool(apart)
    assert not apart or adjusted_rand_score(GROUPS, found.labels) > 0.98


def test_groups_that_several_columns_share_come_before_those_of_one_circle():
    random, is_dinner = np.random.RandomState(0), np.arange(COUNT) % 2
    frame = numbers(random, [[0, 0, 0, 0], [4, 4, 0, 2], [0, 4, 4, -2]], list("pqrs"))
    found, _ = searched(frame.assign(Hour=11 + 7 * is_dinner + random.randint(4, size=COUNT)))
    assert adjusted_rand_score(GROUPS, found.labels) > 0.95
    assert max(adjusted_rand_score(is_dinner, each.labels) for each in found.alternatives()) == 1


def test_a_family_that_cannot_meet_the_limits_is_passed_over():
    random = np.random.RandomState(0)
    hours = 11 + 7 * (np.arange(COUNT) % 5 > 0) + random.randint(4, size=COUNT)
    prepared = prepare(IDLE["numbers"](random).assign(Hour=hours), scaling="auto")
    found = suggest_partition(prepared.X, 4, min_share=0.24, variables=prepared.variables, random_state=0)
    assert {each.k for each in (found, *found.alternatives())} == {4}
