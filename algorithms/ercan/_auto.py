"""Choosing the number of neighbours without labels. None of this is in the paper."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering

from .._common import Floats, Ints, Progress
from ._graph import affinity, components, neighbors_of
from ._nodes import Nodes
from ._run import Problem, Run, learn_graph

_CANDIDATES = (10, 14, 7, 20, 5, 28, 40, 8, 6, 4)
_LAST_RESORTS = (80, 160, 3, 2)
_USUAL = 10
_USUAL_FOR_LANDMARKS = 20
_MAX_OVERSHOOTS = 3
_CLEAN_CUT = 1e-3
_NEGLIGIBLE_CUT = 1e-5


@dataclass(frozen=True)
class Choice:
    run: Run
    labels: Ints
    """Exactly c clusters of the nodes: the run's components, if it converged."""
    scores: dict[int, float]


class CutScore:
    """How much a partition cuts the links from each row to its nearest rows. 0 is best.

    It is the geometric mean of two normalised cuts. One counts every link alike, so it sees necks whatever
    the density; the other discounts long links, so it sees sparse valleys. Every candidate is judged on
    these same links, since its own graph has no cut edge at all.
    """

    def __init__(self, rows: Floats, count: int) -> None:
        self._neighbors, squared = neighbors_of(rows, count)
        lengths = squared[:, : (count + 1) // 2][:, -1]
        typical = np.median(lengths[lengths > 0]) if lengths.any() else 1.0
        # The floor keeps a cluster of far outliers from having no weight at all.
        self._weightings = (np.ones(squared.shape), np.exp(-squared / typical) + 1e-9)

    def __call__(self, labels: Ints) -> float:
        near, far = np.repeat(labels, self._neighbors.shape[1]), labels[self._neighbors].ravel()
        ends = np.concatenate([near, far])
        product = 1.0
        for weighting in self._weightings:
            weights = np.tile(weighting.ravel(), 2)
            volumes, cuts = np.bincount(ends, weights), np.bincount(ends, weights * np.tile(near != far, 2))
            product *= (cuts[volumes > 0] / volumes[volumes > 0]).sum() + _NEGLIGIBLE_CUT
        return max(float(np.sqrt(product)) - _NEGLIGIBLE_CUT, 0.0)


def choose_neighbors(problem: Problem, nodes: Nodes, max_iter: int, progress: Progress) -> Choice:
    """Run the paper's algorithm for several K, and keep the converged run with the lowest score."""
    wanted = problem.n_clusters
    # A component holds a node and its K neighbours, so no larger K can give c of them.
    most = max(len(problem.points) // wanted - 1, 1)
    usual, required = _candidates(
        problem, most, _USUAL_FOR_LANDMARKS if nodes.kind == "landmarks" else _USUAL
    )
    score = CutScore(nodes.sample, min(_USUAL, max(len(nodes.sample) // wanted // 2, 1)))
    runs: list[Run] = []
    scores: dict[int, float] = {}

    def attempt(count: int) -> None:
        done, text = min(len(runs) / len(usual), 1.0), f"Trying {count} neighbours"
        run = learn_graph(problem, count, max_iter, lambda _: progress(done, text), None, _MAX_OVERSHOOTS)
        runs.append(run)
        if run.ending == "converged":
            scores[count] = round(score(run.last.labels[nodes.sample_nodes]), 12)

    for count in usual:
        # Further candidates have next to nothing to gain on a cut this clean.
        if len(runs) >= required and min(scores.values(), default=np.inf) < _CLEAN_CUT:
            break
        attempt(count)
    for count in _LAST_RESORTS:
        if not scores and count <= most and count not in usual and _pieces(problem.points, count) <= wanted:
            attempt(count)
    if scores:
        best = min(scores, key=lambda count: (scores[count], abs(count - _USUAL)))
        run = next(run for run in runs if run.n_neighbors == best)
        return Choice(run, run.last.labels, dict(sorted(scores.items())))
    run = min(runs, key=lambda run: (abs(run.last.n_components - wanted), abs(run.n_neighbors - _USUAL)))
    return Choice(run, _regroup(problem.points, run.last.labels, wanted), scores)


def _candidates(problem: Problem, most: int, likeliest: int) -> tuple[list[int], int]:
    """The values of K in the order to try them, and how many of them must be tried."""
    if most <= _USUAL:
        return list(range(1, most + 1)), most
    counts = [count for count in _CANDIDATES if count <= most]
    # Cutting across a thin curve looks clean too. So a smaller K that separates the data without any cut
    # must get its turn, and such a run is short.
    first = [
        count
        for count in counts
        if count == likeliest or (count < likeliest and _pieces(problem.points, count) >= problem.n_clusters)
    ]
    return first + [count for count in counts if count not in first], len(first)


def _pieces(points: Floats, count: int) -> int:
    """The number of components of the ordinary nearest-neighbour graph, which λ can only cut further."""
    neighbors, _ = neighbors_of(points, count)
    return components(affinity(neighbors, np.ones(neighbors.shape)))[0]


def _regroup(points: Floats, labels: Ints, n_clusters: int) -> Ints:
    """Join the closest components, or split at the widest gaps, until there are `n_clusters`."""
    gaps = cdist(points, points)
    gaps[labels[:, None] != labels] += gaps.max()
    return AgglomerativeClustering(n_clusters, metric="precomputed", linkage="single").fit_predict(gaps)
