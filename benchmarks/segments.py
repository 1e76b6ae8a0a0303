"""Segments: the first screen against one k-means fit, and assigning rows against reading them.

Run `python -m benchmarks.segments`. Times are CPU seconds, the least of three.
"""

import time
from collections.abc import Callable, Iterator

import pandas as pd
import pyarrow as pa
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_moons
from threadpoolctl import threadpool_limits

from data import Table, prepare, read_table, table_from_frame
from segments import FoundSegments, Segments, segment
from segments.partition import by_kmeans

from .common import print_table, timed

N, COLUMNS, K = 100_000, 20, 8
NEW_ROWS = 1_000_000

Row = tuple[str, str, str, str]


def _row(what: str, ours: Callable[[], object], baseline: Callable[[], object]) -> Row:
    seconds, against = (min(timed(work, time.process_time)[1] for _ in range(3)) for work in (ours, baseline))
    return what, f"{seconds:.2f} s", f"{against:.2f} s", f"{seconds / against:.2f}"


def _first_screen(what: str, spread: float) -> Iterator[Row]:
    table = table_from_frame(
        pd.DataFrame(make_blobs(N, COLUMNS, centers=K, cluster_std=spread, random_state=0)[0]), what
    )
    prepared = prepare(table)
    partition = by_kmeans(prepared.X, K)

    def draw(fit: bool) -> object:
        found = FoundSegments(table, prepared, by_kmeans(prepared.X, K) if fit else partition)
        # As on the page, where a neighbour map fills in afterwards.
        kind = "pca" if found.analysis.pca_hides() else "map"
        return found.sentences, found.analysis.typical(3), found.figure(kind).to_json()

    def baseline() -> object:
        return KMeans(K, n_init=10, random_state=0).fit(prepared.X)

    yield _row(f"First screen of a chosen partition, {what}", lambda: draw(False), baseline)
    yield _row(f"First screen with its own k-means fit, {what}", lambda: draw(True), baseline)


def _assigning(what: str, rows: pd.DataFrame, k: int) -> Row:
    saved = Segments.from_bytes(segment(rows[:5000], k=k).to_bytes())
    content = rows.to_csv(index=False, float_format="%.3f").encode()

    def read() -> Table:
        return read_table(content, "new.csv")

    table = read()
    return _row(f"Assigning {what}", lambda: saved.assign(table), read)


def measure() -> Iterator[Row]:
    yield from _first_screen("separate blobs", 1)
    yield from _first_screen("overlapping blobs", 8)
    blobs = make_blobs(NEW_ROWS, 6, centers=K, random_state=0)[0]
    yield _assigning("1,000,000 × 6, blobs", pd.DataFrame(blobs, columns=list("abcdef")), K)
    moons = make_moons(NEW_ROWS, noise=0.06, random_state=0)[0]
    yield _assigning("1,000,000 × 2, moons", pd.DataFrame(moons, columns=["x", "y"]), 2)


if __name__ == "__main__":
    pa.set_cpu_count(1)
    with threadpool_limits(1):
        print_table(("What", "Ours", "Baseline", "Ratio"), measure())
