"""Choosing the number of neighbours without labels. None of this is in the paper."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.cluster import AgglomerativeClustering

from .._common import Floats, Ints, Progress
from ._graph import affinity, neighbors_of
from ._run import Problem, Run, learn_graph

_CANDIDATES = (5, 7, 10, 15, 20, 30)


@dataclass(frozen=True)
class Choice:
    run: Run
    labels: Ints
    scores: dict[int, float]


def choose_neighbors(problem: Problem, max_iter: int, progress: Progress) -> Choice:
    size, wanted = len(problem.points), problem.n_clusters
    most = max(1, size // wanted - 1)
    counts = [k for k in _CANDIDATES if k <= most] if most > 10 else list(range(1, most + 1))
    neighbors, _ = neighbors_of(problem.points, min(10, max(1, most // 2)))
    graph = affinity(neighbors, np.ones(neighbors.shape))
    runs = {}
    for done, k in enumerate(counts):
        runs[k] = learn_graph(
            problem, k, max_iter, lambda step: progress(done / len(counts), "Trying"), max_overshoots=3
        )
    scores = {
        k: _cut(graph + graph.T, run.last.labels) for k, run in runs.items() if run.ending == "converged"
    }
    if scores:
        run = runs[min(scores, key=lambda k: (scores[k], -k))]
        return Choice(run, run.last.labels, scores)
    return Choice(runs[counts[-1]], AgglomerativeClustering(wanted).fit_predict(problem.points), scores)


def _cut(graph: sparse.csr_matrix, labels: Ints) -> float:
    edges = graph.tocoo()
    crossing = edges.data * (labels[edges.row] != labels[edges.col])
    return float(
        (np.bincount(labels[edges.row], crossing) / np.bincount(labels[edges.row], edges.data)).sum()
    )
