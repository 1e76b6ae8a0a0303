"""The k-distance curve, and the ε that it suggests."""

import numpy as np
from scipy.spatial.distance import pdist

from .._common import Floats
from .._sampling import K_DISTANCE_ROWS, sample_rows
from ._neighbourhoods import Search


def k_distances(search: Search, min_samples: int) -> Floats:
    """In rising order, the least ε that makes each point a core point; large data gives a fixed sample."""
    rows = sample_rows(search.X, K_DISTANCE_ROWS, np.random.RandomState(0))
    return np.sort(search.distance(search.X[rows], min(min_samples, len(search.X))))


def suggested_eps(X: Floats, curve: Floats) -> float:
    """The curve's knee, where it lies furthest below its chord, rounded up to two digits."""
    knee = curve[np.argmax(np.linspace(curve[0], curve[-1], len(curve)) - curve)]
    # Without outliers the knee is shallow, and chance gaps would cut the clusters. So a neighbourhood has
    # at least four times the volume that the median point needs.
    knee = max(knee, np.median(curve) * 4 ** (1 / max(2, X.shape[1])))
    if not knee:  # Most points have enough copies, so keep different points apart.
        gaps = pdist(X[:: max(1, len(X) // 300)])
        knee = gaps[gaps > 0].min() / 2 if gaps.any() else curve[-1] / 2 or 1.0
    digit = 10 ** (np.floor(np.log10(knee)) - 1)
    # Strictly up, so that rounding never decides about the point at the knee.
    return float(f"{(np.floor(knee / digit + 1e-6) + 1) * digit:.2g}")
