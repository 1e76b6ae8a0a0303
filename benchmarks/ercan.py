"""ERCAN beside spectral clustering: quality on the battery, large moons, and the dense formulas.

Usage: python -m benchmarks.ercan [DATA_FOLDER]
Times are CPU seconds, which other work on the machine disturbs less than the clock.
"""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import HDBSCAN, KMeans, SpectralClustering
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from algorithms import ERCAN
from tests.dense_ercan import dense_ercan

from .common import BatterySet, battery, in_fresh_process, print_table, timed

METHODS: dict[str, Callable[[int], Any]] = {
    "ERCAN": lambda k: ERCAN(k, random_state=0),
    "ERCAN, K = 10": lambda k: ERCAN(k, n_neighbors=10, random_state=0),
    "Spectral": lambda k: SpectralClustering(k, affinity="nearest_neighbors", random_state=0),
    "k-means": lambda k: KMeans(k, n_init=10, random_state=0),
    "HDBSCAN": lambda k: HDBSCAN(min_cluster_size=15, copy=True),
}
OTHER_SEEDS = (1, 2, 3, 4)
LARGEST_FOR_SPECTRAL = 100_000


def fit(method: str, X: Any, k: int) -> tuple[Any, float]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Graph is not fully connected")
        return timed(partial(METHODS[method](k).fit, X), time.process_time)


def score(case: BatterySet, model: Any) -> float:
    labelled = case.labels > 0
    return adjusted_rand_score(case.labels[labelled], model.labels_[labelled])


def quality(data_folder: Path) -> None:
    rows, scores, seconds, reseeded = [], [], [], []
    exact = converged = 0
    for case in battery(data_folder):
        if case.X.shape[1] > 3:
            continue
        models, times = zip(*(fit(method, case.X, case.k) for method in METHODS), strict=True)
        aris = [score(case, model) for model in models]
        ours = models[0]
        if len(case.X) > ours.max_samples:
            reseeded.append([score(case, ERCAN(case.k, random_state=s).fit(case.X)) for s in OTHER_SEEDS])
        else:  # Only the landmarks are random.
            reseeded.append([aris[0]] * len(OTHER_SEEDS))
        exact += len(set(ours.labels_)) == case.k
        converged += ours.converged_
        ahead = [method for method, ari in zip(METHODS, aris, strict=True) if ari > aris[0] + 0.02]
        rows.append([case.name, case.k, ours.n_neighbors_, *(f"{ari:.3f}" for ari in aris), "; ".join(ahead)])
        scores.append(aris)
        seconds.append(times)
    rows.append(["**Mean ARI**", "", "", *(f"**{mean:.3f}**" for mean in np.mean(scores, axis=0)), ""])
    rows.append(["Mean seconds", "", "", *(f"{mean:.2f}" for mean in np.mean(seconds, axis=0)), ""])
    print_table(["Set", "c", "Chosen K", *METHODS, "Ahead of ERCAN by over 0.02"], rows)
    print(f"\nERCAN gave exactly c clusters on {exact} of {len(scores)} sets, and converged on {converged}.")
    means = ", ".join(f"{mean:.3f}" for mean in np.mean(reseeded, axis=0))
    print(f"Its mean ARI with the seeds {OTHER_SEEDS} is {means}.")


def fit_moons(method: str, size: int) -> tuple[float, float]:
    X, truth = make_moons(size, noise=0.1, random_state=0)
    model, seconds = fit(method, X, 2)
    return adjusted_rand_score(truth, model.labels_), seconds


def moons_row(size: int) -> list[str]:
    (ari, seconds), peak = in_fresh_process(fit_moons, "ERCAN", size)
    ours = [f"{size:,}", f"{ari:.3f}", f"{seconds:.2f}", f"{peak:.0f}"]
    if size > LARGEST_FOR_SPECTRAL:
        return [*ours, "not run", "", ""]
    (their_ari, their_seconds), _ = in_fresh_process(fit_moons, "Spectral", size)
    return [*ours, f"{their_ari:.3f}", f"{their_seconds:.2f}", f"{seconds / their_seconds:.2f}"]


def dense_row(n_neighbors: int) -> list[object]:
    X, _ = make_moons(2000, noise=0.1, random_state=0)
    model, seconds = timed(partial(ERCAN(2, n_neighbors=n_neighbors).fit, X), time.process_time)
    steps, dense_seconds = timed(partial(dense_ercan, X, 2, n_neighbors), time.process_time)
    same = "yes" if np.array_equal(model.labels_, steps[-1].labels) else "no"
    times = f"{seconds:.2f}", f"{dense_seconds:.2f}", f"{dense_seconds / seconds:.1f}"
    return [n_neighbors, model.n_iter_, *times, same]


def main() -> None:
    if len(sys.argv) > 1:
        quality(Path(sys.argv[1]))
    else:
        print("No data folder was given, so the battery is left out.")
    print_table(
        ["Moons", "ERCAN ARI", "Seconds", "Peak MB", "Spectral ARI", "Spectral seconds", "Time ratio"],
        map(moons_row, (2000, 10_000, 30_000, 100_000, 1_000_000)),
    )
    print_table(
        ["K, on 2,000 moons", "Steps", "Sparse seconds", "Dense seconds", "Times faster", "Same partition"],
        map(dense_row, (10, 20)),
    )


if __name__ == "__main__":
    main()
