"""Agglomerative clustering: SciPy builds the tree, and each merge is a step that can be cut at."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ._nearest import blocks
from ._points import nearest_row
from ._sampling import TREE_ROWS, sample_rows
from ._tables import check_magnitude
from .common import Floats, Ints, UserError, check_choice, check_count, check_enough_points, frozen
from .labels import renumber
from .progress import Progress, no_progress

LINKAGES = ("single", "complete", "average", "ward")


@dataclass(frozen=True, eq=False)
class _Leaves:
    """The dendrogram's leaves from left to right, where every cluster of every step is one stretch."""

    places: Ints
    """(n,): each row's leaf, or that of the nearest sampled row."""
    closed_at: Ints
    """For each leaf, the step that joins it to the leaf on its left."""

    def labels(self, step: int) -> Ints:
        stretches = np.cumsum(self.closed_at > step, dtype=np.int32) - 1
        return renumber(stretches[self.places]).astype(np.int32)


@dataclass(frozen=True, eq=False)
class MergeStep:
    """The state after one merge. At the start, the tuples are empty and every point is a cluster."""

    kind: Literal["start", "merge"]
    n_clusters: int
    height: float
    """The linkage distance between the two clusters."""
    merged: tuple[int, ...]
    """Their numbers in `linkage_`: of s leaves, merge i makes cluster s + i."""
    sizes: tuple[int, ...]
    """Their leaves."""
    first_leaf: int
    """Where they stand, side by side, in `leaves_`."""
    _leaves: _Leaves = field(repr=False)

    @property
    def labels(self) -> Ints:
        """(n,) clusters after this step, numbered by first row; rebuilt on each call."""
        return frozen(self._leaves.labels(len(self._leaves.closed_at) - self.n_clusters))


class SteppedAgglomerative(ClusterMixin, BaseEstimator):
    """Bottom-up hierarchical clustering with Euclidean distances, with each merge recorded.

    The tree is SciPy's `linkage`, which takes O(s²m) time and O(s²) memory for s rows. Larger data is
    clustered on a fixed random sample, and every other row follows the nearest sampled one.

    Parameters
    ----------
    n_clusters : where the tree is cut; at most the number of distinct points.
    linkage : the distance between two clusters. "single" is that of their closest points, "complete" of
        their furthest, "average" the mean over all pairs, and "ward" √(2 × the rise in SSE on merging).
    max_samples : the most rows in the tree.

    Attributes
    ----------
    labels_ : (n,), numbered by first row.
    linkage_ : (s − 1, 4), as SciPy gives it for `X[sample_rows_]`.
    sample_rows_ : (s,) the rows in the tree.
    leaves_ : (s,) the same rows, from left to right in the dendrogram.
    leaf_of_ : (n,) each row's place in `leaves_`, or that of the nearest sampled row.
    history_ : s `MergeStep`s, from the start to one cluster, so `history_[-k]` has k clusters.
    """

    def __init__(self, n_clusters: int = 2, *, linkage: str = "ward", max_samples: int = TREE_ROWS) -> None:
        self.n_clusters = n_clusters
        self.linkage = linkage
        self.max_samples = max_samples

    def fit(self, X: ArrayLike, y: Any = None, *, progress: Progress = no_progress) -> Self:
        """Cluster the (n, m) rows of X; y is ignored."""
        k, most = check_count("n_clusters", self.n_clusters), check_count("max_samples", self.max_samples)
        check_choice("linkage", self.linkage, LINKAGES)
        points = check_magnitude(validate_data(self, X, dtype=np.float64, order="C"))
        check_enough_points(points, k)
        rows = sample_rows(points, most, np.random.RandomState(0), k)
        tree = _tree(points[rows], self.linkage, progress)
        firsts, sizes = _stretches(tree)
        s, pairs = len(rows), tree[:, :2].astype(np.intp)

        closed_at = np.full(s, s)
        closed_at[firsts[pairs[:, 1]]] = np.arange(1, s)
        leaves = _Leaves(frozen(firsts[_stand_ins(points, rows, progress)]), closed_at)
        merges = zip(
            tree[:, 2].tolist(), pairs.tolist(), sizes[pairs].tolist(), firsts[s:].tolist(), strict=True
        )
        self.history_ = (
            MergeStep("start", s, 0.0, (), (), 0, leaves),
            *(
                MergeStep("merge", s - number, height, tuple(pair), tuple(counts), first, leaves)
                for number, (height, pair, counts, first) in enumerate(merges, 1)
            ),
        )
        self.linkage_, self.sample_rows_ = tree, rows
        self.leaves_, self.leaf_of_ = rows[np.argsort(firsts[:s])], leaves.places
        self.labels_ = self.cut(k)
        return self

    def cut(self, n_clusters: int) -> Ints:
        """The (n,) labels at another cut of the same tree: exactly that many, even where merges tie."""
        check_is_fitted(self)
        if check_count("n_clusters", n_clusters) > len(self.history_):
            raise UserError(f"The tree has only {len(self.history_):,} leaves. Ask for fewer clusters.")
        return self.history_[-n_clusters].labels.copy()


def _tree(X: Floats, linkage: str, progress: Progress) -> Floats:
    if len(X) == 1:
        return np.empty((0, 4))
    # `pdist`, a row at a time: on wide data it takes seconds, and cannot be stopped.
    distances, filled = np.empty(len(X) * (len(X) - 1) // 2), 0
    for row in range(len(X) - 1):
        if row % 64 == 0:
            progress(0.4 * filled / len(distances), "Measuring every pair of points")
        end = filled + len(X) - row - 1
        cdist(X[row : row + 1], X[row + 1 :], out=distances[None, filled:end])
        filled = end
    progress(0.4, "Merging")
    return hierarchy.linkage(distances, linkage)


def _stretches(tree: Floats) -> tuple[Ints, Ints]:
    """For each cluster that SciPy numbers, the place of its leftmost leaf and its size."""
    s = len(tree) + 1
    sizes = np.concatenate([np.ones(s), tree[:, 3]]).astype(np.int32)
    firsts = np.zeros_like(sizes)
    for merge, (left, right) in reversed(list(enumerate(tree[:, :2].astype(int).tolist(), s))):
        firsts[left], firsts[right] = firsts[merge], firsts[merge] + sizes[left]
    return firsts, sizes


def _stand_ins(X: Floats, rows: Ints, progress: Progress) -> Ints:
    positions = np.empty(len(X), dtype=np.intp)
    if len(rows) < len(X):
        origin = X[rows].mean(axis=0)  # Wide data is searched by a product, which needs it near the origin.
        sample = X[rows] - origin
        for block in blocks(len(X), X.shape[1] // 16 + 4):
            progress(0.7 + 0.3 * block.start / len(X), "Labelling every row")
            positions[block] = nearest_row(X[block] - origin, sample)
    positions[rows] = np.arange(len(rows))
    return positions
