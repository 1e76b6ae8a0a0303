"""ERCAN against the formulas, and its history, manual mode and invariances."""

import dataclasses
from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from algorithms import ERCAN
from data.examples import EXAMPLES, SIX_POINTS, TWENTY_POINTS
from tests.dense_ercan import dense_ercan, dense_gamma, laplacian


def example(key, *settings):
    return EXAMPLES[key].rows(*settings)[["x", "y"]].to_numpy()


def matrix(step):
    S = np.zeros((len(step.labels),) * 2)
    np.put_along_axis(S, step.neighbors, step.weights, axis=1)
    return S


DEMO = example("blobs", 200, 1.4, 2)
GRID = np.mgrid[:12, :12].reshape(2, -1).T / 10


@pytest.fixture(scope="module")
def demo():
    return ERCAN(4, n_neighbors=8).fit(DEMO)


@pytest.mark.parametrize(("points", "gamma"), [(TWENTY_POINTS, 10.400861), (SIX_POINTS, 0.303608)])
def test_worked_gamma(points, gamma):
    model = ERCAN(3, n_neighbors=3).fit(points)
    assert model.gamma_ == pytest.approx(gamma, abs=5e-7)
    assert model.history_[0].lam == model.gamma_


@pytest.mark.parametrize("shape", [(30, 1), (30, 4), (8, 20)])
def test_gamma_equals_the_double_sum(shape):
    X = np.random.RandomState(0).exponential(size=shape)
    assert ERCAN(n_neighbors=3, eta=0.3).fit(X).gamma_ == pytest.approx(dense_gamma(X, 0.3), rel=1e-8)


@pytest.mark.parametrize(
    ("X", "c", "K", "eta"),
    [
        (DEMO, 4, 8, 1.0),
        (example("blobs", 50, 1.6, 0), 3, 5, 1.0),
        (example("moons", 300, 2.0, 0), 2, 12, 0.05),
        (example("rings", 200, 2.5, 6), 2, 6, 1.0),
        (example("uniform", 250), 5, 7, 10.0),
        (make_blobs(200, 15, cluster_std=7, random_state=0)[0], 3, 8, 1.0),
    ],
    ids=["blobs", "few points", "moons", "rings", "uniform", "15 columns"],
)
def test_every_step_equals_the_dense_transcription(X, c, K, eta):
    model, expected = ERCAN(c, n_neighbors=K, eta=eta).fit(X), dense_ercan(X, c, K, eta)
    assert len(expected) > 2
    for step, dense in zip(model.history_, expected, strict=True):
        assert step.lam == pytest.approx(dense.lam, rel=1e-8)
        np.testing.assert_array_equal(step.labels, dense.labels)
        np.testing.assert_allclose(matrix(step), dense.S, atol=1e-6)
        np.testing.assert_allclose(
            step.eigenvalues, np.linalg.eigvalsh(laplacian(dense.S))[: c + 2], atol=1e-6
        )
    np.testing.assert_array_equal(model.labels_, expected[-1].labels)
    np.testing.assert_allclose(model.affinity_matrix_.toarray(), expected[-1].S, atol=1e-6)
    assert (model.converged_, model.outcome_, model.beyond_paper_) == (True, "converged", ())
    assert model.neighbor_scores_ == {}


