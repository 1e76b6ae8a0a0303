"""Choosing the number of neighbours and the start, without labels. None of this is in the paper.

The paper's start often leads to a poor cut amid scattered rows. So the cheapest cut into c parts is sought
first, by every view of the links. The paper's run is kept if it finds one as cheap; otherwise that cut is
the start.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.cluster import AgglomerativeClustering

from .._common import Floats, Ints
from .._eigen import SOLVER_ERRORS
from .._pace import Pace
from .._sampling import ERCAN_TRIAL_NODES
from ._cuts import cut_by_eigenvectors, cut_by_merging, normalised_cut
from ._graph import affinity, components, neighbors_of, squared_distances
from ._nodes import Nodes
from ._run import Problem, Run, follow_cut, learn_graph
from ._views import views

MOST_NEIGHBORS = 100
_HOLDING_COUNTS = (10, 14, 20, 28, 40, 60, 80, MOST_NEIGHBORS)
_FEW_NEIGHBORS = (6, 5, 4)
_SECOND_TRIAL = 20
_TRIAL_OVERSHOOTS = 2
_AS_CHEAP = 1.1
_OVERLAP = 0.005  # Parts that lose less of their weight than this do not repay an eigenproblem.
_NEGLIGIBLE_CUT = 1e-5


@dataclass(frozen=True)
class Choice:
    run: Run
    labels: Ints
    """Exactly c clusters of the nodes: the run's components, if it converged."""
    scores: dict[int, float]
    from_cut: bool
    """Whether the run started from the cheapest cut, and not as in the paper."""


def cut_score(graphs: list[sparse.csr_matrix], labels: Ints) -> float:
    """The geometric mean of the normalised cuts, so that one clear view counts for much. Lower is better."""
    return float(np.exp(np.mean([np.log(normalised_cut(graph, labels)) for graph in graphs])))


def choose_run(problem: Problem, nodes: Nodes, max_iter: int) -> Choice:
    pace = problem.pace
    pace.report(0.2, "Linking each row to its nearest")
    graphs = views(nodes, problem.n_clusters, pace)
    pace.report(0.4, "Looking for the cheapest cut")
    few, uncut = _uncut_pieces(problem) or (None, None)
    cheapest, cut = _cheapest_cut(problem, graphs) if uncut is None else (cut_score(graphs, uncut), uncut)
    # A component holds a node and its K neighbours, so no larger K can give the smallest part.
    most = max(int(np.bincount(cut).min()) - 1, 1)
    holding = _holding_count(problem.points, cut, most, pace)

    scores: dict[int, float] = {}
    if len(cut) <= ERCAN_TRIAL_NODES:
        for count in dict.fromkeys(min(count, most) for count in (holding, few or _SECOND_TRIAL)):
            pace.report(0.6, f"Trying {count} neighbours")
            run = learn_graph(problem, count, max_iter, max_overshoots=_TRIAL_OVERSHOOTS)
            if run.ending == "converged" and (few is None or np.array_equal(run.last.labels, cut)):
                scores[count] = cut_score(graphs, run.last.labels)
                if scores[count] <= _AS_CHEAP * cheapest + _NEGLIGIBLE_CUT:
                    return Choice(run, run.last.labels, dict(sorted(scores.items())), False)
    pace.report(0.7, "Cutting the graph")
    run = follow_cut(problem, holding, cut, max_iter)
    if run.ending == "converged":
        scores[holding] = cheapest
    return Choice(run, cut, dict(sorted(scores.items())), True)


def _uncut_pieces(problem: Problem) -> tuple[int, Ints] | None:
    """A small K whose plain graph is already in c pieces of like size, and those pieces.

    Sparse curves that run side by side are finer than the views can see. Chance breaks off only small pieces.
    """
    size, wanted = len(problem.points), problem.n_clusters
    neighbors, _ = neighbors_of(problem.points, min(max(_FEW_NEIGHBORS), size - 1), pace=problem.pace)
    for count in _FEW_NEIGHBORS:
        found, pieces = _pieces(neighbors[:, :count])
        if found == wanted and np.bincount(pieces).min() >= size / wanted / 2:
            return count, pieces
    return None


def _cheapest_cut(problem: Problem, graphs: list[sparse.csr_matrix]) -> tuple[float, Ints]:
    """The lowest score of the views' proposals, and that partition, which has exactly c parts."""
    wanted = problem.n_clusters
    count, pieces = components(graphs[0])
    if count >= wanted:
        cut = pieces if count == wanted else _joined(problem, pieces)
        return cut_score(graphs, cut), cut
    best = np.inf, pieces

    def better(cut: Ints) -> tuple[float, Ints]:
        score = cut_score(graphs, cut) if len(np.unique(cut)) == wanted else np.inf
        return (score, cut) if score < best[0] else best

    for graph in graphs:
        if best[0] > _NEGLIGIBLE_CUT:
            best = better(cut_by_merging(graph, wanted, problem.pace))
    if best[0] > _OVERLAP * wanted:
        problem.pace.tick()
        with suppress(*SOLVER_ERRORS):
            best = better(cut_by_eigenvectors(graphs[0], wanted))
    return best


def _joined(problem: Problem, pieces: Ints) -> Ints:
    """Join the closest pieces until there are c."""
    gaps = squared_distances(problem.points, problem.pace)
    gaps[pieces[:, None] == pieces] = 0
    problem.pace.tick()
    return AgglomerativeClustering(problem.n_clusters, metric="precomputed", linkage="single").fit_predict(
        gaps
    )


def _holding_count(points: Floats, cut: Ints, most: int, pace: Pace) -> int:
    """The first K at which every part is in one piece by its own links, or else the largest allowed."""
    loose = [points[cut == part] for part in np.flatnonzero(np.bincount(cut) > 1)]
    for count in dict.fromkeys(min(count, most) for count in _HOLDING_COUNTS):
        lists = (neighbors_of(part, count, pace=pace)[0] for part in loose)
        loose = [part for part, links in zip(loose, lists, strict=True) if _pieces(links)[0] > 1]
        if not loose:
            break
    return count


def _pieces(neighbors: Ints) -> tuple[int, Ints]:
    return components(affinity(neighbors, np.ones(neighbors.shape)))
