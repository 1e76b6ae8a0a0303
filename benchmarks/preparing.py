"""The automatic preparation against z-scores: what it gives simple methods, and what it costs.

Run `python -m benchmarks.preparing FOLDER`, where the folder holds CSV files with a `label` column.
"""

import sys
import time
from collections.abc import Iterator
from functools import partial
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
from data.recipe import Floats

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


def costs() -> Iterator[list[str]]:
    random = np.random.default_rng(0)
    for count, n_categories in ((5_000, 0), (50_000, 0), (500_000, 0), (500_000, 3)):
        frame = pd.DataFrame(random.normal(3 * random.integers(0, 2, (count, 1)), 1, (count, 13)))
        words = {f"region {at}": random.choice(list("NESW"), count) for at in range(n_categories)}
        table = table_from_frame(frame.assign(**words), "Made up")
        seconds = (
            min(
                timed(partial(prepare, table, list(table.frame), **way), time.process_time)[1]
                for _ in range(3)
            )
            for way in WAYS.values()
        )
        yield [f"{count:,}", str(n_categories), *(f"{each:.2f} s" for each in seconds)]


if __name__ == "__main__":
    with threadpool_limits(1):
        for given in sys.argv[1:]:
            headers = [f"{method}, {way}" for method in ("k-means", "Mixture") for way in WAYS]
            print_table(["Table", *headers], answers(Path(given)))
        print_table(["Rows of 13 numbers", "Category columns", *WAYS], costs())
