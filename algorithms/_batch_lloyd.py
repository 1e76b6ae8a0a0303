"""Lloyd's algorithm for searching: many starts in one batch, and nothing recorded.

It is the twin of `kmeans/_lloyd.py`, because each is about 2.5 times as fast at its own job: this one on six
starts of 1,500 rows, where NumPy's overhead counts, and that one on 100,000 rows, most of which it skips.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ._nearest import blocks, squared_norms
from ._points import group_sums
from .common import Floats, Ints

MAX_STEPS = 100
TIE = 1e-5
"""SSEs this close count as equal, so that rounding never chooses between two solutions."""


@dataclass(frozen=True)
class Solution:
    centers: Floats
    labels: Ints
    sse: float


def lloyd(
    Z: Floats, starts: Floats, weights: Floats | None = None, tolerance: float = 0.0, steps: int = MAX_STEPS
) -> Solution:
    """The best result from (r, k, m) starts. A run stops at a gain of `tolerance` of the SSE or less."""
    centers, labels = settle(with_ones(Z), starts, weights, tolerance, steps)
    errors = np.array([_sse(Z, *run, weights) for run in zip(centers, labels, strict=True)])
    best = int(np.argmax(errors <= errors.min() * (1 + TIE)))
    return Solution(centers[best], labels[best].copy(), float(errors[best]))


def settle(
    inputs: Floats,
    starts: Floats,
    weights: Floats | None = None,
    tolerance: float = 0.0,
    steps: int = MAX_STEPS,
) -> tuple[Floats, Ints]:
    """Every run's (r, k, m) centres and (r, n) labels, for points that are already `with_ones`."""
    centers = np.array(starts)
    runs, k, m = centers.shape
    Z, exact = inputs[:, :m], _crowded(centers[0])
    labels = np.empty((runs, len(Z)), dtype=np.intp)
    active, enough = np.arange(runs), 0.0
    for step in range(steps):
        current = centers[active]
        nearest = _assign(inputs, current, exact)
        offsets = k * np.arange(len(active))
        sums = group_sums(inputs, nearest + offsets, k * len(active), weights).reshape(-1, k, m + 1)
        for run in np.flatnonzero(~sums[:, :, m].all(axis=1)):
            _refill(Z, current[run], nearest[:, run])
            sums[run] = group_sums(inputs, nearest[:, run], k, weights)
        labels[active], centers[active] = nearest.T, sums[:, :, :m] / sums[:, :, m:]
        if tolerance and not step:
            enough = tolerance * _sse(Z, centers[0], labels[0], weights)
        active = active[(sums[:, :, m:] * (centers[active] - current) ** 2).sum(axis=(1, 2)) > enough]
        if not len(active):
            break
    return centers, labels


def with_ones(Z: Floats) -> Floats:
    """Z with a column of ones, which picks up a centre's bias in a product and sums to its mass."""
    return np.hstack([Z, np.ones((len(Z), 1))])


def _crowded(centers: Floats) -> bool:
    """Whether two centres are too close, for their distance from the origin, for a product to tell apart."""
    close = cdist(centers, centers, "sqeuclidean") <= 1e-9 * squared_norms(centers)
    return bool(np.count_nonzero(close) > len(centers))


def _assign(inputs: Floats, centers: Floats, exact: bool) -> Ints:
    """(n, r) nearest centres under each of r sets of centres."""
    runs, k, m = centers.shape
    flat = centers.reshape(-1, m)
    layer = np.empty((m + 1, len(flat)))
    layer[:m], layer[m] = -2 * flat.T, squared_norms(flat)
    labels = np.empty((len(inputs), runs), dtype=np.intp)
    for rows in blocks(len(inputs), len(flat)):
        scores = cdist(inputs[rows, :m], flat, "sqeuclidean") if exact else inputs[rows] @ layer
        scores.reshape(-1, runs, k).argmin(axis=2, out=labels[rows])
    return labels


def _errors(Z: Floats, centers: Floats, labels: Ints) -> Floats:
    return squared_norms(Z - centers.take(labels, axis=0))


def _sse(Z: Floats, centers: Floats, labels: Ints, weights: Floats | None) -> float:
    errors = _errors(Z, centers, labels)
    return float(errors.sum() if weights is None else errors @ weights)


def _refill(Z: Floats, centers: Floats, labels: Ints) -> None:
    """Give each empty cluster the worst-served point that is not alone in its own."""
    errors = _errors(Z, centers, labels)
    while not (sizes := np.bincount(labels, minlength=len(centers))).all():
        row = np.where(sizes[labels] > 1, errors, -1).argmax()
        labels[row] = sizes.argmin()
        errors = np.minimum(errors, squared_norms(Z - Z[row]))
