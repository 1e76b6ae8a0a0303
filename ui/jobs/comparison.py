"""Running every method of the catalog at once, so that one that is slow or fails holds up no other."""

import time
import warnings
from collections.abc import Mapping
from concurrent.futures import Future
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import pairwise_distances_argmin, silhouette_score

from algorithms import Progress, UserError, renumber
from data import Prepared
from data.dataset import Dataset
from data.keys import digest
from data.view import sample_rows
from lab import catalog
from lab.literals import call_code
from ui.scene.fits import Standing, Standings, compared_rows

from .job import Task
from .scheduler import log
from .work import compute, gather, run, takes_variables

MOST_SECONDS = 30
_WHOLE = "labels = algorithms.renumber({model}.fit_predict(X))"
_SAMPLED = """rows = {rows}
labels = {model}.fit_predict(X[rows])
labels = algorithms.renumber(labels[sklearn.metrics.pairwise_distances_argmin(X - X[0], X[rows] - X[0])])"""

# Separate pieces are the very thing that spectral clustering is asked to find.
warnings.filterwarnings("ignore", "Graph is not fully connected")


def run_method(
    method: catalog.Entry, prepared: Prepared, nearest: NDArray[Any], k: int, seed: int, progress: Progress
) -> Standing:
    """`nearest` is the result of `nearest_compared`, which all the methods share."""
    assert method.estimator
    name, X = method.usual_name, prepared.X
    rows, began = sample_rows(len(X), compared_rows(X)), time.thread_time()
    arguments = dict(method.arguments(k, seed, len(rows)))
    kinds = {"variables": prepared.variables} if takes_variables(method.estimator) else {}

    def limited(fraction: float, text: str) -> None:
        if time.thread_time() > began + MOST_SECONDS:
            raise UserError(f"Stopped: it needs more than {MOST_SECONDS} s for this data.")
        progress(fraction, f"Running {name}")

    try:
        model: Any = run(method.estimator, X[rows], arguments | kinds, limited)
        labels = model.labels_ if hasattr(model, "labels_") else model.predict(X[rows])
    except UserError as error:
        return Standing(name, trouble=str(error))
    except Exception:  # Other libraries refuse awkward data in many ways, and none may spoil the page.
        log.warning("%s failed", method.name, exc_info=True)
        return Standing(name, trouble="It could not run on these rows. Try a smaller k, or more rows.")
    seconds, kept = time.thread_time() - began, labels >= 0
    scorable = 1 < len(np.unique(labels[kept])) < kept.sum()
    silhouette = float(silhouette_score(X[rows[kept]] - X[0], labels[kept])) if scorable else None
    script, labels = _WHOLE if len(rows) == len(X) else _SAMPLED, labels[nearest]
    call = call_code(method.estimator, arguments, *(f"{name}=prepared.{name}" for name in kinds))
    code = script.format(rows=rows.tolist(), model=call)
    converged = bool(getattr(model, "converged_", True))
    return Standing(
        name, renumber(labels).astype(np.int16), seconds, silhouette, code=code, converged=converged
    )


def nearest_compared(X: NDArray[Any], progress: Progress) -> NDArray[Any]:
    """For each row, the place among the compared rows of the one whose label it takes."""
    fitted = X[sample_rows(len(X), compared_rows(X))]
    if len(fitted) == len(X):
        return np.arange(len(X))
    step, found = max(1, 40_000 // X.shape[1]), []
    for first in range(0, len(X), step):
        progress(first / len(X), "Matching the rows to a sample")
        found.append(pairwise_distances_argmin(X[first : first + step] - X[0], fitted - X[0]))
    return np.concatenate(found).astype(np.min_scalar_type(len(fitted)))


def _entry(name: str, future: Future[Standing]) -> Standing:
    if not future.done():
        return Standing(name, trouble="Running, or waiting for its turn…")
    error = future.exception()
    return Standing(name, trouble=str(error)) if isinstance(error, UserError) else future.result()


def standings(
    dataset: Dataset, methods: Mapping[str, catalog.Entry], k: int, seed: int, after: Standings | None = None
) -> Standings:
    """How far the methods are in a moment or, `after` earlier standings, once another has ended."""
    X, key = dataset.prepared.X, digest("compare", dataset.key, k, seed)
    nearest = compute(
        digest("nearest", dataset.key), "Matching the rows to a sample", partial(nearest_compared, X)
    )
    tasks = [
        Task(
            digest(key, method.usual_name),
            f"Running {method.name}",
            partial(run_method, method, dataset.prepared, nearest, k, seed),
        )
        for method in methods.values()
    ]
    futures = gather(tasks, len(tasks) - after.pending + 1) if after else gather(tasks, len(tasks), 0.25)
    pending = sum(not future.done() for future in futures)
    entries = {
        name: _entry(method.usual_name, future)
        for (name, method), future in zip(methods.items(), futures, strict=True)
    }
    return Standings(
        digest(key, [(each.name, each.seconds, each.trouble) for each in entries.values()]), entries, pending
    )
