"""Working with the rows of a table: rescaling, matching and summing them."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csc_array
from scipy.spatial import KDTree
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.extmath import randomized_svd

from ._nearest import label_dtype
from ._tables import check_magnitude
from .common import Floats, Ints, frozen
from .labels import renumber

TREE_COLUMNS = 8  # With more, a k-d tree is slower than comparing every pair.
_BLOCK_PRODUCTS = 400_000_000  # About a tenth of a second.
_FEW_CELLS = 2**16  # Up to here, setting up a sparse product costs more than a pass over each column.
_FEW_PRODUCTS = 2**19  # And up to here, more than a dense product.


def normalised(X: Floats) -> tuple[Floats, Floats, float]:
    """Z, origin and unit such that X = origin + unit·Z and no entry of Z is beyond ±1."""
    # Unlike the mean, the median stays among the bulk of the points and makes a constant column exactly 0.
    origin = np.median(X[:: max(1, len(X) // 1000)], axis=0)
    Z = np.subtract(X, origin, order="C")
    unit = float(max(Z.max(), -Z.min())) or 1.0
    check_magnitude(np.array(unit), "The data's spread")
    Z /= unit
    return Z, origin, unit


def leading_axes(Z: Floats, count: int) -> Floats:
    """As columns, the `count` directions in which Z spreads most, or all of its own if it has no more."""
    if Z.shape[1] <= count:
        return np.eye(Z.shape[1])
    return randomized_svd(Z - Z.mean(axis=0), count, n_iter=3, random_state=0)[2].T


def nearest_rows(points: Floats, candidates: Floats, count: int) -> Ints:
    """(len(points), count): the numbers of each point's nearest candidates, nearest first."""
    if points.shape[1] <= TREE_COLUMNS:
        return KDTree(candidates).query(points, count)[1].reshape(len(points), count)
    search = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(candidates)
    return search.kneighbors(points, return_distance=False)


def nearest_row(points: Floats, candidates: Floats, report: Callable[[], None] = lambda: None) -> Ints:
    """For each point, the number of the nearest candidate. `report` is called between blocks of points."""
    nearest, size = np.empty(len(points), dtype=np.intp), max(200, _BLOCK_PRODUCTS // candidates.size)
    for start in range(0, len(points), size):
        report()
        nearest[start : start + size] = nearest_rows(points[start : start + size], candidates, 1)[:, 0]
    return nearest


def stand_ins(Z: Floats, rows: Ints) -> Ints:
    """For each row of Z, the position in `rows` of the row whose label it takes: itself, or the nearest."""
    positions = np.zeros(len(Z), dtype=np.intp) if len(rows) == len(Z) else nearest_row(Z, Z[rows])
    positions[rows] = np.arange(len(rows))
    return positions


def compact_labels(labels: Ints) -> Ints:
    """Read-only labels, numbered by first row, in the smallest signed type."""
    # Sorting is the cost of renumbering, and small integers sort in linear time.
    small = label_dtype(int(labels.max()) + 1)
    return frozen(renumber(labels.astype(small)).astype(small))


def group_sums(Z: Floats, labels: Ints, count: int, weights: Floats | None = None) -> Floats:
    """The (count, m) weighted sums of the rows with each label. Labels are (n,), or (n, r) for r a row."""
    if labels.ndim == 1 and Z.shape[1] <= 4 and Z.size <= _FEW_CELLS:
        columns = Z.T if weights is None else Z.T * weights
        return np.column_stack([np.bincount(labels, column, count) for column in columns])
    each = labels.size // len(Z)
    if count * Z.size <= _FEW_PRODUCTS:
        members = np.zeros((len(Z), count))
        places = labels.reshape(len(Z), each) + np.arange(0, members.size, count)[:, None]
        members.ravel()[places] = 1 if weights is None else weights[:, None]
        return members.T @ Z
    entries = np.ones(labels.size) if weights is None else np.repeat(weights, each)
    starts = np.arange(0, labels.size + 1, each, dtype=np.int32)
    return csc_array((entries, labels.ravel().astype(np.int32), starts), shape=(count, len(Z))) @ Z
