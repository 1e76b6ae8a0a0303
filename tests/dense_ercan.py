"""ERCAN's formulas written out on n×n matrices, as the reference for the sparse implementation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from scipy.special import softmax

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class DenseStep:
    lam: float
    S: Matrix
    n_components: int
    labels: NDArray[np.int32]


def dense_gamma(X: Matrix, eta: float = 1.0) -> float:
    return float(eta / len(X) * np.sqrt((cdist(X, X, "sqeuclidean") ** 2).sum()))


def laplacian(S: Matrix) -> Matrix:
    W = (S + S.T) / 2
    return np.diag(W.sum(axis=1)) - W


def dense_ercan(X: Matrix, c: int, K: int, eta: float = 1.0, max_iter: int = 50) -> list[DenseStep]:
    gamma = lam = dense_gamma(X, eta)
    dx = cdist(X, X, "sqeuclidean")
    np.fill_diagonal(dx, np.inf)
    S = softmax(-dx / gamma, axis=1)
    steps: list[DenseStep] = []
    count = 0
    while count != c and len(steps) < max_iter:
        if count < c:
            F = eigh(laplacian(S), subset_by_index=(0, c - 1))[1]
        d = dx + lam * cdist(F, F, "sqeuclidean")
        kept = np.argsort(d, axis=1)[:, :K]
        S = np.zeros_like(d)
        np.put_along_axis(S, kept, softmax(-np.take_along_axis(d, kept, axis=1) / gamma, axis=1), axis=1)
        count, labels = connected_components(csr_matrix(S), directed=False)
        steps.append(DenseStep(lam, S, count, labels))
        lam *= 2 if count < c else 0.5
    return steps
