"""Growing DBSCAN's clusters one ring of neighbours at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import validate_data

from .._tables import check_magnitude
from ..common import Ints, check_count, check_positive, frozen
from ..progress import Progress, no_progress
from ._neighbourhoods import Mask, Neighbourhoods, Search
from ._radius import k_distances, suggested_eps

Kind = Literal["start", "cores", "seed", "grow", "noise"]


@dataclass(frozen=True, eq=False, slots=True)
class DBSCANStep:
    """The state after one step of DBSCAN, and the rows that the step was about."""

    kind: Kind
    cluster: int
    """The cluster that was begun or grew; otherwise -1."""
    rows: Ints
    """The core points, the cluster's first point, the points that joined it, or the noise."""
    n_core: int
    """How many of them are core points. Those that joined and are not are border points."""
    _number: int = field(repr=False)
    _outcome: Ints = field(repr=False)
    """(2, n), shared by all steps: each row's last label, and the step that gave it."""

    @property
    def labels(self) -> Ints:
        """(n,) clusters after this step, -1 for a row in none; rebuilt on each call."""
        return frozen(np.where(self._outcome[1] <= self._number, self._outcome[0], -1))


class SteppedDBSCAN(ClusterMixin, BaseEstimator):
    """Density-based clustering with noise (Ester, Kriegel, Sander and Xu, KDD 1996), step by step.

    A core point has `min_samples` points within ε, counting itself. A cluster starts at the first core
    point that has none, and takes in whatever its core points reach. What no core point reaches is noise.

    The labels are scikit-learn's, number for number, but memory is O(n) whatever ε is. Time is about
    O(n log n) in a few columns, and O(n²m) in many.

    Parameters
    ----------
    eps : ε, the radius of a neighbourhood, or "auto" for `suggested_eps_`.
    min_samples : about twice the number of columns is usual; more for noisy or large data.

    Attributes
    ----------
    labels_ : (n,), with -1 for noise.
    n_clusters_ : may be 0.
    core_sample_indices_ : the rows that are core points.
    eps_ : the ε that was used.
    k_distances_ : in rising order, the least ε that makes each point a core point; of at most 2,000 rows.
    suggested_eps_ : the knee of that curve, or somewhat less if that parts groups that touch.
    history_ : `DBSCANStep`s: "start", "cores", for each cluster a "seed" and its "grow"s, then "noise".
    settled_at_ : (n,) the step at which each row joined a cluster, or was called noise.
    """

    def __init__(self, eps: float | str = "auto", *, min_samples: int = 5) -> None:
        self.eps = eps
        self.min_samples = min_samples

    def fit(self, X: ArrayLike, y: Any = None, *, progress: Progress = no_progress) -> Self:
        """Cluster the (n, m) rows of X; y is ignored."""
        min_samples = check_count("min_samples", self.min_samples)
        given = None if self.eps == "auto" else check_positive('eps, unless it is "auto",', self.eps)
        points = check_magnitude(validate_data(self, X, dtype=np.float64, order="C"))
        search = Search(points, lambda done: progress(0.05 * done, "Measuring the distances to neighbours"))
        curve = k_distances(search, min_samples)
        suggested = suggested_eps(points, curve, min_samples)
        search.report = lambda done: progress(0.05 + 0.55 * done, "Finding the core points")
        near = Neighbourhoods(search, given or suggested, min_samples)

        outcome = np.full((2, len(points)), -1, dtype=np.int32)
        steps: list[DBSCANStep] = []

        def record(kind: Kind, rows: Ints, n_core: int = 0, cluster: int = -1) -> None:
            steps.append(DBSCANStep(kind, cluster, frozen(rows), n_core, len(steps), outcome))

        cores, settled = np.flatnonzero(near.core), 0
        search.report = lambda _: progress(0.6 + 0.4 * settled / len(points), "Growing the clusters")
        record("start", cores[:0])
        record("cores", cores, len(cores))
        free = np.ones(len(points), dtype=bool)
        for kind, rows, n_core, cluster in _growth(near, free):
            record(kind, rows, n_core, cluster)
            settled += len(rows)
            if len(steps) % 256 == 0:
                search.report(0)
        record("noise", np.flatnonzero(free))

        marks = [(step.cluster, number) for number, step in enumerate(steps[2:], 2)]
        joined = [step.rows for step in steps[2:]]
        outcome[:, np.concatenate(joined)] = np.repeat(marks, list(map(len, joined)), axis=0).T
        self.history_, self.labels_, self.settled_at_ = tuple(steps), outcome[0].copy(), frozen(outcome)[1]
        self.n_clusters_, self.core_sample_indices_ = int(self.labels_.max()) + 1, cores.copy()
        self.eps_, self.suggested_eps_, self.k_distances_ = given or suggested, suggested, curve
        return self


def _growth(near: Neighbourhoods, free: Mask) -> Iterator[tuple[Kind, Ints, int, int]]:
    """(kind, rows, core points among them, cluster) for each ring. Rows leave `free` as they join."""
    cluster = 0
    for seed in np.flatnonzero(near.core).tolist():
        if free[seed]:
            free[seed], sources = False, np.array([seed])
            yield "seed", sources, 1, cluster
            while len(sources) and len(rows := near.take(sources, free)):
                sources = rows[near.core[rows]]
                yield "grow", rows, len(sources), cluster
            cluster += 1
