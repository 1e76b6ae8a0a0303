"""`n_neighbors="best"` chooses K, and nothing else."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from algorithms import ERCAN, CutSearch
from algorithms._pace import UNWATCHED
from algorithms.ercan import _start
from benchmarks.cluttered import cluttered
from data.examples import EXAMPLES, SIX_POINTS


def example(key, *settings):
    rows = EXAMPLES[key].rows(*settings)
    return rows[["x", "y"]].to_numpy(), rows["label"].to_numpy()


def best(X, c, **settings):
    return ERCAN(c, random_state=0, **settings).fit(X)


@pytest.mark.parametrize("settings", [{}, {"eta": 0.1}, {"max_samples": 300}, {"moves": "DDH"}])
def test_the_run_is_the_papers_at_the_chosen_k(settings):
    X, _ = example("blobs", 700, 1.6)
    model = best(X, 4, **settings)
    plain = ERCAN(4, n_neighbors=model.n_neighbors_, random_state=0, **settings).fit(X)
    assert not model.started_from_cut_
    np.testing.assert_array_equal(model.labels_, plain.labels_)
    for ours, papers in zip(model.history_, plain.history_, strict=True):
        np.testing.assert_array_equal(ours.embedding, papers.embedding)
        np.testing.assert_array_equal(ours.neighbors, papers.neighbors)


@pytest.mark.parametrize(
    ("data", "c", "wrong"),
    [(("spirals", 210), 3, 10), (("blobs", 400, 1.4, 1), 4, 5), (("nested", 450), 3, 20)],
)
def test_k_suits_curves_overlapping_blobs_and_groups_of_groups(data, c, wrong):
    X, truth = example(*data)
    truth = truth * c // (truth.max() + 1)
    assert adjusted_rand_score(truth, best(X, c).labels_) > 0.85
    assert adjusted_rand_score(truth, ERCAN(c, n_neighbors=wrong).fit_predict(X)) < 0.7


def test_a_failure_amid_scatter_is_kept_and_reported():
    case = next(case for case in cluttered(0) if case.name == "patches in a haze")
    model = best(case.X, case.k)
    agreement = adjusted_rand_score(CutSearch(case.k).fit_predict(case.X), model.labels_)
    assert model.neighbor_agreement_[model.n_neighbors_] == pytest.approx(agreement)
    assert max(model.neighbor_agreement_.values()) == pytest.approx(agreement)
    assert agreement < 0.8
    assert f"The cut search finds other clusters (ARI {agreement:.2f})" in model.message_
    np.testing.assert_array_equal(model.labels_, model.history_[-1].labels)


def test_k_is_no_larger_than_the_clusters_allow():
    assert best(SIX_POINTS, 3).neighbor_agreement_ == {1: 1.0}


def test_copies_are_not_merged():
    X = np.repeat(SIX_POINTS, 8, axis=0)
    model = best(X, 3)
    assert (len(model.graph_rows_), model.converged_) == (48, True)


@pytest.mark.parametrize(("gamma", "far", "factored"), [(40, 0, True), (40, 60, False), (0.4, 0, False)])
def test_the_factored_start_is_the_dense_one(gamma, far, factored, monkeypatch):
    X = np.vstack([example("blobs", 500)[0], [[far, 0]]])
    laplacian, built = _start._dense_laplacian(X, gamma, UNWATCHED), []
    monkeypatch.setattr(_start, "_dense_laplacian", lambda *_: built.append(True) or laplacian.copy())
    F, exact = _start.first_embedding(X, gamma, 4, UNWATCHED), np.linalg.eigh(laplacian)[1][:, :4]
    assert bool(built) != factored
    np.testing.assert_allclose(F @ F.T, exact @ exact.T, atol=1e-8)
