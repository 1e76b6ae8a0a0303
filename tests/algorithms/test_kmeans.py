import copy
import dataclasses
import itertools
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.datasets import make_blobs
from sklearn.utils.estimator_checks import check_estimator

from algorithms import SteppedKMeans, local_optima, renumber
from data.examples import TWENTY_POINTS

TWENTY = np.array(TWENTY_POINTS)


def blobs(seed, n=600, m=2):
    return make_blobs(n, m, centers=5, cluster_std=2.5, random_state=seed)[0]


def fit_from(X, start, **settings):
    return SteppedKMeans(len(start), init=start, **settings).fit(X)


def assert_every_step_is_lloyds(X, history):
    """Recompute each step from the one before, with none of the estimator's short cuts."""
    assert [step.kind for step in history] == [
        "start",
        *["assign", "update"] * (len(history) // 2 - 1),
        "assign",
    ]
    assert history[0].sse is None
    assert (history[0].labels == -1).all()
    for before, step in itertools.pairwise(history):
        labels = step.labels
        if step.kind == "assign":
            assert_array_equal(labels, cdist(X, before.centers).argmin(axis=1))
        else:
            means = [X[labels == j].mean(axis=0) for j in range(len(step.centers))]
            assert_allclose(step.centers, means, rtol=1e-10, atol=1e-10)
        assert_array_equal(np.sort(step.changed_rows), np.flatnonzero(labels != before.labels))
        assert_array_equal(step.changed_to, labels[step.changed_rows])
        assert step.shift == pytest.approx(np.linalg.norm(step.centers - before.centers, axis=1).max())
        assert step.sse == pytest.approx(((X - step.centers[labels]) ** 2).sum(), rel=1e-10)
        assert before.sse is None or step.sse <= before.sse


@pytest.mark.parametrize(
    ("rows", "sse"), [([0, 1, 14], 4.307619), ([0, 7, 14], 4.434325), ([0, 1, 6], 12.746846)]
)
def test_worked_sse(rows, sse):
    assert fit_from(TWENTY, TWENTY[rows]).inertia_ == pytest.approx(sse, abs=1e-6)


def test_worked_centres():
    expected = [(1.514286, 0.257143), (4.028571, 1.328571), (5.533333, 2.0)]
    assert_allclose(
        sorted(fit_from(TWENTY, TWENTY[[0, 1, 14]]).cluster_centers_.tolist()), expected, atol=1e-6
    )


@pytest.mark.parametrize("max_iter", [2, 300])
@pytest.mark.parametrize(
    ("n", "m", "k"), [(50, 1, 3), (600, 2, 7), (20_000, 2, 10), (900, 30, 6), (900, 2, 128)]
)
def test_equals_scikit_learn(n, m, k, max_iter):
    X = blobs(k, n, m)
    ours = fit_from(X, X[:k], max_iter=max_iter)
    theirs = KMeans(k, init=X[:k], n_init=1, tol=0, max_iter=max_iter).fit(X)
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_array_equal(ours.predict(X), ours.labels_)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-10)
    assert ours.inertia_ == pytest.approx(theirs.inertia_, rel=1e-10)
    assert ours.n_iter_ == theirs.n_iter_


@pytest.mark.parametrize("seed", range(12))
def test_steps_are_exact_and_sse_never_rises(seed):
    X = blobs(seed, m=1 + seed % 6)
    if seed % 3 == 0:
        X[:2] *= 1e8
    # Starts scattered beyond the data leave clusters empty.
    start = np.random.RandomState(seed).uniform(-30, 30, (2 + seed, X.shape[1]))
    model = fit_from(X, start)
    assert model.converged_
    assert_every_step_is_lloyds(X, model.history_)


def test_a_run_cut_short_says_so():
    assert not fit_from(blobs(0), blobs(0)[:8], max_iter=1).converged_


def test_an_empty_cluster_is_reseeded_as_in_scikit_learn():
    X = blobs(1)
    start = np.vstack([X[:2], [1e12, 1e12]])
    model = fit_from(X, start)
    assert model.history_[2].reseeded == (2,)
    assert_every_step_is_lloyds(X, model.history_)
    start[2] = 1e3
    assert_array_equal(model.labels_, KMeans(3, init=start, n_init=1, tol=0).fit_predict(X))


