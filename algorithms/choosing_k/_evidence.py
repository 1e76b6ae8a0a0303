"""Everything that `recommend_k` measures, before any judgement."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState
from scipy.spatial.distance import pdist, squareform

from .._common import Floats, Ints, Progress, Seed, count_distinct, no_progress, own_random
from .._points import normalised, stand_ins, unrounded
from .._sampling import sample_rows
from ._batch_lloyd import lloyd
from ._criteria import calinski_harabasz, reference_log_sse, silhouette, valley
from ._kmeans_path import search, summarise
from ._partitions import as_groups
from ._persistence import Persistence, persistence
from ._scatter import scatter
from ._spectrum import Spectrum, graph_rows, separation, spectra

Curve = Mapping[int, float]

_SEEDS = 3
_SAMPLE_ROWS = 10_000
_SILHOUETTE_ROWS = 1000
_REFERENCE_ROWS = 1000
_HORIZON = 40  # How far k-means looks past a smaller k_max, to tell whether that was too small.
_INNER_HORIZON = 16
_GRAPH_LOOK_AHEAD = 4


@dataclass(frozen=True, eq=False)
class Evidence:
    persistence: Persistence
    curves: Mapping[str, Sequence[Curve]]
    """Each score up to k_max, once for each seed, reference or graph."""
    valleys: Curve
    separation: Curve
    """`valleys` and `separation` go on past k_max."""
    looked_up_to: int
    notes: tuple[str, ...]
    points: Floats
    """The sample that is scored, unrounded. The labels here belong to its rows."""
    rows: Ints
    kmeans_labels: Mapping[int, Ints]
    graphs: list[Spectrum]
    graph_rows: Ints

    def graph_labels(self, k: int) -> Ints:
        """From the graph that shows k best."""
        graph = max(self.graphs, key=lambda graph: round(graph.separation[k], 3))
        return graph.partition(k)[stand_ins(self.points, self.graph_rows)]

    def inner_valley(self, labels: Ints) -> float:
        """The usual depth of valleys inside the largest patch that neither `labels` nor k-means cuts."""
        finest = self.kmeans_labels[max(self.persistence.labels)]
        patches = labels.astype(np.intp) * (int(finest.max()) + 1) + finest
        patch = self.points[patches == np.bincount(patches).argmax()]
        inside = _look_ahead(patch, 2, _INNER_HORIZON, RandomState(0), no_progress)
        # The patch's edge cuts through clusters, so only the median pair is judged.
        return max((valley(patch, groups, quantile=0.5) for groups in inside.values()), default=0.0)


def gather(X: Floats, k_max: int, random_state: Seed, progress: Progress) -> Evidence:
    def stage(start: float, share: float) -> Progress:
        return lambda done, text: progress(start + share * done, text)

    # The first run gets the caller's own seed, so that it is exactly what `persistence` returns.
    runs = [persistence(X, k_max, random_state=random_state, progress=stage(0, 0.15))]
    random = own_random(random_state)
    for run in range(1, _SEEDS):
        seed = random.randint(2**31 - 1)
        runs.append(persistence(X, k_max, random_state=seed, progress=stage(0.15 * run, 0.15)))
    top = max(runs[0].labels)

    rows = sample_rows(X, _SAMPLE_ROWS, random, top + 1)
    Z = normalised(X[rows])[0]
    points, rounded = unrounded(Z, random)
    labelings = [{k: labels[rows] for k, labels in run.labels.items()} for run in runs]
    few = sample_rows(Z, max(_SILHOUETTE_ROWS, min(20 * top, 3 * _SILHOUETTE_ROWS)), random)
    distances = squareform(pdist(Z[few]).astype(np.float32))
    silhouettes = _scores(labelings, lambda labels: silhouette(distances, labels[few]), stage(0.45, 0.05))
    valleys = _scores(labelings, lambda labels: valley(points, labels), stage(0.5, 0.05))
    gaps = _gaps(points, labelings[0], random, stage(0.55, 0.15))
    further = _look_ahead(points, top, _HORIZON, random, stage(0.7, 0.1))
    linked = graph_rows(points, random, top + 1)
    graphs = spectra(points[linked], top + 1 + _GRAPH_LOOK_AHEAD, stage(0.8, 0.2))

    notes = list(runs[0].notes)
    if len(few) < len(X):
        notes.append(f"The silhouette was measured on a sample of {len(few):,} rows.")
    if len(rows) < len(X):
        notes.append(f"Valleys and the gap were measured on a sample of {len(rows):,} rows.")
    if len(linked) < len(X):
        notes.append(f"The neighbour graph links {len(linked):,} distinct rows of the {len(X):,}.")
    if rounded:
        notes.append(
            f"Values come in equal steps, like counts or ratings, in {rounded} of the {X.shape[1]} columns. "
            "The space between steps was not taken as a gap between clusters."
        )
    return Evidence(
        persistence=runs[0],
        curves={
            "persistence": [run.values for run in runs],
            "sse": [run.sse for run in runs],
            "silhouette": silhouettes,
            "calinski_harabasz": [calinski_harabasz(run.sse, len(X)) for run in runs],
            "gap": gaps,
            "valley": valleys,
            "separation": [{k: max(0.0, v) for k, v in g.separation.items() if k <= top} for g in graphs],
        },
        valleys=valleys[0] | {k: valley(points, labels) for k, labels in further.items()},
        separation=separation(graphs),
        looked_up_to=max(top, min(_HORIZON, len(points) // 4) if further else 0),
        notes=tuple(notes),
        points=points,
        rows=rows,
        kmeans_labels=labelings[0] | further,
        graphs=graphs,
        graph_rows=linked,
    )


def _scores(
    labelings: list[dict[int, Ints]], score: Callable[[Ints], float], progress: Progress
) -> list[dict[int, float]]:
    """Each run's scores from k = 2. Runs mostly agree, and a repeated partition is scored once."""
    first, scores = labelings[0], [dict[int, float]() for _ in labelings]
    for k in sorted(first)[1:]:
        progress(k / max(first), f"Scoring k = {k}")
        scores[0][k] = score(first[k])
        for labels, found in zip(labelings[1:], scores[1:], strict=True):
            same = k not in labels or np.array_equal(labels[k], first[k])
            found[k] = scores[0][k] if same else score(labels[k])
    return scores


