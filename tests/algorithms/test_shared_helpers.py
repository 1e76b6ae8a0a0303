"""What the methods share, they do alike."""

import pickle

import numpy as np
import pytest
from scipy.linalg import eigh
from scipy.sparse.csgraph import connected_components
from sklearn.neighbors import kneighbors_graph

from algorithms import ERCAN, TELL, DeterministicAnnealing, SteppedKMeans, persistence, recommend_k
from algorithms._eigen import eigsh, principal_axis, smallest_eigenpairs
from algorithms._points import group_sums
from data.examples import EXAMPLES

BLOBS = EXAMPLES["blobs"].rows(60)[["x", "y"]].to_numpy()
METHODS = {
    "k-means": lambda X, seed: SteppedKMeans(3, random_state=seed).fit_predict(X),
    "TELL": lambda X, seed: TELL(3, random_state=seed).fit_predict(X),
    "ERCAN": lambda X, seed: ERCAN(3, random_state=seed).fit_predict(X),
    "annealing": lambda X, seed: DeterministicAnnealing(3, max_samples=40, random_state=seed).fit_predict(X),
    "persistence": lambda X, seed: persistence(X, 4, random_state=seed).labels[3],
    "verdict": lambda X, seed: recommend_k(X, 4, random_state=seed).labels,
}


@pytest.mark.parametrize("name", METHODS)
def test_no_seed_leaves_the_global_generator_alone(name):
    state = pickle.dumps(np.random.get_state())  # noqa: NPY002
    METHODS[name](BLOBS, None)
    assert pickle.dumps(np.random.get_state()) == state  # noqa: NPY002


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", METHODS)
def test_one_magnitude_limit(name):
    X, labels = BLOBS / np.abs(BLOBS).max(), METHODS[name]
    expected = labels(X, 0)
    for scale in (1e-138, 1e139):
        assert (labels(X * scale, 0) == expected).all()
    for scale in (1e-141, 1e141):
        with pytest.raises(ValueError, match="scale the"):
            labels(X * scale, 0)


def test_lanczos_repeats_after_a_breakdown():
    matrix = np.diag(np.repeat([2.0, 1.0], 30))
    first, second = (eigsh(matrix, 3, v0=np.eye(60)[0])[1] for _ in range(2))
    assert (first == second).all()


@pytest.mark.parametrize("shape", [(30, 50), (50, 30), (130, 150), (150, 130)])
def test_principal_axis(shape):
    A = np.random.RandomState(0).standard_normal(shape)
    (value, axis), (_, values, axes) = principal_axis(A), np.linalg.svd(A)
    assert value == pytest.approx(values[0] ** 2)
    assert abs(axis @ axes[0]) == pytest.approx(1)
    assert principal_axis(0 * A)[0] == 0


@pytest.mark.parametrize("normalised", [False, True])
@pytest.mark.parametrize("shape", [(40, 2), (400, 2), (300, 10)])
def test_smallest_eigenpairs_of_a_graph_in_two_pieces(shape, normalised):
    X = np.random.RandomState(0).uniform(size=shape) + 9 * (np.arange(shape[0]) % 2)[:, None]
    links = kneighbors_graph(X, 6)
    values, vectors = smallest_eigenpairs(links, connected_components(links)[1], 5, normalised)
    W = (links + links.T).toarray() / 2
    D = np.diag(W.sum(axis=1))
    mass = D if normalised else np.eye(len(W))
    np.testing.assert_allclose(values, eigh(D - W, mass)[0][:5], atol=1e-8)
    np.testing.assert_allclose((D - W) @ vectors, mass @ vectors * values, atol=1e-6)
    np.testing.assert_allclose(vectors.T @ mass @ vectors, np.eye(5), atol=1e-8)


@pytest.mark.parametrize("columns", [2, 6])
def test_group_sums_keep_empty_groups(columns):
    Z, labels = np.random.RandomState(0).standard_normal((9, columns)), np.arange(9) % 2 * 2
    assert group_sums(Z, labels, 4) == pytest.approx(np.eye(4)[labels].T @ Z)
