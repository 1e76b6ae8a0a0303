"""`n_neighbors="auto"`: the cut search finds the clusters, and ERCAN's steps build a graph for them.

None of this is in the paper. On few nodes the paper's run is kept if it finds a cut as cheap.
"""

from dataclasses import dataclass

import numpy as np

from .._graph import neighbors_of, pieces_of
from .._nodes import Nodes
from .._pace import Pace
from .._sampling import ERCAN_TRIAL_NODES
from ..common import Floats, Ints
from ..cut_search import search_cuts
from ._run import MOST_NEIGHBORS, Problem, Run, follow_cut, learn_graph

_HOLDING_COUNTS = (10, 14, 20, 28, 40, 60, 80, MOST_NEIGHBORS)
_SECOND_TRIAL = 20
_TRIAL_OVERSHOOTS = 2


@dataclass(frozen=True)
class Choice:
    run: Run
    labels: Ints
    """Exactly c clusters of the nodes: the run's components, if it converged."""
    scores: dict[int, float]
    from_cut: bool
    """Whether the run started from the cheapest cut, and not as in the paper."""


def choose_run(problem: Problem, nodes: Nodes, max_iter: int) -> Choice:
    pace = problem.pace
    search = search_cuts(nodes, problem.n_clusters, pace)
    cut, few = search.cheapest.labels, search.few_neighbors
    # A component holds a node and its K neighbours, so no larger K can give the smallest part.
    most = max(int(np.bincount(cut).min()) - 1, 1)
    holding = _holding_count(problem.points, cut, most, pace)

    scores: dict[int, float] = {}
    if len(cut) <= ERCAN_TRIAL_NODES:
        for count in dict.fromkeys(min(count, most) for count in (holding, few or _SECOND_TRIAL)):
            pace.report(0.6, f"Trying {count} neighbours")
            run = learn_graph(problem, count, max_iter, max_overshoots=_TRIAL_OVERSHOOTS)
            if run.ending == "converged" and (few is None or np.array_equal(run.last.labels, cut)):
                scores[count] = search.score(run.last.labels)
                if search.is_as_cheap(scores[count]):
                    return Choice(run, run.last.labels, dict(sorted(scores.items())), False)
    pace.report(0.7, "Cutting the graph")
    run = follow_cut(problem, holding, cut, max_iter)
    if run.ending == "converged":
        scores[holding] = search.cheapest.score
    return Choice(run, cut, dict(sorted(scores.items())), True)


def _holding_count(points: Floats, cut: Ints, most: int, pace: Pace) -> int:
    """The first K at which every part is in one piece by its own links, or else the largest allowed."""
    loose = [points[cut == part] for part in np.flatnonzero(np.bincount(cut) > 1)]
    for count in dict.fromkeys(min(count, most) for count in _HOLDING_COUNTS):
        lists = (neighbors_of(part, count, pace=pace)[0] for part in loose)
        loose = [part for part, links in zip(loose, lists, strict=True) if pieces_of(links)[0] > 1]
        if not loose:
            break
    return count