def _gaps(points: Floats, labelings: dict[int, Ints], random: RandomState, progress: Progress) -> list[Curve]:
    """The gap statistic against each of several references."""
    top = max(labelings)
    sse = {k: scatter(points, as_groups(labels))[1] for k, labels in labelings.items()}
    fall = {k: float(np.log(error / sse[1])) for k, error in sse.items() if error > 0}
    count = _SEEDS if len(points) > 100 else 3 * _SEEDS  # Small references vary more, and cost less.
    gaps: list[Curve] = []
    for done in range(count):
        progress(done / count, "Clustering data without structure, for comparison")
        reference = reference_log_sse(points, min(len(points), max(_REFERENCE_ROWS, 30 * top)), top, random)
        gaps.append({k: reference[k] - fall[k] for k in fall})
    return gaps


def _look_ahead(
    points: Floats, top: int, horizon: int, random: RandomState, progress: Progress
) -> dict[int, Ints]:
    """Labels for the three k above `top` after which the gains of a quick search drop most steeply."""
    last = count_distinct(points, max(1, min(horizon + 1, len(points) // 4)))
    if last <= top:
        return {}
    cells, weights = summarise(points, 600, random, last)
    found = search(cells, last, random, weights, effort=1, progress=progress)
    sse = np.array([found[k].sse for k in range(top, last + 1)])
    gains = np.append(-np.diff(sse), sse[-1]).clip(1e-12 * sse[0] + np.finfo(float).tiny)
    steepest = top + 1 + np.argsort(-gains[:-1] / gains[1:], kind="stable")[:3]
    return {int(k): lloyd(points, found[k].centers[None], steps=5).labels for k in steepest}
