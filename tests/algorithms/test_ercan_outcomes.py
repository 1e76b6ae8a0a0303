"""Every way that an ERCAN fit can go wrong has a stated outcome or a plain error."""

import numpy as np
import pytest
from scipy import linalg
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import ArpackNoConvergence
from sklearn.metrics import adjusted_rand_score

from algorithms import ERCAN, _eigen
from data.examples import EXAMPLES, SIX_POINTS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

BLOBS = EXAMPLES["blobs"].rows(200, 1.4, 2)[["x", "y"]].to_numpy()
NINE = EXAMPLES["nested"].rows(135)[["x", "y"]].to_numpy()
MOONS = EXAMPLES["moons"].rows(200)[["x", "y"]].to_numpy()
HALVES = np.arange(200) // 100


def fit(X, c, **settings):
    """Fit, and check what must hold of every outcome."""
    model = ERCAN(c, random_state=0, **settings).fit(X)
    found = connected_components(model.affinity_matrix_, directed=False)[0]
    assert found == model.history_[-1].n_components
    assert model.converged_ == (found == c) == (model.outcome_ == "converged")
    assert len(set(model.labels_)) == (c if model.n_neighbors == "auto" else found)
    assert model.history_[-1].action == "stop"
    np.testing.assert_allclose(model.affinity_matrix_.sum(axis=1), 1)
    assert not model.affinity_matrix_.diagonal().any()
    assert np.isfinite(model.history_[-1].lam)
    assert np.isfinite(model.history_[-1].eigenvalues).all()
    return model


def test_a_graph_that_starts_in_too_many_pieces_stops_when_halving_can_change_nothing():
    model = fit(NINE, 3, n_neighbors=5)
    assert model.outcome_ == "disconnected"
    assert "more neighbours, or ask for 9 clusters" in model.message_
    assert model.n_iter_ < model.max_iter
    np.testing.assert_array_equal(np.sort(model.history_[-1].neighbors), np.sort(model.plain_neighbors_))


def test_lambda_that_swings_for_ever():
    model = fit(EXAMPLES["uniform"].rows(60, seed=17).to_numpy(), 2, n_neighbors=4)
    assert (model.outcome_, model.n_iter_) == ("swinging", 50)
    assert "another number of neighbours" in model.message_


def test_running_out_of_steps():
    model = fit(BLOBS, 4, n_neighbors=8, max_iter=3)
    assert (model.outcome_, model.n_iter_) == ("max_iter", 3)
    assert "fewer neighbours" in model.message_


def test_duplicates_that_link_only_to_each_other():
    X = np.repeat(SIX_POINTS, 10, axis=0)
    model = fit(X, 3, n_neighbors=5)
    assert model.outcome_ == "duplicates"
    assert "at least 10 neighbours" in model.message_
    assert fit(X, 3, n_neighbors=10).converged_


def test_advice_names_no_more_neighbours_than_the_page_offers():
    copies = fit(np.repeat(SIX_POINTS, 160, axis=0), 3, n_neighbors=5)
    assert copies.message_.endswith("Use the cut search, which merges them.")
    apart = fit(np.vstack([BLOBS[:110] + 99 * i for i in range(3)]), 2, n_neighbors=100)
    assert apart.message_.endswith("Use the cut search, or ask for 3 clusters.")


