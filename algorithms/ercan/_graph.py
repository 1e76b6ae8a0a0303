"""Nearest neighbours, and the graph that rows of neighbours and weights describe."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .._common import Floats, Ints
from .._eigen import smallest_dense_eigenvectors
from .._points import TREE_COLUMNS, nearest_rows


def neighbors_of(points: Floats, count: int, extra: Floats | None = None) -> tuple[Ints, Floats]:
    """Each row's nearest other rows of [points, extra] and the squared distances to them, nearest first."""
    rows = points if extra is None else np.hstack([points, extra])
    # The extra columns are functions of the points, so they do not slow a tree down as free columns do.
    if points.shape[1] <= TREE_COLUMNS:
        distances, found = KDTree(rows).query(rows, count + 1)
        squared = distances**2
    else:
        found = nearest_rows(rows, rows, count + 1)
        squared = squared_lengths(rows, found)
    # Among identical points, a row need not come first in its own list, or appear in it at all.
    is_other = found != np.arange(len(rows))[:, None]
    is_other[is_other.all(axis=1), -1] = False
    return found[is_other].reshape(-1, count).astype(np.int32), squared[is_other].reshape(-1, count)


def squared_lengths(points: Floats, neighbors: Ints) -> Floats:
    """The squared length of every edge, in the shape of `neighbors`."""
    return np.column_stack([((points - points[column]) ** 2).sum(axis=1) for column in neighbors.T])


def affinity(neighbors: Ints, weights: Floats) -> sparse.csr_matrix:
    """The matrix S. A weight that underflowed to zero is no edge."""
    size, count = neighbors.shape
    starts = np.arange(0, size * count + 1, count)
    matrix = sparse.csr_matrix((weights.flatten(), neighbors.flatten(), starts), shape=(size, size))
    matrix.eliminate_zeros()
    return matrix


def components(matrix: sparse.csr_matrix) -> tuple[int, Ints]:
    """The number of connected components, and each node's, numbered by first node."""
    count, labels = connected_components(matrix, directed=False)
    return int(count), labels


def dense_start(points: Floats, gamma: float, count: int) -> Floats:
    """The first F: `count` eigenvectors of the graph that links every pair by exp(-d/γ)."""
    if count == 1:
        return np.full((len(points), 1), len(points) ** -0.5)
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
    return smallest_dense_eigenvectors(laplacian, count)
