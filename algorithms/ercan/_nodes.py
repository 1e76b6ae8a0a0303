"""The graph's nodes: the rows themselves, or landmarks that stand for them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .._common import Floats, Ints, Progress, count_distinct
from .._points import group_sums, nearest_row
from .._sampling import distinct_rows

MAX_COPIES = 5
"""More copies of a point than this can fill each other's neighbour lists and become a component."""

_ROWS_PER_LANDMARK = 10
_CHUNK = 50_000


@dataclass(frozen=True)
class Nodes:
    points: Floats
    rows: Ints
    """The row of the data that each node is, or stands nearest to."""
    kind: Literal["rows", "distinct", "landmarks"]
    sample: Floats
    """The rows on which partitions are scored: more of the data than the landmarks alone."""
    sample_nodes: Ints
    """The node that stands for each of those."""


def most_copies(points: Floats) -> int:
    return int(np.unique(points + 0.0, axis=0, return_counts=True)[1].max())


def choose_nodes(
    points: Floats, n_clusters: int, limit: int, merge_copies: bool, random: np.random.RandomState
) -> Nodes:
    """At most `limit` nodes. Up to that size they are the rows, unless `merge_copies` finds many copies."""
    if len(points) > limit:
        return _landmarks(points, max(n_clusters, 2), limit, random)
    if merge_copies and most_copies(points) > MAX_COPIES:
        rows = distinct_rows(points)
        return Nodes(points[rows], rows, "distinct", points[rows], np.arange(len(rows)))
    return Nodes(points, np.arange(len(points)), "rows", points, np.arange(len(points)))


def _landmarks(points: Floats, at_least: int, limit: int, random: np.random.RandomState) -> Nodes:
    order, most = random.permutation(len(points)), _ROWS_PER_LANDMARK * limit
    rows = order[:most] if count_distinct(points[order[:most]], at_least) == at_least else order
    rows = rows[distinct_rows(points[rows])[:most]]
    sample, size = points[rows], min(limit, len(rows))
    # One k-means update evens out the gaps that chance leaves in a sample, and keeps its density.
    cells = np.append(np.arange(size), nearest_row(sample, sample[:size])[size:])
    landmarks = group_sums(sample, cells, size) / np.bincount(cells)[:, None]
    closest_rows = rows[nearest_row(landmarks, sample)]
    return Nodes(landmarks, closest_rows, "landmarks", sample, nearest_row(sample, landmarks))


def nearest_node(nodes: Floats, points: Floats, progress: Progress) -> Ints:
    found = []
    for start in range(0, len(points), _CHUNK):
        progress(start / len(points), "Labelling every row")
        found.append(nearest_row(points[start : start + _CHUNK], nodes))
    return np.concatenate(found)
