"""What each way of steering costs, as a share of the time of the first answer.

Run `python -m benchmarks.steering [FILE ...]`. Times are CPU seconds on one thread, the least of three.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

from data import Table, read_table, table_from_frame
from segments import FoundSegments, Model, segment

from .common import print_table, timed

HEADINGS = ("Table", "First answer", "Find others", "Take one", "Merge", "Split", "By hand", "Examples")


def _seconds(work: Callable[[], object]) -> float:
    return min(timed(work, time.process_time)[1] for _ in range(3))


def _made_up(n: int, columns: int) -> Table:
    X, kinds = make_blobs(n, columns, centers=5, cluster_std=3, random_state=0)
    plan = np.where(np.random.default_rng(0).random(n) < 0.8, kinds % 3, 0)
    frame = pd.DataFrame(X).add_prefix("m").assign(plan=np.array(["Basic", "Plus", "Max"])[plan])
    return table_from_frame(frame, f"Made up, {n:,} × {columns + 1}")


def _row(table: Table) -> tuple[str, ...]:
    first, found = _seconds(lambda: segment(table)), segment(table)
    others, finding = timed(found.alternatives, time.process_time)
    text, largest = (others or [found])[0].model.to_text(), int(found.summary.sizes.argmax())
    chosen = np.isin(
        np.arange(len(table.frame)),
        found.prepared.rows[found.prepared.X[:, 0] > found.prepared.X[:, 0].mean()],
    )
    examples = {name: found.prepared.rows[found.clusters == at][:3] for at, name in enumerate(found.names)}
    steps = (
        lambda: FoundSegments.from_model(table, Model.from_text(text), found.prepared),
        lambda: found.merge([0, 1]),
        lambda: found.split(largest),
        lambda: found.with_segment("Chosen", chosen),
        lambda: segment(table, examples=examples),
    )
    shares = [finding / first, *(_seconds(step) / first for step in steps)]
    return table.name, f"{first:.2f} s", *(f"{share:.2f}" for share in shares)


def main() -> None:
    files = [read_table(Path(path).read_bytes(), Path(path).name) for path in sys.argv[1:]]
    with threadpool_limits(1):
        print_table(HEADINGS, map(_row, files or [_made_up(2000, 8), _made_up(100_000, 20)]))


if __name__ == "__main__":
    main()
