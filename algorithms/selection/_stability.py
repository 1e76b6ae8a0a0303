"""Whether clusters come back when the rows are drawn again."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from sklearn.base import clone

from .._sampling import sample_rows
from .._tables import check_points
from ..common import Floats, Ints, Seed, UserError, check_count, frozen, own_random
from ..persistence._partitions import as_groups, missing_seeds
from ..progress import Progress, no_progress


def cluster_stability(
    X: ArrayLike,
    clusterer: Any,
    labels: ArrayLike | None = None,
    *,
    n_resamples: int = 20,
    max_rows: int = 2000,
    random_state: Seed = None,
    progress: Progress = no_progress,
) -> Floats:
    """Each cluster's mean Jaccard overlap with its best match, over refits on bootstrap resamples.

    Under 0.6 a cluster is unstable, from 0.75 it is stable and from 0.85 highly stable. Stable does not
    mean apart: k-means halves a long, even cloud in the same place every time.

    Parameters
    ----------
    X
        (n, m) points.
    clusterer
        A scikit-learn estimator or pipeline with `fit_predict`, which is cloned, or a function from an
        array of rows to their labels. An estimator without a seed gets one from `random_state`.
    labels
        (n,) the clusters to judge. By default the clusterer's own, on at most `max_rows` rows.
        Negative labels are noise, here and in the refits, and are no cluster.
    n_resamples
        How many times to refit.
    max_rows
        The most rows that one resample draws, which bounds the cost on large data. A row drawn twice is
        used once, since copies would mislead a method that looks at neighbours.

    Returns
    -------
    One value from 0 to 1 for each cluster, in the order of the sorted labels. A cluster is averaged over
    the resamples that drew some of its rows, and gets 0 if none did.

    Notes
    -----
    Hennig, "Cluster-wise assessment of cluster stability", Computational Statistics & Data Analysis, 2007.
    """
    X = check_points(X)
    n_resamples, max_rows = check_count("n_resamples", n_resamples), check_count("max_rows", max_rows, 2)
    random = own_random(random_state)
    refit = _refitter(clusterer, random)
    if labels is None:
        progress(0.0, "Clustering the rows")
        X = X[sample_rows(X, max_rows, random)]
        labels = refit(X)
    groups = _one_a_row(labels, len(X), "labels")

    def refit_rows(rows: Ints) -> Ints:
        return _one_a_row(refit(X[rows]), len(rows), "The clusterer's result")

    found = resampled_overlaps(groups, refit_rows, n_resamples, max_rows, random, progress)
    progress(1.0, "Done")
    return found


def resampled_overlaps(
    groups: Ints,
    refit: Callable[[Ints], Ints],
    n_resamples: int,
    max_rows: int,
    random: RandomState,
    progress: Progress,
) -> Floats:
    """`cluster_stability` for groups from 0 up, and a function from row numbers to their new groups."""
    totals, seen = np.zeros((2, int(groups.max()) + 1))
    for done in range(n_resamples):
        progress(done / n_resamples, f"Refitting on resample {done + 1} of {n_resamples}")
        rows = np.unique(random.randint(len(groups), size=min(len(groups), max_rows)))
        totals += best_overlaps(groups[rows], refit(rows), len(totals))
        seen += np.isin(np.arange(len(seen)), groups[rows])
    return frozen(totals / seen.clip(1))


def best_overlaps(groups: Ints, others: Ints, count: int) -> Floats:
    """For each of `count` groups, its largest Jaccard overlap with one of the others. -1 is no group."""
    width = int(others.max()) + 2
    cells = (groups.astype(np.intp) + 1) * width + others + 1
    shared = np.bincount(cells, minlength=(count + 1) * width).reshape(-1, width)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return (shared / either.clip(1))[1:, 1:].max(axis=1, initial=0.0)


def _refitter(clusterer: Any, random: RandomState) -> Callable[[Floats], ArrayLike]:
    if not isinstance(clusterer, type):
        if hasattr(clusterer, "fit_predict") and hasattr(clusterer, "get_params"):
            return lambda X: clone(clusterer).set_params(**missing_seeds(clusterer, random)).fit_predict(X)
        if callable(clusterer):
            return clusterer
    raise UserError(
        "clusterer must be an estimator with fit_predict, such as KMeans(3), or a function from rows to "
        f"their labels; got {clusterer!r}."
    )


def _one_a_row(labels: ArrayLike, n_rows: int, name: str) -> Ints:
    if np.shape(labels) != (n_rows,):
        raise UserError(f"{name} must hold one label for each of {n_rows} rows; got {np.shape(labels)}.")
    return as_groups(labels)
