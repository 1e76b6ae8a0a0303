"""How many rows each method works on, why, and how those rows are drawn."""

import numpy as np
from numpy.random import RandomState

from .common import Floats, Ints, count_distinct

# Softmax and TELL

TAU_RANGE_ROWS = 20_000
"""The range of τ rests on two quantiles, which more rows would not move."""
TELL_HISTORY_ROWS = 2000
"""Each of the autoencoder's 40 steps keeps a code for every row that it describes."""


def tell_start_rows(n_columns: int, n_clusters: int) -> int:
    """Every start is trained to the end before one is kept, so wide rows are fewer; each unit needs 20."""
    return max(min(5000, 500_000 // n_columns), 20 * n_clusters)


# Hierarchies and DBSCAN

TREE_ROWS = 4000
"""SciPy holds every pair's distance twice: 128 MB here, and four times that for twice the rows."""
K_DISTANCE_ROWS = 2000
"""The k-distance curve is read for its shape. These rows are measured against all the others."""


# Choosing k

SILHOUETTE_ROWS = 1000
"""It needs every pair's distance. Many clusters get up to three times as many rows."""
GAP_ROWS = 500
"""Each of the gap statistic's references costs a whole k-means path."""
QUICK_SEARCH_CELLS = 400
"""The further k-means paths only show how much the scores depend on the seed."""


def verdict_rows(n_columns: int, k_max: int) -> int:
    """Neighbours come from a tree with few columns, and from every pair's distance with more."""
    return max(10_000 if n_columns <= 3 else 3000, 10 * k_max)


# ERCAN and the cut search

ROWS_PER_LANDMARK = 10
"""Enough to centre each landmark in its cell, and to show gaps that are finer than the landmarks."""
ERCAN_TRIAL_NODES = 600
"""Up to here "auto" also tries the paper's own start. On 2,000 nodes one such run outlasts the search."""


# Drawing the rows


def sample_rows(Z: Floats, size: int, random: RandomState, distinct: int = 1) -> Ints:
    """About `size` row numbers at most, in order, among them `distinct` different points if Z has them."""
    if len(Z) <= size:
        return np.arange(len(Z))
    rows = np.sort(random.choice(len(Z), size, replace=False))
    if distinct > 1 and count_distinct(Z[rows], distinct) < distinct:
        rows = np.union1d(rows, distinct_rows(Z)[:distinct])
    return rows


def distinct_rows(Z: Floats) -> Ints:
    """The first row of each different point, in order."""
    first: dict[bytes, int] = {}
    # Hashing rows is far faster than sorting them, above all wide ones. Adding 0.0 turns -0.0 into 0.0.
    for number, row in enumerate(Z + 0.0):
        first.setdefault(row.tobytes(), number)
    return np.fromiter(first.values(), np.intp)
