"""`n_neighbors="best"`: the paper's algorithm with a few K. The cut search only judges the finished runs."""

from dataclasses import dataclass

from sklearn.metrics import adjusted_rand_score

from .._nodes import Nodes
from ..cut_search import search_cuts
from ._run import MOST_NEIGHBORS, Problem, Run, learn_graph

_USUAL, _FEW, _MORE = 10, 6, 20
_AGREED, _UNRELATED = 0.95, 0.25


@dataclass(frozen=True)
class Trial:
    run: Run
    agreement: float
    """The adjusted Rand index between its components and the cheapest cut."""

    @property
    def merit(self) -> tuple[bool, float]:
        return self.run.ending == "converged", self.agreement


def try_neighbors(problem: Problem, nodes: Nodes, max_iter: int) -> list[Trial]:
    """The runs that were tried, best first."""
    search = search_cuts(nodes, problem.n_clusters, problem.pace)
    most = max(len(problem.points) // problem.n_clusters - 1, 1)  # A component holds a node and K others.
    trials: dict[int, Trial] = {}

    def attempt(*counts: int) -> Trial:
        """Try each until a run agrees. Gives the best so far."""
        for count in (min(count, most) for count in counts):
            if count not in trials and not any(trial.merit >= (True, _AGREED) for trial in trials.values()):
                problem.pace.report(0.5 + 0.07 * len(trials), f"Trying {count} neighbours")
                run = learn_graph(problem, count, max_iter)
                trials[count] = Trial(run, adjusted_rand_score(search.cheapest.labels, run.last.labels))
        return max(trials.values(), key=lambda trial: trial.merit)

    # A run that found something else altogether is seldom mended by a small change of K.
    if attempt(search.few_neighbors or _USUAL).agreement < _UNRELATED:
        attempt(_FEW, MOST_NEIGHBORS)
    elif attempt(_MORE, _FEW).run.n_neighbors == _MORE:
        attempt(2 * _MORE)
    if attempt().run.ending != "converged":
        attempt(_MORE, 2 * _MORE, MOST_NEIGHBORS)
    return sorted(trials.values(), key=lambda trial: trial.merit, reverse=True)
