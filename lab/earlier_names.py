"""Links before format 3 hold a checksum of each named segment's rows, but not the suggestion that it was in.

Today's rule may suggest another partition, so one with those very rows is searched for.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from algorithms import renumber, squared_distances
from algorithms._common import Floats, Ints, Progress
from algorithms.choosing_k.format_2 import earlier_suggestions

from .names import checksum, placed

_MOST_MOVED, _DOUBTFUL_ROWS = 3, 24
_MOST_ROWS_BY_CLUSTERS = 30_000
"""In a larger table two methods seldom differ by so few rows, and the search would be slow."""


def partition_named(
    entries: Sequence[str], rows: Ints, X: Floats, suggested: Ints, k_max: int, seed: int, progress: Progress
) -> tuple[str, Ints]:
    """The labels that keep most names, and what they start from: "suggested", "kmeans" or "mixture"."""

    def kept(candidate: tuple[str, Ints]) -> int:
        return len(placed(entries, rows, candidate[1]))

    today = ("suggested", suggested)
    starts = [today, max(earlier_suggestions(X, k_max, seed, progress), key=kept)]
    if max(map(kept, starts)) < len(entries):
        starts += [(family, _mended(entries, rows, X, labels, progress)) for family, labels in starts]
    family, labels = max(starts, key=kept)
    return family, labels if family == "suggested" else renumber(labels)


def _mended(entries: Sequence[str], rows: Ints, X: Floats, labels: Ints, progress: Progress) -> Ints:
    """With a few rows moved across a border, wherever that gives a cluster one of the checksums."""
    clusters, marks = np.unique(labels), {entry.partition(" ")[0] for entry in entries}
    if len(X) * len(clusters) > _MOST_ROWS_BY_CLUSTERS or len(clusters) < 2:
        return labels
    distances = squared_distances(X, np.array([X[labels == cluster].mean(axis=0) for cluster in clusters]))
    mended = labels.copy()
    for place, cluster in enumerate(clusters):
        progress(1, "Trying the rows near a border")
        others = np.delete(distances, place, axis=1)
        doubtful = np.argsort(np.abs(distances[:, place] - others.min(axis=1)))[:_DOUBTFUL_ROWS]
        for moved in (list(each) for n in range(_MOST_MOVED + 1) for each in combinations(doubtful, n)):
            own = labels == cluster
            own[moved] ^= True
            if checksum(rows[own]) in marks:
                leaving = (mended == cluster) & ~own
                mended[leaving] = np.delete(clusters, place)[others[leaving].argmin(axis=1)]
                mended[own] = cluster
                break
    return mended if len(np.unique(mended)) == len(clusters) else labels
