"""The smallest eigenpairs of graph Laplacians."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy import linalg, sparse
from scipy.linalg.blas import dsymv
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, splu
from scipy.spatial.distance import cdist

from .._common import Floats, Ints
from .._lanczos import eigsh

SOLVER_ERRORS = (RuntimeError, linalg.LinAlgError)
"""ARPACK and SuperLU raise the first, LAPACK the second."""

_DENSE_NODES = 64
_SHIFT = 1e-9
_SHALLOW_HOPS = 9
_RESTARTS = 20


def dense_start(points: Floats, gamma: float, count: int) -> Floats:
    """The first F: `count` eigenvectors of the graph that links every pair by exp(-d/γ)."""
    constant = np.full((len(points), 1), len(points) ** -0.5)
    if count == 1:
        return constant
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
        above_all = 2 * laplacian.diagonal().max()
        # A small γ crowds the eigenvalues at zero, where only the direct method below separates them.
        with suppress(*SOLVER_ERRORS):
            # The symmetric product reads half of the matrix, and reading it is the whole cost.
            _, vectors = _largest(lambda v: dsymv(-1, laplacian.T, v, above_all, v), constant, count - 1, 40)
            return np.hstack([constant, vectors])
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
    values, vectors = _smallest_outside(_shifted_laplacian(affinity), null, count - known)
    return np.append(np.zeros(known), np.maximum(values - _SHIFT, 0)), np.hstack([null, vectors])


def _shifted_laplacian(affinity: sparse.csr_matrix) -> sparse.csc_matrix:
    """L, with just enough added to its diagonal to make it positive definite."""
    links = (affinity + affinity.T) / 2
    degrees = np.asarray(links.sum(axis=1)).ravel()
    return (sparse.diags(degrees + _SHIFT, format="csr") - links).T


def _smallest_outside(laplacian: sparse.csc_matrix, null: Floats, count: int) -> tuple[Floats, Floats]:
    """The smallest eigenpairs orthogonal to the columns of `null`, by the first method that works."""
    above_all = 2 * laplacian.diagonal().max() + 1
    if _suits_lanczos(len(null), count + null.shape[1]):
        if _is_shallow(laplacian, null):
            with suppress(*SOLVER_ERRORS):
                values, vectors = _largest(lambda v: above_all * v - laplacian @ v, null, count, spare=24)
                return above_all - values, vectors
        with suppress(*SOLVER_ERRORS):
            return _shift_invert(laplacian, null, count)
    return linalg.eigh(laplacian.toarray() + above_all * null @ null.T, subset_by_index=(0, count - 1))


def _is_shallow(laplacian: sparse.csc_matrix, null: Floats) -> bool:
    """Whether a few hops cross each component, as with many columns or many neighbours.

    Such a graph fills in when it is factorised, but needs few Lanczos steps without that.
    """
    hops = dijkstra(abs(laplacian.T), indices=null.argmax(axis=0), unweighted=True, min_only=True)
    return bool(hops.max() <= _SHALLOW_HOPS)


def _shift_invert(laplacian: sparse.csc_matrix, null: Floats, count: int) -> tuple[Floats, Floats]:
    # A positive definite matrix needs no pivoting, so it can keep a symmetric ordering with little fill.
    # Banded Cholesky is no slower on an idle machine, but its BLAS threads crawl on a busy one.
    factors = splu(laplacian, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})

    def solve(vector: Floats) -> Floats:
        return factors.solve(vector - null @ (vector @ null))

    try:
        values, vectors = _largest(solve, null, count, spare=8)
    except ArpackNoConvergence:
        # Tiny weights crowd eigenvalues below the shift, where there is no point in telling them apart.
        values, vectors = _largest(solve, null, count, spare=24, tolerance=1e-3)
    return 1 / values, vectors


def _largest(
    multiply: Callable[[Floats], Floats], null: Floats, count: int, spare: int, tolerance: float = 1e-9
) -> tuple[Floats, Floats]:
    """The largest eigenpairs of a symmetric operator, descending, leaving out the columns of `null`."""

    def project(vector: Floats) -> Floats:
        return vector - null @ (vector @ null)

    size = len(null)
    operator = LinearOperator((size, size), lambda vector: project(multiply(vector)), dtype=float)
    # A fixed start, so that a fit needs no seed and repeats exactly.
    start = project(np.random.RandomState(0).standard_normal(size))
    values, vectors = eigsh(
        operator, count, which="LA", v0=start, ncv=2 * count + spare, tol=tolerance, maxiter=_RESTARTS
    )
    if not np.isfinite(vectors).all():
        raise linalg.LinAlgError("The eigenvectors are not finite.")
    return values[::-1], vectors[:, ::-1]


def _suits_lanczos(size: int, count: int) -> bool:
    return size > max(_DENSE_NODES, 6 * count)
