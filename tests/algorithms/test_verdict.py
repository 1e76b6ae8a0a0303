import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, calinski_harabasz_score, silhouette_score

from algorithms import Recommendation, persistence, recommend_k, suggest_partition
from algorithms.criteria._criteria import valley
from algorithms.selection._borders import dip
from benchmarks.generated import Shapes
from data.examples import EXAMPLES, SIX_POINTS, TWENTY_POINTS


def example(name, size=None):
    rows = EXAMPLES[name].rows(size)
    return rows[["x", "y"]].to_numpy(), rows["label"].to_numpy()


@pytest.mark.parametrize("name", ["blobs", "unequal", "stretched", "moons", "rings", "spirals"])
def test_examples(name):
    X, truth = example(name)
    result = recommend_k(X, 6, random_state=0)
    assert (result.k, result.verdict) == (EXAMPLES[name].k, "clusters")
    assert adjusted_rand_score(truth, result.labels) > 0.95
    assert (result.grade, result.suggested_k) == ("distinct groups", result.k)
    assert np.array_equal(result.suggested_labels, result.labels)
    assert result.stability.shape == (result.k,)


@pytest.mark.parametrize("seed", [7, 15, 19, 32])
def test_a_thin_place_in_an_even_strip_is_no_missed_gap(seed):
    X = EXAMPLES["stretched"].rows(seed=seed)[["x", "y"]].to_numpy()
    assert suggest_partition(X, random_state=0).k == 3


def test_many_groups_that_touch_are_not_joined_into_quarters():
    random = np.random.RandomState(2)
    centres = 4.5 * np.array([(i, j) for i in range(5) for j in range(5)])
    X = centres[random.randint(25, size=1500)] + random.normal(size=(1500, 2))
    assert suggest_partition(X, random_state=0).k == 25
    assert suggest_partition(X, (2, 6), random_state=0).finer_k == pytest.approx(25, abs=2)


@pytest.mark.parametrize(
    "groups",
    [
        lambda draw: draw.blobs([(0,), (7,), (14,)], 60),
        lambda draw: draw.blobs([(0, 0), (10, 0), (0, 10)], [1500, 30, 15]),
        lambda draw: draw.blobs([(0, 0), (4, 0), (0, 4), (4, 4)], 100),
        lambda draw: [draw.arc(200, 5, 0.2), *draw.blobs([(-2, 0), (2, 0)], 80, 0.5)],
        lambda draw: draw.mixture(3, 60, 10, 40),
        lambda draw: [np.round(part) for part in draw.blobs([(0, 0), (12, 3)], 200, 1.5)],
        lambda draw: [np.repeat(part, 4, axis=0) for part in draw.blobs([(0, 0), (9, 0)], 50)],
    ],
    ids=["one column", "unequal", "touching", "ring round blobs", "wide", "rounded", "repeated rows"],
)
def test_plain_cases(groups):
    draw = Shapes(0)
    data = draw.labelled("", groups(draw))
    result = recommend_k(data.X, 5, random_state=0)
    assert result.k == data.k
    assert adjusted_rand_score(data.labels, result.labels) > 0.85


@pytest.mark.parametrize("seed", range(3))
def test_thin_curves_side_by_side_are_distinct(seed):
    draw = Shapes(seed)
    data = draw.labelled("", [draw.arc(200, radius, 0.005) for radius in (1.6, 1.9)])
    assert adjusted_rand_score(data.labels, recommend_k(data.X, 10, random_state=0).labels) == 1


def test_the_model_follows_long_spirals():
    draw = Shapes(1)
    arms = draw.labelled("", draw.spirals(2, 500, 3, 0.004))
    assert adjusted_rand_score(arms.labels, suggest_partition(arms.X, 2, random_state=0).labels) == 1


def test_a_few_rows_that_the_model_misplaces_do_not_close_a_gap():
    draw = Shapes(1)
    arms = draw.labelled("", draw.spirals(2, 500, 4, 0.004))
    best = suggest_partition(arms.X, 2, random_state=0)
    assert 0.95 < adjusted_rand_score(arms.labels, best.labels) < 1
    assert best.trust.gaps.min() == 1


def test_clutter_is_background_but_still_labelled():
    draw = Shapes(0)
    data = draw.labelled("", draw.blobs([(0, 0), (20, 0), (10, 18)], 150), clutter=0.3)
    result = recommend_k(data.X, 5, random_state=0)
    assert set(result.labels) == {0, 1, 2}
    assert result.noise[data.labels == 0].mean() > 0.7
    assert result.noise[data.labels > 0].mean() < 0.05
    assert len(repr(result)) < 250


def test_rows_outside_the_sample_follow_their_shape():
    draw = Shapes(0)
    data = draw.labelled("", [draw.arc(6000, radius, 0.05) for radius in (1, 2)])
    assert adjusted_rand_score(data.labels, recommend_k(data.X, 3, random_state=0).labels) == 1


def test_a_long_cloud_is_cut_the_same_way_every_time_but_no_better_than_chance():
    X = np.random.RandomState(0).standard_normal((300, 8))
    long, round_ = (recommend_k(X * ([width] + [1] * 7), 4, random_state=0) for width in (6, 1))
    assert (long.k, long.grade) == (1, "arbitrary")
    assert "no better than on random data" in long.reason
    assert max(X[long.suggested_labels == j, 0].std() for j in range(long.suggested_k)) < 0.7
    assert (round_.k, round_.grade) == (1, "arbitrary")
    assert len(set(round_.suggested_labels)) == round_.suggested_k == len(round_.stability) > 1
    assert round_.stability.min() < 0.75 <= long.stability.min()


