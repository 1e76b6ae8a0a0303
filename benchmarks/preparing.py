"""The automatic preparation against z-scores: what it gives simple methods, and how its cost grows.

Run `python -m benchmarks.preparing FOLDER`, where the folder holds CSV files with a `label` column.
"""

import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from data import prepare, table_from_frame
from data.preparing.recipe import Floats

from .common import print_table, timed

WAYS: dict[str, dict[str, Any]] = {
    "z-scores": {"scaling": "z-score"},
    "automatic": {"scaling": "auto", "missing": "auto"},
}


def _scores(X: Floats, truth: pd.Series) -> tuple[float, float]:
    """Of k-means, and of a regularised mixture on ten principal components, with k given."""
    k, reduced = truth.nunique(), PCA(min(10, X.shape[1]), random_state=0).fit_transform(X)
    mixture = GaussianMixture(k, reg_covar=0.05 * reduced.var(axis=0).mean(), n_init=3, random_state=0)
    found = KMeans(k, n_init=10, random_state=0).fit_predict(X), mixture.fit_predict(reduced)
    return adjusted_rand_score(truth, found[0]), adjusted_rand_score(truth, found[1])


def answers(folder: Path) -> Iterator[list[str]]:
    scores = {}
    for path in sorted(set(folder.glob("*.csv*")) - {folder / "index.csv"}):
        frame = pd.read_csv(path)
        truth = frame.pop("label")
        pairs = [_scores(prepare(frame, **way).X, truth) for way in WAYS.values()]
        scores[path.name.partition(".")[0]] = np.ravel(pairs, order="F")
    scores["Mean"] = np.mean(list(scores.values()), axis=0)
    return ([name, *(f"{score:.3f}" for score in row)] for name, row in scores.items())


def _mixed(n_rows: int, n_sets: int, n_levels: int) -> pd.DataFrame:
    """Each set of columns has two numbers, a count, a category, a yes or no, a date and a list of tags."""
    random, columns = np.random.default_rng(0), dict[str, Any]()
    groups = random.integers(3, size=n_rows)
    levels = np.array([f"Level {at}" for at in range(n_levels)])
    lists = np.array([";".join(random.permutation(list("abcd"))[: 1 + at % 3]) for at in range(30)])
    dates = pd.date_range("2021-01-01", periods=1000).strftime("%Y-%m-%d").to_numpy()
    for at in range(n_sets):
        columns |= {
            f"size {at}": random.normal(3 * groups),
            f"spend {at}": np.where(random.random(n_rows) < 0.05, np.nan, random.lognormal(groups)),
            f"visits {at}": random.poisson(2 + groups),
            f"brand {at}": random.choice(levels, n_rows),
            f"member {at}": random.choice(["yes", "no"], n_rows),
            f"joined {at}": random.choice(dates, n_rows),
            f"uses {at}": random.choice(lists, n_rows),
        }
    return pd.DataFrame(columns)


def _seconds(frame: pd.DataFrame) -> float:
    # A new table each time, since a table's profiles are kept.
    runs = (partial(prepare, table_from_frame(frame, "Made up"), **WAYS["automatic"]) for _ in range(3))
    return min(timed(run, time.process_time)[1] for run in runs)


def costs() -> Iterator[list[str]]:
    for what, sizes in (
        ("Rows: 2,000, 20,000, 200,000", [(2_000, 2, 5), (20_000, 2, 5), (200_000, 2, 5)]),
        ("Columns: 28, 280", [(5_000, 4, 5), (5_000, 40, 5)]),
        ("Levels: 5, 50, 500", [(20_000, 2, 5), (20_000, 2, 50), (20_000, 2, 500)]),
    ):
        seconds = [_seconds(_mixed(*size)) for size in sizes]
        ratios = (f"{later / earlier:.1f}" for earlier, later in pairwise(seconds))
        yield [what, ", ".join(f"{each:.2f}" for each in seconds), ", ".join(ratios)]


if __name__ == "__main__":
    with threadpool_limits(1):
        for given in sys.argv[1:]:
            headers = [f"{method}, {way}" for method in ("k-means", "Mixture") for way in WAYS]
            print_table(["Table", *headers], answers(Path(given)))
        print_table(["Ten times the", "CPU seconds", "Ratios"], costs())
