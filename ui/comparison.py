"""Running several methods at once, so that one that is slow or fails holds up no other."""

import time
import warnings
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import cluster, mixture
from sklearn.metrics import pairwise_distances_argmin, silhouette_score

import algorithms
from data.script import keywords
from data.settings import METHODS
from data.sources import digest
from data.view import sample_rows

from .cache import CACHE
from .scene.fits import MOST_ROWS, Entry, Standings
from .state import Lab
from .work import log

MOST_SECONDS = 30
_POOL = ThreadPoolExecutor(4, thread_name_prefix="compare")
"""One more than the three methods that can be slow."""

_SCRIPT = """import numpy as np
from sklearn import cluster, metrics, mixture

rows = np.arange(len(X))
if len(X) > {most}:
    rows = np.sort(np.random.default_rng(0).choice(len(X), {most}, replace=False))
labels = {model}.fit_predict(X[rows])
if len(X) > {most}:
    labels = labels[metrics.pairwise_distances_argmin(X - X[0], X[rows] - X[0])]
labels = algorithms.renumber(labels)"""


def _recipes(k: int, seed: int, n: int) -> dict[str, tuple[Any, str, dict[str, Any]]]:
    """Each method's module, class and arguments, quickest first."""
    usual = {"n_clusters": k, "random_state": seed}
    graph = {"affinity": "nearest_neighbors", "n_neighbors": min(10, n - 1)}
    return {
        "kmeans": (algorithms, "SteppedKMeans", {**usual, "n_init": 10}),
        "gmm": (mixture, "GaussianMixture", {"n_components": k, "random_state": seed}),
        "hdbscan": (cluster, "HDBSCAN", {"min_cluster_size": max(min(5, n // 3), n // 50, 2), "copy": True}),
        "tell": (algorithms, "TELL", usual),
        "annealing": (algorithms, "DeterministicAnnealing", usual),
        "ercan": (algorithms, "ERCAN", usual),
        "spectral": (cluster, "SpectralClustering", {**usual, **graph}),
    }


def run_method(name: str, X: NDArray[Any], module: Any, estimator: str, arguments: dict[str, Any]) -> Entry:
    rows = sample_rows(len(X), MOST_ROWS)
    deadline, began = time.monotonic() + MOST_SECONDS, time.thread_time()

    def progress(fraction: float, text: str) -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    try:
        model = getattr(module, estimator)(**arguments)
        labels = (
            model.fit(X[rows], progress=progress).labels_
            if module is algorithms
            else model.fit_predict(X[rows])
        )
    except TimeoutError:
        return Entry(name, trouble=f"Stopped: it needs more than {MOST_SECONDS} s for this data.")
    except Exception as error:  # Other libraries fail in many ways, and none may spoil the page.
        log.debug("%s failed", name, exc_info=True)
        return Entry(name, trouble=f"It could not run: {error}"[:240])
    seconds, kept = time.thread_time() - began, labels >= 0
    scorable = 1 < len(np.unique(labels[kept])) < kept.sum()
    silhouette = float(silhouette_score(X[rows[kept]] - X[0], labels[kept])) if scorable else None
    if len(rows) < len(X):
        labels = labels[pairwise_distances_argmin(X - X[0], X[rows] - X[0])]
    code = _SCRIPT.format(
        most=MOST_ROWS, model=f"{module.__name__.split('.')[-1]}.{estimator}({keywords(arguments)})"
    )
    return Entry(name, algorithms.renumber(labels).astype(np.int16), seconds, silhouette, code=code)


def standings(lab: Lab) -> Standings:
    """Start the methods if need be, wait a moment, and say how far they are."""
    X, key = lab.dataset.prepared.X, digest("compare", lab.dataset.key, lab["k"], lab["seed"])
    if key not in lab.comparisons:
        for runs in lab.comparisons.values():
            for run in runs.values():
                run.cancel()
        warnings.filterwarnings("ignore", "Graph is not fully connected")
        recipes = _recipes(lab["k"], lab["seed"], min(len(X), MOST_ROWS))
        jobs = {
            method: partial(run_method, METHODS[method], X, *recipe) for method, recipe in recipes.items()
        }
        lab.comparisons = {
            key: {method: _POOL.submit(CACHE.get, digest(key, method), job) for method, job in jobs.items()}
        }
    runs = lab.comparisons[key]
    pending = wait(runs.values(), timeout=0.5).not_done
    entries = {
        method: Entry(name, trouble="Running, or waiting for its turn…")
        if runs[method] in pending
        else runs[method].result()
        for method, name in METHODS.items()
    }
    reference = next((entry.labels for entry in entries.values() if entry.labels is not None), None)
    if reference is not None:
        entries = {method: entry.matched_to(reference) for method, entry in entries.items()}
    return Standings(
        digest(key, [(each.seconds, each.trouble) for each in entries.values()]), entries, bool(pending)
    )
