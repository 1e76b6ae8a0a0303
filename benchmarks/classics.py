"""Hierarchies, DBSCAN and mixtures, with their histories, against the library that each must equal.

Run `python -m benchmarks.classics`.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs, make_moons
from sklearn.mixture import GaussianMixture

from algorithms import SteppedAgglomerative, SteppedDBSCAN, SteppedGaussianMixture

from .common import in_fresh_process, print_table, timed

N, REPEATS = 100_000, 2
Work = Callable[[], Any]


def _pairs() -> Iterator[tuple[str, Work, Work]]:
    moons = make_moons(N, noise=0.06, random_state=0)[0]
    blobs = make_blobs(N, 5, centers=8, cluster_std=2.0, random_state=0)[0]
    rows = SteppedAgglomerative().fit(moons).sample_rows_
    for method in ("single", "average", "ward"):
        ours = partial(SteppedAgglomerative(linkage=method).fit, moons)
        yield f"Hierarchy, moons, {method}", ours, partial(linkage, moons[rows], method)
    for name, X, eps in [*(("moons", moons, eps) for eps in (0.003, 0.01, 0.03)), ("5-D blobs", blobs, 1.2)]:
        yield f"DBSCAN, {name}, ε = {eps}", partial(SteppedDBSCAN(eps).fit, X), partial(DBSCAN(eps).fit, X)
    for name, X, shape in (
        ("moons", moons, "spherical"),
        ("moons", moons, "full"),
        ("5-D blobs", blobs, "full"),
    ):
        stepped, plain = (
            kind(8, covariance_type=shape, random_state=0)
            for kind in (SteppedGaussianMixture, GaussianMixture)
        )
        yield f"Mixture of 8, {name}, {shape}", partial(stepped.fit, X), partial(plain.fit, X)


def _crowded(eps: float) -> float:
    X = make_moons(N, noise=0.06, random_state=0)[0]
    return timed(partial(SteppedDBSCAN(eps).fit, X), time.process_time)[1]


def _times() -> Iterator[tuple[str, ...]]:
    for what, *works in _pairs():
        ours, theirs = np.min(
            [[timed(w, time.process_time)[1] for w in works] for _ in range(REPEATS)], axis=0
        )
        yield what, f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}"


if __name__ == "__main__":
    print_table(("100,000 rows", "Ours", "Library", "Ratio"), _times())
    runs = ((eps, *in_fresh_process(_crowded, eps)) for eps in (0.003, 0.1, 0.3, 1000))
    print_table(
        ("DBSCAN's ε", "Time", "Peak process memory"),
        ((e, f"{s:.1f} s", f"{mb:.0f} MB") for e, s, mb in runs),
    )