def test_the_first_release_s_fields_are_enough_to_build_one():
    paper = persistence(SIX_POINTS, 3, random_state=0)
    built = Recommendation(3, (), "", "clusters", paper.labels[3], "kmeans", paper, (), ())
    assert repr(built).startswith("Recommendation(k=3")


def test_an_outlier_is_not_suggested_as_a_segment():
    X = np.vstack([np.random.RandomState(0).standard_normal((100, 2)) * (6, 1), [(0, 30)]])
    result = recommend_k(X, 5, random_state=0)
    assert np.bincount(result.persistence.labels[4]).min() == 1
    assert np.bincount(result.suggested_labels).min() >= 5


def test_an_empty_strip_has_the_chance_of_one_long_spacing():
    # Spacings of 1 and a gap of 20. The best window has 90 spacings, and the strip has 200/80 places.
    positions = np.append(np.arange(100.0), 119 + np.arange(100.0))
    assert dip(positions, 100, 200, 1.0) == pytest.approx(90 * np.log(110 / 90) - np.log(2.5))
    assert dip(np.arange(200.0), 100, 200, 0.85) < 0.7


def test_a_bandwidth_that_joins_no_points_gives_flat_bars():
    result = persistence(example("rings")[0], 12, kernel=True, bandwidth=0.001, random_state=0)
    assert max(np.abs(list(result.values.values()))) < 1e-9


def test_nested_example_offers_both_levels_and_notices_a_small_k_max():
    X = example("nested", 270)[0]
    result = recommend_k(X, random_state=0)
    assert (result.k, result.alternatives[0]) == (9, 3)
    cramped = recommend_k(X, 3, random_state=0)
    assert (cramped.k, cramped.verdict) == (3, "try a larger k_max")
    assert "about 9" in cramped.reason


def test_far_more_clusters_than_k_max():
    X = make_blobs(3000, centers=8.0 * np.indices((8, 8)).reshape(2, -1).T, random_state=0)[0]
    assert recommend_k(X, 5, random_state=0).verdict == "try a larger k_max"


@pytest.mark.parametrize(
    "draw",
    [
        lambda random: random.uniform(size=(300, 2)) * (4, 1),
        lambda random: random.standard_normal((300, 3)) * (6, 1, 1),
        lambda random: random.uniform(size=(300, 1)),
        lambda random: random.standard_normal((100, 50)),
        lambda random: random.lognormal(size=(300, 2)),
        lambda random: random.randint(1, 6, (400, 2)),
    ],
    ids=["box", "Gaussian", "line", "wide", "skewed", "ratings"],
)
def test_no_structure(draw):
    result = recommend_k(draw(np.random.RandomState(0)), 6, random_state=0)
    assert (result.k, result.verdict) == (1, "no clear structure")
    assert not result.labels.any()


def test_worked_examples_are_called_too_small_to_test():
    twenty = recommend_k(TWENTY_POINTS, random_state=0)
    assert (twenty.k, twenty.alternatives) == (3, (2,))
    assert "too few" in twenty.reason
    assert recommend_k(SIX_POINTS, random_state=0).k == 3


def test_piles_of_identical_points():
    result = recommend_k(np.repeat([(0, 0), (5, 1), (2, 7)], 20, axis=0), random_state=0)
    assert (result.k, result.verdict) == (3, "clusters")
    assert np.bincount(result.labels).tolist() == [20, 20, 20]


def test_evidence_matches_the_paper_and_scikit_learn():
    X = example("blobs", 120)[0]
    result = recommend_k(X, 6, random_state=3)
    assert result.persistence.values == persistence(X, 6, random_state=3).values
    by_name = {criterion.name: criterion for criterion in result.evidence}
    for k in range(2, 7):
        labels = result.persistence.labels[k]
        assert by_name["Silhouette"].values[k] == pytest.approx(silhouette_score(X, labels), abs=1e-5)
        assert by_name["Calinski-Harabasz"].values[k] == pytest.approx(calinski_harabasz_score(X, labels))
    assert {criterion.best_k for criterion in result.evidence[:5]} == {4}
    for criterion in result.evidence:
        assert all(criterion.low[k] <= value <= criterion.high[k] for k, value in criterion.values.items())
    for moved in (X + 1e9, X * 1e-9):
        assert np.array_equal(recommend_k(moved, 6, random_state=3).labels, result.labels)


def test_valley_is_a_poisson_score():
    X = np.repeat([[-1.0], [1.0]], [25, 100], axis=0)
    assert valley(X, (X[:, 0] > 0).astype(int)) == pytest.approx(5)
    even = np.linspace(0, 1, 1000)[:, None]
    assert abs(valley(even, KMeans(2, random_state=0).fit_predict(even))) < 0.5


def test_progress_rises_and_can_cancel():
    seen = []
    recommend_k(TWENTY_POINTS, 4, random_state=0, progress=lambda done, text: seen.append(done))
    assert (np.diff(seen) > -1e-9).all()
    assert seen[-1] == 1

    def cancel(done, text):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        recommend_k(TWENTY_POINTS, progress=cancel)


@pytest.mark.parametrize("X", [[[0], [1], [5]], [[0, 0], [1, 1], [2, 2], [3, 3]], np.eye(5)])
def test_tiny_data_gets_an_answer(X):
    result = recommend_k(X, random_state=0)
    assert len(set(result.labels)) == result.k
    assert len(set(result.suggested_labels)) == result.suggested_k > 1
    assert all(np.isfinite(list(criterion.values.values())).all() for criterion in result.evidence)


def test_identical_points_are_refused():
    with pytest.raises(ValueError, match="3 distinct"):
        recommend_k(np.ones((50, 2)))
