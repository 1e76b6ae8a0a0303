import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from algorithms import SteppedDBSCAN, UserError
from algorithms.dbscan import _neighbourhoods
from data.examples import EXAMPLES


@pytest.mark.parametrize("most_pairs", [10**6, 2000])
@pytest.mark.parametrize("seed", range(24))
def test_the_labels_are_scikit_learns(seed, most_pairs, monkeypatch):
    monkeypatch.setattr(_neighbourhoods, "MOST_PAIRS", most_pairs)
    random = np.random.RandomState(seed)
    X = make_blobs(random.choice([9, 150, 700]), random.choice([1, 2, 5, 20]), random_state=seed)[0]
    eps = np.quantile(cdist(X[:40], X), random.choice([0.02, 0.1, 0.3])) + 0.01
    if seed % 2 and X.shape[1] < 20:  # Copies, and many points exactly ε apart.
        X, eps = X.round() * 0.1, np.ceil(eps) * 0.1
    min_samples = random.choice([1, 2, 5, 12, 40])
    ours, theirs = (method(eps=eps, min_samples=min_samples).fit(X) for method in (SteppedDBSCAN, DBSCAN))
    assert np.array_equal(ours.labels_, theirs.labels_)
    assert np.array_equal(ours.core_sample_indices_, theirs.core_sample_indices_)


def test_each_step_takes_in_what_the_last_ones_core_points_reach():
    X = make_moons(150, noise=0.1, random_state=0)[0]
    model, near = SteppedDBSCAN(0.15).fit(X), cdist(X, X) <= 0.15
    history, core = model.history_, near.sum(axis=1) >= 5
    assert [step.kind for step in (*history[:4], history[-1])] == ["start", "cores", "seed", "grow", "noise"]
    for number, step in enumerate(history[2:-1], 2):
        before = history[number - 1]
        free = before.labels < 0
        reached = np.flatnonzero(near[before.rows[core[before.rows]]].any(axis=0) & free)
        assert np.array_equal(step.rows, reached if step.kind == "grow" else np.flatnonzero(core & free)[:1])
        assert np.array_equal(np.flatnonzero(step.labels != before.labels), step.rows)
        assert (step.n_core, *set(model.settled_at_[step.rows])) == (core[step.rows].sum(), number)
    assert np.array_equal(history[-1].rows, np.flatnonzero(model.labels_ < 0))
    assert np.allclose(model.k_distances_, np.sort(np.sort(cdist(X, X))[:, 4]))


@pytest.mark.parametrize(("eps", "clusters"), [(1e6, 1), (5, 2)])
def test_a_huge_radius_needs_little_memory(eps, clusters):
    X = make_blobs(30_000, centers=[[0, 0], [50, 0]], random_state=0)[0]
    tracemalloc.start()
    model = SteppedDBSCAN(eps).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.n_clusters_ == clusters
    assert peak < 200e6  # All the pairs would take 3.6 GB or more.


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_suggested_radius_finds_moons_in_any_unit(unit):
    X, truth = make_moons(400, noise=0.05, random_state=0)
    assert adjusted_rand_score(truth, SteppedDBSCAN().fit_predict(X * unit)) > 0.9


@pytest.mark.parametrize(("X", "clusters"), [([[1.0]], 0), ([[2.0]] * 9, 1), ([[0.0], [1.0], [3.0]] * 9, 3)])
def test_copies_get_a_radius(X, clusters):
    assert SteppedDBSCAN().fit(X).n_clusters_ == clusters


@pytest.mark.parametrize("options", [{"eps": 0}, {"eps": "knee"}, {"eps": np.nan}, {"min_samples": 0}])
def test_mistakes_are_named(options):
    with pytest.raises(UserError, match=next(iter(options))):
        SteppedDBSCAN(**options).fit([[0.0], [1.0]])


def test_follows_scikit_learn():
    check_estimator(SteppedDBSCAN(), on_skip=None)


def test_the_suggested_radius_parts_groups_that_touch_but_not_one_cloud():
    blobs = EXAMPLES["blobs"].rows(None, 1.4, 24)[["x", "y"]].to_numpy()
    assert np.sum(np.bincount(SteppedDBSCAN().fit_predict(blobs) + 1)[1:] > 40) == 4
    for seed in range(5):
        random = np.random.default_rng(seed)
        for cloud in (random.normal(size=(400, 2)), random.uniform(size=(400, 2))):
            assert np.sum(np.bincount(SteppedDBSCAN().fit_predict(cloud) + 1)[1:] > 40) == 1
