"""Good k-means solutions for every k up to a limit, far cheaper than solving each k alone.

One poor optimum spoils two persistence bars, and plain restarts rarely find the optimum at large k. So
neighbouring solutions seed each other: k starts from splits of k − 1 and from merges of k + 1, beside fresh
k-means++ starts.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import RandomState
from scipy.spatial.distance import cdist

from ._batch_lloyd import MAX_STEPS, TIE, Solution, lloyd, settle, with_ones
from ._points import group_sums, nearest_row
from ._starts import plus_plus
from .common import Floats, Ints
from .progress import Progress, no_progress

_CELLS = (1500, 2400)
_CELLS_PER_CLUSTER = 40
_ROWS_PER_CELL = 25
_SEARCH_TOLERANCE = 1e-3


def _splits(Z: Floats, weights: Floats, smaller: Solution, count: int, random: RandomState) -> list[Floats]:
    """Starts with one more centre: the clusters that are widest along some axis, each cut across it."""
    centers, labels, k = smaller.centers, smaller.labels, len(smaller.centers)
    offsets = Z - centers[labels]
    axes: Floats = random.standard_normal(centers.shape)
    for _ in range(4):  # Power iteration, for all the clusters at once.
        along: Floats = np.einsum("ij,ij->i", offsets, axes[labels])
        axes = group_sums(offsets, labels, k, weights * along)
        widths = np.linalg.norm(axes, axis=1)
        axes /= np.where(widths > 0, widths, 1)[:, None]
    reach = axes * np.sqrt(widths / np.bincount(labels, weights))[:, None]
    return [
        np.vstack([np.delete(centers, j, axis=0), centers[j] - reach[j], centers[j] + reach[j]])
        for j in _ranked(-widths)[:count]
    ]


def _merges(weights: Floats, larger: Solution, count: int) -> list[Floats]:
    """Starts with one centre fewer: the pairs of clusters that cost least to join, each joined."""
    centers, masses = larger.centers, np.bincount(larger.labels, weights)
    a, b = np.triu_indices(len(centers), 1)
    costs = cdist(centers, centers, "sqeuclidean")[a, b] / (1 / masses[a] + 1 / masses[b])
    pairs = np.column_stack([a, b])[_ranked(costs)[:count]]
    return [
        np.vstack([np.delete(centers, pair, axis=0), masses[pair] @ centers[pair] / masses[pair].sum()])
        for pair in pairs
    ]


def _ranked(values: Floats) -> Ints:
    """Positions from the lowest value up, with values that differ only by rounding kept in order."""
    magnitudes = np.round(np.log(np.abs(values) + np.finfo(float).tiny), 3)
    return np.lexsort((np.sign(values) * magnitudes, np.sign(values)))


def search(
    Z: Floats,
    k_max: int,
    random: RandomState,
    weights: Floats | None = None,
    effort: int = 3,
    progress: Progress = no_progress,
    one_pass: bool = False,
) -> dict[int, Solution]:
    """Solutions for k = 1 … k_max. `effort` is the number of starts of each kind.

    `one_pass` leaves out the merges, which data without clusters has no use for.
    """
    weights = np.ones(len(Z)) if weights is None else weights
    seedings = [Z[plus_plus(Z, k_max, random, weights, trials=3, exact=True)] for _ in range(effort)]
    best = {1: lloyd(Z, Z[None, :1], weights, steps=1)}

    def improve(k: int, starts: list[Floats]) -> bool:
        found = lloyd(Z, np.array(starts), weights, _SEARCH_TOLERANCE)
        if k in best and found.sse >= best[k].sse * (1 - TIE):
            return False
        best[k] = found
        return True

    for k in range(2, k_max + 1):
        progress(0.7 * (k / k_max) ** 2, f"Searching k = {k}")
        improve(k, _splits(Z, weights, best[k - 1], effort, random) + [start[:k] for start in seedings])
    if one_pass:
        return best
    improved = set()
    for k in range(k_max - 1, 1, -1):
        progress(1 - 0.3 * (k / k_max) ** 2, f"Improving k = {k}")
        if improve(k, _merges(weights, best[k + 1], effort)):
            improved.add(k)
    for k in range(3, k_max + 1):
        if k - 1 in improved:
            progress(1.0, f"Improving k = {k}")
            if improve(k, _splits(Z, weights, best[k - 1], effort, random)):
                improved.add(k)
    return best


def summary_size(n_rows: int, k_max: int) -> int:
    """How many points the search runs on: all the rows, unless a summary would be much smaller."""
    # Many rows afford few passes of refinement, so their summary must be finer.
    cells = max(int(np.clip(n_rows // 40, *_CELLS)), _CELLS_PER_CLUSTER * k_max)
    return n_rows if n_rows <= 1.5 * cells else cells


def summarise(
    Z: Floats, cells: int, random: RandomState, distinct: int, progress: Progress = no_progress
) -> tuple[Floats, Floats]:
    """About `cells` weighted points that stand for Z: the means of small cells, with their row counts.

    Far rows are drawn more often and weighted down to match, so that a small remote group is not missed.
    The result has at least `distinct` points if Z has.
    """
    if len(Z) <= cells:
        return Z, np.ones(len(Z))
    norms = np.einsum("ij,ij->i", Z, Z)
    share = 0.5 / len(Z) + 0.5 * norms / (norms.sum() or 1.0)
    luck = random.uniform(size=len(Z)) / share
    pool = np.flatnonzero(luck < cells * _ROWS_PER_CELL)
    weights = 1 / np.minimum(1, cells * _ROWS_PER_CELL * share[pool])
    nearest = nearest_row(Z[pool], Z[luck < cells], lambda: progress(0.0, "Summarising the rows"))
    cell = np.unique(nearest, return_inverse=True)[1]
    masses = np.bincount(cell, weights).astype(float)
    if len(masses) <= distinct:  # Nearly all the rows are copies of a few.
        _, first, counts = np.unique(Z + 0.0, axis=0, return_index=True, return_counts=True)
        return Z[np.sort(first)], counts[np.argsort(first)].astype(float)
    return group_sums(Z[pool], cell, len(masses), weights) / masses[:, None], masses


def kmeans_path(Z: Floats, k_max: int, random: RandomState, progress: Progress) -> Iterator[tuple[int, Ints]]:
    """(k, labels of all rows) for k = 2 … k_max. Z must have at least k_max distinct rows."""
    points, weights = summarise(Z, summary_size(len(Z), k_max), random, k_max, progress)
    # Small data has many local optima for its size, and starts cost little there.
    effort = 8 if len(points) * k_max <= 2000 else 3
    found = search(points, k_max, random, weights, effort, lambda done, text: progress(done / 2, text))
    inputs = with_ones(Z)
    for k in range(2, k_max + 1):
        report = partial(progress, 0.5 + 0.5 * (k - 1) / k_max, f"Labelling every row for k = {k}")
        report()
        centers = lloyd(points, found[k].centers[None], weights).centers
        # A pass over many rows is costly and gains little once the cells have settled.
        steps = int(np.clip(200_000 // len(Z), 1, MAX_STEPS))
        report()
        labels = settle(inputs, centers[None], steps=steps)[1][0]
        report()
        yield k, labels
