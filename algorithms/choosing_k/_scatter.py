"""Scatter matrices of groups of points, and their top eigenvalues."""

from contextlib import suppress

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.linalg import ArpackError

from .._common import Floats, Ints
from .._lanczos import eigsh
from .._points import group_sums

_FEW_COLUMNS = 4  # Up to here, one pass for each pair of columns beats gathering each group.
_SMALL_MATRIX = 100


def top_eigenvalue(matrix: Floats) -> float:
    """Of a symmetric matrix."""
    last = len(matrix) - 1
    if last > _SMALL_MATRIX:
        start = np.random.RandomState(0).uniform(-1, 1, len(matrix))
        with suppress(ArpackError):  # Lanczos gives up on a zero matrix or a crowded spectrum.
            return float(eigsh(matrix, 1, which="LA", v0=start, tol=1e-10, maxiter=30)[0][0])
    return float(eigh(matrix, eigvals_only=True, subset_by_index=(last, last), check_finite=False)[0])


def scatter(Z: Floats, labels: Ints) -> tuple[Floats, float]:
    """λ_max of each group's scatter matrix, and the SSE of all groups. Labels run from 0 without gaps."""
    labels = labels.astype(np.intp)
    sizes = np.bincount(labels)
    count, m = len(sizes), Z.shape[1]
    # Measuring from one of its members makes the scatter of a group of equal points exactly 0.
    member = np.empty(count, dtype=np.intp)
    member[labels] = np.arange(len(Z))
    offsets = Z - Z[member].take(labels, axis=0)
    offsets -= (group_sums(offsets, labels, count) / sizes[:, None]).take(labels, axis=0)
    sse = float(np.einsum("ij,ij->", offsets, offsets))
    if m <= _FEW_COLUMNS:
        lower = np.zeros((count, m, m))
        for a, b in zip(*np.tril_indices(m), strict=True):
            lower[:, a, b] = np.bincount(labels, offsets[:, a] * offsets[:, b])
        return np.linalg.eigvalsh(lower)[:, -1], sse
    groups = (offsets[labels == j] for j in range(count))
    return np.array([top_eigenvalue(G.T @ G if len(G) > m else G @ G.T) for G in groups]), sse
