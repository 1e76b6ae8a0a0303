"""A local metric: a step along a thin curve is short, and one to the next curve long."""

import numpy as np

from .common import Floats, Ints

_PATCH = 5  # Neighbours that show which way the points run. More would reach the next curve.
_THINNEST = 0.01  # Added to a patch's variances, whose mean is 1.


def has_directions(points: Floats) -> bool:
    """With more than 3 columns, a few neighbours say nothing about a direction."""
    return 1 < points.shape[1] <= 3


def local_lengths(points: Floats, neighbours: Ints, links: Ints) -> Floats:
    """Mahalanobis lengths of (2, e) links, by the shape, but not the size, of the patches at their ends."""
    columns = points.shape[1]
    patches = np.concatenate([points[:, None], points[neighbours[:, :_PATCH]]], axis=1)
    patches -= patches.mean(axis=1, keepdims=True)
    shapes = patches.transpose(0, 2, 1) @ patches
    shapes *= columns / np.trace(shapes, axis1=1, axis2=2).clip(1e-200)[:, None, None]
    metrics = np.linalg.inv(shapes + _THINNEST * np.eye(columns))
    offsets = points[links[0]] - points[links[1]]
    return np.sqrt(np.einsum("ni,nij,nj->n", offsets, metrics[links].mean(axis=0), offsets)).clip(1e-100)
