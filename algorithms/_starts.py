"""Random starting centres for k-means, TELL, mixtures and the search for k."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import RandomState
from scipy.spatial.distance import cdist

from ._nearest import WIDEST_TIE, squared_norms
from ._sampling import distinct_rows
from .common import Floats, Ints, check_choice
from .progress import Progress, no_progress


def draw_starts(
    X: Floats,
    k: int,
    init: str,
    count: int,
    random: RandomState,
    progress: Progress = no_progress,
    weights: Floats | None = None,
) -> Iterator[Floats]:
    """`count` sets of k rows of X, drawn when asked for. "random" needs k distinct rows with a weight."""
    check_choice("init", init, ("k-means++", "random"))
    centred = X - X.mean(axis=0) if init == "k-means++" else None
    for number in range(count):

        def report(number: int = number) -> None:
            progress(number / count, f"Trying start {number + 1} of {count}")

        report()
        if centred is None:
            yield _distinct_points(X, k, random, weights)
        else:
            yield X[plus_plus(centred, k, random, weights, report=report)]


def plus_plus(
    Z: Floats,
    k: int,
    random: RandomState,
    weights: Floats | None = None,
    *,
    trials: int | None = None,
    exact: bool = False,
    report: Callable[[], None] = lambda: None,
) -> Ints:
    """The rows that greedy k-means++ picks, each the best of `trials`. Any first few are a start too.

    It picks what scikit-learn's `kmeans_plusplus` does, which cannot report progress, and needs data near
    the origin. With `exact` it is slower on wide data, but rounding never chooses between two candidates.
    """
    weights = np.ones(len(Z)) if weights is None else weights
    norms, errors = squared_norms(Z), np.full(len(Z), np.inf)
    rows: list[int] = []
    while len(rows) < k:
        totals = np.cumsum(weights * errors if rows else weights)
        luck = random.uniform(size=(trials or 2 + int(np.log(k))) if rows else 1)
        candidates = np.searchsorted(totals, luck * totals[-1])
        if exact:
            after = cdist(Z[candidates], Z, "sqeuclidean")
        else:
            after = np.maximum(-2 * (Z[candidates] @ Z.T) + norms[candidates, None] + norms, 0)
        sse = np.minimum(errors, after, out=after) @ weights
        best = np.argmax(sse <= sse.min() * (1 + exact * WIDEST_TIE))
        rows.append(candidates[best])
        errors = after[best]
        report()
    return np.array(rows)


def _distinct_points(X: Floats, k: int, random: RandomState, weights: Floats | None) -> Floats:
    if weights is None:
        order = random.permutation(len(X))
    else:  # A race in which each row's speed is its weight.
        order = np.argsort(-weights / random.exponential(size=len(X)))
    size = k
    while len(first := distinct_rows(X[order[:size]])) < k:
        size *= 4
    return X[order[first[:k]]]
