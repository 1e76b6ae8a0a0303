"""The same rows cut into fewer and more clusters, to weigh one k against its neighbours."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.metrics import silhouette_samples
from sklearn.metrics.cluster import contingency_matrix

from data.preparing.recipe import Floats
from data.view import sample_rows

from ..arrays import Ints
from ..partition import Judgement
from .members import from_means

SAMPLED_ROWS = 2000
"""Silhouettes compare every pair of rows."""


@dataclass(frozen=True, eq=False)
class Cut:
    labels: Ints
    explained: float
    """The share of the variance that lies between the clusters."""
    silhouette: float
    judgement: Callable[[], Judgement]

    @cached_property
    def stability(self) -> float:
        """Of the least stable cluster. It takes many refits."""
        return float(np.fmin.reduce(self.judgement().stability))


def sample_of(labels: Ints, most: int) -> Ints:
    """A fixed sample of about `most` rows that has a few from even the smallest cluster."""
    rows = sample_rows(len(labels), most)
    rare = np.flatnonzero(np.bincount(labels[rows] + 1, minlength=int(labels.max()) + 2)[1:] < 5)
    return np.unique(np.concatenate([rows, *(np.flatnonzero(labels == each)[:5] for each in rare)]))


def silhouettes(X: Floats, labels: Ints) -> Floats:
    # Centred, since scikit-learn's distances lose their digits far from the origin.
    return silhouette_samples(X - X[0], labels) if 0 < labels.max() < len(X) - 1 else np.zeros(len(X))


def cut(X: Floats, labels: Ints, judgement: Callable[[], Judgement]) -> Cut:
    labels = np.unique(labels, return_inverse=True)[1]
    explained = 1 - (from_means(X, labels) ** 2).sum() / (((X - X.mean(axis=0)) ** 2).sum() or 1)
    return Cut(labels, float(explained), float(silhouettes(X, labels).mean()), judgement)


def fates(labels: Ints, others: Ints) -> tuple[list[Ints], Ints]:
    """What becomes of the segments in another cut: each set of them that merges, and those that split."""
    counts = contingency_matrix(labels, others)
    homes = counts.argmax(axis=1)
    whole = counts.max(axis=1) >= 0.75 * counts.sum(axis=1)
    joined = [np.flatnonzero(whole & (homes == home)) for home in np.unique(homes)]
    return [each for each in joined if len(each) > 1], np.flatnonzero(~whole)
