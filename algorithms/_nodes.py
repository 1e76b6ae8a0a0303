"""The graph's nodes: the rows themselves, or landmarks that stand for them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ._graph import nearest_in_blocks
from ._pace import UNWATCHED, Pace
from ._points import group_sums
from ._sampling import ROWS_PER_LANDMARK, distinct_rows
from ._units import working_points
from .common import Floats, Ints, Seed, check_count, count_distinct, own_random
from .labels import first_row_order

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


class NodeClusterer(ClusterMixin, BaseEstimator):
    """An estimator that clusters the nodes of a graph. Every row takes the cluster of its nearest node."""

    n_clusters: int
    max_samples: int
    random_state: Seed

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster of the graph's nearest node to each row."""
        check_is_fitted(self, "labels_")
        data: Floats = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return self.graph_labels_[nearest_node(self._node_points, self._units.to_working(data), UNWATCHED)]

    def _place_nodes(self, X: ArrayLike, pace: Pace, merge_copies: bool) -> tuple[Floats, Nodes]:
        """Check the input. Gives the rows and the nodes, both in working coordinates."""
        wanted = check_count("n_clusters", self.n_clusters)
        limit = check_count("max_samples", self.max_samples, max(wanted, 2))
        data = validate_data(self, X, dtype=np.float64, order="C", ensure_all_finite=False)
        units, points = working_points(data, wanted, pace)
        nodes = choose_nodes(points, wanted, limit, merge_copies, own_random(self.random_state), pace)
        self._units, self._node_points, self.graph_rows_ = units, nodes.points, nodes.rows
        self.graph_points_ = units.to_data(nodes.points) if nodes.kind == "landmarks" else data[nodes.rows]
        return points, nodes

    def _label_rows(self, points: Floats, nodes: Nodes, labels: Ints, pace: Pace) -> None:
        pace.report(0.9, "Labelling every row")
        row_labels = labels if nodes.kind == "rows" else labels[nearest_node(nodes.points, points, pace)]
        order = first_row_order(row_labels, int(labels.max()) + 1)
        self.labels_, self.graph_labels_ = order[row_labels], order[labels]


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
    order, most = random.permutation(len(points)), ROWS_PER_LANDMARK * limit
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
