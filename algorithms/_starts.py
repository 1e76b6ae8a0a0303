"""Random starting centres for k-means and TELL."""

from collections.abc import Iterator

import numpy as np
from sklearn.cluster import kmeans_plusplus

from ._common import Floats, check_choice
from ._points import distinct_rows


def draw_starts(X: Floats, k: int, init: str, count: int, random: np.random.RandomState) -> Iterator[Floats]:
    """`count` sets of k rows of X. "random" needs X to have k distinct rows.

    Each is drawn only when asked for, so that the caller can report progress, or be cancelled, in between.
    """
    check_choice("init", init, ("k-means++", "random"))
    if init == "random":
        return (_distinct_points(X, k, random) for _ in range(count))
    # scikit-learn expands the square, which needs data near the origin.
    centred = X - X.mean(axis=0)
    return (X[kmeans_plusplus(centred, k, random_state=random)[1]] for _ in range(count))


def _distinct_points(X: Floats, k: int, random: np.random.RandomState) -> Floats:
    order, size = random.permutation(len(X)), k
    while True:
        first = distinct_rows(X[order[:size]])
        if len(first) >= k:
            return X[order[first[:k]]]
        size *= 4
