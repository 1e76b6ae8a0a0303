"""The k-distance curve, and the ε that it suggests."""

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.cluster import DBSCAN

from .._sampling import K_DISTANCE_ROWS, sample_rows
from ..common import Floats
from ._neighbourhoods import Search

_SHARES_OF_KNEE = (0.9, 0.8, 0.7)
_LARGE, _COVERED = 0.1, 0.85
"""The share of the rows in a large cluster, and in all the large ones together."""


def k_distances(search: Search, min_samples: int) -> Floats:
    """In rising order, the least ε that makes each point a core point; large data gives a fixed sample."""
    rows = sample_rows(search.X, K_DISTANCE_ROWS, np.random.RandomState(0))
    return np.sort(search.distance(search.X[rows], min(min_samples, len(search.X))))


def suggested_eps(X: Floats, curve: Floats, min_samples: int) -> float:
    """The curve's knee or, if that joins everything, a somewhat smaller ε that parts a few large groups."""
    knee = _knee(X, curve)
    if len(X) > K_DISTANCE_ROWS or _large_clusters(X, knee, min_samples) != 1:
        return knee
    radii = [_rounded_up(knee * share) for share in _SHARES_OF_KNEE]
    return max([knee, *radii], key=lambda eps: _large_clusters(X, eps, min_samples))


def _large_clusters(X: Floats, eps: float, min_samples: int) -> int:
    """How many there are, or 0 if they leave too many rows out."""
    labels = DBSCAN(eps, min_samples=min_samples).fit_predict(X)
    shares = np.bincount(labels[labels >= 0]) / len(X)
    large = shares[shares >= _LARGE]
    return len(large) if large.sum() >= _COVERED else 0


def _knee(X: Floats, curve: Floats) -> float:
    """Where the curve lies furthest below its chord."""
    knee = curve[np.argmax(np.linspace(curve[0], curve[-1], len(curve)) - curve)]
    # Without outliers the knee is shallow, and chance gaps would cut the clusters. So a neighbourhood has
    # at least four times the volume that the median point needs.
    knee = max(knee, np.median(curve) * 4 ** (1 / max(2, X.shape[1])))
    if not knee:  # Most points have enough copies, so keep different points apart.
        gaps = pdist(X[:: max(1, len(X) // 300)])
        knee = gaps[gaps > 0].min() / 2 if gaps.any() else curve[-1] / 2 or 1.0
    return _rounded_up(knee)


def _rounded_up(eps: float) -> float:
    """To two digits, and strictly up, so that rounding never decides about the point at the knee."""
    digit = 10 ** (np.floor(np.log10(eps)) - 1)
    return float(f"{(np.floor(eps / digit + 1e-6) + 1) * digit:.2g}")
