"""Putting points into a form in which neither their origin nor their unit nor their number matters."""

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from sklearn.metrics import pairwise_distances_argmin
from sklearn.utils import check_array

from ._common import Floats, Ints, count_distinct, frozen
from ._nearest import check_magnitude, label_dtype
from .labels import renumber

_TREE_COLUMNS = 8  # With more, a k-d tree is slower than comparing every pair.


def check_table(X: ArrayLike) -> Floats:
    """`check_points` with messages that need no knowledge of Python."""
    try:
        points = check_array(X, dtype=np.float64, ensure_all_finite=False, ensure_min_samples=0)
    except (TypeError, ValueError) as error:
        raise ValueError("The data must be a table of numbers, with one row for each point.") from error
    if len(points) == 0:
        raise ValueError("The data has no points. Add some first.")
    if not np.isfinite(points).all():
        raise ValueError("The data has missing (NaN) or infinite values. Skip those rows or fill them in.")
    return check_magnitude(points)


def normalised(X: Floats) -> tuple[Floats, Floats, float]:
    """Z, origin and unit such that X = origin + unit·Z and no entry of Z is beyond ±1."""
    # Unlike the mean, the median stays among the bulk of the points and makes a constant column exactly 0.
    origin = np.median(X[:: max(1, len(X) // 1000)], axis=0)
    Z = np.subtract(X, origin, order="C")
    unit = float(max(Z.max(), -Z.min())) or 1.0
    check_magnitude(np.array(unit), "The data's spread")
    Z /= unit
    return Z, origin, unit


def sample_rows(Z: Floats, size: int, random: RandomState, distinct: int = 1) -> Ints:
    """About `size` row numbers at most, in order, among them `distinct` different points if Z has them."""
    if len(Z) <= size:
        return np.arange(len(Z))
    rows = np.sort(random.choice(len(Z), size, replace=False))
    if count_distinct(Z[rows], distinct) < distinct:
        rows = np.union1d(rows, distinct_rows(Z)[:distinct])
    return rows


def distinct_rows(Z: Floats) -> Ints:
    """The first row of each different point, in order."""
    return np.sort(np.unique(Z + 0.0, axis=0, return_index=True)[1])


def unrounded(Z: Floats, random: RandomState) -> tuple[Floats, int]:
    """Z with each coarsely rounded column spread evenly over its step, and how many columns that was.

    The empty space between the values of a count or a rating is no evidence of clusters.
    """
    spread, count = Z.copy(), 0
    for column in spread.T:
        steps = np.diff(np.unique(column))
        # A few values may be categories. Many, mostly one step apart and each much repeated, are a scale.
        if 3 <= len(steps) < len(Z) / 4 and np.mean(steps < 1.01 * steps.min()) >= 2 / 3:
            column += steps.min() * random.uniform(-0.5, 0.5, len(Z))
            count += 1
    return spread, count


def nearest_row(points: Floats, candidates: Floats) -> Ints:
    """For each point, the number of the nearest candidate."""
    if points.shape[1] <= _TREE_COLUMNS:
        return KDTree(candidates).query(points)[1]
    return pairwise_distances_argmin(points, candidates)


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