@pytest.mark.parametrize("seed", range(4))
def test_the_demonstration_doubles_and_halves_lambda_and_is_no_knife_edge(seed):
    jitter = np.random.RandomState(seed).normal(scale=1e-4 * seed, size=DEMO.shape)
    model = ERCAN(4, n_neighbors=8).fit(DEMO + jitter)
    assert [step.action for step in model.history_] == ["double"] * 7 + ["halve", "stop"]
    assert [step.n_components for step in model.history_] == [1, 1, 1, 1, 2, 2, 3, 5, 4]
    assert adjusted_rand_score(np.arange(200) // 50, model.labels_) > 0.9


def test_each_step_records_what_built_it(demo):
    for step in demo.history_:
        d = cdist(DEMO, DEMO, "sqeuclidean") + step.lam * cdist(step.embedding, step.embedding, "sqeuclidean")
        np.testing.assert_array_equal(step.neighbors, np.argsort(d, axis=1)[:, 1:9])
        np.testing.assert_allclose(step.weights.sum(axis=1), 1)
        np.testing.assert_allclose(step.embedding.T @ step.embedding, np.eye(4), atol=1e-8)
        assert (step.eigenvalues == 0).sum() == step.n_components
        assert step.neighbors.dtype == np.int32
    for step, following in pairwise(demo.history_):
        assert following.lam == step.lam * {"double": 2, "halve": 0.5}[step.action]
        assert (following.embedding is step.embedding) == (step.action == "halve")


def test_the_nodes_are_the_rows_at_classroom_sizes(demo):
    np.testing.assert_array_equal(demo.graph_rows_, np.arange(200))
    np.testing.assert_array_equal(demo.graph_points_, DEMO)
    np.testing.assert_array_equal(demo.plain_neighbors_, np.argsort(cdist(DEMO, DEMO), axis=1)[:, 1:9])
    np.testing.assert_array_equal(demo.predict(DEMO + 1e-6), demo.labels_)
    assert demo.predict([[1e300, 0]])[0] in range(4)


def test_steps_cannot_change(demo):
    step = demo.history_[0]
    with pytest.raises(dataclasses.FrozenInstanceError):
        step.lam = 1.0
    for array in (step.labels, step.neighbors, step.weights, step.embedding, step.eigenvalues):
        assert not array.flags.writeable


def test_eta_reaches_both_trivial_ends():
    sharp, flat = (ERCAN(4, n_neighbors=8, eta=eta, moves="").fit(DEMO).history_[0] for eta in (1e-6, 1e6))
    assert np.median(sharp.weights[:, 0]) == 1
    assert sharp.entropy.mean() < 0.01
    np.testing.assert_allclose(flat.weights, 1 / 8, atol=0.02)
    np.testing.assert_allclose(flat.entropy, np.log(8), atol=0.01)


def test_manual_moves_that_follow_the_rule_repeat_the_automatic_run(demo):
    manual = ERCAN(4, n_neighbors=8, moves="DDDDDDDH").fit(DEMO)
    for ours, theirs in zip(manual.history_, demo.history_, strict=True):
        np.testing.assert_array_equal(ours.weights, theirs.weights)
        assert ours.action == theirs.action
    assert manual.converged_
    assert manual.beyond_paper_ == ("λ is steered by hand, not by the paper's rule.",)


@pytest.mark.parametrize("n_neighbors", [10, "auto"])
def test_manual_mode_does_not_stop_at_c(n_neighbors):
    model = ERCAN(2, n_neighbors=n_neighbors, moves="DHH", max_iter=2).fit(example("rings"))
    assert [step.lam / model.gamma_ for step in model.history_] == [1, 2, 1, 0.5]
    assert {step.action for step in model.history_} == {"stop"}


def test_no_moves_give_the_first_graph_and_the_rules_advice():
    model = ERCAN(4, n_neighbors=8, moves="").fit(DEMO)
    assert [step.action for step in model.history_] == ["double"]
    assert (model.converged_, model.outcome_) == (False, "manual")
    assert "double λ" in model.message_


@pytest.mark.parametrize(
    ("X", "c", "K"),
    [
        (GRID, 3, 4),
        (GRID[:36], 3, "auto"),
        (np.array(TWENTY_POINTS), 3, 3),
        (np.round(example("moons", 900), 1), 2, 10),
        (DEMO, 4, 8),
        (np.random.RandomState(0).uniform(size=(45, 3)), 3, "auto"),
    ],
    ids=["grid", "grid auto", "twenty", "rounded landmarks", "blobs", "full precision"],
)
def test_shifting_or_rescaling_changes_no_partition(X, c, K):
    model = ERCAN(c, n_neighbors=K, max_iter=12, max_samples=200, random_state=0)
    expected = model.fit_predict(X)
    for changed in (X + 1e9, X - 2.0**30, X * 1e9, X * 1e-9, X * np.pi - 7):
        np.testing.assert_array_equal(model.fit_predict(changed), expected)


@pytest.mark.parametrize("dtype", [np.float32, np.int64])
def test_other_number_types(dtype, demo):
    X = np.round(DEMO * 1e5).astype(dtype)
    np.testing.assert_array_equal(ERCAN(4, n_neighbors=8).fit_predict(X), demo.labels_)


def test_a_fit_leaves_the_input_and_the_global_generator_alone():
    X, state = DEMO.copy(), np.random.mtrand._rand.get_state()
    ERCAN(4, n_neighbors=8, max_samples=100).fit(X)
    np.testing.assert_array_equal(X, DEMO)
    np.testing.assert_equal(np.random.mtrand._rand.get_state(), state)


@pytest.mark.parametrize("settings", [{}, {"n_neighbors": 8}, {"moves": "DD"}, {"max_samples": 100}])
def test_progress_rises_to_one_and_can_cancel(settings):
    model, fractions = ERCAN(4, random_state=0, **settings), []
    model.fit(DEMO, progress=lambda fraction, text: fractions.append(fraction))
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)

    def cancel(fraction, text):
        if fraction > 0:
            raise RuntimeError("cancelled")

    with pytest.raises(RuntimeError, match="cancelled"):
        model.fit(DEMO, progress=cancel)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learn_conventions():
    check_estimator(ERCAN())
