"""SteppedKMeans, with its full history, against scikit-learn from the same start.

Run `python -m benchmarks.kmeans`.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from algorithms import SteppedKMeans

from .common import in_fresh_process, print_table, timed

N, K = 100_000, 10
STARTS, REPEATS = 3, 3

Row = tuple[str, str, str, str]


def _datasets() -> Iterator[tuple[str, NDArray[np.float64]]]:
    yield "2-D blobs", make_blobs(N, centers=K, random_state=0)[0]
    yield "2-D uniform", np.random.RandomState(0).uniform(size=(N, 2))
    yield "10-D blobs", make_blobs(N, 10, centers=K, cluster_std=3.0, random_state=0)[0]


def _history_bytes(model: SteppedKMeans) -> int:
    return sum(s.centers.nbytes + s.changed_rows.nbytes + s.changed_to.nbytes for s in model.history_)


def _compare(name: str, X: NDArray[np.float64]) -> Iterator[Row]:
    """Seconds summed over the starts, each the fastest of a few alternating repeats; then memory."""
    seconds, stored, dense = np.zeros(2), 0, 0
    for seed in range(STARTS):
        start = X[np.random.RandomState(seed).choice(len(X), K, replace=False)]
        ours, theirs = SteppedKMeans(K, init=start), KMeans(K, init=start, n_init=1, tol=0)
        fits = [partial(model.fit, X) for model in (ours, theirs)]
        seconds += np.min([[timed(fit)[1] for fit in fits] for _ in range(REPEATS)], axis=0)
        if not np.array_equal(ours.labels_, theirs.labels_):
            raise RuntimeError(f"The labels differ from scikit-learn's on {name}, start {seed}.")
        stored += _history_bytes(ours)
        dense += len(X) * len(ours.history_)
    our_ms, their_ms = 1000 * seconds / STARTS
    yield (
        f"k-means time against scikit-learn, {name}",
        f"{our_ms:.0f} ms",
        f"{their_ms:.0f} ms",
        f"{our_ms / their_ms:.2f}",
    )
    yield (
        f"k-means history against a byte a point a step, {name}",
        f"{stored / STARTS / 1e6:.1f} MB",
        f"{dense / STARTS / 1e6:.1f} MB",
        f"{stored / dense:.2f}",
    )


def _fit_million(stepped: bool) -> None:
    X = make_blobs(1_000_000, centers=K, random_state=0)[0]
    (SteppedKMeans(K, init=X[:K]) if stepped else KMeans(K, init=X[:K], n_init=1, tol=0)).fit(X)


def measure() -> list[Row]:
    """(what, ours, baseline, ours / baseline) rows, at 100,000 points and k = 10 unless they say."""
    rows = [row for name, X in _datasets() for row in _compare(name, X)]
    ours, theirs = (in_fresh_process(_fit_million, stepped)[1] for stepped in (True, False))
    what = "k-means peak process memory against scikit-learn, 1,000,000 × 2"
    return [*rows, (what, f"{ours:.0f} MB", f"{theirs:.0f} MB", f"{ours / theirs:.2f}")]


if __name__ == "__main__":
    print_table(("What", "Ours", "Baseline", "Ratio"), measure())
