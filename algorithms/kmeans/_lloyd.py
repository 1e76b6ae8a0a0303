"""One run of Lloyd's algorithm, whose steps cost little more than the points that they change."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from .._nearest import WIDEST_TIE, blocks, label_dtype, nearest_with_margin, squared_norms
from .._points import group_sums
from ..common import Floats, Ints, frozen

Kind = Literal["start", "assign", "update"]


@dataclass(frozen=True, eq=False)
class KMeansStep:
    """The state after one step of k-means, and what the step changed."""

    kind: Kind
    iteration: int
    """0 at the start; an assign step and the update after it share a number."""
    centers: Floats
    """(k, m)"""
    sse: float | None
    """None at the start, when no point has a cluster yet."""
    changed_rows: Ints
    """The rows that changed cluster: all in the first assign step, and in an update only new seeds."""
    changed_to: Ints
    shift: float
    """The longest move of a centre."""
    reseeded: tuple[int, ...]
    """Empty clusters that this update moved onto a point."""
    # A flat log shared by the run's steps: a chain of steps would overflow the stack when pickled.
    _log: list[tuple[Ints, Ints]] = field(repr=False)
    _log_length: int = field(repr=False)
    _n_rows: int = field(repr=False)

    @property
    def n_changed(self) -> int:
        return len(self.changed_rows)

    @property
    def labels(self) -> Ints:
        """(n,) clusters after this step, -1 at the start; rebuilt from the changes on each call."""
        labels = np.full(self._n_rows, -1, dtype=np.int32)
        for rows, clusters in self._log[: self._log_length]:
            labels[rows] = clusters
        return frozen(labels)


class _Totals:
    """Each cluster's weight, sum and sum of squares, from which its mean and SSE follow.

    Sums are taken from one of the cluster's own points, so that a large offset cancels no digits.
    """

    def __init__(self, X: Floats, labels: Ints, n_clusters: int, weights: Floats | None) -> None:
        members = np.zeros(n_clusters, dtype=np.intp)
        counted = np.arange(len(X)) if weights is None else np.flatnonzero(weights)
        members[labels[counted]] = counted
        self.anchors = X[members]
        self.counts, self.sums = np.zeros(n_clusters), np.zeros_like(self.anchors)
        self.squares = self.largest_squares = 0.0
        self.add(X, labels, weights=weights)

    def add(self, points: Floats, labels: Ints, sign: int = 1, weights: Floats | None = None) -> None:
        for block in blocks(*points.shape):
            clusters, masses = labels[block].astype(np.intp), None if weights is None else weights[block]
            offsets = points[block] - self.anchors.take(clusters, axis=0)
            self.counts += sign * np.bincount(clusters, masses, len(self.counts))
            self.sums += sign * group_sums(offsets, clusters, len(self.counts), masses)
            weighted = offsets if masses is None else offsets * masses[:, None]
            self.squares += sign * float(np.einsum("ij,ij->", weighted, offsets))
        self.largest_squares = max(self.largest_squares, self.squares)

    def _mean_offsets(self) -> Floats:
        return self.sums / np.where(self.counts > 0, self.counts, 1)[:, None]

    def means(self) -> Floats:
        return self.anchors + self._mean_offsets()

    def scatter(self) -> float:
        """The SSE about the means."""
        return self.squares - float(np.vdot(self.sums, self._mean_offsets()))

    def sse(self, centers: Floats) -> float:
        return self.scatter() + float(
            self.counts @ squared_norms(centers - self.anchors - self._mean_offsets())
        )

    def lost_precision(self) -> bool:
        return self.scatter() < 1e-4 * self.largest_squares


class _Run:
    """The changing state of a run.

    A point cannot change cluster until the centres have drifted by its margin over its second centre
    (a one-number form of Hamerly's bounds), so each assign step measures only the points that are due.
    """

    def __init__(self, X: Floats, centers: Floats, weights: Floats | None) -> None:
        self.X, self.centers, self.weights = X, centers, weights
        self.labels, self.due_at = nearest_with_margin(X, centers)
        self.totals = self._recount()
        self.drift = 0.0

    def assign(self) -> Ints:
        """Give each point its nearest centre; return the rows that changed."""
        due = np.flatnonzero(self.due_at <= self.drift)
        if len(due) > 0.7 * len(self.X):  # Picking the rows out would cost more than it saves.
            labels, self.due_at = nearest_with_margin(self.X, self.centers)
            self.drift = 0.0
            rows = np.flatnonzero(labels != self.labels)
            self._move(rows, labels[rows])
        else:
            labels, margins = nearest_with_margin(self.X.take(due, axis=0), self.centers)
            self.due_at[due] = margins + self.drift
            changed = np.flatnonzero(labels != self.labels[due])
            rows = due[changed]
            self._move(rows, labels[changed])
        return rows

    def reseed(self) -> Ints:
        """Give each empty cluster the point furthest from its centre, as scikit-learn does; return those."""
        empty = np.flatnonzero(self.totals.counts == 0)
        rows = np.empty(len(empty), dtype=np.intp)
        if len(empty):
            distances = np.concatenate(
                [squared_norms(self.X[b] - self.centers[self.labels[b]]) for b in blocks(*self.X.shape)]
            )
            counted = np.ones(len(self.X), dtype=bool) if self.weights is None else self.weights > 0
            for place in range(len(empty)):
                alone = np.bincount(self.labels, counted)[self.labels] < 2
                distances[alone | ~counted] = -1  # Never empty another cluster.
                rows[place] = np.argmax(distances >= distances.max() * (1 - WIDEST_TIE))
                self._move(rows[place : place + 1], empty[place : place + 1])
            self.totals = self._recount()
            self.due_at[rows] = -np.inf
        return rows

    def update(self) -> float:
        """Move each centre to its mean; return the longest move."""
        means = self.totals.means()
        moves = np.sort(np.sqrt(squared_norms(means - self.centers)))
        self.centers = means
        # At worst a point's own centre retreats and another approaches.
        self.drift += (1 + WIDEST_TIE) * float(moves[-2:].sum())
        return float(moves[-1])

    def _recount(self) -> _Totals:
        return _Totals(self.X, self.labels, len(self.centers), self.weights)

    def _move(self, rows: Ints, clusters: Ints) -> None:
        # Subtracting weights would leave a remainder in a cluster that has emptied.
        few = self.weights is None and len(rows) < len(self.X) / 4
        if few:
            points = self.X.take(rows, axis=0)
            self.totals.add(points, self.labels[rows], -1)
            self.totals.add(points, clusters)
        self.labels[rows] = clusters
        if not few or self.totals.lost_precision():
            self.totals = self._recount()


def lloyd_steps(
    X: Floats, start: Floats, max_iter: int, weights: Floats | None = None
) -> Iterator[KMeansStep]:
    """The start, then assign and update in turn. The last step is always an assign step."""
    n, start = len(X), frozen(start.copy())
    no_rows, no_labels = frozen(np.empty(0, np.int32)), frozen(np.empty(0, label_dtype(len(start))))
    log: list[tuple[Ints, Ints]] = []
    yield KMeansStep("start", 0, start, None, no_rows, no_labels, 0.0, (), log, 0, n)
    run, sse = _Run(X, start, weights), np.inf

    def record(kind: Kind, iteration: int, rows: Ints, shift: float = 0.0) -> KMeansStep:
        nonlocal sse
        sse = min(sse, run.totals.sse(run.centers))  # Rounding in the last digit must not show as a rise.
        change = frozen(rows.astype(np.int32)), frozen(run.labels[rows])
        if len(rows):
            log.append(change)
        reseeded = tuple(change[1].tolist()) if kind == "update" else ()
        return KMeansStep(
            kind, iteration, frozen(run.centers), sse, *change, shift, reseeded, log, len(log), n
        )

    yield record("assign", 1, np.arange(n))
    for iteration in range(1, max_iter + 1):
        seeds = run.reseed()
        yield record("update", iteration, seeds, run.update())
        changed = run.assign()
        yield record("assign", iteration + 1, changed)
        if not len(changed):
            return
