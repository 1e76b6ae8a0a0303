"""Soft membership: k-means' 0/1 matrix, blurred by a temperature τ."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ._sampling import TAU_RANGE_ROWS
from ._tables import check_centers, check_points
from .common import Floats, check_positive


def squared_distances(X: ArrayLike, centers: ArrayLike) -> Floats:
    """(n, k) squared distances from (n, m) points to (k, m) centres.

    Coordinates are subtracted before squaring, so a large offset cancels no digits.
    """
    points = check_points(X)
    return cdist(points, check_centers(centers, points.shape[1]), "sqeuclidean")


def soft_membership(X: ArrayLike, centers: ArrayLike, tau: float) -> Floats:
    """(n, k) memberships, softmax_j(−‖x_i − ω_j‖² / τ), in O(nkm). Every row sums to 1.

    τ is any positive number, in the unit of a squared distance; `tau_range` gives the useful ones.
    Small τ gives k-means' 0/1 matrix (a point exactly between centres is shared) and large τ gives 1/k.
    """
    tau = check_positive("tau", tau)
    weights = squared_distances(X, centers)
    # Subtracting before dividing keeps the nearest centre's term at exactly 1, however small τ is.
    weights -= weights.min(axis=1, keepdims=True)
    with np.errstate(over="ignore", under="ignore"):
        weights /= -tau
        np.exp(weights, out=weights)
        weights /= weights.sum(axis=1, keepdims=True)
    return weights


def tau_range(X: ArrayLike, centers: ArrayLike) -> tuple[float, float]:
    """The τ at which memberships are nearly hard, and the τ at which they are nearly uniform.

    At the first, 95% of the points favour their nearest centre at least 1,000 to 1 over the next.
    At the second, 95% have all their memberships within 5% of each other. Large data is judged on
    20,000 evenly spaced rows. Where τ changes nothing (one centre), the range spans the data's scale.
    """
    points = check_points(X)
    if len(points) > TAU_RANGE_ROWS:
        points = points[np.linspace(0, len(points) - 1, TAU_RANGE_ROWS).astype(np.intp)]
    distances = squared_distances(points, centers)
    gaps = distances - distances.min(axis=1, keepdims=True)
    # Ties, and centres that coincide, stay shared at every τ.
    decisive = gaps > 1e-9 * distances
    rows = decisive.any(axis=1)
    if rows.any():
        low = np.quantile(np.where(decisive, gaps, np.inf)[rows].min(axis=1), 0.05, method="lower")
        high = np.quantile(gaps[rows].max(axis=1), 0.95, method="higher")
    else:
        low = high = distances.mean() or 1.0
    return float(low / np.log(1000)), float(high / np.log(1.05))