@pytest.mark.parametrize("init", ["random", "k-means++", np.zeros((19, 2))])
def test_as_many_clusters_as_distinct_points(init):
    model = SteppedKMeans(19, init=init, random_state=0).fit(np.repeat(TWENTY, 3, axis=0))
    assert (model.inertia_, len(set(model.labels_)), model.converged_) == (0, 19, True)


def test_ties_go_to_the_lowest_centre():
    X = np.array([[0.1], [0.2], [0.3]])
    assert fit_from(X, X[[0, 2]]).history_[1].labels.tolist() == [0, 0, 1]
    assert fit_from(X, X[[2, 0]]).history_[1].labels.tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("scale", "shift"), [(1, 1e9), (1e-9, 0), (1e9, 0), (0.7, -3.3), (1e-100, 0), (1e100, 0)]
)
@pytest.mark.parametrize("init", ["random", "k-means++"])
def test_origin_and_unit_change_no_partition(scale, shift, init):
    grid = np.indices((7, 5)).reshape(2, -1).T / 10
    for X, seed in itertools.product([TWENTY, blobs(0), *[grid] * (init == "random")], range(5)):
        model = SteppedKMeans(4, init=init, n_init=2, random_state=seed)
        assert_array_equal(renumber(model.fit_predict(X)), renumber(model.fit_predict(X * scale + shift)))


def test_random_starts_are_distinct_data_points():
    X = np.vstack([np.zeros((500, 2)), [[1, 0], [0, 1]]])
    start = SteppedKMeans(3, init="random", random_state=0).fit(X).history_[0].centers
    assert sorted(start.tolist()) == [[0, 0], [0, 1], [1, 0]]


def test_many_starts_keep_the_best_run():
    model = SteppedKMeans(3, init="random", n_init=20, random_state=0).fit(TWENTY)
    assert model.inertia_ == pytest.approx(4.307619) == model.history_[-1].sse


def test_long_history_is_small_frozen_and_copyable():
    X = np.linspace(0, 1, 20_000)[:, None]
    history = fit_from(X, X[:20], max_iter=600).history_
    assert len(history) > 1000
    assert len(pickle.dumps(history)) < len(X) * len(history) / 10
    for copied in (pickle.loads(pickle.dumps(history)), copy.deepcopy(history)):
        assert_array_equal(copied[777].labels, history[777].labels)
    with pytest.raises(dataclasses.FrozenInstanceError):
        history[1].sse = 0
    with pytest.raises(ValueError, match="read-only"):
        history[1].centers[0] = 0


def test_the_start_is_copied_and_the_global_generator_left_alone():
    start, state = TWENTY[:3].copy(), pickle.dumps(np.random.get_state())  # noqa: NPY002
    fit_from(TWENTY, start)
    SteppedKMeans(3).fit(TWENTY)
    assert start.flags.writeable
    assert_array_equal(start, TWENTY[:3])
    assert pickle.dumps(np.random.get_state()) == state  # noqa: NPY002


@pytest.mark.parametrize("X", [[[3, 4]], np.full((9, 2), 0.1)])
def test_one_distinct_point(X):
    model = SteppedKMeans(1).fit(X)
    assert model.inertia_ == 0
    assert_array_equal(model.cluster_centers_[0], X[0])


@pytest.mark.parametrize(
    ("X", "settings", "cause"),
    [
        (np.empty((0, 2)), {}, "0 sample"),
        ([[0, np.nan], [1, 1]], {}, "NaN"),
        (TWENTY, {"n_clusters": 20}, "19 distinct"),
        (TWENTY, {"n_clusters": 2.5}, "n_clusters"),
        (TWENTY, {"init": "best"}, "init must be one of"),
        (TWENTY, {"init": TWENTY[:3]}, "3 centres"),
        (TWENTY, {"init": np.ones((2, 3))}, "3 columns"),
        (TWENTY, {"init": [[0, 0], [np.inf, 0]]}, "finite"),
        (TWENTY, {"init": [[0, 0], [1]]}, "table of numbers"),
        (TWENTY * 1e200, {}, "too large"),
        (TWENTY * 1e-200, {}, "too small"),
    ],
)
def test_bad_input_names_its_cause(X, settings, cause):
    with pytest.raises(ValueError, match=cause):
        SteppedKMeans(**{"n_clusters": 2, **settings}).fit(X)


