"""Numbering clusters, so that the same group gets the same number and colour everywhere."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from .common import Ints


def first_row_order(labels: ArrayLike, n_clusters: int | None = None) -> Ints:
    """New number of each old cluster when clusters are numbered by their first row; empty ones come last."""
    labels = np.asarray(labels)
    present, first = np.unique(labels, return_index=True)
    first_rows = np.full(n_clusters or int(labels.max()) + 1, len(labels))
    first_rows[present[present >= 0]] = first[present >= 0]
    return np.argsort(np.argsort(first_rows, kind="stable"))


def matching_order(labels: ArrayLike, reference: ArrayLike, n_clusters: int | None = None) -> Ints:
    """New number of each old cluster that makes `labels` agree most with `reference`.

    Clusters without a partner get the lowest numbers that no partnered cluster took.
    """
    labels, reference = np.asarray(labels), np.asarray(reference)
    count, others = int(n_clusters or int(labels.max()) + 1), int(reference.max()) + 1
    both = (labels >= 0) & (reference >= 0)
    cells = labels[both].astype(np.int64) * others + reference[both]
    overlap = np.bincount(cells, minlength=count * others).reshape(count, others)
    ours, theirs = linear_sum_assignment(overlap, maximize=True)
    order = np.full(count, -1)
    order[ours] = theirs
    order[order < 0] = np.setdiff1d(np.arange(count), theirs)[: count - len(ours)]
    return order


def renumber(labels: ArrayLike, order: Ints | None = None) -> Ints:
    """Apply an order from this module, by default `first_row_order`. Noise (-1) stays -1."""
    labels = np.asarray(labels)
    return np.append(first_row_order(labels) if order is None else order, -1)[labels]
