"""The two eigenproblems that the methods share: the top of a symmetric matrix, and the bottom of a Laplacian.

Both use Lanczos iteration from a fixed start, so they need no seed and repeat exactly. A direct method stands
in for it on small matrices, and wherever it fails.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from scipy import linalg, sparse
from scipy.linalg.blas import dsymv
from scipy.sparse import linalg as sparse_linalg
from scipy.sparse.linalg import ArpackError, ArpackNoConvergence, LinearOperator, splu

from ._pace import Pace
from .common import Floats, Ints

SOLVER_ERRORS = (RuntimeError, linalg.LinAlgError)
"""ARPACK and SuperLU raise the first, LAPACK the second."""

_SMALL_MATRIX = 100
_SMALL_GRAPH = 64
_SHIFT = 1e-9
_SHALLOW_HOPS = 9
_RESTARTS = 20

# Without a seed, ARPACK draws a fresh random vector after a breakdown. SciPy takes one from 1.17 on.
eigsh = partial(sparse_linalg.eigsh, rng=0)


def top_eigenpair(matrix: Floats) -> tuple[float, Floats]:
    """The largest eigenvalue of a symmetric matrix, and its unit eigenvector."""
    last = len(matrix) - 1
    if last > _SMALL_MATRIX:
        with suppress(*SOLVER_ERRORS):  # Lanczos gives up on a zero matrix or a crowded spectrum.
            values, vectors = _largest(matrix.dot, np.empty((len(matrix), 0)), 1, spare=18)
            return float(values[0]), vectors[:, 0]
    # LAPACK's search for one eigenvalue fails, or finds none, when that one is repeated many times.
    with suppress(linalg.LinAlgError, IndexError):
        values, vectors = linalg.eigh(matrix, subset_by_index=(last, last), check_finite=False)
        return float(values[0]), vectors[:, 0]
    values, vectors = np.linalg.eigh(matrix)
    return float(values[-1]), vectors[:, -1]


def principal_axis(rows: Floats) -> tuple[float, Floats]:
    """`top_eigenpair` of rowsᵀ·rows, by way of the smaller of the two products."""
    if len(rows) > rows.shape[1]:
        return top_eigenpair(rows.T @ rows)
    value, vector = top_eigenpair(rows @ rows.T)
    axis = vector @ rows
    return value, axis / (np.linalg.norm(axis) or 1.0)


def smallest_eigenpairs(
    links: sparse.csr_matrix | sparse.csr_array, labels: Ints, count: int, normalised: bool = False
) -> tuple[Floats, Floats]:
    """The `count` smallest eigenvalues of L = D - (links + linksᵀ)/2, ascending, and their eigenvectors.

    `labels` are the graph's components. They give the zero eigenvalues exactly, which matters because
    Lanczos iteration can miss copies of a repeated eigenvalue. `normalised` solves L·v = value·D·v instead,
    which is the random walk's Laplacian; every node then needs a link.
    """
    weights = (links + links.T) / 2
    degrees = np.asarray(weights.sum(axis=1)).ravel()
    masses = degrees if normalised else np.ones(len(degrees))
    volumes, roots = np.bincount(labels, masses), np.sqrt(masses)[:, None]
    known = min(len(volumes), count)
    null = (labels[:, None] == np.arange(known)) / np.sqrt(volumes[:known])
    if known == count:
        return np.zeros(count), null
    if normalised:
        scaling = sparse.diags(1 / roots.ravel())
        weights = scaling @ weights @ scaling
    # The shift is just enough to make the matrix positive definite.
    shifted = (sparse.diags(degrees / masses + _SHIFT, format="csr") - weights).T
    values, vectors = _smallest_outside(shifted, null * roots, count - known)
    return np.append(np.zeros(known), np.maximum(values - _SHIFT, 0)), np.hstack([null, vectors / roots])


def smallest_dense_eigenvectors(laplacian: Floats, count: int, pace: Pace) -> Floats:
    """The same for the Laplacian of a graph that links every pair, which may be overwritten."""

    def multiply(vector: Floats) -> Floats:
        pace.tick()
        # The symmetric product reads half of the matrix, and reading it is the whole cost.
        return dsymv(1, laplacian.T, vector)

    # Tiny weights crowd the eigenvalues at zero, where only the direct method below separates them.
    with suppress(ArpackError, linalg.LinAlgError):
        return smallest_by_products(multiply, laplacian.diagonal(), count)
    return linalg.eigh(laplacian, subset_by_index=(0, count - 1), overwrite_a=True)[1]


def smallest_by_products(multiply: Callable[[Floats], Floats], degrees: Floats, count: int) -> Floats:
    """The same by Lanczos iteration alone, for a Laplacian that is known by its products and its diagonal."""
    size, above_all = len(degrees), 2 * degrees.max()
    if not _suits_lanczos(size, count):
        raise linalg.LinAlgError("Too many eigenvectors are wanted for Lanczos iteration.")
    constant = np.full((size, 1), size**-0.5)
    return np.hstack([constant, _largest(lambda v: above_all * v - multiply(v), constant, count - 1, 40)[1]])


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
    links, reached = abs(laplacian), np.zeros(len(null), dtype=bool)
    reached[null.argmax(axis=0)] = True
    for _ in range(_SHALLOW_HOPS):
        reached = links @ reached > 0
    return bool(reached.all())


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
    start = project(np.random.RandomState(0).standard_normal(size))
    values, vectors = eigsh(
        operator, count, which="LA", v0=start, ncv=2 * count + spare, tol=tolerance, maxiter=_RESTARTS
    )
    if not np.isfinite(vectors).all():
        raise linalg.LinAlgError("The eigenvectors are not finite.")
    return values[::-1], vectors[:, ::-1]


def _suits_lanczos(size: int, count: int) -> bool:
    return size > max(_SMALL_GRAPH, 6 * count)
