"""The same rows cut into fewer and more clusters, to weigh one k against its neighbours."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import silhouette_samples
from sklearn.metrics.cluster import contingency_matrix

from algorithms import Progress
from data.recipe import Floats
from data.view import sample_rows

from ..arrays import Ints
from ..partition import by_kmeans, stability_of
from .anchors import centres

SAMPLED_ROWS = 2000
"""Silhouettes compare every pair of rows."""


@dataclass(frozen=True, eq=False)
class Cut:
    labels: Ints
    explained: float
    """The share of the variance that lies between the clusters."""
    silhouette: float
    stability: float
    """Of the least stable cluster."""


def sample_of(labels: Ints, most: int) -> Ints:
    """A fixed sample of about `most` rows that has a few from even the smallest cluster."""
    rows = sample_rows(len(labels), most)
    rare = np.flatnonzero(np.bincount(labels[rows] + 1, minlength=int(labels.max()) + 2)[1:] < 5)
    return np.unique(np.concatenate([rows, *(np.flatnonzero(labels == each)[:5] for each in rare)]))


def silhouettes(X: Floats, labels: Ints) -> Floats:
    # Centred, since scikit-learn's distances lose their digits far from the origin.
    return silhouette_samples(X - X[0], labels) if 0 < labels.max() < len(X) - 1 else np.zeros(len(X))


def cuts(X: Floats, labels: Ints, stability: Floats, progress: Progress) -> dict[int, Cut]:
    """The given labels at their own k, and k-means at up to four values around it."""
    k, n_distinct = int(labels.max()) + 1, len(np.unique(X, axis=0))
    first = max(2, k - 2)
    others = [other for other in range(first, min(first + 5, n_distinct // 2 + 1)) if other != k]
    found = {k: _cut(X, labels, stability)}
    for done, other in enumerate(others):
        progress(done / len(others), f"Trying k = {other}")
        tried = by_kmeans(X, other)
        found[other] = _cut(X, tried.labels, stability_of(X, tried, n_resamples=10))
    return dict(sorted(found.items()))


def _cut(X: Floats, labels: Ints, stability: Floats) -> Cut:
    within = ((X - centres(X, labels)[labels]) ** 2).sum()
    explained = 1 - within / (((X - X.mean(axis=0)) ** 2).sum() or 1)
    return Cut(labels, float(explained), float(silhouettes(X, labels).mean()), float(stability.min()))


def fates(labels: Ints, others: Ints) -> tuple[list[Ints], Ints]:
    """What becomes of the segments in another cut: each set of them that merges, and those that split."""
    counts = contingency_matrix(labels, others)
    homes = counts.argmax(axis=1)
    whole = counts.max(axis=1) >= 0.75 * counts.sum(axis=1)
    joined = [np.flatnonzero(whole & (homes == home)) for home in np.unique(homes)]
    return [each for each in joined if len(each) > 1], np.flatnonzero(~whole)
