"""The graph's nodes: the rows themselves, or landmarks that stand for them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from .._common import Floats, Ints, Progress, count_distinct
from ._graph import nearest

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


def most_copies(points: Floats) -> int:
    return int(np.unique(points + 0.0, axis=0, return_counts=True)[1].max())


def choose_nodes(
    points: Floats, n_clusters: int, limit: int, merge_copies: bool, random: np.random.RandomState
) -> Nodes:
    """At most `limit` nodes. Up to that size they are the rows, unless `merge_copies` finds many copies."""
    if len(points) <= limit:
        if merge_copies and most_copies(points) > MAX_COPIES:
            rows = _first_copies(points)
            return Nodes(points[rows], rows, "distinct")
        return Nodes(points, np.arange(len(points)), "rows")
    order = random.permutation(len(points))
    pool = order[: _ROWS_PER_LANDMARK * limit]
    if count_distinct(points[pool], max(n_clusters, 2)) < max(n_clusters, 2):
        pool = order
    rows = np.sort(pool[_first_copies(points[pool])[:limit]])
    # One k-means update evens out the gaps that chance leaves in a sample, and keeps its density.
    cells = nearest(points[rows], points[pool], 1)[:, 0]
    members = sparse.csr_matrix((np.ones(len(pool)), (cells, np.arange(len(pool)))), (len(rows), len(pool)))
    sizes = np.bincount(cells, minlength=len(rows))[:, None]
    landmarks = np.where(sizes > 0, members @ points[pool] / np.maximum(sizes, 1), points[rows])
    return Nodes(landmarks, pool[nearest(points[pool], landmarks, 1)[:, 0]], "landmarks")


def nearest_node(nodes: Floats, points: Floats, progress: Progress) -> Ints:
    found = []
    for start in range(0, len(points), _CHUNK):
        progress(start / len(points), "Labelling every row")
        found.append(nearest(nodes, points[start : start + _CHUNK], 1)[:, 0])
    return np.concatenate(found)


def _first_copies(points: Floats) -> Ints:
    return np.sort(np.unique(points + 0.0, axis=0, return_index=True)[1])
