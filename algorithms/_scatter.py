"""Scatter matrices of groups of points, and their top eigenvalues."""

from collections.abc import Callable

import numpy as np

from ._eigen import principal_axis
from ._points import group_sums
from .common import Floats, Ints

_FEW_COLUMNS = 4  # Up to here, one pass for each pair of columns beats gathering each group.


def scatter(Z: Floats, labels: Ints, report: Callable[[], None] = lambda: None) -> tuple[Floats, float]:
    """λ_max of each group's scatter matrix, and the SSE of all groups. Labels run from 0 without gaps."""
    labels = labels.astype(np.intp)
    sizes = np.bincount(labels)
    count, m = len(sizes), Z.shape[1]
    # Measuring from one of its members makes the scatter of a group of equal points exactly 0.
    member = np.empty(count, dtype=np.intp)
    member[labels] = np.arange(len(Z))
    offsets = Z - Z[member].take(labels, axis=0)
    offsets -= (group_sums(offsets, labels, count) / sizes[:, None]).take(labels, axis=0)
    sse = float(np.einsum("ij,ij->", offsets, offsets))
    if m <= _FEW_COLUMNS:
        lower = np.zeros((count, m, m))
        for a, b in zip(*np.tril_indices(m), strict=True):
            lower[:, a, b] = np.bincount(labels, offsets[:, a] * offsets[:, b])
        return np.linalg.eigvalsh(lower)[:, -1], sse
    tops = np.empty(count)
    for j in range(count):
        report()
        tops[j] = principal_axis(offsets[labels == j])[0]
    return tops, sse
