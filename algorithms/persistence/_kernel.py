"""The Gaussian kernel of kernel persistence: its distances, its bandwidth and each group's λ_max."""

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.neighbors import NearestNeighbors

from .._eigen import top_eigenpair
from .._points import normalised
from .._sampling import distinct_rows, sample_rows
from .._tables import check_points
from ..common import Floats, Ints, UserError

DISTANCES = ("path", "euclidean")
_KERNEL_ROWS = 2000
_NEIGHBOUR = 7


def kernel_rows(Z: Floats) -> Ints:
    """The rows that the kernel is measured on. No seed moves them, so the bandwidth is one number."""
    return sample_rows(Z, _KERNEL_ROWS, RandomState(0), distinct=3)


def default_bandwidth(X: ArrayLike) -> float:
    """The bandwidth that `persistence(X, kernel=True)` uses, in the data's units.

    It is twice the median distance from a point to its 7th neighbour, so that steps of the usual size count
    as near and real gaps as far. Above 2,000 rows it is measured on a fixed sample.
    """
    Z, _, unit = normalised(check_points(X))
    points = Z[kernel_rows(Z)]
    points = points[distinct_rows(points)]
    if len(points) < 2:
        raise UserError("A bandwidth needs at least 2 distinct points. Add some.")
    search = NearestNeighbors(n_neighbors=min(_NEIGHBOUR, len(points) - 1), algorithm="ball_tree")
    return 2 * unit * float(np.median(search.fit(points).kneighbors()[0][:, -1]))


def kernel_matrix(Z: Floats, bandwidth: float, distance: str) -> Floats:
    """exp(−d²/2σ²) − 1. Centring removes the constant, and without it a wide kernel keeps its digits."""
    distances = pdist(Z)
    if distance == "path":
        # Single linkage joins two points at the longest step of the best path between them.
        distances = cophenet(linkage(distances, "single"))
    with np.errstate(over="ignore"):
        return squareform(np.expm1(-0.5 * (distances / max(bandwidth, np.finfo(float).tiny)) ** 2))


def kernel_scatter(kernel: Floats, labels: Ints, count: int) -> Floats:
    """λ_max of each group's centred kernel matrix: its scatter in the kernel's feature space."""
    tops = np.zeros(count)
    for j in np.unique(labels[labels >= 0]):
        block = kernel[labels == j][:, labels == j]
        block -= block.mean(axis=0)
        block -= block.mean(axis=1, keepdims=True)
        tops[j] = top_eigenpair(block)[0]
    return tops
