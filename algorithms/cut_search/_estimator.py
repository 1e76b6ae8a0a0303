"""The scikit-learn estimator."""

from typing import Any, Self

from numpy.typing import ArrayLike

from .._nodes import NodeClusterer
from .._pace import Pace
from ..common import Seed
from ..progress import Progress, no_progress
from ._search import search_cuts


class CutSearch(NodeClusterer):
    """Clusters of any shape, by the cheapest normalised cut of a neighbour graph. It is from no paper.

    The links between near rows are weighed in four ways, each of which makes one kind of border cheap to
    cut. Each proposes a partition, and the one that is cheapest in all of them together wins. It copes
    with scattered background, and always gives `n_clusters` clusters.

    Args:
        n_clusters: The number of clusters.
        max_samples: With more rows than this, the graph's nodes are this many landmarks.
        random_state: Seeds the landmarks. Nothing else is random.

    Attributes:
        labels_: (n,) the cluster of every row, numbered by first row.
        cut_score_: About the share of a cluster's links that leave it, summed over the clusters.
        history_: A `CutStep` for each proposal.
        graph_points_: (g, m) the graph's nodes.
        graph_rows_: (g,) the row that each node is, or stands nearest to.
        graph_labels_: (g,) the cluster of each node, numbered as in `labels_`.
    """

    def __init__(self, n_clusters: int = 2, *, max_samples: int = 2000, random_state: Seed = None) -> None:
        self.n_clusters = n_clusters
        self.max_samples = max_samples
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None, *, progress: Progress = no_progress) -> Self:
        """Cluster the (n, m) array X. `y` is ignored."""
        pace = Pace(progress)
        points, nodes = self._place_nodes(X, pace, merge_copies=True)
        search = search_cuts(nodes, self.n_clusters, pace)
        self._label_rows(points, nodes, search.cheapest.labels, pace)
        self.history_, self.cut_score_ = tuple(search.proposals), search.cheapest.score
        progress(1.0, "Done")
        return self
