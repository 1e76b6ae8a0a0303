"""The graph's nodes: the rows themselves, or landmarks that stand for them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .._common import Floats, Ints, count_distinct
from .._pace import Pace
from .._points import group_sums
from .._sampling import ERCAN_ROWS_PER_LANDMARK, distinct_rows
from ._graph import nearest_in_blocks

MAX_COPIES = 5
"""More copies of a point than this can fill each other's neighbour lists and become a component."""


@dataclass(frozen=True)
class Nodes:
    points: Floats
    rows: Ints
    """The row of the data that each node is, or stands nearest to."""
    kind: Literal["rows", "distinct", "landmarks"]
    sample: Floats
    """The rows on which partitions are scored: more of the data than the landmarks alone."""
    sample_nodes: Ints
    """The node that stands for each of those. Every node has at least one."""


def most_copies(points: Floats) -> int:
    return int(np.unique(points + 0.0, axis=0, return_counts=True)[1].max())


def choose_nodes(
    points: Floats, n_clusters: int, limit: int, merge_copies: bool, random: np.random.RandomState, pace: Pace
) -> Nodes:
    """At most `limit` nodes. Up to that size they are the rows, unless `merge_copies` finds many copies."""
    if len(points) > limit:
        return _landmarks(points, max(n_clusters, 2), limit, random, pace)
    if merge_copies and most_copies(points) > MAX_COPIES:
        rows = distinct_rows(points)
        return Nodes(points[rows], rows, "distinct", points[rows], np.arange(len(rows)))
    return Nodes(points, np.arange(len(points)), "rows", points, np.arange(len(points)))


def _landmarks(points: Floats, at_least: int, limit: int, random: np.random.RandomState, pace: Pace) -> Nodes:
    order, most = random.permutation(len(points)), ERCAN_ROWS_PER_LANDMARK * limit
    rows = order[:most] if count_distinct(points[order[:most]], at_least) == at_least else order
    drawn = points[rows]
    pace.tick()
    rows = rows[distinct_rows(drawn)[:most]]
    pace.tick()
    sample, size = points[rows], min(limit, len(rows))
    # One k-means update evens out the gaps that chance leaves in a sample, and keeps its density.
    cells = np.append(np.arange(size), nearest_node(sample[:size], sample, pace)[size:])
    landmarks = group_sums(sample, cells, size) / np.bincount(cells)[:, None]
    closest_rows = rows[nearest_node(sample, landmarks, pace)]
    return Nodes(landmarks, closest_rows, "landmarks", sample, cells)


def nearest_node(nodes: Floats, points: Floats, pace: Pace) -> Ints:
    return nearest_in_blocks(points, nodes, 1, pace)[:, 0]
