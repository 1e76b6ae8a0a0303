"""Choosing k: hits and speed. Run `python -m benchmarks.choose_k [DATA_FOLDER]`."""

import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from algorithms import persistence, recommend_k

from .common import BatterySet, battery, in_fresh_process, print_table, timed
from .generated import Points, clustered

Errors = Mapping[int, float]

UNSEEN_SEED = 2024  # The search was developed on other seeds.
LARGE_K_MAX = 20


def scores(each: BatterySet, suggested: bool) -> tuple[list[int], list[float], float]:
    """The k and the ARI of the answer, of persistence and of the silhouette, and the CPU-seconds."""
    work = partial(recommend_k, each.X, max(12, each.k + 10), random_state=0)
    result, took = timed(work, time.process_time)
    rivals = [c.best_k or 1 for c in result.evidence if c.name in ("Persistence", "Silhouette")]
    ours = result.suggested_labels if suggested else result.labels
    partitions, scored = [ours, *(result.persistence.labels[k] for k in rivals)], each.labels > 0
    agreement = [adjusted_rand_score(each.labels[scored], labels[scored]) for labels in partitions]
    return [int(ours.max()) + 1, *rivals], agreement, took


def hits(folder: Path | None) -> None:
    collections = {name: list(battery(folder, name)) for name in ("shapes", "battery", "real") if folder}
    collections["generated"] = list(clustered(UNSEEN_SEED))
    rows, misses = [], []
    for title, sets in collections.items():
        ks, agreements, seconds = zip(
            *(scores(each, suggested=title == "real") for each in sets), strict=True
        )
        right = [[k in each.accepted_k for k in own] for each, own in zip(sets, ks, strict=True)]
        cells = map("{} / {:.3f}".format, np.sum(right, axis=0), np.mean(agreements, axis=0))
        rows.append([title, len(sets), *cells, f"{np.mean(seconds):.2f}"])
        for each, (k, *_), (agreement, *_) in zip(sets, ks, agreements, strict=True):
            if k not in each.accepted_k:
                misses.append([each.name, each.k, k, f"{agreement:.2f}"])
    print_table(["Hits / mean ARI", "Sets", "`recommend_k`", "Persistence", "Silhouette", "CPU-s"], rows)
    print_table(["Miss", "True k", "Answer", "ARI"], misses)


def patience(n: int, m: int) -> list[str]:
    """The CPU-seconds of one answer, and the most that pass between two calls of `progress`."""
    X = make_blobs(n, m, centers=5, random_state=0)[0]
    calls = [time.process_time()]
    recommend_k(X, random_state=0, progress=lambda *_: calls.append(time.process_time()))
    return [f"{n:,} × {m}", f"{calls[-1] - calls[0]:.1f}", f"{np.diff(calls).max():.2f}"]


def growth() -> None:
    sizes = (10_000, 2), (100_000, 2), (1_000_000, 2), (100_000, 50), (5000, 1000)
    print_table(["Rows × columns", "CPU-s", "Longest silence, CPU-s"], (patience(*size) for size in sizes))


def large_set(name: str, folder: Path | None) -> Points:
    if name == "uniform":
        return np.random.RandomState(0).uniform(size=(100_000, 2))
    if folder and name == "birch1":
        return np.loadtxt(folder / "tables" / "birch1.csv", delimiter=",", skiprows=1, usecols=(0, 1))
    return make_blobs(100_000, centers=8, random_state=0)[0]


def measured(work: Callable[[], Errors]) -> tuple[Errors, float, float]:
    """The result, and its seconds on the clock and on the processor."""
    (errors, cpu), wall = timed(partial(timed, work, time.process_time))
    return errors, wall, cpu


def our_path(name: str, folder: Path | None) -> tuple[Errors, float, float]:
    X = large_set(name, folder)
    return measured(lambda: persistence(X, LARGE_K_MAX, random_state=0).sse)


def restart_loop(X: Points) -> Errors:
    return {k: KMeans(k, n_init=10, random_state=0).fit(X).inertia_ for k in range(1, LARGE_K_MAX + 1)}


def speed(folder: Path | None) -> None:
    rows = []
    for name in ("8 blobs", "birch1" if folder else "uniform"):
        (sse, wall, cpu), peak = in_fresh_process(our_path, name, folder)
        loop, loop_wall, loop_cpu = measured(partial(restart_loop, large_set(name, folder)))
        worst = max(sse[k] / loop[k] - 1 for k in loop)
        ratios = [f"{loop_cpu / cpu:.0f}×", f"{loop_wall / wall:.0f}×"]
        rows.append([name, f"{cpu:.2f}", f"{loop_cpu:.1f}", *ratios, f"{worst:+.2%}", f"{peak:.0f}"])
    header = ["`persistence`, CPU-s", "Loop, CPU-s", "Faster, CPU", "Faster, clock", "Worst SSE", "Peak MB"]
    print_table(["100,000 points", *header], rows)


def hundred_clusters(folder: Path) -> None:
    X = large_set("birch1", folder)
    advice = recommend_k(X, 110, random_state=0)
    groups = advice.persistence.labels
    forms = {
        "Scatter": advice.persistence,
        "Per point": persistence(X, labelings=groups, covariance="per_point"),
        "Euclidean kernel": persistence(X, labelings=groups, kernel=True, kernel_distance="euclidean"),
    }
    rows = [
        [form, *(f"{k} (v = {result.values[k]:.2f})" for k in (result.best_k, result.runner_up) if k)]
        for form, result in forms.items()
    ]
    rows.append(["`recommend_k`", str(advice.k), ", ".join(map(str, advice.alternatives))])
    print_table(["birch1, k-means to k_max = 110", "Winner", "Next"], rows)


def main(folder: Path | None) -> None:
    speed(folder)
    growth()
    hits(folder)
    if folder:
        hundred_clusters(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
