"""The paper's first F: the eigenvectors of the graph that links every pair by exp(-d/γ)."""

from contextlib import suppress

import numpy as np

from .._eigen import SOLVER_ERRORS, smallest_by_products, smallest_dense_eigenvectors
from .._graph import squared_distances
from .._pace import Pace
from ..common import Floats

_FEW_COLUMNS, _MANY_POINTS = 3, 500
_MOST_RANK = 200
_KERNEL_ERROR = 1e-11


def first_embedding(points: Floats, gamma: float, count: int, pace: Pace) -> Floats:
    """Raises LinAlgError if every eigensolver fails."""
    if points.shape[1] <= _FEW_COLUMNS and len(points) >= _MANY_POINTS:
        with suppress(*SOLVER_ERRORS):
            return _from_factor(_kernel_factor(points, gamma), count)
    return smallest_dense_eigenvectors(_dense_laplacian(points, gamma, pace), count, pace)


def _kernel_factor(points: Floats, gamma: float) -> Floats:
    """U with UᵀU = exp(-d/γ), by pivoted Cholesky. At η = 1, points in a plane need about 100 rows."""
    factor, left = np.empty((_MOST_RANK, len(points))), np.ones(len(points))
    for rank in range(_MOST_RANK):
        pivot, known = left.argmax(), factor[:rank]
        if left[pivot] < _KERNEL_ERROR:
            return known
        kernel = np.exp(((points - points[pivot]) ** 2).sum(axis=1) / -gamma)
        factor[rank] = (kernel - known[:, pivot] @ known) / np.sqrt(left[pivot])
        left -= factor[rank] ** 2
    raise np.linalg.LinAlgError("The kernel is too narrow to have a low rank.")


def _from_factor(factor: Floats, count: int) -> Floats:
    def linked(vector: Floats) -> Floats:
        return (factor @ vector) @ factor - vector  # No point is its own neighbour.

    sums = linked(np.ones(factor.shape[1]))
    if sums.min() < 1:
        raise np.linalg.LinAlgError("An outlier's weights are lost in the factor's error.")
    degrees = (1 + linked(1 / sums)) / 2
    return smallest_by_products(
        lambda v: degrees * v - (linked(v) / sums + linked(v / sums)) / 2, degrees, count
    )


def _dense_laplacian(points: Floats, gamma: float, pace: Pace) -> Floats:
    weights = squared_distances(points, pace)
    np.fill_diagonal(weights, np.inf)
    # Measured from the row's nearest point, so that a far outlier's row does not underflow to 0/0.
    weights -= weights.min(axis=1, keepdims=True)
    weights /= -gamma
    np.exp(weights, out=weights)
    weights /= -2 * weights.sum(axis=1, keepdims=True)
    laplacian = weights + weights.T
    del weights
    np.fill_diagonal(laplacian, -laplacian.sum(axis=1))
    pace.tick()
    return laplacian