def test_progress_can_cancel():
    def cancel(fraction, text):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        SteppedKMeans(3).fit(TWENTY, progress=cancel)


def test_local_optima_are_distinct_sorted_and_replayable():
    optima = local_optima(TWENTY, 3, n_starts=80, random_state=0)
    sses = [round(optimum.sse, 6) for optimum in optima]
    assert sses == sorted(sses)
    assert sses[0] == 4.307619
    assert 4.434325 in sses
    assert sum(optimum.count for optimum in optima) == 80
    assert len({tuple(renumber(optimum.labels)) for optimum in optima}) == len(optima) > 2
    for optimum in optima:
        replay = fit_from(TWENTY, optimum.start)
        assert_array_equal(replay.labels_, optimum.labels)
        assert_array_equal(replay.cluster_centers_, optimum.centers)


def test_follows_scikit_learn():
    # As for scikit-learn's KMeans. The next test holds the equivalence from a given start.
    excused = {"check_sample_weight_equivalence_on_dense_data": "A seeded start depends on the rows' order."}
    check_estimator(SteppedKMeans(3), on_skip=None, expected_failed_checks=excused)


@pytest.mark.parametrize("seed", range(5))
def test_weights_and_score_equal_repeated_rows_and_scikit_learn(seed):
    random = np.random.RandomState(seed)
    X, weights = random.normal(size=(200, 3)), random.randint(4, size=200)
    ours = SteppedKMeans(5, init=X[:5]).fit(X, sample_weight=weights)
    repeated = SteppedKMeans(5, init=X[:5]).fit(X.repeat(weights, axis=0))
    theirs = KMeans(5, init=X[:5], n_init=1, tol=0).fit(X, sample_weight=weights)
    for other in (repeated, theirs):
        assert np.allclose(ours.cluster_centers_, other.cluster_centers_)
        assert ours.inertia_ == pytest.approx(other.inertia_)
    assert ours.score(X + 1) == pytest.approx(theirs.score(X + 1))
    assert ours.score(X, sample_weight=weights / 8) == pytest.approx(-ours.inertia_ / 8)


@pytest.mark.parametrize("init", ["random", "k-means++", [[0.0], [1.0], [99.0]]])
def test_a_row_without_weight_never_holds_a_centre(init):
    model = SteppedKMeans(3, init=init, random_state=0)
    model.fit([[0], [1], [2], [99], [50]], sample_weight=[0.1, 0.2, 0.3, 0, 0])
    assert sorted(model.cluster_centers_.ravel()) == [0, 1, 2]
    with pytest.raises(ValueError, match="none negative"):
        model.fit(TWENTY, sample_weight=-np.ones(20))


@pytest.mark.parametrize("seed", range(5))
def test_k_means_plus_plus_picks_what_scikit_learn_does(seed):
    X = make_blobs(300, 4, centers=6, random_state=seed)[0]
    start = SteppedKMeans(9, random_state=seed).fit(X).history_[0].centers
    assert np.array_equal(start, kmeans_plusplus(X, 9, random_state=seed)[0])


@pytest.mark.parametrize("init", ["random", "k-means++"])
@pytest.mark.parametrize(
    "run",
    [
        lambda count, progress, **options: SteppedKMeans(3, n_init=count, **options).fit(
            TWENTY, progress=progress
        ),
        lambda count, progress, **options: local_optima(
            TWENTY, 3, n_starts=count, progress=progress, **options
        ),
    ],
)
def test_cancelling_draws_no_further_start(run, init):
    def cancel(fraction, text):
        raise TimeoutError

    next_numbers = []
    for count in (1, 50):
        random = np.random.RandomState(0)
        with pytest.raises(TimeoutError):
            run(count, cancel, init=init, random_state=random)
        next_numbers.append(random.uniform())
    assert next_numbers[0] == next_numbers[1]
