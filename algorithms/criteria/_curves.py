"""The usual scores for each k, measured on the k-means path. They are for reading, and decide nothing."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.random import RandomState
from sklearn.metrics import euclidean_distances

from .._batch_lloyd import Solution, lloyd
from .._kmeans_path import search, summarise
from .._points import normalised
from .._sampling import GAP_ROWS, QUICK_SEARCH_CELLS, SILHOUETTE_ROWS, sample_rows
from .._scatter import scatter
from .._spectrum import graph_rows, spectra
from ..common import Floats, Ints, count_distinct
from ..persistence._partitions import as_groups
from ..persistence._persistence import Persistence
from ..progress import Progress, stage
from ..selection._sample import Sample
from ._criteria import calinski_harabasz, reference_log_sse, silhouette, valley

Curve = Mapping[int, float]

_SEEDS = 3


def measure(
    X: Floats, sample: Sample, paper: Persistence, random: RandomState, progress: Progress
) -> dict[str, Sequence[Curve]]:
    """Each score up to k_max, once for each seed, reference or graph."""
    top, Z, points = max(paper.labels), normalised(X[sample.rows])[0], sample.unrounded
    few = sample_rows(Z, max(SILHOUETTE_ROWS, min(20 * top, 3 * SILHOUETTE_ROWS)), random)
    progress(0.0, "Measuring distances")
    distances = euclidean_distances(Z[few] - Z[few].mean(axis=0)).astype(np.float32)

    labelings = [{k: labels[sample.rows] for k, labels in paper.labels.items()}]
    values, errors = [paper.values], [paper.sse]
    for seed in range(1, _SEEDS):
        found = _quick_path(Z, top, random, stage(progress, 0.15 * (seed - 1), 0.15))
        labelings.append({k: found[k].labels for k in paper.labels if k in found})
        widest = {k: scatter(Z, labels)[0].max() for k, labels in labelings[-1].items()}
        values.append({k: np.log(widest[k - 1] / widest[k]) for k in widest if k > 1 and widest[k] > 0})
        errors.append({k: paper.sse[1] * found[k].sse / found[1].sse for k in widest if found[k].sse > 0})

    return {
        "persistence": values,
        "sse": errors,
        "silhouette": _scores(
            labelings, lambda labels: silhouette(distances, labels[few]), stage(progress, 0.3, 0.1)
        ),
        "calinski_harabasz": [calinski_harabasz(each, len(X)) for each in errors],
        "valley": _scores(labelings, lambda labels: valley(points, labels), stage(progress, 0.4, 0.1)),
        "gap": _gaps(points, labelings[0], random, stage(progress, 0.5, 0.25)),
        "separation": [
            {k: max(0.0, jump) for k, jump in graph.separation.items()}
            for graph in spectra(
                points[graph_rows(points, random, top + 1)], top + 1, stage(progress, 0.75, 0.25)
            )
        ],
    }


def _quick_path(Z: Floats, k_max: int, random: RandomState, progress: Progress) -> dict[int, Solution]:
    k_max = count_distinct(Z, k_max)
    cells, weights = summarise(Z, max(QUICK_SEARCH_CELLS, 10 * k_max), random, k_max)
    solutions = {}
    for k, found in search(cells, k_max, random, weights, 1, progress).items():
        progress(1.0, f"Labelling the sample for k = {k}")
        solutions[k] = lloyd(Z, found.centers[None], steps=2) if len(cells) < len(Z) else found
    return solutions


def _scores(
    labelings: list[dict[int, Ints]], score: Callable[[Ints], float], progress: Progress
) -> list[dict[int, float]]:
    """Each run's scores from k = 2."""
    first, scores = labelings[0], [dict[int, float]() for _ in labelings]
    for k in sorted(first)[1:]:
        progress(k / max(first), f"Scoring k = {k}")
        for labels, found in zip(labelings, scores, strict=True):
            if k in labels:
                found[k] = score(labels[k])
    return scores


def _gaps(points: Floats, labelings: dict[int, Ints], random: RandomState, progress: Progress) -> list[Curve]:
    """The gap statistic against each of several references."""
    top = max(labelings)
    sse = {k: scatter(points, as_groups(labels))[1] for k, labels in labelings.items()}
    fall = {k: float(np.log(error / sse[1])) for k, error in sse.items() if error > 0}
    size = max(top + 1, min(len(points), max(GAP_ROWS, 20 * top)))
    gaps: list[Curve] = []
    for done in range(_SEEDS):
        reference = reference_log_sse(points, size, top, random, stage(progress, done / _SEEDS, 1 / _SEEDS))
        gaps.append({k: reference[k] - fall[k] for k in fall})
    return gaps
