"""Choosing k: hits, false alarms and speed. Run `python -m benchmarks.choose_k [DATA_FOLDER]`."""

import sys
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from algorithms import persistence, recommend_k

from .common import battery, in_fresh_process, print_table, timed
from .generated import Points, clustered, structureless

Errors = Mapping[int, float]

UNSEEN_SEED = 2024  # The rule's thresholds were chosen on other seeds.
LARGE_K_MAX = 20


def hits(title: str, sets: Iterable[tuple[str, Points, int, frozenset[int]]]) -> None:
    rivals = ("Persistence", "Silhouette", "Calinski-Harabasz")
    rows, totals, seconds = [], np.zeros(1 + len(rivals), dtype=int), []
    for name, X, true_k, accepted in sets:
        result, took = timed(partial(recommend_k, X, max(12, true_k + 10), random_state=0))
        choices = {criterion.name: criterion.best_k for criterion in result.evidence}
        answers = [result.k, *(choices[rival] for rival in rivals)]
        totals += [k in accepted for k in answers]
        seconds.append(took)
        marked = [f"**{k}**" if k in accepted else k for k in answers]
        rows.append([name, ", ".join(map(str, sorted(accepted))), *marked, f"{took:.2f}"])
    rows.append([f"Hits of {len(rows)}; mean time", "", *totals, f"{np.mean(seconds):.2f}"])
    print_table([title, "Accepted k", "`recommend_k`", *rivals, "Seconds"], rows)


def false_alarms() -> None:
    answers = [(name, recommend_k(X, random_state=0).k) for name, X in structureless(40, UNSEEN_SEED)]
    others = "; ".join(f"{k} on {name}" for name, k in answers if k != 1) or "none"
    row = [len(answers), sum(k == 1 for _, k in answers), others]
    print_table(["Structureless samples", "Answered 1", "Other answers"], [row])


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
    if folder:
        hits("Battery set", ((s.name, s.X, s.k, s.accepted_k) for s in battery(folder)))
    false_alarms()
    hits("Generated set", ((name, X, k, frozenset([k])) for name, X, k in clustered(UNSEEN_SEED)))
    if folder:
        hundred_clusters(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
