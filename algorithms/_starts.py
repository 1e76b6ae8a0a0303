"""Random starting centres and samples for k-means and TELL."""

import numpy as np
from sklearn.cluster import kmeans_plusplus
from sklearn.utils import check_random_state

from ._common import Floats, Ints, Seed, check_choice


def own_random(seed: Seed) -> np.random.RandomState:
    """Like scikit-learn's `check_random_state`, but None leaves NumPy's global generator alone."""
    return np.random.RandomState() if seed is None else check_random_state(seed)


def sample_rows(n_rows: int, most: int, random: np.random.RandomState) -> Ints:
    """All rows, or `most` of them at random, in order."""
    return np.arange(n_rows) if n_rows <= most else np.sort(random.choice(n_rows, most, replace=False))


def draw_starts(X: Floats, k: int, init: str, count: int, random: np.random.RandomState) -> list[Floats]:
    """`count` sets of k rows of X. "random" needs X to have k distinct rows."""
    check_choice("init", init, ("k-means++", "random"))
    if init == "random":
        return [_distinct_points(X, k, random) for _ in range(count)]
    # scikit-learn expands the square, which needs data near the origin.
    centred = X - X.mean(axis=0)
    return [X[kmeans_plusplus(centred, k, random_state=random)[1]] for _ in range(count)]


def _distinct_points(X: Floats, k: int, random: np.random.RandomState) -> Floats:
    order, size = random.permutation(len(X)), k
    while True:
        first = np.unique(X[order[:size]] + 0.0, axis=0, return_index=True)[1]
        if len(first) >= k:
            return X[order[np.sort(first)[:k]]]
        size *= 4
