"""Nearest neighbours, and the graph that rows of neighbours and weights describe."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ._pace import UNWATCHED, Pace
from ._points import TREE_COLUMNS, nearest_rows
from .common import Floats, Ints

# Costs, in the multiplications of a matrix product: of finding a neighbour in a tree, and of one in a loop.
_TREE_WORK = 20_000
_SLOWER = 16


def neighbors_of(
    points: Floats, count: int, extra: Floats | None = None, pace: Pace = UNWATCHED
) -> tuple[Ints, Floats]:
    """Each row's nearest other rows of [points, extra] and the squared distances to them, nearest first."""
    rows = points if extra is None else np.hstack([points, extra])
    # The extra columns are functions of the points, so they do not slow a tree down as free columns do.
    if points.shape[1] <= TREE_COLUMNS:
        tree, parts = KDTree(rows), pace.blocks(len(rows), _TREE_WORK * count)
        lengths, found = map(
            np.vstack, zip(*(tree.query(rows[part], count + 1) for part in parts), strict=True)
        )
        squared = lengths**2
    else:
        found = nearest_in_blocks(rows, rows, count + 1, pace)
        squared = squared_lengths(rows, found, pace)
    # Among identical points, a row need not come first in its own list, or appear in it at all.
    is_other = found != np.arange(len(rows))[:, None]
    is_other[is_other.all(axis=1), -1] = False
    return found[is_other].reshape(-1, count).astype(np.int32), squared[is_other].reshape(-1, count)


def nearest_in_blocks(points: Floats, candidates: Floats, count: int, pace: Pace) -> Ints:
    work = _TREE_WORK if points.shape[1] <= TREE_COLUMNS else len(candidates) * (points.shape[1] + _SLOWER)
    # Each search first checks all the candidates, which would outweigh a small block.
    parts = pace.blocks(len(points), work // 2)
    return np.vstack([nearest_rows(points[part], candidates, count) for part in parts])


def squared_lengths(points: Floats, neighbors: Ints, pace: Pace) -> Floats:
    """The squared length of every edge, in the shape of `neighbors`."""
    lengths = np.empty(neighbors.shape)
    for part in pace.blocks(len(points), 4 * _SLOWER * points.shape[1] * neighbors.shape[1]):
        for place, column in enumerate(neighbors[part].T):
            lengths[part, place] = ((points[part] - points[column]) ** 2).sum(axis=1)
    return lengths


def squared_distances(points: Floats, pace: Pace) -> Floats:
    distances = np.empty((len(points), len(points)))
    for part in pace.blocks(len(points), _SLOWER * points.size):
        cdist(points[part], points, "sqeuclidean", out=distances[part])
    return distances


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


def pieces_of(neighbors: Ints) -> tuple[int, Ints]:
    """The `components` of the graph that links each row to its neighbours."""
    return components(affinity(neighbors, np.ones(neighbors.shape)))
