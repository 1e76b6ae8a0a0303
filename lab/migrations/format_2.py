"""Format 2 marks a named segment by a checksum of its rows, so only those very rows will do."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from scipy.special import softmax
from sklearn.utils.extmath import randomized_svd

from algorithms import persistence, squared_distances
from algorithms.common import Floats, Ints
from algorithms.progress import Progress, stage

from ..names import checksum

_MIXTURE_COLUMNS, _MIXTURE_ROWS, _MIXTURE_STEPS = 10, 2500, 25
_MOST_MOVED, _DOUBTFUL_ROWS = 3, 24
_MOST_ROWS_BY_CLUSTERS = 30_000
"""In a larger table two methods seldom differ by so few rows, and trying them would be slow."""


def earlier_suggestions(X: Floats, k_max: int, seed: int, progress: Progress) -> Iterator[Ints]:
    """What the search chose from then: the k-means cuts of `persistence`, and a mixture started from each."""
    path = persistence(X, k_max, random_state=seed, progress=stage(progress, 0, 0.5)).labels
    cuts = [labels for k, labels in path.items() if k > 1]
    yield from cuts
    points = X - X.mean(axis=0)
    if points.shape[1] > _MIXTURE_COLUMNS:
        points = points @ randomized_svd(points, _MIXTURE_COLUMNS, n_iter=3, random_state=0)[2].T
    for done, cut in enumerate(cuts):
        progress(0.5 + 0.5 * done / len(cuts), "Fitting mixtures")
        yield _mixture(points / (points.std() or 1.0), cut)


def _mixture(points: Floats, start: Ints) -> Ints:
    """EM as that release ran it, with each covariance drawn a little towards their mean."""
    stride = 1 + len(points) // _MIXTURE_ROWS
    fitted, shares = points, (np.unique(start)[:, None] == start) / stride
    for step in range(_MIXTURE_STEPS):
        sizes, m = shares.sum(axis=1) + 1e-9, points.shape[1]
        means = shares @ fitted / sizes[:, None]
        scatters = np.array(
            [(fitted - mean).T * own @ (fitted - mean) for mean, own in zip(means, shares, strict=True)]
        )
        pooled = scatters.sum(axis=0) / sizes.sum()
        pooled += (1e-3 * np.trace(pooled) / m + 1e-10) * np.eye(m)
        precisions = np.linalg.inv((scatters + m * pooled) / (sizes[:, None, None] + m))
        fitted = points if step == _MIXTURE_STEPS - 1 else points[::stride]
        distances = [
            ((fitted - mean) @ precision * (fitted - mean)).sum(axis=1)
            for mean, precision in zip(means, precisions, strict=True)
        ]
        offsets = np.log(sizes) + np.linalg.slogdet(precisions)[1] / 2
        shares = softmax(offsets[:, None] - np.array(distances) / 2, axis=0)
    return shares.argmax(axis=0)


def mended(entries: Sequence[str], rows: Ints, X: Floats, labels: Ints, progress: Progress) -> Ints:
    """With a few rows moved across a border, wherever that gives a cluster one of the checksums."""
    clusters, marks = np.unique(labels), {entry.partition(" ")[0] for entry in entries}
    if len(X) * len(clusters) > _MOST_ROWS_BY_CLUSTERS or len(clusters) < 2:
        return labels
    distances = squared_distances(X, np.array([X[labels == cluster].mean(axis=0) for cluster in clusters]))
    moved_labels = labels.copy()
    for place, cluster in enumerate(clusters):
        progress(1, "Trying the rows near a border")
        others = np.delete(distances, place, axis=1)
        doubtful = np.argsort(np.abs(distances[:, place] - others.min(axis=1)))[:_DOUBTFUL_ROWS]
        for moved in (list(each) for n in range(_MOST_MOVED + 1) for each in combinations(doubtful, n)):
            own = labels == cluster
            own[moved] ^= True
            if checksum(rows[own]) in marks:
                leaving = (moved_labels == cluster) & ~own
                moved_labels[leaving] = np.delete(clusters, place)[others[leaving].argmin(axis=1)]
                moved_labels[own] = cluster
                break
    return moved_labels if len(np.unique(moved_labels)) == len(clusters) else labels
