"""Running k-means from several starts: to keep the best run, or to list every ending."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .._nearest import label_dtype, nearest, squared_norms
from .._points import compact_labels
from .._starts import draw_starts
from .._tables import check_centers, check_magnitude, check_points, check_weights
from ..common import Floats, Ints, Seed, UserError, check_count, check_enough_points, frozen, own_random
from ..progress import Progress, no_progress
from ._lloyd import KMeansStep, lloyd_steps

_MAX_ITER = 300


class SteppedKMeans(ClusterMixin, BaseEstimator):
    """Lloyd's k-means, with each assign and update step recorded.

    From the same start it gives the result of scikit-learn's `KMeans(tol=0)`, except that ties always go
    to the lowest-numbered centre and re-seeding never empties another cluster. An iteration takes at most
    O(nkm) time, and far less once most points have settled. The history takes O(n + changes) memory.

    Parameters
    ----------
    n_clusters : at most the number of distinct points.
    init : "k-means++", "random" (k distinct data points) or a (k, m) array of centres.
    n_init : starts to try, keeping the lowest SSE. 1 shows how much the start matters; use 10 for a result
        to rely on. Given centres are run once.
    max_iter : the most update steps in a run.
    random_state : seed of the starts.

    Attributes
    ----------
    cluster_centers_ : (k, m)
    labels_ : (n,)
    inertia_ : the sum of squared distances from points to their centres (SSE).
    n_iter_ : iterations, counting the last one, which finds that nothing changes.
    converged_ : False if `max_iter` ended the run while points were still changing.
    history_ : the best run's `KMeansStep`s: "start", then "assign" and "update" in turn, ending on "assign".
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: int = 1,
        max_iter: int = _MAX_ITER,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: Any = None,
        sample_weight: ArrayLike | None = None,
        *,
        progress: Progress = no_progress,
    ) -> Self:
        """Cluster the (n, m) rows of X, each counting `sample_weight` times; y is ignored."""
        k = check_count("n_clusters", self.n_clusters)
        n_init, max_iter = check_count("n_init", self.n_init), check_count("max_iter", self.max_iter)
        points = check_magnitude(validate_data(self, X, dtype=np.float64, order="C"))
        weights = check_weights(sample_weight, len(points))
        check_enough_points(points if weights is None else points[weights > 0], k)
        starts: Iterable[Floats]
        if isinstance(self.init, str):
            starts = draw_starts(
                points, k, self.init, n_init, own_random(self.random_state), progress, weights
            )
        else:
            given = check_centers(self.init, points.shape[1], "init")
            if len(given) != k:
                raise UserError(f"init has {len(given)} centres, but n_clusters is {k}.")
            starts, n_init = [given], 1

        runs = _runs(points, starts, n_init, max_iter, progress, weights)
        best = next(runs)
        for history in runs:
            # Equally good runs differ by rounding, which must not pick the winner.
            if _final_sse(history) < _final_sse(best) * (1 - 1e-7):
                best = history

        last = best[-1]
        self.history_ = best
        self.cluster_centers_ = last.centers.copy()
        self.labels_ = last.labels.copy()
        self.inertia_ = _final_sse(best)
        self.n_iter_ = min(last.iteration, max_iter)
        self.converged_ = last.n_changed == 0
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """The nearest centre of each row."""
        check_is_fitted(self)
        points = check_magnitude(validate_data(self, X, dtype=np.float64, order="C", reset=False))
        return nearest(points, self.cluster_centers_).astype(np.int32)

    def score(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the SSE of the rows about their nearest centres, so that higher is better."""
        labels = self.predict(X)
        errors = squared_norms(np.asarray(X, dtype=np.float64) - self.cluster_centers_[labels])
        weights = check_weights(sample_weight, len(errors))
        return -float(errors.sum() if weights is None else errors @ weights)


@dataclass(frozen=True, eq=False)
class LocalOptimum:
    """A partition at which k-means stopped."""

    sse: float
    count: int
    """How many starts ended here."""
    start: Floats
    """(k, m): the first of them. `SteppedKMeans(k, init=start)` replays its run."""
    centers: Floats
    labels: Ints
    converged: bool
    """False if the run reached the usual `max_iter` first."""


def local_optima(
    X: ArrayLike,
    n_clusters: int,
    *,
    n_starts: int = 50,
    init: str = "random",
    random_state: Seed = None,
    progress: Progress = no_progress,
) -> tuple[LocalOptimum, ...]:
    """Run k-means from many starts ("random" or "k-means++"); give the distinct partitions, best first."""
    points, k = check_points(X), check_count("n_clusters", n_clusters)
    check_enough_points(points, k)
    n_starts = check_count("n_starts", n_starts)
    starts = draw_starts(points, k, init, n_starts, own_random(random_state), progress)
    found: dict[bytes, LocalOptimum] = {}
    counts: Counter[bytes] = Counter()
    for history in _runs(points, starts, n_starts, _MAX_ITER, progress):
        last = history[-1]
        labels = frozen(last.labels.astype(label_dtype(k)))
        partition = sha256(compact_labels(labels).tobytes()).digest()
        counts[partition] += 1
        if partition not in found:
            found[partition] = LocalOptimum(
                _final_sse(history), 1, history[0].centers, last.centers, labels, last.n_changed == 0
            )
    optima = (replace(optimum, count=counts[partition]) for partition, optimum in found.items())
    return tuple(sorted(optima, key=lambda optimum: optimum.sse))


def _final_sse(history: tuple[KMeansStep, ...]) -> float:
    sse = history[-1].sse
    assert sse is not None
    return sse


def _runs(
    X: Floats,
    starts: Iterable[Floats],
    count: int,
    max_iter: int,
    progress: Progress,
    weights: Floats | None = None,
) -> Iterator[tuple[KMeansStep, ...]]:
    for number, start in enumerate(starts):
        report_every = max(1, 20_000_000 // (X.size * len(start)))
        history = []
        for step in lloyd_steps(X, start, max_iter, weights):
            history.append(step)
            if step.iteration % report_every == 0:
                done = (number + step.iteration / (max_iter + 1)) / count
                progress(done, f"Trying start {number + 1} of {count}")
        yield tuple(history)
