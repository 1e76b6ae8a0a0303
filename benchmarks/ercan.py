"""ERCAN and the cut search beside spectral clustering: labelled sets, large moons, dense formulas, stopping.

Usage: python -m benchmarks.ercan [DATA_FOLDER]
Times are CPU seconds, which other work on the machine disturbs less than the clock.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import HDBSCAN, KMeans, SpectralClustering
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from algorithms import ERCAN, CutSearch, DeterministicAnnealing, ercan_sensitivity
from tests.dense_ercan import dense_ercan

from .cluttered import cluttered
from .common import BatterySet, battery, in_fresh_process, print_table, timed

METHODS: dict[str, Callable[[int], Any]] = {
    "ERCAN, best K": lambda k: ERCAN(k, n_neighbors="best", random_state=0),
    "ERCAN, K = 10": lambda k: ERCAN(k, n_neighbors=10, random_state=0),
    "Cut search": lambda k: CutSearch(k, random_state=0),
    "Spectral": lambda k: SpectralClustering(k, affinity="nearest_neighbors", random_state=0),
    "k-means": lambda k: KMeans(k, n_init=10, random_state=0),
    "HDBSCAN": lambda k: HDBSCAN(min_cluster_size=15, copy=True),
}
STOPPABLE: dict[str, Callable[..., Any]] = {
    "Cut search": CutSearch(8, random_state=0).fit,
    "ERCAN, best K": ERCAN(8, n_neighbors="best", random_state=0).fit,
    "ERCAN, K = 10": ERCAN(8, n_neighbors=10, random_state=0).fit,
    "Sensitivity map": partial(ercan_sensitivity, n_clusters=8, random_state=0),
    "Annealing": DeterministicAnnealing(8, random_state=0).fit,
}
OURS = ("ERCAN, best K", "Cut search")
FRESH_SEEDS = (100, 101)
LARGEST_FOR_SPECTRAL = 100_000


def fit(method: str, X: Any, k: int) -> tuple[Any, float]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Graph is not fully connected")
        return timed(partial(METHODS[method](k).fit, X), time.process_time)


def score(case: BatterySet, model: Any) -> float:
    labelled = case.labels > 0
    return adjusted_rand_score(case.labels[labelled], model.labels_[labelled])


def quality(title: str, cases: Iterable[BatterySet]) -> list[str]:
    """Print a row for each set, and return the collection's row of the summary."""
    rows, scores, seconds, converged = [], [], [], 0
    for case in cases:
        models, times = zip(*(fit(method, case.X, case.k) for method in METHODS), strict=True)
        scores.append([score(case, model) for model in models])
        seconds.append(times)
        ours = models[0]
        converged += ours.converged_
        rows.append([case.name, case.k, ours.n_neighbors_, *(f"{ari:.3f}" for ari in scores[-1])])
    print_table([title, "c", "Best K", *METHODS], rows)
    total = dict(zip(METHODS, np.sum(seconds, axis=0), strict=True))
    means = [f"{mean:.3f}" for mean in np.mean(scores, axis=0)]
    ratios = [f"{total[name] / total['Spectral']:.1f}" for name in OURS]
    return [title, str(len(rows)), *means, str(converged), *ratios]


def collections(data_folder: Path | None) -> Iterator[tuple[str, list[BatterySet]]]:
    if data_folder is not None:
        yield "Shapes", list(battery(data_folder, "shapes"))
        flat = sorted((case for case in battery(data_folder) if case.X.shape[1] <= 3), key=lambda it: it.name)
        yield "Battery, used to design best K", flat[::2]
        yield "Battery, held out from that", flat[1::2]
    yield "Generated, fresh seeds", [case for seed in FRESH_SEEDS for case in cluttered(seed)]


def longest_silence(name: str) -> list[str]:
    random = np.random.RandomState(0)
    X = random.randn(10_000, 768) + 0.25 * random.randn(8, 768)[random.randint(8, size=10_000)]
    moments = [time.process_time()]
    STOPPABLE[name](X, progress=lambda fraction, text: moments.append(time.process_time()))
    moments.append(time.process_time())
    return [name, f"{moments[-1] - moments[0]:.1f}", f"{np.diff(moments).max():.2f}"]


def fit_moons(method: str, size: int) -> tuple[float, float]:
    X, truth = make_moons(size, noise=0.1, random_state=0)
    model, seconds = fit(method, X, 2)
    return adjusted_rand_score(truth, model.labels_), seconds


def moons_row(size: int) -> list[str]:
    row = [f"{size:,}"]
    for method in (*OURS, "Spectral")[: 2 if size > LARGEST_FOR_SPECTRAL else 3]:
        (ari, seconds), peak = in_fresh_process(fit_moons, method, size)
        row.append(f"{ari:.3f}, {seconds:.2f} s, {peak:.0f} MB")
    return row


def dense_row(n_neighbors: int) -> list[object]:
    X, _ = make_moons(2000, noise=0.1, random_state=0)
    model, seconds = timed(partial(ERCAN(2, n_neighbors=n_neighbors).fit, X), time.process_time)
    steps, dense_seconds = timed(partial(dense_ercan, X, 2, n_neighbors), time.process_time)
    same = "yes" if np.array_equal(model.labels_, steps[-1].labels) else "no"
    times = f"{seconds:.2f}", f"{dense_seconds:.2f}", f"{dense_seconds / seconds:.1f}"
    return [n_neighbors, model.n_iter_, *times, same]


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else None
    summary = [quality(title, cases) for title, cases in collections(folder)]
    times = [f"{name}: time over spectral's" for name in OURS]
    print_table(["Mean ARI", "Sets", *METHODS, "Converged", *times], summary)
    print_table(["On 10,000 × 768", "Seconds", "Longest without progress"], map(longest_silence, STOPPABLE))
    print_table(
        ["Moons: ARI, time, peak memory", *OURS, "Spectral"],
        map(moons_row, (2000, 10_000, 100_000, 1_000_000)),
    )
    print_table(
        ["K, on 2,000 moons", "Steps", "Sparse seconds", "Dense seconds", "Times faster", "Same partition"],
        map(dense_row, (10, 20)),
    )


if __name__ == "__main__":
    main()