def test_auto_gives_duplicates_one_node():
    model = fit(np.repeat(SIX_POINTS, 10, axis=0), 3, n_neighbors="auto")
    np.testing.assert_array_equal(model.labels_, np.arange(60) // 20)
    np.testing.assert_array_equal(model.graph_rows_, np.arange(0, 60, 10))
    assert "60 rows became 6 nodes" in model.beyond_paper_[0]


@pytest.mark.parametrize("distance", [1e2, 1e6])
def test_a_far_outlier_joins_a_cluster_and_is_reported(distance):
    model = fit(np.vstack([MOONS, [distance, distance]]), 2, n_neighbors=8)
    assert adjusted_rand_score(HALVES, model.labels_[:200]) == 1
    assert "Far outliers" in model.message_
    assert "outliers" not in fit(MOONS, 2, n_neighbors=8).message_


def test_an_outlier_whose_weights_all_underflow_keeps_its_nearest_neighbour():
    X = np.vstack([MOONS, [100, 0]])
    model = fit(X, 2, n_neighbors=8, eta=1e-3)
    assert np.exp(-(97**2) / model.gamma_) == 0
    assert model.labels_[-1] == model.labels_[MOONS[:, 0].argmax()]


def test_an_absurd_outlier_does_not_blur_the_other_points():
    model = fit(np.vstack([MOONS, [1e40, 1e40]]), 2, n_neighbors=8, max_iter=2)
    np.testing.assert_array_equal(
        model.plain_neighbors_[:200], ERCAN(n_neighbors=8).fit(MOONS).plain_neighbors_
    )


def test_edges_lost_to_underflow():
    model = fit(BLOBS, 4, n_neighbors=8, eta=1e-6)
    assert model.outcome_ == "underflow"
    assert "Raise η" in model.message_


def test_convergence_by_underflow_alone_is_said():
    model = fit(SIX_POINTS, 3, n_neighbors=10)
    assert (model.converged_, model.n_neighbors_) == (True, 5)
    assert "underflowed" in model.message_
    assert "only 5 others" in model.beyond_paper_[0]


def test_one_cluster():
    assert fit(BLOBS, 1, n_neighbors=8).converged_
    assert fit(NINE, 1, n_neighbors=5).outcome_ == "disconnected"
    assert "One cluster needs no cut" in fit(NINE, 1).message_


@pytest.mark.parametrize("n_neighbors", [1, "auto"])
def test_too_few_points_for_the_clusters(n_neighbors):
    model = fit(SIX_POINTS, 4, n_neighbors=n_neighbors, max_iter=2000)
    assert model.outcome_ == "too_few_points"
    assert "need 8 points, and the graph has 6" in model.message_


@pytest.mark.parametrize("seed", range(25))
def test_small_awkward_data_always_has_an_honest_outcome(seed):
    random = np.random.RandomState(seed)
    X = random.randint(0, random.choice([2, 5, 1000]), (random.randint(2, 25), random.randint(1, 4)))
    X = np.vstack([X, X.max(axis=0) + 1]) * (1, 0, 2)[: X.shape[1]]
    c = random.randint(1, min(len(np.unique(X, axis=0)), 6) + 1)
    for n_neighbors in ("auto", random.randint(1, 8)):
        assert fit(X, c, n_neighbors=n_neighbors, eta=10.0 ** random.randint(-6, 7), max_iter=15).message_


def failing(error, after=0, solver=None):
    calls = []

    def solve(*arguments, **options):
        calls.append(None)
        if len(calls) > after:
            raise error
        return solver(*arguments, **options)

    return solve


def test_the_direct_eigensolver_stands_in_for_the_iterative_one(monkeypatch):
    expected = fit(BLOBS, 4, n_neighbors=8)
    monkeypatch.setattr(_eigen, "eigsh", failing(ArpackNoConvergence("no", [], [])))
    np.testing.assert_array_equal(fit(BLOBS, 4, n_neighbors=8).labels_, expected.labels_)


@pytest.mark.parametrize("successes", [0, 2])
def test_every_eigensolver_fails(monkeypatch, successes):
    monkeypatch.setattr(_eigen, "eigsh", failing(ArpackNoConvergence("no", [], [])))
    monkeypatch.setattr(linalg, "eigh", failing(linalg.LinAlgError(), successes, linalg.eigh))
    model = fit(BLOBS, 4, n_neighbors=8)
    assert model.outcome_ == "eigensolver_failed"
    assert "eigenvectors could not be computed" in model.message_
    assert fit(BLOBS, 4, n_neighbors="auto").converged_  # The cheapest cut needs no eigenvectors.


@pytest.mark.parametrize(
    ("X", "settings", "words"),
    [
        (np.empty((0, 2)), {}, "0 sample"),
        ([[1, 2]], {"n_clusters": 1}, "2 distinct points"),
        (np.ones((30, 2)), {"n_clusters": 1}, "2 distinct points"),
        (SIX_POINTS, {"n_clusters": 7}, "7 distinct points"),
        ([[0, 1], [np.nan, 2], [3, 4]], {}, "NaN"),
        (BLOBS * 1e200, {}, "scale the data"),
        (BLOBS * 1e-200, {}, "scale the data"),
        (BLOBS * 1e138, {"n_neighbors": 5, "eta": 1e12, "moves": "D" * 80}, "Scale the data"),
        (np.vstack([BLOBS, [1e90, 0]]), {}, "extreme outliers"),
        (BLOBS, {"n_clusters": 0}, "n_clusters"),
        (BLOBS, {"n_neighbors": 0}, "n_neighbors"),
        (BLOBS, {"n_neighbors": 2.5}, "n_neighbors"),
        (BLOBS, {"n_neighbors": "many"}, "n_neighbors"),
        (BLOBS, {"eta": 0}, "eta"),
        (BLOBS, {"eta": 1e300}, "eta"),
        (BLOBS, {"max_iter": 0}, "max_iter"),
        (BLOBS, {"max_samples": 1}, "max_samples"),
        (BLOBS, {"moves": "DX"}, "moves"),
        (BLOBS, {"moves": "D" * 201}, "at most 200"),
    ],
)
def test_bad_input(X, settings, words):
    with pytest.raises(ValueError, match=words):
        ERCAN(**settings).fit(X)
