"""Persistence: over how wide a range of resolution each number of clusters lasts."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._pace import Pace
from .._points import compact_labels, normalised
from .._scatter import scatter
from .._tables import check_points
from ..common import (
    Ints,
    Seed,
    UserError,
    check_choice,
    check_count,
    check_positive,
    count_distinct,
    own_random,
)
from ..progress import Progress, no_progress
from ._kernel import DISTANCES, default_bandwidth, kernel_matrix, kernel_rows, kernel_scatter
from ._partitions import Labelings, Partitions, clustered, given


@dataclass(frozen=True, eq=False)
class Persistence:
    """The result of `persistence`. Every mapping is keyed by k, from the lowest up."""

    log_beta: Mapping[int, float]
    """log β_k from k = 1: the resolution at which the k clusters stop being stable."""
    values: Mapping[int, float]
    """v(k) = log β_k − log β_{k−1} from k = 2."""
    labels: Mapping[int, Ints]
    """(n,) clusters, numbered by their first row. Noise, if a labeling has any, is -1."""
    sse: Mapping[int, float]
    critical_cluster: Mapping[int, int]
    """The cluster with the largest λ_max, which sets β_k and would split next."""
    best_k: int
    runner_up: int | None
    bandwidth: float | None
    """The kernel's, in the data's units; None without a kernel."""
    notes: tuple[str, ...]


def persistence(
    X: ArrayLike,
    k_max: int = 10,
    *,
    random_state: Seed = None,
    clusterer: Any = None,
    labelings: Labelings | None = None,
    covariance: str = "scatter",
    kernel: bool = False,
    bandwidth: float | None = None,
    kernel_distance: str | None = None,
    progress: Progress = no_progress,
) -> Persistence:
    """Estimate the number of clusters in (n, m) points as the k that persists longest.

    For each k, β_k = 1/(2 max_j λ_max(C_j)), where C_j is cluster j's scatter matrix, and
    v(k) = log β_k − log β_{k−1}. The estimate is the k with the largest v, so it is never 1;
    `recommend_k` can also say that there are no clusters.

    Parameters
    ----------
    k_max
        The largest k to try; take it well above the k that you expect. It is lowered, with a note, to
        one less than the number of distinct points, since clusters without spread have an infinite β.
    clusterer
        "kmeans", "ward", "gmm", "spectral", "ercan", or a scikit-learn estimator or pipeline whose
        `n_clusters` or `n_components` is set on a clone. The default is "kmeans", or "spectral" with a
        kernel. All but k-means fit a sample of a few thousand rows, and the notes then say so.
    labelings
        Ready-made groups in place of a clusterer and `k_max`: a mapping from k to (n,) labels, or a
        sequence of labels. A bar needs both k and k − 1; k = 1 is added. Negative labels are noise.
    covariance
        "scatter" sums over the cluster, as in the paper, and leans to small k when clusters are many or
        unequal. "per_point" divides by the cluster's size, and is upset by a few stray points.
    kernel
        Take λ_max from each cluster's centred Gaussian-kernel matrix, for shapes that are not convex.
    bandwidth
        The kernel's σ in the data's units, by default `default_bandwidth(X)`.
    kernel_distance
        "euclidean" is the paper's, and the default for "kmeans", "ward" and "gmm", whose clusters are
        compact. It finds rings and spirals only in a narrow range of bandwidths, or in none. So everything
        else defaults to "path", the longest step on the best path between two points, which departs from
        the paper and makes a ring or an arm compact.

    Notes
    -----
    With k-means the time is O(nm·k_max²) and the memory O(n(m + k_max)).
    Srivastava, Baranwal and Salapaka, "On the Persistence of Clustering Solutions and True Number of
    Clusters in a Dataset", AAAI 2019.
    """
    X = check_points(X)
    k_max = check_count("k_max", k_max, 2)
    check_choice("covariance", covariance, ("scatter", "per_point"))
    if kernel_distance is None:
        kernel_distance = "euclidean" if clusterer in ("kmeans", "ward", "gmm") else "path"
    check_choice("kernel_distance", kernel_distance, DISTANCES)
    if bandwidth is not None:
        bandwidth = check_positive("bandwidth", bandwidth)
        if not kernel:
            raise UserError("A bandwidth belongs to the kernel form. Set kernel=True, or leave it out.")
    pace = Pace(progress, "Measuring the spread")
    Z, _, unit = normalised(X)
    distinct = count_distinct(Z, k_max + 1)
    if distinct < 3:
        raise UserError(
            f"Comparing numbers of clusters needs at least 3 distinct points, but the data has {distinct}. "
            "Add points."
        )

    partitions: Partitions
    if labelings is None:
        if clusterer is None:
            clusterer = "spectral" if kernel else "kmeans"
        random = own_random(random_state)
        partitions, notes = clustered(X, Z, clusterer, distinct - 1, random, pace.report)
        if distinct <= k_max:
            notes.append(
                f"k_max was lowered from {k_max} to {distinct - 1}: the data has {distinct} distinct points, "
                f"so {distinct} clusters would have no spread to measure."
            )
    elif clusterer is None:
        partitions, notes = iter(given(labelings, len(X)).items()), []
    else:
        raise UserError("Give either a clusterer or labelings, not both.")

    if kernel:
        bandwidth = bandwidth or default_bandwidth(X)
        rows = kernel_rows(Z)
        matrix = kernel_matrix(Z[rows], bandwidth / unit, kernel_distance)
        if len(rows) < len(Z):
            notes.append(f"The kernel was measured on a sample of {len(rows):,} of the {len(Z):,} rows.")

    log_beta, labels, sse, critical, miscounted, flat = {}, {}, {}, {}, [], []
    for k, groups in chain([(1, np.zeros(len(Z), dtype=np.int8))], partitions):
        groups = compact_labels(groups)
        count = int(groups.max()) + 1
        if count != k:
            miscounted.append(k)
        if count == 0:
            continue
        kept = groups >= 0 if groups.min() < 0 else slice(None)
        tops, error = scatter(Z[kept], groups[kept], pace.tick)
        measured = groups
        if kernel:
            measured = groups[rows]
            tops = kernel_scatter(matrix, measured, count)
        if covariance == "per_point":
            tops /= np.bincount(measured[measured >= 0], minlength=count).clip(1)
        if tops.max() <= 0:
            flat.append(k)
            continue
        log_beta[k] = -float(np.log(2 * tops.max()) + (0 if kernel else 2 * np.log(unit)))
        labels[k], sse[k] = groups, error * unit**2
        critical[k] = int(np.argmax(tops >= tops.max() * (1 - 1e-6)))

    if miscounted:
        notes.append(
            f"For k = {_listed(miscounted)} the clusterer gave another number of groups, measured as given."
        )
    if flat:
        notes.append(f"No cluster has any spread at k = {_listed(flat)}, so there is no bar there.")
    values = {k: log_beta[k] - log_beta[k - 1] for k in log_beta if k - 1 in log_beta}
    if not values:
        raise UserError(
            "No bar can be drawn: that needs groupings for two consecutive values of k, each with some "
            "spread inside a cluster. Add labelings or points, or use a smaller bandwidth."
        )
    best, *others = sorted(values, key=lambda k: -round(values[k], 5))
    progress(1.0, "Done")
    return Persistence(
        log_beta, values, labels, sse, critical, best, others[0] if others else None, bandwidth, tuple(notes)
    )


def _listed(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers))
