from itertools import pairwise

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from algorithms import DeterministicAnnealing
from algorithms.annealing._mixture import Mixture
from data.examples import EXAMPLES, SIX_POINTS, TWENTY_POINTS

TWENTY = np.array(TWENTY_POINTS)


def points(name, size=None):
    return EXAMPLES[name].rows(size)[["x", "y"]].to_numpy()


def test_follows_scikit_learn():
    check_estimator(DeterministicAnnealing(2, growth=2), on_skip=None)


def test_twenty_points():
    model = DeterministicAnnealing(3).fit(TWENTY)
    assert model.critical_betas_[0] == pytest.approx(0.146701, abs=1e-6)
    assert ((TWENTY - model.cluster_centers_[model.labels_]) ** 2).sum() == pytest.approx(4.307619, rel=0.01)
    first = model.history_[0]
    assert first.beta < 0.146701
    assert first.covariances[0] == pytest.approx(np.cov(TWENTY.T, bias=True))
    assert first.free_energy == pytest.approx(TWENTY.var(axis=0).sum())
    assert model.predict_proba(TWENTY).max(axis=1).mean() > 0.99


@pytest.mark.parametrize(("beta", "separates"), [(0.1466, False), (0.1468, True)])
def test_twins_separate_only_past_the_critical_beta(beta, separates):
    mixture = Mixture(TWENTY.mean(axis=0, keepdims=True), np.ones(1))
    axis = np.linalg.eigh(np.cov(TWENTY.T))[1][:, -1]
    assert (mixture.twin_growth(TWENTY, beta, 1e-3 * axis[None])[0] > 1) == separates


@pytest.mark.parametrize("growth", [1.03, 1.2])
@pytest.mark.parametrize(("name", "k"), [("twenty", 5), ("blobs", 4), ("moons", 4), ("nested", 9)])
def test_splits_come_within_one_step_of_the_prediction(name, k, growth):
    model = DeterministicAnnealing(k, growth=growth).fit(points(name, 180))
    assert [split.child for split in model.splits_] == list(range(1, k))
    assert (np.diff(model.critical_betas_) >= 0).all()
    for before, step in pairwise(model.history_):
        assert len(step.centers) == len(before.centers) + len(step.split)
        assert step.masses.sum() == pytest.approx(1)
        assert step.critical_betas == pytest.approx(0.5 / np.linalg.eigvalsh(step.covariances)[:, -1])
        for split in step.split:
            assert split.predicted_beta <= split.observed_beta == step.beta < split.predicted_beta * growth
            assert split.critical_beta <= step.beta
            if split.parent < len(before.centers):
                assert before.beta < before.critical_betas[split.parent]


def test_nested_example_rests_at_three_then_nine():
    rows = EXAMPLES["nested"].rows()
    model = DeterministicAnnealing(9).fit(rows[["x", "y"]].to_numpy())
    steps_at = np.bincount([len(step.centers) for step in model.history_])
    assert set(np.argsort(steps_at)[-2:]) == {3, 9}
    assert adjusted_rand_score(rows["label"], model.labels_) == 1


@pytest.mark.parametrize(("X", "k"), [(SIX_POINTS, 6), (TWENTY_POINTS, 4), (TWENTY_POINTS, 19)])
def test_no_centre_is_wasted_on_a_neighbour(X, k):
    assert len(set(DeterministicAnnealing(k).fit_predict(X))) == k


def test_origin_and_unit_change_nothing():
    X = points("nested", 180)
    plain = DeterministicAnnealing(9).fit(X)
    for shift, scale in ((1e9, 1), (0, 1e-9), (0, 1e9)):
        model = DeterministicAnnealing(9).fit(X * scale + shift)
        assert np.array_equal(model.labels_, plain.labels_)
        assert model.critical_betas_ * scale**2 == pytest.approx(plain.critical_betas_, rel=1e-4)


def test_large_data_is_sampled_and_every_row_labelled():
    rows = EXAMPLES["blobs"].rows(20_000)
    model = DeterministicAnnealing(4, max_samples=500, random_state=0).fit(rows[["x", "y"]].to_numpy())
    assert model.sample_size_ == 500
    assert adjusted_rand_score(rows["label"], model.labels_) > 0.98


def test_wide_data():
    X, truth = make_blobs(90, 150, random_state=0)
    model = DeterministicAnnealing(3, growth=1.3).fit(X)
    assert adjusted_rand_score(truth, model.labels_) == 1
    assert model.critical_betas_[0] == pytest.approx(45 / np.linalg.norm(X - X.mean(axis=0), 2) ** 2)


def test_long_run_is_thinned_but_keeps_its_splits():
    model = DeterministicAnnealing(4).fit(np.vstack([TWENTY, (1e9, 0)]))
    assert len(model.history_) <= 300
    assert tuple(split for step in model.history_ for split in step.split) == model.splits_
    assert len(set(model.labels_)) == 4


def test_identical_points_make_one_cluster():
    assert DeterministicAnnealing(1).fit([[2, 3]] * 4).cluster_centers_.tolist() == [[2, 3]]


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (TWENTY, {"n_clusters": 20}, "19 distinct"),
        (TWENTY, {"growth": 1}, "growth"),
        ([[0], [1e-200], [1]], {"n_clusters": 3, "growth": 5}, "told apart"),
    ],
)
def test_bad_input(X, options, message):
    with pytest.raises(ValueError, match=message):
        DeterministicAnnealing(**options).fit(X)
