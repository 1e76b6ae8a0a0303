"""Where the clustered rows lay, so that a new row far from all of them can be told."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from algorithms import nearest_center
from algorithms.classifiers import Prototypes, fit_cover, fit_means
from algorithms.common import Floats

from ..arrays import Ints, Mask
from .clustering import Clustering
from .storage import require

_MARGIN, _FEW_ROWS = 1.3, 30
_BLOCK_CELLS = 2**18


@dataclass(frozen=True, eq=False)
class Extent:
    points: Floats
    """Means that cover the clusters as they were before any edit."""
    owners: Ints
    reach: Floats
    """For each cluster, how far from its points a row can lie and still be like it."""

    def __post_init__(self) -> None:
        require(self.reach[self.owners].shape == self.points.shape[:1] and (self.reach >= 0).all())
        require(self.points.ndim == 2 and np.isfinite(self.points).all())

    def is_beyond(self, X: Floats) -> Mask:
        """A wide cluster may reach a row that lies nearest to a tight one, so all are asked."""
        blocks = np.array_split(X, 1 + len(X) * len(self.points) // _BLOCK_CELLS)
        reach = self.reach[self.owners]
        return np.concatenate([(cdist(rows, self.points) > reach).all(axis=1) for rows in blocks])

    def offsets(self, X: Floats) -> NDArray[np.float64]:
        """From each row's nearest point to the row."""
        return np.subtract(X, self.points[nearest_center(X, self.points)], dtype=np.float64)


def fit_extent(X: Floats, labels: Ints, clustering: Clustering) -> Extent:
    """Every row but noise is within reach, however heavy the tails."""
    X, labels, classifier = X[labels >= 0], labels[labels >= 0], clustering.classifier
    has_centres = isinstance(classifier, Prototypes) and len(classifier.owners) == clustering.k
    cover = fit_means(X, labels) if has_centres else fit_cover(X, labels)
    distances = [
        cdist(X[labels == cluster], cover.points[cover.owners == cluster]).min(axis=1)
        for cluster in range(clustering.k)
    ]
    usual = np.quantile(np.concatenate(distances), 0.99)
    # The mean of identical rows can be a rounding error away from them.
    reach = np.full(clustering.k, 1e-12 * np.abs(cover.points).max())
    for cluster, own in enumerate(distances):
        # A few rows understate how far their cluster spreads, so it gets at least the usual reach.
        spread = max(np.quantile(own, 0.99), usual if len(own) < _FEW_ROWS else 0)
        reach[cluster] += max(_MARGIN * spread, 1.001 * own.max())
    return Extent(cover.points, cover.owners, reach)
