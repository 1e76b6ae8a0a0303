"""What `recommend_k` measures before any judgement: the sample, the k-means path and the graphs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState
from sklearn.metrics import euclidean_distances

from .._common import Floats, Ints, Progress, count_distinct, stage
from .._points import leading_axes, normalised, stand_ins, unrounded
from .._sampling import (
    GAP_ROWS,
    QUICK_SEARCH_CELLS,
    SILHOUETTE_ROWS,
    distinct_rows,
    sample_rows,
    verdict_rows,
)
from ._batch_lloyd import Solution, lloyd
from ._criteria import calinski_harabasz, reference_log_sse, silhouette, valley
from ._kmeans_path import search, summarise
from ._partitions import as_groups
from ._persistence import Persistence
from ._scatter import scatter
from ._spectrum import Spectrum, graph_rows, spectra

Curve = Mapping[int, float]

_SEEDS = 3
_COLUMNS = 30
_GRAPH_LOOK_AHEAD = 4
_PILES = 40
_ROWS_PER_PILE = 5


@dataclass(frozen=True, eq=False)
class Evidence:
    persistence: Persistence
    curves: Mapping[str, Sequence[Curve]]
    """Each score up to k_max, once for each seed, reference or graph."""
    notes: tuple[str, ...]
    table: Floats
    """Every row, normalised, and on its leading axes if the columns are many."""
    rows: Ints
    """The sample of `table` that is judged."""
    points: Floats
    """The sample's distinct points, unrounded."""
    point_rows: Ints
    """Their rows in `table`."""
    kmeans_labels: Mapping[int, Ints]
    """Of the points."""
    sse: Curve
    """Up to one past k_max, so that k_max itself can be an elbow."""
    graphs: list[Spectrum]
    linked: Ints
    """For each point, the node of the graphs that stands for it."""

    @property
    def sample(self) -> Floats:
        return self.table[self.rows]


def gather(X: Floats, paper: Persistence, random: RandomState, progress: Progress) -> Evidence:
    top, notes = max(paper.labels), list(paper.notes)
    progress(0.0, "Drawing a sample")
    table = normalised(X)[0]
    rows = sample_rows(table, verdict_rows(X.shape[1], top), random, top + 1)
    Z = table[rows]
    few = sample_rows(Z, max(SILHOUETTE_ROWS, min(20 * top, 3 * SILHOUETTE_ROWS)), random)
    progress(0.0, "Measuring distances")
    distances = euclidean_distances(Z[few] - Z[few].mean(axis=0)).astype(np.float32)
    progress(0.0, "Measuring distances")
    points, rounded = unrounded(Z, random)
    if X.shape[1] > _COLUMNS:
        progress(0.0, "Finding the main directions")
        axes = leading_axes(Z, _COLUMNS)
        table, Z, points = table @ axes, Z @ axes, points @ axes
        notes.append(f"Borders, graphs and the gap were measured in the {_COLUMNS} main directions.")
    points, kept = _distinct(points, random)

    labelings = [{k: labels[rows] for k, labels in paper.labels.items()}]
    values, errors, sse = [paper.values], [paper.sse], dict(paper.sse)
    for seed in range(1, _SEEDS):
        found = _quick_path(Z, top + 1, random, stage(progress, 0.15 * (seed - 1), 0.15))
        labelings.append({k: found[k].labels for k in paper.labels if k in found})
        widest = {k: scatter(Z, labels)[0].max() for k, labels in labelings[-1].items()}
        values.append({k: np.log(widest[k - 1] / widest[k]) for k in widest if k > 1 and widest[k] > 0})
        errors.append({k: paper.sse[1] * found[k].sse / found[1].sse for k in widest if found[k].sse > 0})
        if top + 1 in found and found[top].sse > 0:
            sse[top + 1] = sse[top] * found[top + 1].sse / found[top].sse

    of_points = [{k: labels[kept] for k, labels in each.items()} for each in labelings]
    silhouettes = _scores(
        labelings, lambda labels: silhouette(distances, labels[few]), stage(progress, 0.3, 0.1)
    )
    valleys = _scores(of_points, lambda labels: valley(points, labels), stage(progress, 0.4, 0.1))
    gaps = _gaps(points, of_points[0], random, stage(progress, 0.5, 0.25))
    nodes = graph_rows(points, random, top + 1)
    graphs = spectra(points[nodes], top + 1 + _GRAPH_LOOK_AHEAD, stage(progress, 0.75, 0.25))

    if len(few) < len(X):
        notes.append(f"The silhouette was measured on a sample of {len(few):,} rows.")
    if len(rows) < len(X):
        notes.append(f"Borders, stability and the gap were measured on a sample of {len(rows):,} rows.")
    if len(nodes) < len(X):
        notes.append(f"The neighbour graph links {len(nodes):,} distinct rows of the {len(X):,}.")
    if rounded:
        notes.append(
            f"Values come in equal steps, like counts or ratings, in {rounded} of the {X.shape[1]} columns. "
            "The space between steps was not taken as a gap between clusters."
        )
    curves: dict[str, Sequence[Curve]] = {
        "persistence": values,
        "sse": errors,
        "silhouette": silhouettes,
        "calinski_harabasz": [calinski_harabasz(each, len(X)) for each in errors],
        "gap": gaps,
        "valley": valleys,
        "separation": [{k: max(0.0, v) for k, v in g.separation.items() if k <= top} for g in graphs],
    }
    linked = stand_ins(points, nodes)
    return Evidence(
        paper, curves, tuple(notes), table, rows, points, rows[kept], of_points[0], sse, graphs, linked
    )


def _distinct(points: Floats, random: RandomState) -> tuple[Floats, Ints]:
    """Points that all differ, and which they are. A copy adds no evidence, unless piles are all there is."""
    kept = distinct_rows(points)
    if len(kept) <= min(_PILES, len(points) / _ROWS_PER_PILE):
        return points + 1e-4 * random.standard_normal(points.shape), np.arange(len(points))
    return points[kept], kept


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
