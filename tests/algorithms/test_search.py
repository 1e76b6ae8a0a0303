from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from algorithms import Trust, UserError, grade_partition, suggest_partition
from algorithms.selection._agreement import adjusted_rand
from algorithms.selection._candidates import Candidate
from algorithms.selection._consensus import Rerun
from algorithms.selection._grade import trust_in
from algorithms.selection._sample import draw
from algorithms.selection._steps import one_peaked
from benchmarks.generated import COLUMN_KINDS, Shapes, table_without_groups


def groups(sizes, gap=8, columns=3, seed=0):
    draw = Shapes(seed)
    data = draw.labelled("", draw.mixture(len(sizes), columns, gap, sizes))
    return data.X, data.labels


@pytest.mark.parametrize("shape", [(300, 4), (3300, 4), (120, 40)])
@pytest.mark.parametrize("rounded", [False, True])
def test_the_order_of_rows_and_columns_changes_nothing(shape, rounded):
    random = np.random.RandomState(0)
    X = random.normal(random.normal(0, 0.8, (4, shape[1]))[random.randint(4, size=shape[0])])
    X = X.round() if rounded else X
    rows, columns = random.permutation(shape[0]), random.permutation(shape[1])
    first, second = (suggest_partition(each, (2, 5), random_state=0) for each in (X, X[rows][:, columns]))
    assert adjusted_rand_score(first.labels[rows], second.labels) == 1
    assert second.trust.evidence == pytest.approx(first.trust.evidence)
    assert sorted(second.trust.stability) == pytest.approx(sorted(first.trust.stability))


def test_a_given_k_still_chooses_the_family():
    draw = Shapes(0)
    rings = draw.labelled("", [draw.arc(200, radius, 0.05) for radius in (1, 2)])
    found = suggest_partition(rings.X, 2, random_state=0)
    assert adjusted_rand_score(rings.labels, found.labels) == 1
    assert found.trust.grade == "distinct groups"
    assert suggest_partition(rings.X, 1).labels.tolist() == [0] * 400


@pytest.mark.parametrize("columns", [2, 6])
def test_ten_rows_far_from_two_large_groups_stay_a_group(columns):
    X, truth = groups([400, 300, 10], 15, columns)
    assert adjusted_rand_score(truth, suggest_partition(X, random_state=0).labels) == 1


def test_more_clear_groups_than_are_usually_tried():
    X, truth = groups([25] * 16, 12, 2)
    assert adjusted_rand_score(truth, suggest_partition(X, random_state=0).labels) == 1


@pytest.mark.parametrize(("k", "min_share"), [((3, 7), 0.05), (4, 0.2), (None, 0.3), (5, 0.2)])
def test_limits_hold_whatever_the_table_prefers(k, min_share):
    found = suggest_partition(groups([300, 190, 10], 15)[0], k, min_share=min_share, random_state=0)
    assert np.min(k or 2) <= found.k <= np.max(k or 3)
    assert np.bincount(found.labels).min() >= min_share * 500


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"k": (7, 3)}, "least to the most"),
        ({"k": (2, 3, 4)}, "least and the most"),
        ({"k": 2.5}, "whole number"),
        ({"min_share": 5}, "0.05 for 5%"),
        ({"k": 4, "min_share": 0.3}, "cannot each hold 30%"),
        ({"k": 61}, "61 distinct points"),
    ],
)
def test_impossible_limits_are_refused(arguments, cause):
    with pytest.raises(UserError, match=cause):
        suggest_partition(groups([30, 30])[0], **arguments)


@pytest.mark.parametrize("kind", COLUMN_KINDS)
@pytest.mark.parametrize("rows", [15, 60, 300])
def test_a_table_without_groups_is_arbitrary(kind, rows):
    X = table_without_groups(kind, rows, np.random.RandomState(rows))
    trust = suggest_partition(X / X.std(axis=0), (2, 6), random_state=0).trust
    assert trust.grade == "arbitrary"
    assert not trust.beats_chance


@pytest.mark.parametrize("steps", [[1] * 15 + [0.5], [1, 5, 10], [0.01, 5]])
def test_heaps_at_round_numbers_are_no_groups_and_hide_none(steps):
    random = np.random.RandomState(0)
    truth, step = random.randint(2, size=600), random.choice(steps, 600)

    def suggested(exact):
        return suggest_partition((np.rint(exact / step) * step).round(2)[:, None], (2, 8), random_state=0)

    assert suggested(random.normal(40, 12, 600)).trust.grade == "arbitrary"
    found = suggested(random.normal(40 + 60 * truth, 7))
    assert (found.trust.grade, adjusted_rand_score(truth, found.labels)) == ("distinct groups", 1)


