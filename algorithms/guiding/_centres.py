"""Clusters that differ in y: around centres that move towards that end, or the leaves of a small tree."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from .._tables import check_points
from ..classifiers import Classifier, Prototypes, fit_means
from ..common import Floats, Ints, Seed, UserError, check_count, count_distinct, own_random
from ..kmeans import SteppedKMeans
from ..progress import Progress, no_progress
from ._leaves import tree_leaves
from ._rows import examples, rank_scores, shuffled

COUNTS = (2, 8)
_COUNTED_ROWS = 20_000
_PART = 0.01
"""A further cluster must explain this part of what the best fit does, and what BIC would charge for it."""
_DOUBT = 5.0
"""Rows of average y that are added to each cluster, so that a few lucky rows gain little."""
_COMPACT = 0.2
"""What explaining the columns' variance is worth, where explaining y's is worth 1."""
_SHARPNESS, _STEPS = 4.0, 20


def guided_clusters(
    X: ArrayLike,
    y: ArrayLike,
    k: int | tuple[int, int] | None = None,
    min_share: float = 0.0,
    random_state: Seed = 0,
    *,
    progress: Progress = no_progress,
) -> Ints:
    """Clusters that are compact and differ in y: around a few centres, or the leaves of a small tree.

    y : (n,) numbers, with NaN for the rows that must have no say.
    k : a number of clusters, or the least and the most; by default 2 to 8.
    min_share : the least share of the rows in any cluster. If no fit has it, the nearest one is taken.
    """
    X = check_points(X)
    return guided_classifier(X, y, k, min_share, random_state, progress=progress).predict(X)


def guided_classifier(
    X: ArrayLike,
    y: ArrayLike,
    k: int | tuple[int, int] | None = None,
    min_share: float = 0.0,
    random_state: Seed = 0,
    *,
    progress: Progress = no_progress,
) -> Classifier:
    """What gives `guided_clusters` its labels, and new rows theirs."""
    X, y = check_points(X), np.asarray(y, dtype=np.float64)
    if y.shape != (len(X),) or np.isnan(y).all() or np.isinf(y).any():
        raise UserError(f"y must have a number or NaN for each of the {len(X):,} rows, and not only NaN.")
    counts, random = _counts(X, k), own_random(random_state)
    taught, counted = examples(X, y), X[shuffled(X)[:_COUNTED_ROWS]]
    known, scores = X[taught], rank_scores(y[taught])

    # A cluster of a handful of rows leaves too few held out to measure.
    enough, fits = max(min_share, 0.01, 10 / len(X)), []
    for done, count in enumerate(counts):
        progress(done / len(counts), f"Trying k = {count}")
        rows = known if count_distinct(known, count) == count else X
        for candidate in _candidates(known, scores, count, rows, random, n_random=2):
            share = np.bincount(candidate.predict(counted), minlength=count).min() / len(counted)
            fits.append((min(share, enough), _gain(known, scores, candidate), candidate))
    best = max(gain for _, gain, _ in fits)
    cost = max(np.log(len(scores)) * (1 - best / len(scores)), _PART * best)
    return max(fits, key=lambda fit: (fit[0], fit[1] - cost * fit[2].k))[2].numbered(X)[0]


@dataclass(frozen=True, eq=False)
class GuidedRefit:
    """A clusterer for `cluster_stability`. Its rows come without outcomes, so it resamples those itself."""

    known: Floats
    y: Floats
    k: int

    @classmethod
    def of(cls, X: Floats, y: Floats, k: int) -> "GuidedRefit":
        taught = examples(X, y)
        return cls(X[taught], y[taught], k)

    def __call__(self, rows: Floats) -> Ints:
        random = RandomState(zlib.crc32(rows.tobytes()))
        drawn = np.unique(random.randint(len(self.y), size=len(self.y)))
        known, scores = self.known[drawn], rank_scores(self.y[drawn])
        k = count_distinct(known, self.k)
        candidates = _candidates(known, scores, k, known, random, n_random=1)
        return max(candidates, key=lambda each: _gain(known, scores, each)).predict(rows)


def _counts(X: Floats, k: int | tuple[int, int] | None) -> range:
    ends = COUNTS if k is None else tuple(k) if isinstance(k, tuple | list) else (k, k)
    if len(ends) != 2 or check_count("k", ends[0]) > check_count("k", ends[1]):
        raise UserError(f"k must be a number, or the least and then the most; got {k!r}.")
    most = count_distinct(X, ends[1])
    least = min(ends[0], most) if k is None else ends[0]
    return range(least, max(least, most) + 1)


def _candidates(
    known: Floats, scores: Floats, k: int, rows: Floats, random: RandomState, n_random: int
) -> Iterator[Classifier]:
    """Centres from k-means on `rows`; and a tree's leaves, which find a small corner with a high outcome."""
    kmeans = SteppedKMeans(k, max_iter=10, random_state=random)
    starts = [kmeans.fit(rows).cluster_centers_ for _ in range(n_random)]
    leaves = tree_leaves(known, scores, k)
    if leaves:
        starts.append(fit_means(known, leaves.predict(known)).points)
    for start in starts:
        # The start stays in the running, as moving may leave a cluster too small.
        yield Prototypes.of_centres(start)
        yield Prototypes.of_centres(_moved(known, scores, start))
    if leaves:
        yield leaves


def _moved(known: Floats, scores: Floats, start: Floats) -> Floats:
    """A few steps towards soft clusters that explain more of y, and stay compact."""
    origin, unit = known.mean(axis=0), np.sqrt(known.var(axis=0).sum()) or 1
    Z, start = (known - origin) / unit, (start - origin) / unit
    sharpness = _SHARPNESS / max(cdist(start, Z, "sqeuclidean").min(axis=0).mean(), 1e-3)

    def loss(flat: Floats) -> tuple[float, Floats]:
        centres = flat.reshape(start.shape)
        squares = cdist(centres, Z, "sqeuclidean")
        shares = np.exp(np.maximum(sharpness * (squares.min(axis=0) - squares), -50))
        shares /= shares.sum(axis=0)
        means = (shares @ scores / (shares.sum(axis=1) + _DOUBT))[:, None]
        worth = 2 * means * scores - means**2 - _COMPACT * squares  # Of each row to each cluster.
        expected = (shares * worth).sum(axis=0)
        pulls = 2 * shares * (sharpness * (worth - expected) + _COMPACT)
        gradient = pulls @ Z - pulls.sum(axis=1)[:, None] * centres
        return (_DOUBT * (means**2).sum() - expected.sum()) / len(Z), -gradient.ravel() / len(Z)

    found = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxfun": _STEPS})
    return origin + unit * found.x.reshape(start.shape)


def _gain(known: Floats, scores: Floats, classifier: Classifier) -> float:
    labels = classifier.predict(known)
    return float((np.bincount(labels, scores) ** 2 / (np.bincount(labels) + _DOUBT)).sum())
