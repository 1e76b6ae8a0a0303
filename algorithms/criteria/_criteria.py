"""Scores for k-means partitions: silhouette, valleys between clusters, and a reference without clusters."""

from collections.abc import Mapping

import numpy as np
from numpy.random import RandomState
from scipy.spatial.distance import cdist

from .._kmeans_path import search
from .._points import group_sums
from ..common import Floats, Ints
from ..progress import Progress

_WINDOW = 0.35  # Half the width of a counting window, where the two centres are at ±1.
_SHALLOW = 0.9  # A dip that keeps more than this share of the points is none, however many rows confirm it.


def silhouette(distances: Floats, labels: Ints) -> float:
    """The mean silhouette from ready-made distances, which scikit-learn would check anew for every k."""
    labels = np.unique(labels, return_inverse=True)[1]
    sizes, rows = np.bincount(labels), np.arange(len(labels))
    if len(sizes) < 2:
        return 0.0
    totals = distances @ np.eye(len(sizes), dtype=distances.dtype)[labels]
    own = totals[rows, labels] / (sizes[labels] - 1).clip(1)
    totals[rows, labels] = np.inf
    other = (totals / sizes).min(axis=1)
    scores = (other - own) / np.maximum(own, other).clip(np.finfo(float).tiny)
    return float(np.where(sizes[labels] > 1, scores, 0).mean())


def valley(Z: Floats, labels: Ints) -> float:
    """The shallowest dip in density between two neighbouring clusters, in standard errors.

    Two clusters' points are projected on the line through their centres, and counted in three equal
    windows: at each centre and midway. The dip is the lower of the outer counts less the middle one.
    """
    labels = np.unique(labels, return_inverse=True)[1]
    sizes, rows = np.bincount(labels), np.arange(len(labels))
    k = len(sizes)
    if k < 2:
        return 0.0
    centers = group_sums(Z, labels, k) / sizes[:, None]
    distances = cdist(Z, centers, "sqeuclidean")
    apart = cdist(centers, centers, "sqeuclidean")[labels].clip(np.finfo(float).tiny)
    # Each point is left out of its own centre. In many dimensions its pull alone would open a dip.
    own, pull = distances[rows, labels][:, None], (1 / (sizes - 1).clip(1))[labels, None]
    distances[rows, labels] = np.inf
    with np.errstate(over="ignore", invalid="ignore"):
        position = (distances - own * (1 + pull) ** 2) / apart
    at_center = group_sums((np.abs(position - 1) < _WINDOW).astype(float), labels, k)
    midway = group_sums((position < _WINDOW).astype(float), labels, k)
    a, b = np.divmod(np.unique(labels * k + distances.argmin(axis=1)), k)
    outer, middle = np.minimum(at_center, at_center.T)[a, b], (midway + midway.T)[a, b]
    dips = (outer - middle) / np.sqrt((outer + middle).clip(1))
    return float(np.where(middle > _SHALLOW * outer, dips.clip(max=0), dips).min())


def calinski_harabasz(sse: Mapping[int, float], n_rows: int) -> dict[int, float]:
    return {k: (sse[1] - error) / (k - 1) / (error / (n_rows - k)) for k, error in sse.items() if k > 1}


def reference_log_sse(
    Z: Floats, n_rows: int, k_max: int, random: RandomState, progress: Progress
) -> dict[int, float]:
    """log(SSE_k/SSE_1) of a uniform box of `n_rows` points with the covariance of Z.

    A box is the hard case: k-means does better on it than on a Gaussian cloud of the same covariance.
    """
    spreads = np.linalg.svd(Z - Z.mean(axis=0), compute_uv=False)
    box = random.uniform(-1, 1, (n_rows, len(spreads))) * spreads / spreads[0]
    found = search(
        box,
        k_max,
        random,
        effort=1,
        one_pass=True,
        progress=lambda done, _: progress(done, "Clustering even data"),
    )
    return {k: float(np.log(solution.sse / found[1].sse)) for k, solution in found.items()}
