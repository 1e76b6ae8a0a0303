"""Matching rows that have missing values to whole ones, by the coordinates that they have."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from algorithms.common import Floats

_BLOCK = 4096
_FEW_POINTS = (3, 8)
"""The blur fades in between these counts, as among fewer points each may be a group of its own."""


def nearest_rows(X: Floats, points: Floats) -> NDArray[np.intp]:
    """For each row, the nearest point."""
    return _drawn(X, points, 0.0)


def near_rows(X: Floats, points: Floats) -> NDArray[np.intp]:
    """For each row, one of the points that are about as near as the nearest. Equal rows get the same.

    Always the nearest would heap the rows up around each point, and the heaps would pass for groups.
    """
    apart = np.sort(cdist(points, points), axis=1)[:, min(1, len(points) - 1)]
    blur = np.median(apart) * np.sqrt(2 / points.shape[1]) * np.interp(len(points), _FEW_POINTS, [0, 1])
    return _drawn(X, points, float(blur))


def _drawn(X: Floats, points: Floats, blur: float) -> NDArray[np.intp]:
    """A point for each row, with odds of exp(-(distance / blur)²)."""
    origin, unit = points.mean(axis=0), blur or 1.0
    points, chosen = (points - origin) / unit, np.empty(len(X), dtype=np.intp)
    for start in range(0, len(X), _BLOCK):
        rows = (X[start : start + _BLOCK] - origin) / unit
        present, rows = ~np.isnan(rows), np.nan_to_num(rows)
        distances = present @ (points**2).T - 2 * rows @ points.T
        if blur:
            odds = np.exp(distances.min(axis=1, keepdims=True) - distances).cumsum(axis=1)
            # The random number comes from the row's own decimals, so equal rows always get the same point.
            draw = rows.sum(axis=1, keepdims=True) * 1000 % 1
            chosen[start : start + _BLOCK] = (odds < draw * odds[:, -1:]).sum(axis=1)
        else:
            chosen[start : start + _BLOCK] = distances.argmin(axis=1)
    return chosen
