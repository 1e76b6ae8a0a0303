"""TELL on digits, beside k-means and the same autoencoder followed by k-means.

Run `python -m benchmarks.tell`.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from algorithms import TELL, matching_order, renumber
from data.examples import TWENTY_POINTS

from .common import in_fresh_process, print_table, timed

SEEDS = range(10)
PIXELS, BASELINE = "k-means on pixels", "Autoencoder (λ = 0), then k-means"
VARIANTS: dict[str, dict[str, Any]] = {
    "TELL, defaults (λ = 0.01)": {},
    "TELL, λ = 1": {"clustering_weight": 1.0},
    "TELL, λ = 10": {"clustering_weight": 10.0},
    "TELL, `denoise=False`": {"denoise": False},
}

Array = NDArray[Any]


def _kmeans(X: Array, k: int, seed: int) -> Array:
    return KMeans(k, n_init=10, random_state=seed).fit_predict(X)


def _tell(X: Array, seed: int, **settings: Any) -> Any:
    return TELL(10, autoencoder=True, random_state=seed, **settings).fit(X)


def _matched(labels: Array, reference: Array) -> float:
    return float(np.mean(renumber(labels, matching_order(labels, reference)) == reference))


def _digits_rows() -> Iterator[tuple[str, ...]]:
    X, truth = load_digits(return_X_y=True)
    results = defaultdict(list)
    for seed in SEEDS:
        alone = _tell(X, seed, clustering_weight=0)
        found = {
            PIXELS: (_kmeans(X, 10, seed), None),
            BASELINE: (_kmeans(alone.transform(X), 10, seed), alone),
        }
        for name, settings in VARIANTS.items():
            model = _tell(X, seed, **settings)
            found[name] = model.labels_, model
        for name, (labels, model) in found.items():
            loss = model.history_[-1].clustering_loss if model else np.nan
            scores = _matched(labels, truth), normalized_mutual_info_score(truth, labels)
            results[name].append((*scores, loss, 1 - _matched(labels, alone.labels_)))
    for name, rows in results.items():
        accuracy, nmi, losses, moved = np.transpose(rows)
        gain = accuracy - np.transpose(results[BASELINE])[0]
        yield (
            name,
            f"{accuracy.mean():.3f}",
            f"{accuracy.min():.3f}",
            f"{nmi.mean():.3f}",
            "" if name == BASELINE else f"{gain.mean():+.3f} ± {gain.std(ddof=1) / len(gain) ** 0.5:.3f}",
            "" if name == PIXELS else f"{losses.mean():.3f}",
            f"{moved.mean():.1%}" if name in VARIANTS else "",
        )


def _layer_rows() -> Iterator[tuple[object, ...]]:
    datasets = {
        "Twenty points": np.array(TWENTY_POINTS),
        "Three collinear blobs": make_blobs(300, centers=[(0, 0), (5, 5), (10, 10)], random_state=0)[0],
        "Iris": load_iris().data,
    }
    for name, X in datasets.items():
        fits = [(TELL(3, random_state=seed).fit_predict(X), _kmeans(X, 3, seed)) for seed in SEEDS]
        lowest = min(adjusted_rand_score(*pair) for pair in fits)
        yield name, f"{lowest:.3f}", sum(3 - len(set(ours)) for ours, _ in fits)


def _fit_seconds(n_rows: int | None, autoencoder: bool) -> float:
    X = load_digits().data if n_rows is None else make_blobs(n_rows, centers=10, random_state=0)[0]
    return timed(partial(TELL(10, autoencoder=autoencoder, random_state=0).fit, X), time.process_time)[1]


def _cost_rows() -> Iterator[tuple[str, ...]]:
    for n_rows, autoencoder in ((None, True), (1_000_000, True), (100_000, False), (1_000_000, False)):
        seconds, megabytes = in_fresh_process(_fit_seconds, n_rows, autoencoder)
        data = "Digits" if n_rows is None else f"{n_rows:,} × 2"
        yield data, "autoencoder" if autoencoder else "layer alone", f"{seconds:.1f}", f"{megabytes:.0f}"


if __name__ == "__main__":
    print_table(
        (
            "Digits",
            "Mean ACC",
            "Lowest ACC",
            "Mean NMI",
            "ACC less the λ = 0 row's",
            "Clustering loss",
            "Rows moved",
        ),
        _digits_rows(),
    )
    print_table(("Layer alone", "Lowest ARI against k-means", "Dead units"), _layer_rows())
    print_table(("One fit, k = 10", "Mode", "CPU-s", "Peak MB"), _cost_rows())
