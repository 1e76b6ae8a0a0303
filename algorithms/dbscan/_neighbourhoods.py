"""Who is within ε of whom, by scikit-learn's own searches, but without ever holding all the pairs."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import KDTree, NearestNeighbors

from ..common import Floats, Ints

Mask = NDArray[np.bool_]
Report = Callable[[float], None]
"""Called with the fraction of a search that is done."""

MOST_PAIRS = 4_000_000
"""The neighbours kept from the first search, and the most that any one query can return: 32 MB each."""


class Search:
    """The search that scikit-learn's DBSCAN picks, so that a point exactly ε away falls the same way."""

    def __init__(self, X: Floats, report: Report) -> None:
        self.X, self.report = X, report
        brute = X.shape[1] > 15 or len(X) < 12
        # The tree is called directly: the wrapper's overhead is more than a small query costs.
        self._tree = None if brute else KDTree(X, leaf_size=30)
        self._brute: Any = NearestNeighbors(algorithm="brute").fit(X) if brute else None
        self._widest = np.ptp(X, axis=0).argmax()
        self._line = np.sort(X[:, self._widest])

    def nearby_order(self) -> Ints:
        """All rows, with close ones together, in which order queries stay in the processor's cache."""
        return np.arange(len(self.X)) if self._tree is None else self._tree.get_arrays()[1]

    def within(self, points: Floats, eps: float) -> Iterator[tuple[slice, NDArray[np.object_]]]:
        """Blocks of the points, each with an array of neighbouring rows for every point in it."""
        most = len(self.X)
        if len(points) * most > MOST_PAIRS:
            # No ball holds more rows than the slab around it, and fewer, larger queries are quicker.
            line, at = self._line, points[:, self._widest]
            most = 1 + int(np.max(line.searchsorted(at + eps, "right") - line.searchsorted(at - eps)))
        for block in self._blocks(len(points), most):
            if self._tree is None:
                yield block, self._brute.radius_neighbors(points[block], eps, return_distance=False)
            else:
                yield block, self._tree.query_radius(points[block], eps)

    def distance(self, points: Floats, rank: int) -> Floats:
        """From each point to its `rank`-th nearest row, counting from 1."""
        query = self._brute.kneighbors if self._tree is None else self._tree.query
        distances = np.empty(len(points))
        for block in self._blocks(len(points), rank):
            distances[block] = query(points[block], rank)[0][:, -1]
        return distances

    def have(self, points: Floats, count: int, eps: float) -> Mask:
        """Which points have `count` rows within ε, at a cost that does not grow with ε."""
        if count > len(self.X):
            return np.zeros(len(points), dtype=bool)
        distances = self.distance(points, count)
        enough = distances <= eps
        doubtful = np.flatnonzero(np.abs(distances - eps) <= 1e-12 * eps)  # A square root rounds.
        for block, lists in self.within(points[doubtful], eps):
            enough[doubtful[block]] = _lengths(lists) >= count
        return enough

    def _blocks(self, count: int, most_each: int) -> Iterator[slice]:
        size = int(np.clip(MOST_PAIRS // most_each, 1, 512))
        for start in range(0, count, size):
            self.report(start / count)
            yield slice(start, start + size)


class Neighbourhoods:
    """The core points, and the points that any of them reach.

    Neighbours are listed once and kept, up to `MOST_PAIRS`. The rest are searched for when they are needed.
    """

    def __init__(self, search: Search, eps: float, min_samples: int) -> None:
        X, order = search.X, search.nearby_order()
        self._search, self._eps = search, eps
        self._lists, counts = np.empty(len(X), dtype=object), np.zeros(len(X), dtype=np.intp)
        self._listed, pairs = np.zeros(len(X), dtype=bool), 0
        for block, lists in search.within(X[order], eps):
            rows = order[block]
            self._lists[rows], counts[rows], self._listed[rows] = lists, _lengths(lists), True
            if (pairs := pairs + counts[rows].sum()) > MOST_PAIRS:
                break
        self.core = counts >= min_samples
        self._complete, self._usual_count = bool(self._listed.all()), float(counts[self._listed].mean())
        if not self._complete:
            # Copies of a point reach what it reaches, and would make every search among them quadratic.
            _, firsts, copy_of = np.unique(X + 0.0, axis=0, return_index=True, return_inverse=True)
            self._wanted = np.zeros(len(X), dtype=bool)
            self._wanted[firsts] = ~self._listed[firsts]
            rest = order[self._wanted[order]]
            self.core[rest] = search.have(X[rest], min_samples, eps)
            self.core = self.core[firsts[copy_of.ravel()]]

    def take(self, sources: Ints, free: Mask) -> Ints:
        """The `free` rows within ε of any source, in order. They are then free no more."""
        if self._complete:
            return _take(self._lists[sources], free)
        X, listed, rest = self._search.X, sources[self._listed[sources]], sources[self._wanted[sources]]
        found = [_take(self._lists[listed], free)] if len(listed) else [listed]
        if len(rest) * self._usual_count > 100 * len(X):
            # In a crowd it is quicker to ask each free point whether a source is near.
            rows = np.flatnonzero(free)
            found.append(rows[Search(X[rest], self._search.report).have(X[rows], 1, self._eps)])
            free[found[-1]] = False
        else:
            found += [_take(lists, free) for _, lists in self._search.within(X[rest], self._eps)]
        return np.sort(np.concatenate(found))


def _lengths(lists: NDArray[np.object_]) -> Ints:
    return np.fromiter(map(len, lists), np.intp, len(lists))


def _take(lists: NDArray[np.object_], free: Mask) -> Ints:
    rows: Ints = np.concatenate(lists) if len(lists) > 1 else lists[0]
    rows = rows[free[rows]]
    free[rows] = False
    # A set is ten times as quick as `unique` for the few rows of most steps.
    return np.unique(rows) if len(rows) > 100 else np.array(sorted(set(rows.tolist())), dtype=np.intp)
