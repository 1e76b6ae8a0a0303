"""The smallest eigenpairs of graph Laplacians."""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh, splu
from scipy.spatial.distance import cdist

from .._common import Floats, Ints

SOLVER_ERRORS = (RuntimeError, linalg.LinAlgError)
"""ARPACK and SuperLU raise the first, LAPACK the second."""

_DENSE_NODES = 150
_SHIFT = 1e-9
_TOLERANCE = 1e-9
_RESTARTS = 40


def dense_start(points: Floats, gamma: float, count: int) -> Floats:
    """The first F: `count` eigenvectors of the graph that links every pair by exp(-d/γ)."""
    weights = cdist(points, points, "sqeuclidean")
    np.fill_diagonal(weights, np.inf)
    # Measured from the row's nearest point, so that a far outlier's row does not underflow to 0/0.
    weights -= weights.min(axis=1, keepdims=True)
    weights /= -gamma
    np.exp(weights, out=weights)
    weights /= -2 * weights.sum(axis=1, keepdims=True)
    laplacian = weights + weights.T
    del weights
    np.fill_diagonal(laplacian, -laplacian.sum(axis=1))
    if _suits_lanczos(len(points), count):
        # The symmetric product reads half of the matrix, and reading it is the whole cost.
        operator = LinearOperator(
            laplacian.shape, lambda v: linalg.blas.dsymv(-1.0, laplacian.T, v, 1.0, v), dtype=float
        )
        try:
            return _largest(operator, count, spare=30)[1]
        except SOLVER_ERRORS:
            pass  # A small γ crowds the eigenvalues at zero, where only the direct method separates them.
    return linalg.eigh(laplacian, subset_by_index=(0, count - 1), overwrite_a=True)[1]


def smallest_eigenpairs(affinity: sparse.csr_matrix, labels: Ints, count: int) -> tuple[Floats, Floats]:
    """The `count` smallest eigenvalues of L = D - (S + Sᵀ)/2, ascending, and their eigenvectors.

    `labels` are the graph's components. They give the zero eigenvalues exactly, which matters because
    Lanczos iteration can miss copies of a repeated eigenvalue.
    """
    sizes = np.bincount(labels)
    known = min(len(sizes), count)
    null = (labels[:, None] == np.arange(known)) / np.sqrt(sizes[:known])
    if known == count:
        return np.zeros(count), null
    links = (affinity + affinity.T) / 2
    laplacian = sparse.diags(np.asarray(links.sum(axis=1)).ravel()) - links
    values, vectors = _smallest_outside(laplacian, null, count - known)
    return np.append(np.zeros(known), np.maximum(values, 0)), np.hstack([null, vectors])


def _smallest_outside(laplacian: sparse.csr_matrix, null: Floats, count: int) -> tuple[Floats, Floats]:
    if _suits_lanczos(len(null), count + null.shape[1]):
        try:
            return _shift_invert(laplacian, null, count)
        except SOLVER_ERRORS:
            pass  # The direct method below is slower, but does not depend on gaps between eigenvalues.
    above_all = 2 * laplacian.diagonal().max() + 1
    return linalg.eigh(laplacian.toarray() + above_all * null @ null.T, subset_by_index=(0, count - 1))


def _shift_invert(laplacian: sparse.csr_matrix, null: Floats, count: int) -> tuple[Floats, Floats]:
    shifted = (laplacian + _SHIFT * sparse.identity(len(null))).tocsc()
    # The matrix is positive definite: no pivoting is needed, and a symmetric ordering halves the fill.
    factors = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})

    def solve(vector: Floats) -> Floats:
        solution = factors.solve(vector - null @ (vector @ null))
        return solution - null @ (solution @ null)

    values, vectors = _largest(LinearOperator(shifted.shape, solve, dtype=float), count, spare=8)
    return 1 / values - _SHIFT, vectors


def _largest(operator: LinearOperator, count: int, spare: int) -> tuple[Floats, Floats]:
    # A fixed start, so that a fit needs no seed and repeats exactly.
    start = np.random.RandomState(0).standard_normal(operator.shape[0])
    values, vectors = eigsh(
        operator, count, which="LA", v0=start, ncv=2 * count + spare, tol=_TOLERANCE, maxiter=_RESTARTS
    )
    if not np.isfinite(vectors).all():
        raise linalg.LinAlgError("The eigenvectors are not finite.")
    return values[::-1], vectors[:, ::-1]


def _suits_lanczos(size: int, count: int) -> bool:
    return size > max(_DENSE_NODES, 6 * count)