PILES = {
    "ceiling": lambda random: random.normal(90, 12, (900, 1)).clip(max=100).round(1),
    "floor": lambda random: random.normal(10, 30, (900, 1)).clip(0),
    "shares": lambda random: random.binomial(cases := 1 + random.poisson(4, (900, 2)), 0.4) / cases,
}


@pytest.mark.parametrize("kind", PILES)
def test_a_pile_at_a_limit_is_no_group(kind):
    X = PILES[kind](np.random.RandomState(0))
    assert suggest_partition(X, (2, 6), random_state=0).trust.grade == "arbitrary"


def test_a_pile_beyond_a_gap_is_a_group():
    random = np.random.RandomState(0)
    truth = random.randint(2, size=400)
    found = suggest_partition((truth * random.normal(60, 8, 400).round(1))[:, None], (2, 6), random_state=0)
    assert (found.trust.grade, adjusted_rand_score(truth, found.labels)) == ("distinct groups", 1)


def test_copies_are_no_evidence_but_equal_ratings_all_count():
    random = np.random.RandomState(0)
    noise, ratings = random.normal(size=(40, 2)), random.randint(1, 6, (500, 2)).astype(float)
    assert len(draw(noise.repeat(random.randint(3, 9, 40), axis=0), 5, random).rows) < 60
    assert len(draw(ratings, 5, random).rows) == 500
    assert suggest_partition(noise.repeat(5, axis=0), random_state=0).trust.grade == "arbitrary"


def test_one_peak_fills_a_valley_and_keeps_the_ends():
    assert one_peaked(np.array([0.0, 0.1, 0.3, 6.3, 7.3, 8.3])) == pytest.approx(
        [0, 0.1, 0.3, 0.3 + 8 / 3, 0.3 + 16 / 3, 8.3]
    )


@pytest.mark.parametrize(
    ("evidence", "gaps", "stability", "grade", "words"),
    [
        (9, [1, 1, 1], [0.9, 0.9, 0.9], "distinct groups", "Real gaps"),
        (9, [1, 1, 1], [0.9, 0.9, 0.6], "stable segments", "All but 1"),
        (9, [1, 0, 0], [0.9, 0.9, 0.9], "stable segments", "1 of the 3"),
        (9, [1, 1, 1], [0.6, 0.6, 0.9], "arbitrary", "these segments change"),
        (3, [1, 1, 1], [0.9, 0.9, 0.9], "arbitrary", "random data"),
    ],
)
def test_grades(evidence, gaps, stability, grade, words):
    trust = Trust(evidence, np.array(gaps), np.array(stability), np.full(3, 1 / 3))
    assert trust.grade == grade
    assert words in trust.reason


@pytest.mark.parametrize(
    ("evidence", "stability", "kept"),
    [
        ([9, 0], [0.95, 0], (9, 0.95)),
        ([3.6, 3.1, 2.0, 9], [0.95], (2.0, 0.95)),
        ([9], [0.74, 0.78, 0.85, 0], (9, 0.85)),
        ([0], [0.74, 0], (0, 0.74)),
    ],
)
def test_a_measure_is_drawn_again_only_while_its_noise_could_change_the_grade(evidence, stability, kept):
    drawn = SimpleNamespace(against_chance=lambda: evidence, gaps=lambda: [np.zeros(2)], slices_a_scale=False)
    trust = trust_in(drawn, (np.full(2, each) for each in stability), np.full(2, 0.5))
    assert (trust.evidence, trust.stability[0]) == kept


def test_a_rerun_that_only_joins_groups_counts_half_against_them():
    labels = np.arange(120) % 4
    joined, crossed = (Candidate("kmeans", each) for each in (labels // 2, np.arange(120) // 60))
    pool = [joined, crossed, Candidate("mixture", labels)]
    overlaps = [Rerun(np.arange(120), [(1.0, each)], pool).overlaps(labels, 4) for each in pool]
    assert np.allclose(overlaps, [[0.75], [0.2], [1]])


def test_any_partition_can_be_graded():
    X, truth = groups([80, 70, 60])
    labels = np.where(np.arange(len(X)) % 50, truth - 1, -1)
    assert grade_partition(X, labels, [1, 1, 1], random_state=0).grade == "distinct groups"
    assert grade_partition(X, np.arange(len(X)) % 3, [1, 1, 1], random_state=0).grade == "arbitrary"


def test_the_quick_rand_index_is_scikit_learn_s():
    a, b = np.random.RandomState(0).randint(4, size=(2, 90))
    assert adjusted_rand(a, (a + b // 3) % 3) == pytest.approx(adjusted_rand_score(a, (a + b // 3) % 3))


def test_small_round_groups_that_touch_are_found_by_their_elbow():
    draw = Shapes(0)
    data = draw.labelled("", draw.blobs([(0, 0), (-3, -3), (-3, 3), (3, -3), (3, 3)], [80, 22, 22, 38, 38]))
    assert suggest_partition(data.X, random_state=0).k == 5
